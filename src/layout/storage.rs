//! The packed form. No field straddles two words, and every bit that holds nothing is zero.

use super::{Collection, Home, Order, Shape};
use crate::kernel::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// There are at most 64, so the value fits a register.
    Bits(u32),
    Words(usize),
}

impl Storage {
    fn of(bits: usize) -> Self {
        if bits <= 64 { Self::Bits(bits as u32) } else { Self::Words(bits.div_ceil(64)) }
    }

    pub fn words(self) -> usize {
        match self {
            Self::Bits(_) => 1,
            Self::Words(words) => words,
        }
    }

    pub fn bits(self) -> usize {
        match self {
            Self::Bits(bits) => bits as usize,
            Self::Words(words) => words.saturating_mul(64),
        }
    }
}

impl Shape {
    pub fn storage(&self) -> Storage {
        match self {
            Self::Never => Storage::Bits(1),
            Self::Int(range) => Storage::Bits(range.bits()),
            Self::Float | Self::Enum(_) => Storage::Bits(64),
            Self::Symbol(alphabet) => Storage::Bits(alphabet.ranks().bits()),
            Self::Guessed(guess) => Storage::of(64 * guess.words()),
            Self::Tuple(fields) => Storage::of(field_offsets(fields)[fields.len()]),
            Self::Collection(inner) => inner.storage(),
        }
    }

    /// Returns whether a value that has both shapes has the same bits in each.
    pub fn packs_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Self::origin(*a) == Self::origin(*b) && a.bits() == b.bits(),
            (Self::Tuple(a), Self::Tuple(b)) => a.iter().zip(b.iter()).all(|(a, b)| a.packs_like(b)),
            (Self::Collection(a), Self::Collection(b)) => a.packs_like(b),
            _ => self == other,
        }
    }

    /// Returns the integer that packs as zero.
    pub fn origin(range: Interval) -> i64 {
        if range.bits() == 64 { 0 } else { range.low }
    }
}

impl Collection {
    pub fn storage(&self) -> Storage {
        match (self.home, self.order) {
            (Home::Heap, _) => Storage::Bits(64),
            (Home::Packed, Order::Set) => Storage::of(self.bit_count() as usize),
            (Home::Packed, _) => Storage::of(self.len_offset().saturating_add(self.len_bits() as usize)),
        }
    }

    /// Returns the bits from one item of a sequence to the next: as few as possible in a register, and in memory a
    /// power of two or whole words.
    pub fn stride(&self) -> usize {
        let bits = self.item.storage().bits().max(1);
        if bits > 64 || self.fits_register(bits) { bits } else { bits.next_power_of_two() }
    }

    /// Returns where the length of a sequence lies: after the items, and in memory in a word of its own.
    pub fn len_offset(&self) -> usize {
        let items = self.stride().saturating_mul(self.capacity());
        if self.fits_register(self.stride()) { items } else { items.div_ceil(64).saturating_mul(64) }
    }

    /// Returns how many bits hold the length. An array needs none.
    pub fn len_bits(&self) -> u32 {
        if self.len.single().is_some() { 0 } else { Interval::new(0, self.len.high).bits() }
    }

    /// Returns how many bits a packed set has: one for each item that it might hold.
    pub fn bit_count(&self) -> i64 {
        self.item.rank_count().expect("the items of a packed set have ranks")
    }

    pub fn capacity(&self) -> usize {
        self.len.high.max(0) as usize
    }

    pub fn packs_like(&self, other: &Self) -> bool {
        match (self.home, other.home) {
            (Home::Packed, Home::Packed) if self.order == Order::Set => self.item == other.item,
            (Home::Packed, Home::Packed) => {
                (self.capacity(), self.len_bits()) == (other.capacity(), other.len_bits())
                    && self.item.packs_like(&other.item)
            }
            (ours, theirs) => ours == theirs,
        }
    }

    fn fits_register(&self, stride: usize) -> bool {
        stride.saturating_mul(self.capacity()).saturating_add(self.len_bits() as usize) <= 64
    }
}

/// Returns the bit at which each field of a tuple starts, and then the bit at which the last ends.
pub fn field_offsets(fields: &[Shape]) -> Vec<usize> {
    let mut offsets = Vec::with_capacity(fields.len() + 1);
    let mut next = 0_usize;
    for field in fields {
        let bits = field.storage().bits();
        if next % 64 + bits > 64 {
            next = next.next_multiple_of(64);
        }
        offsets.push(next);
        next += bits;
    }
    offsets.push(next);
    offsets
}
