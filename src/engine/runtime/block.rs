//! Blocks: a header and some boxed values. Tuples, lists, strings, sets and variants are all blocks.

use crate::kernel::{Width, Word};
use crate::layout::{Shape, Types};

/// The address of a header. The low half of a header is the length; above it lie the spare room and a mark.
///
/// It is made only from a word whose type says that it points to a block, while the scratch memory or the heap that
/// holds the block is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(pub Word);

impl Block {
    /// PathBuckets a block that is the only one on the heap with its contents. It makes the header negative.
    pub const INTERNED: Word = 1 << 63;
    pub const SPARE_SHIFT: u32 = 32;

    pub fn header(self) -> Word {
        peek(self.0, Width::Eight)
    }

    pub fn len(self) -> usize {
        self.header() as u32 as usize
    }

    pub fn is_interned(self) -> bool {
        self.header() & Self::INTERNED != 0
    }

    /// The items that can be added in place.
    pub fn spare(self) -> usize {
        ((self.header() & !Self::INTERNED) >> Self::SPARE_SHIFT) as usize
    }

    pub fn resize(self, len: usize, spare: usize) {
        poke(self.0, Width::Eight, len as Word | (spare as Word) << Self::SPARE_SHIFT);
    }

    pub fn items<'a>(self) -> &'a [Word] {
        // SAFETY: a header is followed by as many words as it says.
        unsafe { std::slice::from_raw_parts((self.0 + 8) as *const Word, self.len()) }
    }

    /// Only for a block that is new, or that one variable owns.
    pub fn items_mut<'a>(self) -> &'a mut [Word] {
        // SAFETY: as for `items`; and nothing else points to such a block.
        unsafe { std::slice::from_raw_parts_mut((self.0 + 8) as *mut Word, self.len()) }
    }

    /// A boxed value's position among all those of a shape, if it is one of them and they are numbered.
    pub fn rank(word: Word, shape: &Shape) -> Option<i64> {
        match shape {
            Shape::Int(range) if range.contains(word as i64) => (word as i64).checked_sub(range.low),
            Shape::Tuple(fields) => {
                Self(word).items().iter().zip(fields.iter()).try_fold(0_i64, |rank, (&word, field)| {
                    rank.checked_mul(field.rank_count()?)?.checked_add(Self::rank(word, field)?)
                })
            }
            _ => None,
        }
    }

    /// The shape of the item at a position, given the block's own.
    pub fn item_shape<'a>(self, shape: &'a Shape, position: usize, types: &'a Types) -> &'a Shape {
        match shape {
            Shape::Tuple(fields) => &fields[position],
            Shape::Collection(collection) => &collection.item,
            Shape::Enum(id) if position > 0 => {
                self.item_shape(&types.enum_form(*id).payloads[self.items()[0] as usize], position - 1, types)
            }
            _ => &Shape::INT,
        }
    }
}

#[inline(always)]
pub fn peek(address: Word, width: Width) -> Word {
    // SAFETY: `lower` makes only addresses that are aligned and lie in live memory.
    unsafe {
        match width {
            Width::One => (address as *const u8).read().into(),
            Width::Two => (address as *const u16).read().into(),
            Width::Four => (address as *const u32).read().into(),
            Width::Eight => (address as *const u64).read(),
        }
    }
}

#[inline(always)]
pub fn poke(address: Word, width: Width, value: Word) {
    // SAFETY: as for `peek`; and it stores only to memory that the running call owns.
    unsafe {
        match width {
            Width::One => (address as *mut u8).write(value as u8),
            Width::Two => (address as *mut u16).write(value as u16),
            Width::Four => (address as *mut u32).write(value as u32),
            Width::Eight => (address as *mut u64).write(value),
        }
    }
}
