//! Where a variable lies in a packed state.

use crate::kernel::Word;

/// Bits of a state that lie within one word, counted from the lowest bit of the first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub offset: usize,
    /// From 1 to 64.
    pub bits: u32,
}

impl BitField {
    /// The number that the field holds in a state.
    #[inline]
    pub fn get(self, state: &[Word]) -> u64 {
        (state[self.word()] >> self.shift()) & self.ones()
    }

    /// Stores a number, which must fit in the field.
    #[inline]
    pub fn set(self, state: &mut [Word], value: u64) {
        let word = &mut state[self.word()];
        *word = *word & !self.mask() | value << self.shift();
    }

    /// The position of its word in the state.
    #[inline]
    pub(crate) fn word(self) -> usize {
        self.offset / 64
    }

    /// The position of its lowest bit in its word.
    #[inline]
    pub(crate) fn shift(self) -> u32 {
        (self.offset % 64) as u32
    }

    /// Its bits, in their place in the word.
    #[inline]
    pub(crate) fn mask(self) -> Word {
        self.ones() << self.shift()
    }

    #[inline]
    fn ones(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}
