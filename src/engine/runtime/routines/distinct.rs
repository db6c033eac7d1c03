//! A list that takes each value once. It keeps a hash table of its positions in its spare room: of all its words, the
//! first third is for the items, and the rest are slots that hold 0, or a position plus 1.

use crate::engine::runtime::{Block, Context, Stop};
use crate::kernel::Word;
use crate::layout::{Shape, Types};
use crate::limits::deeper;

routines! {
    /// The list is empty and has no spare room, or was given by this routine.
    APPEND_IF_NEW(context, list: Block, item: Word, shape: &Shape) {
        let list = if 3 * list.len() >= list.len() + list.spare() { enlarged(context, list, shape)? } else { list };
        append_if_new(context, list, item, shape)?;
        Ok(list.0)
    }
}

unsafe fn enlarged(context: &mut Context, list: Block, shape: &Shape) -> Result<Block, Stop> {
    let words = 3 * (2 * list.len()).max(32);
    let larger = context.allocate(words, 0)?;
    larger.items_mut().fill(0);
    larger.resize(0, words);
    list.items().iter().try_for_each(|&item| append_if_new(context, larger, item, shape))?;
    Ok(larger)
}

unsafe fn append_if_new(context: &Context, list: Block, item: Word, shape: &Shape) -> Result<(), Stop> {
    const MOST_HASHED: usize = 1 << 10;
    let len = list.len();
    let words = len + list.spare();
    list.resize(words, 0);
    let (items, slots) = list.items_mut().split_at_mut(words / 3);
    let mut slot = (hash(item, shape, &context.types, &mut { MOST_HASHED }) >> 32) as usize % slots.len();
    while slots[slot] != 0
        && context.comparing(|order| order.compare(items[slots[slot] as usize - 1], item, shape))?.is_ne()
    {
        slot = (slot + 1) % slots.len();
    }
    let is_new = slots[slot] == 0;
    if is_new {
        items[len] = item;
        slots[slot] = len as Word + 1;
    }
    let len = len + usize::from(is_new);
    list.resize(len, words - len);
    Ok(())
}

/// Only the first blocks count, since a tree that shares its subtrees may be exponentially larger than its memory.
unsafe fn hash(value: Word, shape: &Shape, types: &Types, blocks_left: &mut usize) -> Word {
    let mix = |hash: Word, word: Word| (hash.rotate_left(29) ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    if shape.is_number() {
        return mix(0, value);
    }
    let Some(left) = blocks_left.checked_sub(1) else { return 0 };
    *blocks_left = left;
    let block = Block(value);
    let part = |(position, &item)| hash(item, block.item_shape(shape, position, types), types, blocks_left);
    deeper(|| block.items().iter().enumerate().map(part).fold(1, mix))
}
