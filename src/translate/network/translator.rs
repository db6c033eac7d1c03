//! Splits constraints into their parts, and runs each on the symbolic state.

use std::sync::Arc;

use itertools::Itertools;

use super::forms::{different, form_of, sum_of};
use super::{Condition, Form, Sum, Variable};
use crate::diagnostic::Span;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::ir::{Comparison, Expr, ExprKind, Type, Unary};
use crate::kind::Direction;
use crate::limits::{Limit, deeper};
use crate::task::VariableId;
use crate::translate::Source;
use crate::translate::execute::{Executor, Flow, Need, Stop, items_of};
use crate::translate::precision::within;
use crate::translate::state::{Builder, Lists};
use crate::translate::terms::{Addend, Junction, Number, Term};
use crate::translate::value::Symbolic;

pub struct Translator<'a> {
    executor: Executor<'a>,
    pub variables: Vec<Variable>,
    /// The work after which all that is left stays unknown.
    allowance: Work,
}

/// The conditions of one constraint.
#[derive(Default)]
struct Parts {
    conditions: Vec<Condition>,
    /// Whether a part is an error in every state, so that no later one is ever tested.
    is_broken: bool,
}

/// What one part may take.
const ATTEMPT: Work = 100 * MILLISECOND;

impl<'a> Translator<'a> {
    /// None unless the whole state has variables.
    pub fn new(source: &'a Source<'a>, effort: Effort, allowance: Work) -> Option<Self> {
        const MOST_STATE_BITS: usize = 1 << 16;
        let shape = Some(source.types.state_shape()).filter(|it| it.storage().bits() <= MOST_STATE_BITS)?;
        let mut builder = Builder::new(Lists::Packed);
        let state = builder.state(shape);
        let Builder { terms, variables, is_complete, .. } = builder;
        let values = |position| terms.domain(VariableId(position)).iter().collect();
        let variables =
            variables.iter().zip(0..).map(|(it, at)| Variable { field: it.field, values: values(at) }).collect();
        is_complete.then(|| Self { executor: Executor::new(source, terms, state.value, effort), variables, allowance })
    }

    /// Also says whether later constraints can be reached.
    pub fn conditions(&mut self, constraint: &Expr) -> Result<(Vec<Condition>, bool), Limit> {
        let mut parts = Parts::default();
        let left = self.allowance.saturating_sub(self.executor.effort.spent());
        if within(&mut self.executor, left, |executor| parts.split(executor, constraint, Term::TRUE))?.is_none() {
            parts.add(constraint.span, Form::Unknown);
        }
        Ok((parts.conditions, !parts.is_broken))
    }

    /// The worst of several numbers is no better than any of them.
    pub fn losses(&mut self, direction: Direction, objective: &Expr) -> Result<Vec<Sum>, Limit> {
        let worst = if direction == Direction::Minimize { Unary::Max } else { Unary::Min };
        let number = if matches!(objective.ty, Type::Float(_)) { Number::Float } else { Number::Int };
        let left = self.allowance.saturating_sub(self.executor.effort.spent());
        let sums = within(&mut self.executor, left, |executor| {
            let terms = match &objective.kind {
                ExprKind::Unary(op, items) if *op == worst => {
                    let items = executor.expr(items)?;
                    items_of(&items)?
                        .iter()
                        .filter(|item| item.guard == Term::TRUE)
                        .map(|item| item.value.term())
                        .collect()
                }
                _ => vec![executor.term(objective)?],
            };
            let sum = |term| sum_of(&mut executor.terms, vec![Addend { term, number, scale: direction.sign() }]);
            Ok(terms.into_iter().filter_map(sum).collect())
        })?;
        Ok(sums.unwrap_or_default())
    }
}

impl Parts {
    /// Adds the conditions under which a truth holds wherever a guard does.
    fn split(&mut self, executor: &mut Executor, truth: &Expr, guard: Term) -> Flow<()> {
        match &truth.kind {
            _ if self.is_broken => Ok(()),
            ExprKind::And(parts) => parts.iter().try_for_each(|part| deeper(|| self.split(executor, part, guard))),
            ExprKind::Unary(Unary::All, items) if let ExprKind::Comprehension(clauses, item) = &items.kind => {
                let mark = self.conditions.len();
                let each = &mut |executor: &mut Executor, guard| deeper(|| self.split(executor, item, guard));
                match executor.each_way(clauses, Need::Items, guard, each) {
                    Err(Stop::Split(_) | Stop::Unknown | Stop::Error) => {
                        self.conditions.truncate(mark);
                        self.add_whole(executor, truth, guard)
                    }
                    result => result,
                }
            }
            _ if guard == Term::TRUE && self.add_all_different(executor, truth)? => Ok(()),
            _ => self.add_whole(executor, truth, guard),
        }
    }

    /// Recognises `len(set(xs)) == n`, where there are n items.
    fn add_all_different(&mut self, executor: &mut Executor, truth: &Expr) -> Flow<bool> {
        let ExprKind::Compare(first, links) = &truth.kind else { return Ok(false) };
        let [(Comparison::Equal, second)] = &links[..] else { return Ok(false) };
        let members = within(executor, ATTEMPT, |executor| executor.items_said_to_differ(first, second))?;
        let Some(members) = members.flatten() else { return Ok(false) };
        let terms = members.iter().map(|member| if let Symbolic::Int(term) = member { Some(*term) } else { None });
        if let Some(form) = terms.collect::<Option<Vec<_>>>().and_then(|it| different(&mut executor.terms, &it)) {
            self.add(truth.span, form);
            return Ok(true);
        }
        for [a, b] in members.iter().array_combinations() {
            let same = within(executor, ATTEMPT, |executor| executor.merged(&|executor| executor.equal(a, b)))?;
            let differ = executor.terms.not(same.unwrap_or(Term::Unknown));
            self.add_truth(executor, truth.span, differ)?;
        }
        Ok(true)
    }

    fn add_whole(&mut self, executor: &mut Executor, truth: &Expr, guard: Term) -> Flow<()> {
        let term = within(executor, ATTEMPT, |executor| match executor.term(truth) {
            Err(Stop::Split(_)) => executor.merged(&|executor| executor.term(truth)),
            term => term,
        })?;
        self.is_broken = guard == Term::TRUE && term.is_some_and(Term::is_false) && is_error(executor, truth)?;
        let term = executor.terms.implies(guard, term.filter(|_| !self.is_broken).unwrap_or(Term::Unknown));
        self.add_truth(executor, truth.span, term)
    }

    fn add_truth(&mut self, executor: &mut Executor, span: Span, truth: Term) -> Flow<()> {
        for part in executor.terms.parts(Junction::All, truth).into_iter().filter(|&part| part != Term::TRUE) {
            self.add(span, form_of(&mut executor.terms, part));
        }
        Ok(executor.spend(200)?)
    }

    fn add(&mut self, span: Span, form: Form) {
        self.conditions.push(Condition { span: Some(span), form: Arc::new(form) });
    }
}

/// A comparison with an error counts as false, so its operands are looked at.
fn is_error(executor: &mut Executor, truth: &Expr) -> Result<bool, Limit> {
    let operands =
        if let ExprKind::Compare(first, links) = &truth.kind { vec![&**first, &links[0].1] } else { vec![truth] };
    let values =
        within(executor, ATTEMPT, |executor| operands.iter().map(|it| executor.expr(it)).collect::<Flow<Vec<_>>>())?;
    Ok(values
        .iter()
        .flatten()
        .any(|it| matches!(it, Symbolic::Error | Symbolic::Int(Term::Error) | Symbolic::Float(Term::Error))))
}
