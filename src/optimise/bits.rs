//! Reads a field straight from where it came from, when a word has just been put together from fields. It rests on an
//! analysis of the bits that are known to be zero.

use super::Builder;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Inst, Reg};

/// How far back the making of a word is followed.
const DEPTH: u32 = 12;

impl Builder {
    /// Returns a simpler source for the bits of `word >> shift` under a mask, and the shift that goes with it.
    pub(super) fn source_of_field(&self, mut word: Reg, mut shift: u32, mask: u64) -> (Reg, u32) {
        for _ in 0..DEPTH {
            let Inst::Binary(op, a, b) = &self.function[word] else { break };
            let wanted = mask << shift;
            let by = self.ranges[b.index()].single();
            (word, shift) = match (op, by) {
                (Or, _) if self.possible_ones(*a, DEPTH) & wanted == 0 => (*b, shift),
                (Or, _) if self.possible_ones(*b, DEPTH) & wanted == 0 => (*a, shift),
                (And, Some(kept)) if kept as u64 & wanted == wanted => (*a, shift),
                (ShiftRight, Some(by @ 0..64)) if wanted.leading_zeros() >= by as u32 && shift + (by as u32) < 64 => {
                    (*a, shift + by as u32)
                }
                (ShiftLeft, Some(by @ 0..64)) if shift >= by as u32 && mask.leading_zeros() >= shift => {
                    (*a, shift - by as u32)
                }
                _ => break,
            };
        }
        (word, shift)
    }

    /// Returns the bits of a register that may be ones.
    pub(super) fn possible_ones(&self, reg: Reg, depth: u32) -> u64 {
        let range = self.range(reg);
        let by_range = match range.single() {
            Some(value) => return value as u64,
            None if range.low >= 0 => u64::MAX >> range.high.leading_zeros(),
            None => u64::MAX,
        };
        let Inst::Binary(op, a, b) = self.function[reg] else { return by_range };
        let Some(remaining) = depth.checked_sub(1) else { return by_range };
        let of = |operand| self.possible_ones(operand, remaining);
        by_range
            & match (op, self.ranges[b.index()].single()) {
                (And, Some(mask)) => of(a) & mask as u64,
                (Or, _) => of(a) | self.possible_ones(b, depth / 2),
                (ShiftLeft | ShiftRight, Some(by)) => op.apply(of(a) as i64, by) as u64,
                _ => u64::MAX,
            }
    }
}
