//! Jumps on the small fields that guards and indices depend on, to code made for each of their values.

use itertools::Itertools;

use crate::ir::{Clause, Effect, Expr, ExprKind, Rule, Statement};
use crate::kernel::{Interval, Reg};
use crate::layout::Shape;
use crate::lower::loops::Body;
use crate::lower::values::Val;
use crate::lower::{Diverged, Flow, Lowerer};

const MOST_CASES: u128 = 64;
const MOST_CODE: usize = 7_000;

impl Lowerer<'_> {
    /// Lowers `body` once; or once for each case, if that makes each much shorter and all of them not too long.
    pub(in crate::lower) fn dispatch(&mut self, rules: &[Rule], state: &Val, body: Body<Self, ()>) -> Flow {
        let fields = if self.may_specialise() { self.deciding_fields(rules, state) } else { Vec::new() };
        let cases = fields.iter().map(|(_, range)| range.count() as usize).product::<usize>();
        if cases > 1 {
            let savepoint = self.savepoint();
            let before = self.code.size();
            let _ = self.scoped(|this| body(this, ()));
            let most = MOST_CODE.min((self.code.size() - before) * cases * 2 / 3);
            self.roll_back(savepoint);

            let savepoint = self.savepoint();
            let result = self.switch_on(&fields, before + most, body);
            if self.code.size() <= before + most {
                return result;
            }
            self.roll_back(savepoint);
        }
        body(self, ())
    }

    /// Once the code is larger than `most`, it is left unfinished.
    fn switch_on(&mut self, fields: &[(Reg, Interval)], most: usize, body: Body<Self, ()>) -> Flow {
        let numbers = Val::Tuple(fields.iter().map(|&(field, _)| Val::Int(field)).collect());
        let shape = Shape::Tuple(fields.iter().map(|&(_, range)| Shape::Int(range)).collect());
        let rank = self.rank(&numbers, &shape);
        let cases = Interval::below(shape.rank_count().unwrap_or(0));
        let values = fields.iter().map(|(_, range)| range.low..=range.high).multi_cartesian_product();
        self.block(|this, end| {
            let scope = this.scope.clone();
            for (case, values) in this.code.switch(rank, cases).into_iter().zip(values) {
                this.code.resume(case);
                this.scope = scope.clone();
                fields
                    .iter()
                    .zip(values)
                    .for_each(|(&(field, _), value)| _ = this.code.narrow(field, Interval::only(value)));
                if this.code.size() <= most && this.scoped(|this| body(this, ())).is_ok() {
                    this.leave(end, None);
                }
            }
            Err(Diverged)
        })
    }

    /// The numbers in the state that decide where in an array a move goes.
    fn deciding_fields(&self, rules: &[Rule], state: &Val) -> Vec<(Reg, Interval)> {
        let deciding = rules.iter().filter(|rule| state_indices(rule).next().is_some()).flat_map(|rule| {
            conditions(rule).into_iter().chain(state_indices(rule)).flat_map(Expr::walk).filter_map(Expr::state_path)
        });
        let numbers = deciding
            .unique()
            .filter_map(|path| if let Val::Int(reg) = state.at_path(&path) { Some(*reg) } else { None });
        let mut cases = 1;
        let fits = |&(_, range): &(Reg, Interval)| {
            (cases * range.count() <= MOST_CASES).then(|| cases *= range.count()).is_some()
        };
        numbers.map(|reg| (reg, self.code.range(reg))).filter(fits).collect()
    }
}

/// What a rule's moves are drawn from and tested by.
fn conditions(rule: &Rule) -> Vec<&Expr> {
    let body = if let Effect::Statements(body) = &rule.effect { &body[..] } else { &[] };
    let tests =
        Statement::walk(body).filter(|statement| matches!(statement, Statement::Require(_) | Statement::Let(..)));
    rule.clauses.iter().map(Clause::expr).chain(tests.flat_map(Statement::exprs)).collect()
}

/// The indices at which a rule reads or writes the arrays of the state.
fn state_indices(rule: &Rule) -> impl Iterator<Item = &Expr> {
    rule.exprs().into_iter().flat_map(Expr::walk).filter_map(|expr| match &expr.kind {
        ExprKind::Index(of, index) if of.root().kind == ExprKind::State => Some(&**index),
        _ => None,
    })
}
