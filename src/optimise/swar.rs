//! Compares many fields of one word with a value at once, by SIMD within a register. The test for a zero field is from
//! Warren, "Hacker's Delight", section 6-1.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Builder;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Inst, Interval, Reg, UnaryOp};

/// Comparisons of equally wide and evenly spaced fields of a word with one value.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lanes {
    word: Reg,
    bits: u32,
    /// The lowest bit at which such a field could start.
    phase: u32,
    value: Reg,
    equal: bool,
}

impl Builder {
    /// Returns as few truths as it can find that all hold exactly when the given ones do.
    pub fn merge_tests(&mut self, truths: &[Reg]) -> Vec<Reg> {
        let truths = truths.iter().copied().filter(|&truth| self.known(truth) != Some(1)).unique().collect_vec();
        let mut left = truths.into_iter().map(|truth| (truth, self.as_lanes(truth))).collect_vec();
        let mut merged = self.merge_constant_tests(&mut left);
        while let Some((_, readings)) = left.first().cloned() {
            let offsets = |lanes: Lanes| {
                let readings = left.iter().flat_map(|(_, readings)| readings);
                readings
                    .filter(|(theirs, _)| *theirs == lanes)
                    .fold(0_u64, |offsets, (_, offset)| offsets | 1 << offset)
            };
            let best =
                readings.iter().map(|&(lanes, _)| (lanes, offsets(lanes))).max_by_key(|(_, all)| all.count_ones());
            match best.filter(|(_, offsets)| offsets.count_ones() > 1) {
                Some((lanes, offsets)) => {
                    left.retain(|(_, readings)| readings.iter().all(|(theirs, _)| *theirs != lanes));
                    merged.push(self.test_lanes(lanes, offsets));
                }
                None => merged.push(left.remove(0).0),
            }
        }
        merged
    }

    /// Takes out the tests that fields hold certain constants, and gives one test for each word that they are in.
    fn merge_constant_tests(&mut self, tests: &mut Vec<(Reg, Vec<(Lanes, u32)>)>) -> Vec<Reg> {
        let mut words: IndexMap<Reg, (u64, u64)> = IndexMap::new();
        tests.retain(|(_, readings)| {
            let Some(&(Lanes { word, bits, value, equal, .. }, offset)) = readings.first() else { return true };
            let Some(value) = self.known(value).filter(|_| equal || bits == 1) else { return true };
            let field = ((1 << bits) - 1) << offset;
            let wanted = (value as u64 ^ u64::from(!equal)) << offset;
            let (mask, pattern) = words.entry(word).or_default();
            let overlaps = *mask & field != 0;
            if !overlaps {
                (*mask, *pattern) = (*mask | field, *pattern | wanted);
            }
            overlaps
        });
        let test = |(word, (mask, pattern)): (Reg, (u64, u64))| {
            let tested = self.with(And, word, mask as i64);
            self.with(Equal, tested, pattern as i64)
        };
        words.into_iter().map(test).collect()
    }

    /// `offsets` has a one at the lowest bit of each field to test.
    fn test_lanes(&mut self, Lanes { word, bits, phase, value, equal }: Lanes, offsets: u64) -> Reg {
        // Constants that reach no further than the word does are more likely to fit in an instruction.
        let reach = 64 - (self.possible_ones(word, 4) | offsets).leading_zeros();
        let every = (phase..reach.min(65 - bits)).step_by(bits as usize).fold(0_u64, |ones, offset| ones | 1 << offset);
        let spread = self.with(Multiply, value, every as i64);
        let differences = self.binary(Xor, word, spread);
        if equal {
            let tested = self.with(And, differences, offsets.wrapping_mul((1 << bits) - 1) as i64);
            return self.with(Equal, tested, 0);
        }
        // Adding all ones to the lower bits of a field carries into its top bit unless they are zero.
        let lower = (every << (bits - 1)).wrapping_sub(every) as i64;
        let tops = (offsets << (bits - 1)) as i64;
        let carried = if bits == 2 {
            self.with(ShiftLeft, differences, 1)
        } else {
            let low_differences = self.with(And, differences, lower);
            self.with(Add, low_differences, lower)
        };
        let any = self.binary(Or, carried, differences);
        let tested = self.with(And, any, tops);
        self.with(Equal, tested, tops)
    }

    /// Returns the ways to read a truth as a comparison of a field, each with the field's offset.
    fn as_lanes(&mut self, truth: Reg) -> Vec<(Lanes, u32)> {
        let (test, equal) = match self.function[truth] {
            Inst::Unary(UnaryOp::Not, opposite) => (opposite, false),
            _ => (truth, true),
        };
        let sides = match self.function[test] {
            Inst::Binary(Equal, a, b) => vec![(a, b), (b, a)],
            _ => vec![(test, self.int(1))],
        };
        let reading = |(field, value): (Reg, Reg)| {
            let (word, offset, bits) = self.as_field(field)?;
            let lanes = Lanes { word, bits, phase: offset % bits, value, equal };
            self.range(value).within(Interval::of_bits(bits)).then_some((lanes, offset))
        };
        sides.into_iter().filter_map(reading).collect()
    }

    /// Returns the word, the offset and the width of a register that was cut out of another.
    fn as_field(&self, field: Reg) -> Option<(Reg, u32, u32)> {
        let masked = self.with_constant(And, field).filter(|&(_, mask)| mask > 0 && mask & mask.wrapping_add(1) == 0);
        let moved = masked.map_or(field, |(moved, _)| moved);
        let shifted = self.with_constant(ShiftRight, moved).filter(|(_, offset)| (0..64).contains(offset));
        let (word, offset) = shifted.or(masked.map(|_| (moved, 0)))?;
        // The topmost field needs no mask.
        let most = masked.map_or(self.ranges[field.index()].high, |(_, mask)| mask);
        let bits = 64 - most.leading_zeros();
        if !(1..=32).contains(&bits) || offset as u32 + bits > 64 {
            return None;
        }
        let (word, offset) = self.source_of_field(word, offset as u32, (1 << bits) - 1);
        Some((word, offset, bits))
    }
}
