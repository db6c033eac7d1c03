//! Works on packed sets, which have a bit for the rank of each item that they might hold.

use super::{Access, Stored, Val};
use crate::ir::Binary;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg, UnaryOp, Width};
use crate::layout::{Collection, Shape, Storage};
use crate::lower::loops::{Body, Carry};
use crate::lower::{Flow, Lowerer};

/// Runs a body for each of some items.
type Source<'b, L> = &'b mut dyn FnMut(&mut L, &[Carry], Body<L, Val>) -> Flow;

impl Lowerer<'_> {
    /// Returns those items of any collection that have a bit in the target.
    pub(super) fn bitset_of(&mut self, val: &Val, target: &Collection) -> Flow<Stored> {
        let every_len = Collection { len: Interval::new(0, target.bit_count()), ..target.clone() };
        let shape = Shape::from(every_len);
        match val {
            Val::Stored(set) if set.is_bitset() && set.shape.packs_like(&shape) => Ok(Stored { shape, ..set.clone() }),
            Val::Stored(block) if let (false, Some(address)) = (block.is_packed(), self.code.known(block.word)) => {
                let words = self.constant_bitset(address as u64, target);
                let word = if let [only] = words[..] { self.word(only) } else { self.constant_words(words) };
                Ok(Stored::new(shape, word, Access::Frozen))
            }
            Val::LazySet(set) => {
                let mut bits = match &set.bits {
                    Some(bits) => self.bitset_of(&Val::Stored(bits.clone()), target)?,
                    None => self.empty_bitset(shape)?,
                };
                for (present, item) in &set.items {
                    bits = self.with_bit(bits, item, *present, Binary::Union)?;
                }
                self.materialise(&Val::Stored(bits).disowned(Access::Frozen))
            }
            _ => self.bitset_from(shape, &mut |this, carried, add| this.for_each(val, carried, add)),
        }
    }

    /// Returns a set of those items that `source` gives and that have a bit in it.
    pub(in crate::lower) fn bitset_from(&mut self, shape: Shape, source: Source<Self>) -> Flow<Stored> {
        self.scoped(|this| {
            let empty = this.empty_bitset(shape.clone())?;
            let present = this.code.int(1);
            let bits = this.accumulator(Val::Stored(empty), shape);
            source(this, std::slice::from_ref(&bits), &mut |this, item| {
                let before = this.materialise(&this.get(&bits))?;
                let after = this.with_bit(before, &item, present, Binary::Union)?;
                this.set(&bits, Val::Stored(after));
                Ok(())
            })?;
            this.materialise(&this.get(&bits).disowned(Access::Frozen))
        })
    }

    fn empty_bitset(&mut self, shape: Shape) -> Flow<Stored> {
        let Storage::Words(words) = shape.storage() else {
            return Ok(Stored::new(shape, self.code.int(0), Access::Frozen));
        };
        let address = self.temporary(words);
        self.clear(address, words)?;
        Ok(Stored::new(shape, address, Access::Owned))
    }

    /// Sets or clears an item's bit, if it has one and `wanted` holds.
    pub(super) fn with_bit(&mut self, set: Stored, item: &Val, wanted: Reg, op: Binary) -> Flow<Stored> {
        let (has_bit, position) = self.bit_position(&set, item)?;
        let wanted = self.code.binary(And, wanted, has_bit);
        let set = self.writable(set)?;
        let bit = self.code.binary(ShiftLeft, wanted, position);
        Ok(self.change_word(set, position, |this, word| this.combine_words(op, word, bit)))
    }

    /// Returns whether an item has a bit in the set, and its position; or else some position that is safe to look at.
    fn bit_position(&mut self, set: &Stored, item: &Val) -> Flow<(Reg, Reg)> {
        let items = &set.collection().item;
        let digits = self.digits(item, items)?;
        let has_bit = items.has_rank(&mut self.code, &digits);
        let rank = items.rank(&mut self.code, &digits);
        let zero = self.code.int(0);
        Ok((has_bit, if set.is_in_register() { rank } else { self.code.select(has_bit, rank, zero) }))
    }

    pub(super) fn has_bit(&mut self, set: &Stored, item: &Val) -> Flow<Reg> {
        let (has_bit, position) = self.bit_position(set, item)?;
        let word = self.word_holding(set, position);
        let moved = self.code.binary(ShiftRight, word, position);
        Ok(self.code.binary(And, moved, has_bit))
    }

    pub(super) fn combine_bits(&mut self, op: Binary, a: &Val, b: &Val, target: &Collection) -> Flow<Val> {
        let a = self.bitset_of(a, target)?;
        let b = self.bitset_of(b, target)?;
        let Storage::Words(words) = target.storage() else {
            return Ok(Val::Stored(Stored { word: self.combine_words(op, a.word, b.word), ..a }));
        };
        let result = self.temporary(words);
        let words = self.code.int(words as i64);
        self.counted(words, &[], &mut |this, position| {
            let ours = this.word_at(&a, position);
            let theirs = this.word_at(&b, position);
            let word = this.combine_words(op, ours, theirs);
            let at = this.element(result, position, Width::Eight);
            this.code.store(at, word);
            Ok(())
        })?;
        Ok(Val::of_word(result, &a.shape, Access::Frozen))
    }

    pub(super) fn combine_words(&mut self, op: Binary, a: Reg, b: Reg) -> Reg {
        let (op, b) = match op {
            Binary::Union => (Or, b),
            Binary::Intersection => (And, b),
            _ => (And, self.code.with(Xor, b, -1)),
        };
        self.code.binary(op, a, b)
    }

    pub(super) fn count_bits(&mut self, set: &Stored) -> Reg {
        (0..set.shape.storage().words()).fold(self.code.int(0), |count, position| {
            let position = self.code.int(position as i64);
            let word = self.word_at(set, position);
            let ones = self.code.unary(UnaryOp::CountOnes, word);
            self.code.binary(Add, count, ones)
        })
    }

    pub(super) fn for_each_bit(&mut self, set: &Stored, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        let words = self.code.int(set.shape.storage().words() as i64);
        self.counted_rolled(words, carried, &mut |this, position| {
            this.block(|this, end| {
                let word = Val::Int(this.word_at(set, position));
                let left = this.accumulator(word, Shape::INT);
                Err(this.repeat(
                    &[carried, std::slice::from_ref(&left)].concat(),
                    set.collection().len.high.min(64),
                    &mut |this, ()| {
                        let bits = this.get(&left).reg();
                        let none = this.code.with(Equal, bits, 0);
                        this.forbid(none, end)?;
                        let bit = this.code.unary(UnaryOp::TrailingZeros, bits);
                        let first = this.code.with(Multiply, position, 64);
                        let rank = this.code.binary(Add, first, bit);
                        let others = this.code.with(Subtract, bits, 1);
                        this.accumulate(&left, And, others);
                        this.unrank(rank, &set.collection().item).and_then(|item| body(this, item))
                    },
                ))
            })
        })
    }
}
