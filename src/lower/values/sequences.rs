//! Reads lists, arrays and strings, in whichever form they are.

use std::rc::Rc;

use super::constants::rectangle;
use super::{Access, FlatCopy, Step, Stored, Val};
use crate::ir::Type;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg, Width};
use crate::layout::{Collection, Order, Shape, Storage};
use crate::lower::control::Label;
use crate::lower::failure::ErrorKind;
use crate::lower::loops::{Body, Carry};
use crate::lower::{Flow, Lowerer};

/// An item of a literal list this short is picked without building the list.
const MOST_SELECTED: usize = 4;

impl Lowerer<'_> {
    /// Returns the number of items in any collection but a lazy set.
    pub(in crate::lower) fn len(&mut self, val: &Val) -> Reg {
        match val {
            Val::Items(items) => self.code.int(items.len() as i64),
            Val::Range(range) => range.len,
            Val::View(view) => view.len,
            Val::Concat(halves) => {
                let first = self.len(&halves[0]);
                let second = self.len(&halves[1]);
                self.code.binary(Add, first, second)
            }
            Val::Edited(edited) => self.stored_len(&edited.base),
            Val::Stored(stored) => self.stored_len(stored),
            Val::Symbol(symbol) => {
                let text = self.spelled(symbol);
                self.stored_len(&text)
            }
            other => unreachable!("a lazy set is materialised before it is counted, and {other:?} is no collection"),
        }
    }

    /// Returns the number of items in any collection, a lazy set too.
    pub(in crate::lower) fn size(&mut self, val: &Val) -> Flow<Reg> {
        let val = if let Val::LazySet(_) = val { &Val::Stored(self.materialise(val)?) } else { val };
        Ok(self.len(val))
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

    /// Returns the item at a position that is known to be in a sequence.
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
            _ => self.materialise(val).and_then(|stored| self.stored_item(&stored, position)),
        }
    }

    fn literal_item(&mut self, items: &Rc<[Val]>, position: Reg) -> Flow<Val> {
        match (self.code.known(position), &items[..]) {
            (Some(position), _) => items.get(position as usize).cloned().ok_or_else(|| self.bail_out()),
            (_, [only]) => Ok(only.clone()),
            (_, [Val::Int(first), rest @ ..]) if items.len() <= MOST_SELECTED => {
                Ok(Val::Int(rest.iter().zip(1..).fold(*first, |earlier, (item, at)| {
                    let here = self.code.with(Equal, position, at);
                    self.code.select(here, item.reg(), earlier)
                })))
            }
            (_, [first @ (Val::Tuple(_) | Val::Float(_)), rest @ ..])
                if items.len() <= MOST_SELECTED && items.iter().all(|item| !self.shape_of(item).has_pointers()) =>
            {
                let is_first = self.code.with(Equal, position, 0);
                let later = |this: &mut Self| {
                    let position = this.code.with(Subtract, position, 1);
                    this.literal_item(&rest.into(), position)
                };
                self.either(|this, no| this.require(is_first, no), |_| Ok(first.clone()), later)
            }
            _ => self.on_heap(&Val::Items(items.clone())).and_then(|block| self.stored_item(&block, position)),
        }
    }

    pub(super) fn position_in_base(&mut self, start: Reg, len: Reg, step: Step, position: Reg) -> Reg {
        match step {
            Step::Forward => self.code.binary(Add, start, position),
            Step::Repeat => start,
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
            return Err(self.bail_out());
        }
        self.code.narrow(position, Interval::below(shape.len.high));
        if !stored.is_packed() {
            return self.block_item(stored, position);
        }
        if let Storage::Words(words) = shape.item.storage() {
            let address = self.wide_item_address(stored, position, words);
            return self.read(address, &shape.item, stored.access);
        }
        let bits = self.raw_item(stored, position);
        self.unpack(bits, &shape.item)
    }

    /// Returns where an item lies in a packed sequence whose items take some whole words each.
    pub(super) fn wide_item_address(&mut self, stored: &Stored, position: Reg, words: usize) -> Reg {
        let offset = self.code.with(Multiply, position, words as i64 * 8);
        self.code.binary(Add, stored.word, offset)
    }

    /// Returns the bits of an item of a packed sequence, where they fit a register.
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

    /// Returns the word of a packed collection in which a bit lies.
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
                return Err(self.bail_out());
            }
        }
        let word = self.load(at, block.access);
        let flat = block.flat.or_else(|| self.code.known(word).is_none().then(|| self.flat_copy(block))?);
        let Some((flat, (count, range))) = flat.zip(rectangle(item)) else {
            return self.unbox(word, item, block.access);
        };
        let first = self.code.with(Multiply, position, count as i64);
        let at = self.element(flat.address, first, flat.width);
        if item.collection().is_some() {
            let flat = Some(FlatCopy { address: at.base, ..flat });
            return Ok(Val::Stored(Stored { flat, ..Stored::new(item.clone(), word, Access::Frozen) }));
        }
        let entry = self.load(at, Access::Frozen);
        let value = self.code.with(Add, entry, flat.origin);
        Ok(Val::Int(self.code.narrow(value, range)))
    }

    /// Runs `body` for each item of any collection, in order.
    pub(in crate::lower) fn for_each(&mut self, val: &Val, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        let val = &match val {
            Val::LazySet(_) => Val::Stored(self.materialise(val)?),
            _ => val.clone(),
        };
        if let Val::Stored(set) = val
            && set.is_bitset()
        {
            return self.for_each_bit(set, carried, body);
        }
        let len = self.len(val);
        let mut visit =
            |this: &mut Self, val: &Val, position| this.item(val, position).and_then(|item| body(this, item));
        if let Some(done) = self.unrolled_up_to(len, &mut |this, at| visit(this, val, at)) {
            return done;
        }
        let built = self.with_literals_built(val)?;
        self.counted_rolled(len, carried, &mut |this, position| visit(this, &built, position))
    }

    /// Builds the literal lists in a sequence once, where each round of a loop over it would build them again.
    fn with_literals_built(&mut self, val: &Val) -> Flow<Val> {
        Ok(match val {
            Val::Items(items) if items.len() > MOST_SELECTED => Val::Stored(self.on_heap(val)?),
            Val::Concat(halves) => {
                Val::Concat(Rc::new([self.with_literals_built(&halves[0])?, self.with_literals_built(&halves[1])?]))
            }
            Val::View(view) => {
                Val::View(Rc::new(super::View { base: self.with_literals_built(&view.base)?, ..**view }))
            }
            _ => val.clone(),
        })
    }

    /// Returns any collection as a sequence.
    pub(in crate::lower) fn sequence(&mut self, val: &Val) -> Flow<Val> {
        if self.collection_of(val).order != Order::Set {
            return Ok(val.clone());
        }
        let block = self.on_heap(val)?;
        Ok(Val::Stored(block.reordered(Order::Sequence)))
    }

    /// Returns whether a test passes at every position below `count`.
    pub(in crate::lower) fn all_below(
        &mut self,
        count: Reg,
        test: &mut dyn FnMut(&mut Self, Reg, Label) -> Flow,
    ) -> Flow<Reg> {
        self.passes(|this, no| this.counted(count, &[], &mut |this, position| test(this, position, no)))
    }

    /// Returns the position that an index names in a sequence whose indices start at `first`.
    pub(in crate::lower) fn position(&mut self, sequence: &Val, index: Reg, first: i64) -> Flow<Reg> {
        const BAD_INDEX: ErrorKind = ErrorKind("bad-index", None);
        let len = self.len(sequence);
        let position = self.code.with(Subtract, index, first);
        let inside = self.code.binary(Below, position, len);
        self.require_else(inside, |this| {
            let end = this.code.with(Add, len, first);
            let shown = [index, end].map(|reg| (Val::Int(reg), Type::INT));
            this.fail(BAD_INDEX, format_args!("there is no item at index {{}}: the indices are {first}..<{{}}"), &shown)
        })?;
        Ok(self.code.narrow(position, Interval::NATURAL))
    }
}

impl Stored {
    pub(in crate::lower) fn reordered(&self, order: Order) -> Self {
        Self { shape: Collection { order, ..self.collection().clone() }.into(), ..self.clone() }
    }
}
