//! Blocks: a header and some boxed values. Tuples, lists, strings, sets and variants are all blocks.

use crate::kernel::{Width, Word};
use crate::layout::{Shape, Types};

/// The address of a header. The low half of a header is the length; above it lie the spare room and a mark.
///
/// Like a raw pointer, it is safe to make and `unsafe` to follow. Each method needs the block to be [live](super) for
/// as long as its result is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(pub Word);

impl Block {
    /// Marks a block that is the only one on the heap with its contents. It makes the header negative.
    pub const INTERNED: Word = 1 << 63;
    const SPARE_SHIFT: u32 = 32;

    unsafe fn header(self) -> Word {
        peek(self.0, Width::Eight)
    }

    pub unsafe fn len(self) -> usize {
        self.header() as u32 as usize
    }

    pub(super) unsafe fn is_interned(self) -> bool {
        self.header() & Self::INTERNED != 0
    }

    /// Returns how many items can be added in place.
    pub(super) unsafe fn spare(self) -> usize {
        ((self.header() & !Self::INTERNED) >> Self::SPARE_SHIFT) as usize
    }

    /// # Safety
    /// The block must have room for `len + spare` items, and nothing else may be using it.
    pub(super) unsafe fn resize(self, len: usize, spare: usize) {
        poke(self.0, Width::Eight, len as Word | (spare as Word) << Self::SPARE_SHIFT);
    }

    pub unsafe fn items<'a>(self) -> &'a [Word] {
        std::slice::from_raw_parts((self.0 + 8) as *const Word, self.len())
    }

    /// # Safety
    /// The block must be new, or owned by one variable, so that nothing else points to its items.
    pub(super) unsafe fn items_mut<'a>(self) -> &'a mut [Word] {
        std::slice::from_raw_parts_mut((self.0 + 8) as *mut Word, self.len())
    }

    /// Returns the shape of the item at a position, given the shape of the block.
    pub(super) unsafe fn item_shape<'a>(self, shape: &'a Shape, position: usize, types: &'a Types) -> &'a Shape {
        Self::shape_at(self.items(), shape, position, types)
    }

    /// The same, given at least the items before that position.
    pub(super) fn shape_at<'a>(items: &[Word], shape: &'a Shape, position: usize, types: &'a Types) -> &'a Shape {
        match shape {
            Shape::Tuple(fields) => &fields[position],
            Shape::Collection(collection) => &collection.item,
            // The first item of a variant is its position in the enum.
            Shape::Enum(_) if position == 0 => &Shape::INT,
            Shape::Enum(id) => {
                Self::shape_at(items, &types.enum_form(*id).payloads[items[0] as usize], position - 1, types)
            }
            _ => unreachable!("{shape:?} is not a block"),
        }
    }
}

/// # Safety
/// The address must be aligned to the width, and lie in live memory.
#[inline(always)]
pub unsafe fn peek(address: Word, width: Width) -> Word {
    match width {
        Width::One => (address as *const u8).read().into(),
        Width::Two => (address as *const u16).read().into(),
        Width::Four => (address as *const u32).read().into(),
        Width::Eight => (address as *const u64).read(),
    }
}

/// # Safety
/// The address must be aligned to the width, and lie in live memory that nothing else is using.
#[inline(always)]
pub unsafe fn poke(address: Word, width: Width, value: Word) {
    match width {
        Width::One => (address as *mut u8).write(value as u8),
        Width::Two => (address as *mut u16).write(value as u16),
        Width::Four => (address as *mut u32).write(value as u32),
        Width::Eight => (address as *mut u64).write(value),
    }
}
