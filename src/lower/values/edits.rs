//! Changes the items of a sequence: in place where it is owned, later where it is packed, and otherwise in a copy.

use std::rc::Rc;
use std::sync::Arc;

use super::views::MOST_ITEMS;
use super::{Access, Edited, Step, Stored, Val};
use crate::engine::runtime::routines;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Reg};
use crate::layout::{Collection, Home, Order, Shape, Storage};
use crate::lower::{Flow, Lowerer};
use crate::optimise::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The word is an integer, which need not fit yet; or else the bits of an item that does.
    Set {
        position: Reg,
        word: Reg,
    },
    Reverse {
        start: Reg,
        len: Reg,
    },
}

/// Every read has to look through the edits, so a few are all that pay.
const MOST_EDITS: usize = 4;

impl Lowerer<'_> {
    /// Returns the sequence with an item replaced by what `change` makes of it.
    pub(in crate::lower) fn change_item(
        &mut self,
        sequence: &Val,
        position: Reg,
        change: &mut dyn FnMut(&mut Self, Val) -> Flow<Val>,
    ) -> Flow<Val> {
        if let (Val::Items(items), Some(position)) = (sequence, self.code.known(position)) {
            let mut items = items.to_vec();
            let item = items.get_mut(position as usize).ok_or_else(|| self.bail_out())?;
            *item = change(self, item.clone())?.disowned(Access::Frozen);
            return Ok(Val::Items(items.into()));
        }
        let shape = self.collection_of(sequence);
        let small_items = shape.home == Home::Packed && matches!(shape.item.storage(), Storage::Bits(_));
        let sequence = &if small_items { sequence.clone() } else { Val::Stored(self.owned(sequence)?) };
        let item = self.item(sequence, position)?;
        let item = change(self, item)?;
        self.with_item(sequence, position, &item)
    }

    fn with_item(&mut self, sequence: &Val, position: Reg, item: &Val) -> Flow<Val> {
        let before = self.collection_of(sequence);
        let added = self.shape_of(item);
        let items = if added.within(&before.item) { before.item.clone() } else { before.item.join(&added) };
        let after = Collection { order: Order::Sequence, item: items, ..before.clone() };
        if let Some(edited) = self.editable(sequence) {
            let base = &edited.base.collection().item;
            let word = match item {
                Val::Int(word) => Some(*word),
                _ => added.within(base).then(|| self.pack(item, base)).transpose()?,
            };
            if let Some(word) = word {
                return Ok(edited.then(Edit::Set { position, word }, after));
            }
        }
        let after = match before.home {
            Home::Packed => after.packed_within(usize::MAX),
            Home::Heap => Collection { item: after.item.boxed(), ..after },
        };
        let stored = self.stored_as(sequence, &after)?;
        let stored = self.writable(stored)?;
        self.put_item(stored, position, item).map(Val::Stored)
    }

    pub(in crate::lower) fn with_reversal(&mut self, sequence: &Val, start: Reg, len: Reg) -> Flow<Val> {
        match self.editable(sequence) {
            Some(edited) => Ok(edited.then(Edit::Reverse { start, len }, self.collection_of(sequence))),
            None => self.owned(sequence).and_then(|stored| self.reverse(stored, start, len)).map(Val::Stored),
        }
    }

    /// Returns the list with more items at its end, in the same memory if it owns that and there is room.
    pub(in crate::lower) fn append(&mut self, list: &Val, more: &Val) -> Flow<Val> {
        let is_short = matches!((list, more), (Val::Items(a), Val::Items(b)) if a.len() + b.len() <= MOST_ITEMS);
        if is_short || self.collection_of(list).home == Home::Packed {
            let both = self.concat(list.disowned(Access::Borrowed), more.clone())?;
            return self.snapshot(&both);
        }
        // The list will own its new items, so those that can change are copied.
        let more = &match self.collection_of(more).item {
            Shape::Tuple(_) | Shape::Collection(_) => Val::Stored(self.owned_on_heap(more)?).disowned(Access::Frozen),
            _ => more.clone(),
        };
        self.extend(list, more)
    }

    /// Does as [`append`](Self::append) does, for a list whose items will never be changed in place.
    pub(in crate::lower) fn extend(&mut self, list: &Val, more: &Val) -> Flow<Val> {
        let shape = self.shape_of(&Val::Concat(Rc::new([list.clone(), more.clone()]))).boxed();
        let list = self.owned_on_heap(list)?;
        let start = self.len(&Val::Stored(list.clone()));
        let added = self.len(more);
        let longer = self.call(&routines::EXTEND, &[list.word, added])?;
        self.fill(longer, start, more)?;
        Ok(Val::of_word(longer, &shape, Access::Owned))
    }

    /// Returns some items that are known to be in a sequence, in the same memory if that is a block which it owns.
    pub(in crate::lower) fn trimmed(&mut self, list: &Val, start: Reg, len: Reg) -> Flow<Val> {
        let part = self.view(&list.disowned(Access::Borrowed), start, len, Step::Forward)?;
        if list.block().is_none() {
            return self.snapshot(&part);
        }
        let block = self.owned_on_heap(list)?;
        let block = self.call_infallible(&routines::TRIM, &[block.word, start, len]);
        Ok(Val::of_word(block, &self.shape_of(&part).boxed(), Access::Owned))
    }

    fn editable(&self, sequence: &Val) -> Option<Edited> {
        match sequence {
            Val::Edited(edited) => (edited.edits.len() < MOST_EDITS).then(|| (**edited).clone()),
            Val::Stored(base) if self.mode == Mode::Optimised && base.is_packed() && base.access == Access::Frozen => {
                let shape = base.collection();
                let simple = !shape.item.has_pointers() && matches!(shape.item.storage(), Storage::Bits(_));
                simple.then(|| Edited { base: base.clone(), edits: Vec::new(), shape: Arc::new(shape.clone()) })
            }
            _ => None,
        }
    }

    pub(super) fn edited_item(&mut self, edited: &Edited, position: Reg) -> Flow<Val> {
        let mut source = position;
        let mut overwrites = Vec::new();
        for edit in edited.edits.iter().rev() {
            match *edit {
                Edit::Set { position, word } => overwrites.push((self.code.binary(Equal, source, position), word)),
                Edit::Reverse { start, len } => {
                    let offset = self.code.binary(Subtract, source, start);
                    let inside = self.code.binary(Below, offset, len);
                    let mirrored = self.position_in_base(start, len, Step::Backward, offset);
                    source = self.code.select(inside, mirrored, source);
                }
            }
        }
        let item = &edited.base.collection().item;
        let original = self.stored_item(&edited.base, source)?;
        let original = if let Val::Int(word) = original { word } else { self.raw_item(&edited.base, source) };
        let word =
            overwrites.into_iter().rev().fold(original, |earlier, (hit, word)| self.code.select(hit, word, earlier));
        match edited.shape.item {
            Shape::Int(range) => Ok(Val::Int(self.code.narrow(word, range))),
            _ => self.unpack(word, item),
        }
    }

    /// Makes edits to a sequence that is in a register or owned, and whose final items all fit it.
    pub(super) fn apply_edits(&mut self, mut stored: Stored, edits: &[Edit]) -> Flow<Stored> {
        for edit in edits {
            stored = match *edit {
                Edit::Reverse { start, len } => self.reverse(stored, start, len)?,
                Edit::Set { position, word } => {
                    let bits = self.bits_to_set(word, &stored.collection().item);
                    self.put_bits(stored, position, bits)
                }
            };
        }
        Ok(stored)
    }

    /// Returns each word of a short sequence in memory, as it will be after edits that only set items.
    pub(in crate::lower) fn words_after_edits(&mut self, Edited { base, edits, .. }: &Edited) -> Option<Vec<Reg>> {
        let shape = base.collection();
        let count = base.shape.storage().words();
        let mut words: Vec<_> =
            (0..count).map(|position| self.load(Address::word(base.word, position), base.access)).collect();
        for edit in edits {
            let Edit::Set { position, word } = *edit else { return None };
            let bits = self.bits_to_set(word, &shape.item);
            let mask = self.mask(shape.stride());
            let bit = self.code.with(Multiply, position, shape.stride() as i64);
            let target = self.code.with(ShiftRight, bit, 6);
            for (word, position) in words.iter_mut().zip(0..) {
                let here = self.code.with(Equal, target, position);
                let changed = self.insert(*word, bit, mask, bits);
                *word = self.code.select(here, changed, *word);
            }
        }
        Some(words)
    }

    /// An integer that is overwritten later may not fit, and must not spill into its neighbours.
    fn bits_to_set(&mut self, word: Reg, item: &Shape) -> Reg {
        let Shape::Int(range) = *item else { return word };
        let bits = self.code.with(Subtract, word, Shape::origin(range));
        self.low_bits(bits, range.bits() as usize)
    }
}

impl Edited {
    fn then(mut self, edit: Edit, shape: Collection) -> Val {
        self.edits.push(edit);
        Val::Edited(Rc::new(Self { shape: Arc::new(shape), ..self }))
    }
}
