//! The functions that make one value of many.

use itertools::Itertools;

use super::{Executor, Flow, Stop};
use crate::ir::{Type, Unary};
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Items, Symbolic};

impl Executor<'_> {
    pub(super) fn aggregate(&mut self, op: Unary, items: &Items, item_type: &Type) -> Flow {
        let terms = &mut self.terms;
        Ok(match (op, item_type) {
            (Unary::Len, _) => {
                Symbolic::Int(items.iter().fold(Term::FALSE, |sum, item| terms.apply(Op::Add, sum, item.guard)))
            }
            (Unary::Sum, Type::Float(_)) => Symbolic::Float(self.sum(Op::FloatAdd, items)),
            (Unary::Sum | Unary::Count, _) => Symbolic::Int(self.sum(Op::Add, items)),
            (Unary::All, _) => {
                let truths = items.iter().map(|item| terms.implies(item.guard, item.value.term())).collect_vec();
                Symbolic::Int(terms.all(truths))
            }
            (Unary::Any, _) => {
                let truths = items.iter().map(|item| terms.all([item.guard, item.value.term()])).collect_vec();
                Symbolic::Int(terms.any(truths))
            }
            (Unary::Last, _) => self.last(items)?,
            (Unary::Min | Unary::Max, _) => self.extreme(op, items)?,
            _ => unreachable!("{op:?} is no aggregate"),
        })
    }

    /// Only the guards from the end up to the item need be decided.
    fn last(&mut self, items: &Items) -> Flow {
        for item in items.iter().rev() {
            if self.decide_truth(item.guard)? {
                return Ok(item.value.clone());
            }
        }
        Err(Stop::Error)
    }

    /// Zero has the same bits as an integer and as a float.
    fn sum(&mut self, add: Op, items: &Items) -> Term {
        items.iter().fold(Term::FALSE, |sum, item| {
            let part = self.terms.select(item.guard, item.value.term(), Term::FALSE);
            self.terms.apply(add, sum, part)
        })
    }

    fn extreme(&mut self, op: Unary, items: &Items) -> Flow {
        let mut best = Symbolic::Error;
        let mut has_none = Term::TRUE;
        for item in items.iter() {
            let is_better = match op {
                _ if has_none == Term::TRUE => Term::TRUE,
                Unary::Min => self.less(&item.value, &best)?,
                _ => self.less(&best, &item.value)?,
            };
            let is_wanted = self.terms.any([has_none, is_better]);
            let is_taken = self.terms.all([item.guard, is_wanted]);
            best = self.select(is_taken, &item.value, &best)?;
            let is_absent = self.terms.not(item.guard);
            has_none = self.terms.all([has_none, is_absent]);
        }
        Ok(best)
    }
}
