//! Reading lists, arrays and strings, in whichever form they are.

use std::rc::Rc;

use super::constants::rectangle;
use super::{Access, Narrow, Range, Stored, Val, View};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg, Width};
use crate::layout::{Collection, Order, Shape, Storage};
use crate::lower::control::Label;
use crate::lower::failure::Mistake;
use crate::lower::loops::{Body, Carry};
use crate::lower::{Flow, Lowerer};

/// How a view moves through its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Forward,
    Backward,
    /// It repeats one item.
    Still,
}

/// The most items that are kept apart in registers while a list is put together.
pub(super) const MOST_ITEMS: usize = 256;

impl Lowerer<'_> {
    /// The number of items in any collection.
    pub(in crate::lower) fn len(&mut self, val: &Val) -> Reg {
        match val {
            Val::Items(items) => self.code.int(items.len() as i64),
            Val::Range(range) => range.len,
            Val::View(view) => view.len,
            Val::Concat(halves) => {
                let (first, second) = (self.len(&halves[0]), self.len(&halves[1]));
                self.code.binary(Add, first, second)
            }
            Val::Edited(edited) => self.stored_len(&edited.base),
            Val::Stored(stored) => self.stored_len(stored),
            other => unreachable!("a loose set is settled before it is counted, and {other:?} is no collection"),
        }
    }

    fn stored_len(&mut self, stored: &Stored) -> Reg {
        let shape = stored.collection();
        let len = match (shape.len.single(), shape.storage()) {
            (Some(len), _) => return self.code.int(len),
            _ if shape.item == Shape::Never => return self.code.int(0),
            _ if !stored.is_packed() => return self.block_len(stored),
            _ if shape.order == Order::Set => self.count_bits(stored),
            (_, Storage::Bits(_)) => self.code.with(ShiftRight, stored.word, shape.len_offset() as i64),
            (_, Storage::Words(_)) => self.load(Address::word(stored.word, shape.len_offset() / 64), stored.access),
        };
        self.code.narrow(len, shape.len)
    }

    /// The item at a position that is known to be in a sequence.
    pub(in crate::lower) fn item(&mut self, val: &Val, position: Reg) -> Flow<Val> {
        match val {
            Val::Items(items) => self.literal_item(items, position),
            Val::Range(range) => {
                let number = self.code.binary(Add, range.first, position);
                match range.item {
                    Shape::Int(items) => Ok(Val::Int(self.code.narrow(number, items))),
                    _ => self.unrank(number, &range.item),
                }
            }
            Val::View(view) => {
                let position = self.position_in_base(view.start, view.len, view.step, position);
                self.item(&view.base, position)
            }
            Val::Concat(halves) => {
                let len = self.len(&halves[0]);
                let early = self.code.binary(Less, position, len);
                let late = |this: &mut Self| {
                    let position = this.code.binary(Subtract, position, len);
                    this.item(&halves[1], position)
                };
                self.either(|this, no| this.require(early, no), |this| this.item(&halves[0], position), late)
            }
            Val::Edited(edited) => self.edited_item(edited, position),
            _ => self.settled(val).and_then(|stored| self.stored_item(&stored, position)),
        }
    }

    fn literal_item(&mut self, items: &Rc<[Val]>, position: Reg) -> Flow<Val> {
        const MOST_SELECTED: usize = 4;
        match (self.code.known(position), &items[..]) {
            (Some(position), _) => items.get(position as usize).cloned().ok_or_else(|| self.give_up()),
            (_, [only]) => Ok(only.clone()),
            (_, [Val::Int(first), rest @ ..]) if items.len() <= MOST_SELECTED => {
                Ok(Val::Int(rest.iter().zip(1..).fold(*first, |earlier, (item, at)| {
                    let here = self.code.with(Equal, position, at);
                    self.code.select(here, item.reg(), earlier)
                })))
            }
            _ => self.on_heap(&Val::Items(items.clone())).and_then(|block| self.stored_item(&block, position)),
        }
    }

    pub(super) fn position_in_base(&mut self, start: Reg, len: Reg, step: Step, position: Reg) -> Reg {
        match step {
            Step::Forward => self.code.binary(Add, start, position),
            Step::Still => start,
            Step::Backward => {
                let end = self.code.binary(Add, start, len);
                let last = self.code.with(Subtract, end, 1);
                self.code.binary(Subtract, last, position)
            }
        }
    }

    pub(super) fn stored_item(&mut self, stored: &Stored, position: Reg) -> Flow<Val> {
        let shape = stored.collection();
        // Code that cannot be reached may still be lowered, and must not read past a constant as it is.
        if self.code.range(position).meet(Interval::below(shape.len.high)).is_empty() {
            return Err(self.give_up());
        }
        self.code.narrow(position, Interval::below(shape.len.high));
        if !stored.is_packed() {
            return self.block_item(stored, position);
        }
        if let Storage::Words(words) = shape.item.storage() {
            let offset = self.code.with(Multiply, position, words as i64 * 8);
            let address = self.code.binary(Add, stored.word, offset);
            return self.read(address, &shape.item, stored.access);
        }
        let bits = self.raw_item(stored, position);
        self.unpack(bits, &shape.item)
    }

    /// The bits of an item of a packed sequence, where they fit a register.
    pub(super) fn raw_item(&mut self, stored: &Stored, position: Reg) -> Reg {
        let stride = stored.collection().stride();
        // A word that is loaded whole serves all its items, and leaves no load in the way of merging branches.
        let is_shared = stored.access == Access::Frozen && self.code.known(position).is_some();
        if stride >= 8 && !is_shared && matches!(stored.shape.storage(), Storage::Words(_)) {
            let at = self.element(stored.word, position, Width::holding(stride as u32));
            return self.load(at, stored.access);
        }
        let bit = self.code.with(Multiply, position, stride as i64);
        let word = self.word_holding(stored, bit);
        self.extract(word, bit, stride)
    }

    /// The word of a packed collection in which a bit lies.
    pub(super) fn word_holding(&mut self, stored: &Stored, bit: Reg) -> Reg {
        let position = self.code.with(ShiftRight, bit, 6);
        self.word_at(stored, position)
    }

    pub(super) fn word_at(&mut self, stored: &Stored, position: Reg) -> Reg {
        if let Storage::Bits(_) = stored.shape.storage() {
            return stored.word;
        }
        let at = self.element(stored.word, position, Width::Eight);
        self.load(at, stored.access)
    }

    fn block_item(&mut self, block: &Stored, position: Reg) -> Flow<Val> {
        let item = &block.collection().item;
        let at = self.item_address(block.word, position);
        if let Some(known) = self.code.known(position)
            && self.code.known(block.word).is_some()
        {
            let len = self.block_len(block);
            if self.code.known(len).is_some_and(|len| known >= len) {
                return Err(self.give_up());
            }
        }
        let word = self.load(at, block.access);
        let narrow = block.narrow.or_else(|| self.code.known(word).is_none().then(|| self.narrow_copy(block))?);
        let Some((narrow, (count, range))) = narrow.zip(rectangle(item)) else {
            return self.unbox(word, item, block.access);
        };
        let first = self.code.with(Multiply, position, count as i64);
        let at = self.element(narrow.address, first, narrow.width);
        if item.collection().is_some() {
            let narrow = Some(Narrow { address: at.base, ..narrow });
            return Ok(Val::Stored(Stored { narrow, ..Stored::new(item.clone(), word, Access::Frozen) }));
        }
        let entry = self.load(at, Access::Frozen);
        let value = self.code.with(Add, entry, narrow.origin);
        Ok(Val::Int(self.code.narrow(value, range)))
    }

    /// Lists that hold the same list twice, level after level, are built rather than written out ever larger.
    pub(in crate::lower) fn list_of(&mut self, items: Vec<Val>) -> Flow<Val> {
        const MOST_LEVELS: usize = 4;
        let list = Val::Items(items.into());
        if levels(&list) > MOST_LEVELS { self.on_heap(&list).map(Val::Stored) } else { Ok(list) }
    }

    /// The integers from `first`, `len` of them.
    pub(in crate::lower) fn range(&mut self, first: Reg, len: Reg, last: i64) -> Val {
        let item = Shape::Int(Interval::new(self.code.range(first).low, last));
        Val::Range(Rc::new(Range { first, len, item }))
    }

    /// Some items that are known to be in a sequence.
    pub(in crate::lower) fn view(&mut self, val: &Val, start: Reg, len: Reg, step: Step) -> Flow<Val> {
        let (base, start, step) = match (val, self.code.known(start), self.code.known(len)) {
            (Val::Items(items), Some(start), Some(len)) if step != Step::Still => {
                let part = items.iter().skip(start as usize).take(len as usize).cloned();
                return Ok(Val::Items(if step == Step::Forward { part.collect() } else { part.rev().collect() }));
            }
            (Val::View(inner), ..) if inner.step == Step::Forward => {
                (inner.base.clone(), self.code.binary(Add, inner.start, start), step)
            }
            (Val::Items(_), ..) if step == Step::Still => (val.clone(), start, step),
            (Val::Range(_), ..) => (val.clone(), start, step),
            _ => (Val::Stored(self.settled(val)?), start, step),
        };
        if step != Step::Still {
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
                if pieces(&both) <= MOST_PIECES { Ok(both) } else { self.settled(&both).map(Val::Stored) }
            }
        }
    }

    fn ensure_storable(&mut self, list: &Val) -> Flow {
        let len = self.len(list);
        let fits = self.code.lies_in(len, Interval::new(0, Collection::LONGEST));
        let message = format_args!("this has {{}} items; the limit is {}", Collection::LONGEST);
        self.ensure(fits, Mistake("too-many-items", None), message, &[len])
    }

    /// Runs `body` for each item of any collection, in order.
    pub(in crate::lower) fn for_each(&mut self, val: &Val, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        let val = &match val {
            Val::Loose(_) => Val::Stored(self.settled(val)?),
            _ => val.clone(),
        };
        if let Val::Stored(set) = val
            && set.is_packed()
            && set.collection().order == Order::Set
        {
            return self.for_each_bit(set, carried, body);
        }
        let len = self.len(val);
        self.counted(len, carried, &mut |this, position| this.item(val, position).and_then(|item| body(this, item)))
    }

    /// Any collection as a sequence.
    pub(in crate::lower) fn sequence(&mut self, val: &Val) -> Flow<Val> {
        if self.collection_of(val).order != Order::Set {
            return Ok(val.clone());
        }
        let block = self.on_heap(val)?;
        Ok(Val::Stored(block.reordered(Order::Sequence)))
    }

    /// Whether a test passes at every position below `count`.
    pub(in crate::lower) fn all_below(
        &mut self,
        count: Reg,
        test: &mut dyn FnMut(&mut Self, Reg, Label) -> Flow,
    ) -> Flow<Reg> {
        self.passes(|this, no| this.counted(count, &[], &mut |this, position| test(this, position, no)))
    }
}

impl Stored {
    pub(in crate::lower) fn reordered(&self, order: Order) -> Self {
        Self { shape: Collection { order, ..self.collection().clone() }.into(), ..self.clone() }
    }
}

fn pieces(val: &Val) -> usize {
    if let Val::Concat(halves) = val { halves.iter().map(pieces).sum() } else { 1 }
}

fn levels(val: &Val) -> usize {
    if let Val::Items(items) = val { 1 + items.iter().map(levels).max().unwrap_or(0) } else { 0 }
}
