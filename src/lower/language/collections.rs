//! Lowers iteration over collections, and the built-in functions that make and search them.

use std::rc::Rc;

use crate::engine::runtime::routines;
use crate::ir::{Expr, ExprKind, Type, Unary};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Order, Shape};
use crate::lower::failure::ErrorKind;
use crate::lower::loops::{Body, Carry};
use crate::lower::values::{Access, Step, Val};
use crate::lower::{Flow, Lowerer};

const ABSENT: ErrorKind = ErrorKind("absent-item", Some("test for it first with `in`"));
const BAD_COUNT: ErrorKind = ErrorKind("bad-argument", None);

impl Lowerer<'_> {
    /// Runs `body` for each item of a collection, without making a comprehension's list.
    pub(in crate::lower) fn each(&mut self, items: &Expr, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        if let ExprKind::Comprehension(clauses, item) = &items.kind {
            return self.clauses(clauses, carried, &mut |this, ()| this.expr(item).and_then(|item| body(this, item)));
        }
        let val = self.expr(items)?;
        self.each_of(&val, &items.ty, carried, body)
    }

    pub(in crate::lower) fn each_of(&mut self, val: &Val, ty: &Type, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        self.for_each(val, carried, &mut |this, item| body(this, as_item(item, ty)))
    }

    /// Returns the list of the items of a comprehension or a string.
    pub(super) fn collect(&mut self, items: &Expr) -> Flow<Val> {
        if let Some(list) = self.gathered_list(items) {
            return list;
        }
        let general = Collection::on_heap(Order::Sequence, self.unchecked_shape(item_type(&items.ty)));
        let mut seen = Shape::Never;
        let list = self.scoped(|this| {
            let list = this.accumulator(Val::Items(Rc::new([])), general.into());
            this.each(items, std::slice::from_ref(&list), &mut |this, item| {
                seen = seen.join(&this.shape_of(&item).boxed());
                let item = Val::Items(Rc::new([this.snapshot(&item)?]));
                let longer = match this.get(&list) {
                    short @ Val::Items(_) => this.concat(short, item)?,
                    long => this.extend(&long, &item)?,
                };
                this.set(&list, longer);
                Ok(())
            })?;
            Ok(this.get(&list))
        })?;
        let Val::Stored(block) = list else { return Ok(list) };
        Ok(Val::of_word(block.word, &Collection { item: seen, ..block.collection().clone() }.into(), Access::Frozen))
    }

    /// Evaluates a collection. A string becomes a list of strings.
    pub(super) fn listed(&mut self, items: &Expr) -> Flow<Val> {
        if items.ty == Type::Str { self.collect(items) } else { self.expr(items) }
    }

    pub(super) fn unary_collection(&mut self, op: Unary, operand: &Expr) -> Flow<Val> {
        if let Some(set) = (op == Unary::ToSet).then(|| self.gathered_set(operand)).flatten() {
            return set;
        }
        let val = if matches!(op, Unary::Len | Unary::Last | Unary::Reversed) {
            self.expr(operand)?
        } else {
            self.listed(operand)?
        };
        match op {
            Unary::Len => self.size(&val).map(Val::Int),
            Unary::ToSet => self.set_of(&val),
            Unary::Sorted if !matches!(operand.ty, Type::Set(_)) => {
                let in_registers = self.sorted_in_registers(&val);
                in_registers
                    .unwrap_or_else(|| self.sorted_block(&val, &routines::SORTED, Order::Sequence).map(Val::Stored))
            }
            Unary::Reversed => {
                let sequence = self.sequence(&val)?;
                let start = self.code.int(0);
                let len = self.len(&sequence);
                self.view(&sequence, start, len, Step::Backward)
            }
            Unary::Last => self.end_item(&val, "last", Step::Backward).map(|item| as_item(item, &operand.ty)),
            _ => self.sequence(&val),
        }
    }

    pub(super) fn repeated(&mut self, item: Val, times: Reg) -> Flow<Val> {
        let possible = self.code.lies_in(times, Interval::new(0, Collection::LONGEST));
        let message =
            format_args!("`repeat` cannot make {{}} items: the count must be from 0 to {}", Collection::LONGEST);
        self.ensure(possible, BAD_COUNT, message, &[times])?;
        let start = self.code.int(0);
        let times = self.code.narrow(times, Interval::new(0, Collection::LONGEST));
        self.view(&Val::Items(Rc::new([item])), start, times, Step::Repeat)
    }

    pub(super) fn index_of(&mut self, items: &Val, ty: &Type, wanted: &Val, wanted_type: &Type) -> Flow<Val> {
        let absent = |this: &mut Self| {
            this.fail(ABSENT, "`index_of` does not find {}", &[(wanted.clone(), wanted_type.clone())])
        };
        let length = (*ty == Type::Str).then(|| self.len(wanted));
        if length.is_some_and(|length| self.code.known(length) != Some(1)) {
            let (found, position) = self.find_substring(items, wanted)?;
            return self.require_else(found, absent).map(|()| position);
        }
        let first = self.code.int(0);
        let sought = if *ty == Type::Str { self.item(wanted, first)? } else { wanted.clone() };
        if let Some(position) = self.position_in_constant(items, &sought) {
            let position = position?;
            let found = self.code.lies_in(position, Interval::NATURAL);
            self.require_else(found, absent)?;
            return Ok(Val::Int(self.code.with(Add, position, self.types.first_index(ty))));
        }
        if let Some(positions) = (*ty != Type::Str).then(|| self.positions_in_constant(items, wanted)).flatten() {
            let positions = positions?;
            let count = self.len(&positions);
            let found = self.code.binary(Less, first, count);
            self.require_else(found, absent)?;
            let position = self.item(&positions, first)?.reg();
            return Ok(Val::Int(self.code.with(Add, position, self.types.first_index(ty))));
        }
        let sequence = self.sequence(items)?;
        let len = self.len(&sequence);
        self.block_giving(|this, found| {
            this.counted(len, &[], &mut |this, position| {
                let item = as_item(this.item(&sequence, position)?, ty);
                let same = this.equal(&item, wanted)?;
                let other = this.code.not(same);
                this.require_else(other, |this| {
                    let index = this.code.with(Add, position, this.types.first_index(ty));
                    this.leave(found, Some(Val::Int(index)))
                })
            })?;
            Err(absent(this))
        })
    }
}

/// The items of a string are strings, though they are held as characters.
pub(super) fn as_item(item: Val, collection: &Type) -> Val {
    if *collection == Type::Str { Val::Items(Rc::new([item])) } else { item }
}

pub(in crate::lower) fn item_type(collection: &Type) -> &Type {
    collection.item().expect("the checker lets only a collection be used as one")
}
