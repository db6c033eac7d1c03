//! A long run of rules that each ask first for one value of the same number is searched by halves.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::ir::{Clause, Comparison, Expr, ExprKind, Pattern, Rule, Type};
use crate::kernel::BinaryOp::Less;
use crate::kernel::Reg;
use crate::lower::loops::Body;
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Mode;

/// Fewer values than this are as quickly tried in turn.
const LEAST_CASES: usize = 8;

/// The way to a number in the state, and a value of it.
type Key = (Vec<usize>, i64);

impl Lowerer<'_> {
    /// Runs `body` for the position of each rule that may apply to the state in scope, in order.
    pub(in crate::lower) fn each_rule(&mut self, rules: &[Rule], body: Body<Self, usize>) -> Flow {
        let keys = rules.iter().map(|rule| self.key_of(rule).filter(|_| self.mode == Mode::Optimised)).collect_vec();
        for (path, run) in &keys.iter().enumerate().chunk_by(|(_, key)| key.as_ref().map(|(path, _)| path)) {
            let mut cases = BTreeMap::<_, Vec<_>>::new();
            for (position, key) in run {
                cases.entry(key.as_ref().map_or(0, |&(_, value)| value)).or_default().push(position);
            }
            let number = path.map(|path| self.variable(Variable::State).map(|state| state.at_path(path).reg()));
            self.among_cases(number.transpose()?, &cases.into_iter().collect_vec(), body)?;
        }
        Ok(())
    }

    /// The rules of different cases never apply together, so their order does not matter.
    fn among_cases(&mut self, number: Option<Reg>, cases: &[(i64, Vec<usize>)], body: Body<Self, usize>) -> Flow {
        let Some(number) = number.filter(|_| cases.len() >= LEAST_CASES) else {
            return cases.iter().flat_map(|(_, rules)| rules).sorted().try_for_each(|&rule| body(self, rule));
        };
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let is_lower = self.code.with(Less, number, upper[0].0);
        self.block(|this, end| {
            this.block(|this, otherwise| {
                this.require(is_lower, otherwise)?;
                this.among_cases(Some(number), lower, body)?;
                Err(this.leave(end, None))
            })?;
            this.among_cases(Some(number), upper, body)
        })
    }

    /// What the rule tests before it does anything that could fail.
    fn key_of(&self, rule: &Rule) -> Option<Key> {
        match rule
            .clauses
            .iter()
            .find(|clause| !matches!(clause, Clause::Match(Pattern::Any, of) if of.kind == ExprKind::State))?
        {
            Clause::Match(pattern, of) => self.key_in(pattern, &of.ty, of.state_path()?),
            Clause::When(guard) => match &guard.conjuncts().first()?.kind {
                ExprKind::Compare(field, links) if let [(Comparison::Equal, value)] = &links[..] => {
                    field.state_path().zip(self.number_of(value))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn key_in(&self, pattern: &Pattern, ty: &Type, path: Vec<usize>) -> Option<Key> {
        match pattern {
            Pattern::Literal(value) => Some((path, self.number_of(value)?)),
            Pattern::Variant(position, _) => self.has_no_payloads(ty).then_some((path, *position as i64)),
            Pattern::Tuple(parts) => {
                let field = parts.iter().position(|part| !matches!(part, Pattern::Any | Pattern::Bind(_)))?;
                self.key_in(&parts[field], ty.field(field), [path, vec![field]].concat())
            }
            _ => None,
        }
    }

    fn number_of(&self, literal: &Expr) -> Option<i64> {
        match literal.kind {
            ExprKind::Int(number) => Some(number),
            ExprKind::Variant(position, _) => self.has_no_payloads(&literal.ty).then_some(position as i64),
            _ => None,
        }
    }

    /// Whether its values are held as their positions.
    fn has_no_payloads(&self, ty: &Type) -> bool {
        matches!(ty, Type::Enum(id) if self.program[*id].variants.iter().all(|variant| variant.payload.is_empty()))
    }
}
