//! Works on the bits in a word, and on words in memory.

use super::Access;
use crate::engine::runtime::routines;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Reg, Width};
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    pub(super) fn extract(&mut self, word: Reg, shift: Reg, bits: usize) -> Reg {
        let moved = self.code.binary(ShiftRight, word, shift);
        self.low_bits(moved, bits)
    }

    pub(in crate::lower) fn insert(&mut self, word: Reg, shift: Reg, mask: Reg, value: Reg) -> Reg {
        let hole = self.code.binary(ShiftLeft, mask, shift);
        let placed = self.code.binary(ShiftLeft, value, shift);
        let rest = self.code.with(Xor, hole, -1);
        let cleared = self.code.binary(And, word, rest);
        self.code.binary(Or, cleared, placed)
    }

    pub(super) fn low_bits(&mut self, word: Reg, bits: usize) -> Reg {
        let mask = self.mask(bits);
        self.code.binary(And, word, mask)
    }

    pub(in crate::lower) fn mask(&mut self, bits: usize) -> Reg {
        self.word(ones(bits as u32))
    }

    /// Ones over the lowest `len` items of a register.
    pub(super) fn mask_for(&mut self, len: Reg, stride: usize) -> Reg {
        let bits = self.code.with(Multiply, len, stride as i64);
        let one = self.code.int(1);
        let all = self.code.int(-1);
        let power = self.code.binary(ShiftLeft, one, bits);
        let mask = self.code.with(Subtract, power, 1);
        let short = self.code.with(Less, bits, 64);
        self.code.select(short, mask, all)
    }

    pub(in crate::lower) fn words_on(&mut self, address: Reg, words: usize) -> Reg {
        self.code.with(Add, address, words as i64 * 8)
    }

    /// Returns the address of an element of a flat array.
    pub(in crate::lower) fn element(&mut self, array: Reg, position: Reg, width: Width) -> Address {
        let offset = self.code.with(Multiply, position, width as i64);
        Address { base: self.code.binary(Add, array, offset), offset: 0, width }
    }

    pub(in crate::lower) fn clear(&mut self, address: Reg, words: usize) -> Flow {
        let words = self.code.int(words as i64);
        let zero = self.code.int(0);
        self.counted(words, &[], &mut |this, position| {
            let at = this.element(address, position, Width::Eight);
            this.code.store(at, zero);
            Ok(())
        })
    }

    pub(in crate::lower) fn move_words(&mut self, to: Reg, from: Reg, words: usize, access: Access) {
        const MOST_IN_PLACE: usize = 12;
        if to == from {
            return;
        }
        if words > MOST_IN_PLACE {
            let words = self.code.int(words as i64);
            self.call_infallible(&routines::MOVE_WORDS, &[to, from, words]);
            return;
        }
        for position in 0..words {
            let word = self.load(Address::word(from, position), access);
            self.code.store(Address::word(to, position), word);
        }
    }
}

/// Returns a word whose lowest bits are set.
pub fn ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}
