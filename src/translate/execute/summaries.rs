//! What can be done with a list of which only the members, the ends and the length are known.

use std::rc::Rc;

use super::{Executor, Flow, items_of};
use crate::ir::Unary;
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Item, Summary, Symbolic};

/// An end of a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

impl Summary {
    /// None if the function needs the items.
    pub(super) fn apply(&self, op: Unary) -> Option<Symbolic> {
        match op {
            Unary::Len => Some(Symbolic::Int(self.len)),
            Unary::Last => Some(self.last.clone()),
            Unary::ToSet => Some(self.members.clone()),
            _ => None,
        }
    }
}

impl Executor<'_> {
    /// The item at a position, if that is one of the ends.
    pub(super) fn end_at(&mut self, summary: &Summary, position: Term) -> Option<Symbolic> {
        let last = self.terms.apply(Op::Subtract, summary.len, Term::TRUE);
        let [position, last] = [position, last].map(|term| self.terms.simplify(term));
        let ends = [(Term::Constant(0), &summary.first), (last, &summary.last)];
        ends.into_iter().find(|&(end, _)| end == position).map(|(_, item)| item.clone())
    }

    pub(super) fn extended(&mut self, summary: &Summary, items: &Symbolic, side: Side) -> Flow {
        let mut summary = summary.clone();
        let mut items = self.definite(items_of(items)?)?;
        if side == Side::Front {
            items.reverse();
        }
        for item in items {
            let added = self.set_of(&[Item::present(item.clone())])?;
            summary.members =
                self.combine_sets(items_of(&summary.members)?, items_of(&added)?, |terms, a, b| terms.any([a, b]));
            let was_empty = self.terms.apply(Op::Equal, summary.len, Term::FALSE);
            summary.len = self.terms.apply(Op::Add, summary.len, Term::TRUE);
            let Summary { first, last, .. } = &mut summary;
            let (near, far) = if side == Side::Front { (first, last) } else { (last, first) };
            *far = self.select(was_empty, &item, far)?;
            *near = item;
        }
        Ok(Symbolic::Summary(Rc::new(summary)))
    }
}
