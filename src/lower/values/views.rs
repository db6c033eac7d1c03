//! Makes sequences that are not built until something needs them whole.

use std::rc::Rc;

use super::{Range, Val, View};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Shape};
use crate::lower::failure::ErrorKind;
use crate::lower::{Flow, Lowerer};

/// How a view moves through its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Forward,
    Backward,
    /// It repeats one item.
    Repeat,
}

/// The most items that are kept apart in registers while a list is put together.
pub(super) const MOST_ITEMS: usize = 256;

impl Lowerer<'_> {
    /// Lists that hold the same list twice, level after level, are built rather than written out ever larger.
    pub(in crate::lower) fn list_of(&mut self, items: Vec<Val>) -> Flow<Val> {
        const MOST_LEVELS: usize = 4;
        let list = Val::Items(items.into());
        if levels(&list) > MOST_LEVELS { self.on_heap(&list).map(Val::Stored) } else { Ok(list) }
    }

    /// Returns the integers from `first`, `len` of them.
    pub(in crate::lower) fn range(&mut self, first: Reg, len: Reg, last: i64) -> Val {
        let item = Shape::Int(Interval::new(self.code.range(first).low, last));
        Val::Range(Rc::new(Range { first, len, item }))
    }

    /// Returns some items that are known to be in a sequence.
    pub(in crate::lower) fn view(&mut self, val: &Val, start: Reg, len: Reg, step: Step) -> Flow<Val> {
        let (base, start, step) = match (val, self.code.known(start), self.code.known(len)) {
            (Val::Items(items), Some(start), Some(len)) if step != Step::Repeat => {
                let part = items.iter().skip(start as usize).take(len as usize).cloned();
                return Ok(Val::Items(if step == Step::Forward { part.collect() } else { part.rev().collect() }));
            }
            (Val::View(inner), ..) if inner.step == Step::Forward => {
                (inner.base.clone(), self.code.binary(Add, inner.start, start), step)
            }
            (Val::Items(_), ..) if step == Step::Repeat => (val.clone(), start, step),
            (Val::Range(_), ..) => (val.clone(), start, step),
            _ => (Val::Stored(self.materialise(val)?), start, step),
        };
        if step != Step::Repeat {
            self.code.narrow(len, Interval::new(0, self.collection_of(val).len.high));
        }
        Ok(Val::View(Rc::new(View { base, start, len, step })))
    }

    pub(in crate::lower) fn concat(&mut self, a: Val, b: Val) -> Flow<Val> {
        const MOST_PIECES: usize = 8;
        match (&a, &b) {
            (Val::Items(a), Val::Items(b)) if a.len() + b.len() <= MOST_ITEMS => {
                Ok(Val::Items(a.iter().chain(b.iter()).cloned().collect()))
            }
            (Val::Items(none), other) | (other, Val::Items(none)) if none.is_empty() => Ok(other.clone()),
            _ => {
                let both = Val::Concat(Rc::new([a, b]));
                self.ensure_storable(&both)?;
                if pieces(&both) <= MOST_PIECES { Ok(both) } else { self.materialise(&both).map(Val::Stored) }
            }
        }
    }

    fn ensure_storable(&mut self, list: &Val) -> Flow {
        let len = self.len(list);
        let fits = self.code.lies_in(len, Interval::new(0, Collection::LONGEST));
        let message = format_args!("this has {{}} items; the limit is {}", Collection::LONGEST);
        self.ensure(fits, ErrorKind("too-many-items", None), message, &[len])
    }
}

fn pieces(val: &Val) -> usize {
    if let Val::Concat(halves) = val { halves.iter().map(pieces).sum() } else { 1 }
}

fn levels(val: &Val) -> usize {
    if let Val::Items(items) = val { 1 + items.iter().map(levels).max().unwrap_or(0) } else { 0 }
}
