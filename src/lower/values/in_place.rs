//! Changes the items of a sequence that is in a register or owned.

use super::{Step, Stored, Val};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg, Width};
use crate::layout::Storage;
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    /// Stores an item that fits in a sequence that is in a register or owned.
    pub(super) fn put_item(&mut self, stored: Stored, position: Reg, item: &Val) -> Flow<Stored> {
        let shape = &stored.collection().item;
        if !stored.is_packed() {
            let word = self.boxed_to_own(item)?;
            let at = self.item_address(stored.word, position);
            self.code.store(at, word);
        } else if let Storage::Words(words) = shape.storage() {
            let address = self.wide_item_address(&stored, position, words);
            self.write(item, shape, address)?;
        } else {
            let bits = self.pack(item, shape)?;
            return Ok(self.put_bits(stored, position, bits));
        }
        Ok(stored)
    }

    pub(super) fn put_bits(&mut self, stored: Stored, position: Reg, bits: Reg) -> Stored {
        let stride = stored.collection().stride();
        if stride >= 8 && matches!(stored.shape.storage(), Storage::Words(_)) {
            let at = self.element(stored.word, position, Width::holding(stride as u32));
            self.code.store(at, bits);
            return stored;
        }
        self.code.narrow(position, Interval::below(stored.collection().len.high));
        let bit = self.code.with(Multiply, position, stride as i64);
        let mask = self.mask(stride);
        self.change_word(stored, bit, |this, word| this.insert(word, bit, mask, bits))
    }

    /// Replaces the word that holds a bit of a packed collection, which is in a register or owned.
    pub(super) fn change_word(
        &mut self,
        stored: Stored,
        bit: Reg,
        change: impl FnOnce(&mut Self, Reg) -> Reg,
    ) -> Stored {
        let word = self.word_holding(&stored, bit);
        let word = change(self, word);
        if let Storage::Bits(_) = stored.shape.storage() {
            return Stored { word, ..stored };
        }
        let position = self.code.with(ShiftRight, bit, 6);
        let at = self.element(stored.word, position, Width::Eight);
        self.code.store(at, word);
        stored
    }

    pub(super) fn reverse(&mut self, stored: Stored, start: Reg, len: Reg) -> Flow<Stored> {
        let shape = stored.collection();
        if stored.is_in_register() {
            let reversed = self.segment_bits(&stored, start, len, Step::Backward);
            let shift = self.code.with(Multiply, start, shape.stride() as i64);
            let mask = self.mask_for(len, shape.stride());
            return Ok(Stored { word: self.insert(stored.word, shift, mask, reversed), ..stored });
        }
        let half = self.code.with(ShiftRight, len, 1);
        let swap = &mut |this: &mut Self, offset| {
            let [left, right] =
                [Step::Forward, Step::Backward].map(|step| this.position_in_base(start, len, step, offset));
            let first = this.stored_item(&stored, left)?;
            let second = this.stored_item(&stored, right)?;
            let first = if stored.is_packed() { this.snapshot(&first)? } else { first };
            this.put_item(stored.clone(), left, &second)?;
            this.put_item(stored.clone(), right, &first).map(drop)
        };
        self.scoped(|this| {
            let carried = this.keep_alive(stored.word, &shape.item);
            this.counted(half, &carried, swap)
        })?;
        Ok(stored)
    }
}
