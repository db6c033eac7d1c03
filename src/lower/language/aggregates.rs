//! Lowers the functions that make one value of many: `sum`, `count`, `min`, `max` and `last`.

use super::item_type;
use crate::engine::runtime::routines;
use crate::ir::{Binary, Expr, Type, Unary};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::Shape;
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Access, Step, Val};
use crate::lower::{Flow, Lowerer};

const EMPTY: ErrorKind =
    ErrorKind("empty-collection", Some("test for that first, as in `if len(xs) > 0 then … else …`"));

impl Lowerer<'_> {
    /// Lowers `sum`, and `count`, which sums truths.
    pub(super) fn sum(&mut self, items: &Expr) -> Flow<Val> {
        let ty = item_type(&items.ty);
        let shape = if let Type::Float(_) = ty { Shape::Float } else { Shape::INT };
        self.scoped(|this| {
            let zero = Val::of_word(this.code.int(0), &shape, Access::Frozen);
            let total = this.accumulator(zero, shape.clone());
            let add = &mut |this: &mut Self, item: Val| {
                // No loop runs long enough for a count to overflow.
                if *ty == Type::Bool {
                    this.accumulate(&total, Add, item.reg());
                    return Ok(());
                }
                this.arithmetic(Binary::Add, &this.get(&total), &item).map(|sum| this.set(&total, sum))
            };
            match this.guards_as_terms(items) {
                Some(terms) => this.each(&terms, std::slice::from_ref(&total), add)?,
                None => this.each(items, std::slice::from_ref(&total), add)?,
            }
            Ok(this.get(&total))
        })
    }

    pub(super) fn extreme(&mut self, op: Unary, items: &Expr) -> Flow<Val> {
        let (function, step) = if op == Unary::Min { ("min", Step::Forward) } else { ("max", Step::Backward) };
        let shape = self.unchecked_shape(item_type(&items.ty));
        let set = matches!(items.ty, Type::Set(_)).then(|| self.expr(items)).transpose()?;
        if let Some(set) = &set
            && (!shape.is_number() || set.block().is_some())
        {
            return self.end_item(set, function, step);
        }
        if !shape.is_number() {
            let routine = if op == Unary::Min { &routines::LEAST } else { &routines::GREATEST };
            let list = self.listed(items).and_then(|list| self.on_heap(&list))?;
            let item = self.descriptor(&list.collection().item);
            let position = self.call_infallible(routine, &[list.word, item]);
            self.ensure_items(&Val::Stored(list.clone()), function)?;
            return self.item(&Val::Stored(list), position);
        }
        let worst = match (&shape, op) {
            (Shape::Int(range), _) => self.int(if op == Unary::Min { range.high } else { range.low }),
            _ => Val::Float(self.code.float(if op == Unary::Min { f64::INFINITY } else { f64::NEG_INFINITY })),
        };
        let mut seen = Shape::Never;
        self.scoped(|this| {
            let none = this.int(0);
            let carried = [this.accumulator(worst, shape), this.accumulator(none, Shape::Int(Interval::TRUTH))];
            let [best, found] = &carried;
            let consider = &mut |this: &mut Self, item: Val| {
                seen = seen.join(&this.shape_of(&item));
                let better = this.better(op, &this.get(best), &item);
                let yes = this.int(1);
                this.set(best, better);
                this.set(found, yes);
                Ok(())
            };
            match &set {
                Some(set) => this.for_each(set, &carried, consider)?,
                None => this.each(items, &carried, consider)?,
            }
            this.ensure(this.get(found).reg(), EMPTY, format_args!("`{function}` is given no items"), &[])?;
            this.unbox(this.get(best).reg(), &seen, Access::Frozen)
        })
    }

    fn better(&mut self, op: Unary, best: &Val, item: &Val) -> Val {
        let best = best.reg();
        let new = item.reg();
        match (item, op) {
            (Val::Int(_), _) => Val::Int(self.code.binary(if op == Unary::Min { Min } else { Max }, best, new)),
            (_, Unary::Min) => Val::Float(self.code.binary(FloatMin, new, best)),
            _ => {
                let more = self.code.binary(FloatLess, best, new);
                Val::Float(self.code.select(more, new, best))
            }
        }
    }

    /// Returns the item that a walk in some direction meets first.
    pub(super) fn end_item(&mut self, val: &Val, function: &str, step: Step) -> Flow<Val> {
        let sequence = self.sequence(val)?;
        let len = self.ensure_items(&sequence, function)?;
        let position = if step == Step::Forward { self.code.int(0) } else { self.code.with(Subtract, len, 1) };
        self.item(&sequence, position)
    }

    /// Gives the length of a sequence, which must not be empty.
    fn ensure_items(&mut self, sequence: &Val, function: &str) -> Flow<Reg> {
        let len = self.len(sequence);
        let zero = self.code.int(0);
        let some = self.code.binary(Less, zero, len);
        self.ensure(some, EMPTY, format_args!("`{function}` is given no items"), &[]).map(|()| len)
    }
}
