//! Indexing, slicing, and the built-in functions of collections.

use std::rc::Rc;

use crate::engine::runtime::routines;
use crate::ir::{Binary, End, Expr, ExprKind, SliceBounds, Type, Unary};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Order, Shape};
use crate::lower::failure::Mistake;
use crate::lower::loops::{Body, Carry};
use crate::lower::values::{Access, Step, Val};
use crate::lower::{Flow, Lowerer};

const EMPTY: Mistake = Mistake("empty-collection", Some("test for that first, as in `if len(xs) > 0 then … else …`"));
const BAD_SLICE: Mistake = Mistake("bad-index", None);
const ABSENT: Mistake = Mistake("absent-item", Some("test for it first with `in`"));
const BAD_COUNT: Mistake = Mistake("bad-argument", None);

/// The evaluated ends of a slice, as indices.
#[derive(Clone, Copy)]
pub struct Ends {
    from: Reg,
    /// The first index past the slice, unless it runs to the end.
    past: Option<Reg>,
}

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

    /// The list of the items of a comprehension or a string.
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

    /// Any collection but a string as it is, and a string as a list of strings.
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
                let (sequence, start) = (self.sequence(&val)?, self.code.int(0));
                let len = self.len(&sequence);
                self.view(&sequence, start, len, Step::Backward)
            }
            Unary::Last => self.end_item(&val, "last", Step::Backward).map(|item| as_item(item, &operand.ty)),
            _ => self.sequence(&val),
        }
    }

    /// The item that a walk in some direction meets first.
    fn end_item(&mut self, val: &Val, function: &str, step: Step) -> Flow<Val> {
        let sequence = self.sequence(val)?;
        let len = self.ensure_items(&sequence, function)?;
        let position = if step == Step::Forward { self.code.int(0) } else { self.code.with(Subtract, len, 1) };
        self.item(&sequence, position)
    }

    /// Gives the length of a sequence, which must not be empty.
    fn ensure_items(&mut self, sequence: &Val, function: &str) -> Flow<Reg> {
        let (len, zero) = (self.len(sequence), self.code.int(0));
        let some = self.code.binary(Less, zero, len);
        self.ensure(some, EMPTY, format_args!("`{function}` is given no items"), &[]).map(|()| len)
    }

    /// `sum`, and `count`, which sums truths.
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
            let position = self.call_surely(routine, &[list.word, item]);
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
                let (better, yes) = (this.better(op, &this.get(best), &item), this.int(1));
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
        let (best, new) = (best.reg(), item.reg());
        match (item, op) {
            (Val::Int(_), _) => Val::Int(self.code.binary(if op == Unary::Min { Min } else { Max }, best, new)),
            (_, Unary::Min) => Val::Float(self.code.binary(FloatMin, new, best)),
            _ => {
                let more = self.code.binary(FloatLess, best, new);
                Val::Float(self.code.select(more, new, best))
            }
        }
    }

    pub(super) fn index(&mut self, of: &Expr, index: &Expr) -> Flow<Val> {
        let (sequence, index) = (self.expr(of)?, self.expr(index)?.reg());
        let position = self.position(&sequence, index, self.types.first_index(&of.ty))?;
        self.item(&sequence, position).map(|item| as_item(item, &of.ty))
    }

    pub(super) fn slice(&mut self, of: &Expr, bounds: &SliceBounds) -> Flow<Val> {
        let (sequence, ends) = (self.expr(of)?, self.ends(bounds)?);
        let (start, len) = self.segment(&sequence, ends, self.types.first_index(&of.ty))?;
        self.view(&sequence, start, len, Step::Forward)
    }

    pub(super) fn ends(&mut self, bounds: &SliceBounds) -> Flow<Ends> {
        let from = self.expr(&bounds.from)?.reg();
        Ok(Ends { from, past: bounds.to.as_ref().map(|(to, end)| self.past(to, *end)).transpose()? })
    }

    fn past(&mut self, high: &Expr, end: End) -> Flow<Reg> {
        let (high, step) = (self.expr(high)?, self.int((end == End::Included).into()));
        Ok(self.arithmetic(Binary::Add, &high, &step)?.reg())
    }

    /// The first position of a slice, and its length. Like a range, it is empty if it ends before it starts.
    pub(super) fn segment(&mut self, sequence: &Val, Ends { from, past }: Ends, first: i64) -> Flow<(Reg, Reg)> {
        let len = self.len(sequence);
        let end = self.code.with(Add, len, first);
        let past = self.code.binary(Max, from, past.unwrap_or(end));
        let (early, late) = (self.code.with(Less, from, first), self.code.binary(Less, end, past));
        for outside in [early, late] {
            let inside = self.code.not(outside);
            let message = format_args!("the slice {{}}..<{{}} is outside the indices {first}..<{{}}");
            self.ensure(inside, BAD_SLICE, message, &[from, past, end])?;
        }
        let (start, count) = (self.code.with(Subtract, from, first), self.code.binary(Subtract, past, from));
        let lengths = Interval::new(0, self.code.range(len).high);
        Ok((self.code.narrow(start, lengths), self.code.narrow(count, lengths)))
    }

    pub(super) fn range_list(&mut self, low: &Expr, high: &Expr, end: End) -> Flow<Val> {
        let (first, past) = (self.expr(low)?, self.past(high, end)?);
        let end = self.code.binary(Max, past, first.reg());
        let len = self.arithmetic(Binary::Subtract, &Val::Int(end), &first)?;
        let len = self.code.narrow(len.reg(), Interval::NATURAL);
        Ok(self.range(first.reg(), len, self.code.range(past).high.saturating_sub(1)))
    }

    pub(super) fn repeated(&mut self, item: Val, times: Reg) -> Flow<Val> {
        let possible = self.code.lies_in(times, Interval::new(0, Collection::LONGEST));
        let message =
            format_args!("`repeat` cannot make {{}} items: the count must be from 0 to {}", Collection::LONGEST);
        self.ensure(possible, BAD_COUNT, message, &[times])?;
        let (start, times) = (self.code.int(0), self.code.narrow(times, Interval::new(0, Collection::LONGEST)));
        self.view(&Val::Items(Rc::new([item])), start, times, Step::Still)
    }

    pub(super) fn index_of(&mut self, (items, ty): (&Val, &Type), (wanted, wanted_type): (&Val, &Type)) -> Flow<Val> {
        let absent = |this: &mut Self| {
            this.fail(ABSENT, "`index_of` does not find {}", &[(wanted.clone(), wanted_type.clone())])
        };
        let length = (*ty == Type::Str).then(|| self.len(wanted));
        if length.is_some_and(|length| self.code.known(length) != Some(1)) {
            let (found, position) = self.find_substring(items, wanted)?;
            return self.require_else(found, absent).map(|()| position);
        }
        if let Some(positions) = (*ty != Type::Str).then(|| self.positions_in_constant(items, wanted)).flatten() {
            let (positions, first) = (positions?, self.code.int(0));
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
    collection.item().unwrap_or(collection)
}
