//! Makes a word from the bits of others in a few steps, however many steps the program took to put it together.
//!
//! Flipping five lights one by one becomes one `xor`, and fields that move by the same distance move together.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Builder, Mode};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Inst, Reg, UnaryOp};

/// The most instructions that are looked through for one word.
const MOST_SEEN: usize = 128;

/// A word as the `xor` of a constant and some parts, no two of which have a bit in common.
#[derive(Clone, Default)]
struct Shuffle {
    /// The bits that are taken from each source, once it has been moved to the left by a distance.
    parts: IndexMap<(Reg, i64), u64>,
    constant: u64,
    /// The instructions that the program takes to make it.
    steps: usize,
}

impl Builder {
    /// Returns the same word, made in fewer instructions if it can be.
    pub fn reshuffled(&mut self, word: Reg) -> Reg {
        let Shuffle { parts, constant, steps } = self.shuffle_of(word, &mut HashMap::default());
        let needed = parts.keys().map(|&(_, distance)| if distance == 0 { 2 } else { 3 }).sum::<usize>();
        if self.mode == Mode::Unoptimised || needed >= steps {
            return word;
        }
        let mut made = self.int(0);
        for ((source, distance), mask) in parts {
            let moved = self.with(if distance < 0 { ShiftRight } else { ShiftLeft }, source, distance.abs());
            let needs_mask = self.possible_ones(moved, 1) & !mask != 0;
            let part = if needs_mask { self.with(And, moved, mask as i64) } else { moved };
            made = self.binary(Or, made, part);
        }
        self.with(Xor, made, constant as i64)
    }

    fn shuffle_of(&self, word: Reg, seen: &mut HashMap<Reg, Shuffle>) -> Shuffle {
        if let Some(value) = self.known(word) {
            return Shuffle { constant: value as u64, ..Shuffle::default() };
        }
        if !seen.contains_key(&word) {
            seen.insert(
                word,
                Shuffle { parts: [((word, 0), self.possible_ones(word, 0))].into(), ..Shuffle::default() },
            );
            if let Some(shuffle) = (seen.len() < MOST_SEEN).then(|| self.look_through(word, seen)).flatten() {
                seen.insert(word, Shuffle { steps: shuffle.steps.min(MOST_SEEN) + 1, ..shuffle });
            }
        }
        seen[&word].clone()
    }

    fn look_through(&self, word: Reg, seen: &mut HashMap<Reg, Shuffle>) -> Option<Shuffle> {
        let mut of = |operand| self.shuffle_of(operand, seen);
        match self.function[word] {
            Inst::Unary(UnaryOp::Not, truth) => of(truth).joined(Shuffle { constant: 1, ..Shuffle::default() }),
            Inst::Binary(Xor, a, b) => of(a).joined(of(b)),
            Inst::Binary(Or, a, b) => {
                let a = of(a);
                let b = of(b);
                (a.possible_ones() & b.possible_ones() == 0).then(|| a.joined(b))?
            }
            Inst::Binary(op @ (And | ShiftLeft | ShiftRight), a, b) => {
                let by = self.known(b)?;
                let distance = match op {
                    ShiftLeft => by & 63,
                    ShiftRight => -(by & 63),
                    _ => 0,
                };
                Some(of(a).moved(distance, |bits| op.apply(bits as i64, by) as u64))
            }
            _ => None,
        }
    }
}

impl Shuffle {
    fn taken(&self) -> u64 {
        self.parts.values().fold(0, |all, mask| all | mask)
    }

    fn possible_ones(&self) -> u64 {
        self.taken() | self.constant
    }

    /// Returns the `xor` of the two, unless both take some bit from a source.
    fn joined(mut self, other: Self) -> Option<Self> {
        (self.taken() & other.taken() == 0).then(|| {
            other.parts.into_iter().for_each(|(origin, mask)| *self.parts.entry(origin).or_default() |= mask);
            Self { constant: self.constant ^ other.constant, steps: self.steps + other.steps, ..self }
        })
    }

    fn moved(self, further: i64, change: impl Fn(u64) -> u64) -> Self {
        let parts =
            self.parts.into_iter().map(|((source, distance), mask)| ((source, distance + further), change(mask)));
        Self { parts: parts.filter(|&(_, mask)| mask != 0).collect(), constant: change(self.constant), ..self }
    }
}
