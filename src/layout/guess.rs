//! Packs a state variable whose type is unbounded, or a tuple of them, on a guess at its bounds.
//!
//! The variable takes whole words. A value that fits the guess lies packed in them. Any other is interned: the last word
//! then has its handle and the [`OVERFLOW`](Guess::OVERFLOW) bit, and the rest are zero. So a wrong guess costs only time.

use super::{Collection, Home, Order, Shape, field_offsets};
use crate::ir::Type;
use crate::kernel::{Interval, Word};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    pub ty: Type,
    /// The shape of all the values of the type.
    pub declared: Shape,
    /// The shape of those that are packed. It has no pointers.
    pub narrow: Shape,
}

impl Guess {
    pub const OVERFLOW: Word = 1 << 63;

    pub fn words(&self) -> usize {
        bits_reached(&self.narrow) / 64 + 1
    }

    /// Returns the shape of its words, whichever form they hold.
    pub fn raw(&self) -> Shape {
        match self.words() {
            1 => Shape::INT,
            words => {
                let len = Interval::only(words as i64);
                Collection { order: Order::Sequence, len, item: Shape::INT, home: Home::Packed }.into()
            }
        }
    }
}

impl Shape {
    /// Returns the shape that a state has as a value, if every guess holds.
    pub fn as_guessed(&self) -> Self {
        match self {
            Self::Guessed(guess) => guess.narrow.clone(),
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(Self::as_guessed).collect()),
            other => other.clone(),
        }
    }
}

/// Returns the position after the last bit that a packed value may set.
fn bits_reached(shape: &Shape) -> usize {
    match shape {
        Shape::Tuple(fields) if let Some(last) = fields.last() => {
            field_offsets(fields)[fields.len() - 1] + bits_reached(last)
        }
        Shape::Collection(set) if set.order == Order::Set => set.bit_count() as usize,
        Shape::Collection(list) if list.len_bits() > 0 => list.len_offset() + list.len_bits() as usize,
        Shape::Collection(array) if array.capacity() > 0 => {
            (array.capacity() - 1) * array.stride() + bits_reached(&array.item)
        }
        other => other.storage().bits(),
    }
}
