//! The routines that find, add and remove one item of a set that is a block, and that step through the subsets of some bits.
//!
//! While a loop adds to a large set, the block may be a few ascending runs, ever shorter, of which the last takes the new
//! items (Bentley and Saxe, "Decomposable searching problems I", 1980). The digits of the length say where they meet, so a
//! set that is wholly in order is of that form too.

use std::ops::Range;

use itertools::Itertools;

use crate::engine::runtime::order::Comparer;
use crate::engine::runtime::{Block, Context, Stop};
use crate::kernel::Word;
use crate::layout::Shape;

routines! {
    /// The set may be in runs.
    IS_MEMBER(context, set: Block, item: Word, shape: &Shape) {
        Ok(context.comparing(|order| place_in_tail(order, set, item, shape))?.is_none().into())
    }

    /// Adds an item to a set that one variable owns.
    INSERT(context, set: Block, item: Word, shape: &Shape) {
        let Err(position) = context.comparing(|order| order.find(set.items(), item, shape))? else { return Ok(set.0) };
        Ok(insert(context, set, position, item)?.0)
    }

    /// The same for a set that may be in runs, and may be left so.
    INSERT_IN_TAIL(context, set: Block, item: Word, shape: &Shape) {
        let Some(position) = context.comparing(|order| place_in_tail(order, set, item, shape))? else { return Ok(set.0) };
        let before = set.len();
        let set = insert(context, set, position, item)?;
        let last_run = run_starts(set.len()).find(|&start| start < set.len()).unwrap_or(0);
        context.comparing(|order| merge_runs(order, set, before, last_run, shape))?;
        Ok(set.0)
    }

    /// Puts a set that may be in runs in order. It writes nothing to one that is in order already.
    MERGE_RUNS(context, set: Block, shape: &Shape) {
        context.comparing(|order| merge_runs(order, set, set.len(), 0, shape))?;
        Ok(set.0)
    }

    /// Takes an item out of a set that one variable owns.
    REMOVE(context, set: Block, item: Word, shape: &Shape) {
        if let Ok(position) = context.comparing(|order| order.find(set.items(), item, shape))? {
            set.items_mut().copy_within(position + 1.., position);
                        set.resize(set.len() - 1, set.spare() + 1);
        }
        Ok(set.0)
    }

    /// Returns the first subset of a size, or the whole set if there is none.
    LOWEST_BITS(_context, set: Word, count: Word) {
        Ok(lowest_bits(set, count))
    }

    /// Returns the subset after one that is not the whole set: the smaller come first, and then they ascend.
    NEXT_SUBSET(_context, set: Word, subset: Word) {
        let below_last_gap = (1 << (set & !subset).ilog2()) - 1;
        let at_end = Word::from((subset & !below_last_gap).count_ones());
        Ok(match (subset & below_last_gap).checked_ilog2() {
            Some(moved) => subset & ((1 << moved) - 1) | lowest_bits(set & Word::MAX << moved << 1, at_end + 1),
            None => lowest_bits(set, at_end + 1),
        })
    }
}

fn lowest_bits(set: Word, count: Word) -> Word {
    set ^ (0..count.min(Word::BITS.into())).fold(set, |rest, _| rest & rest.wrapping_sub(1))
}

/// Returns where each run of a set starts, the last run first. Some may be empty.
fn run_starts(len: usize) -> impl Iterator<Item = usize> {
    const BITS_IN_TAIL: u32 = 8;
    const BITS_PER_RUN: usize = 5;
    let bits = (BITS_IN_TAIL..usize::BITS - len.leading_zeros()).step_by(BITS_PER_RUN);
    bits.map(move |bits| len >> bits << bits).chain([0])
}

/// Returns where in the last run an item would go, unless the set has it.
unsafe fn place_in_tail(order: &mut Comparer, set: Block, item: Word, shape: &Shape) -> Option<usize> {
    let mut place = None;
    let mut end = set.len();
    for start in run_starts(set.len()) {
        let position = order.find(&set.items()[start..end], item, shape).err()?;
        place.get_or_insert(start + position);
        end = start;
    }
    place
}

unsafe fn insert(context: &mut Context, set: Block, position: usize, item: Word) -> Result<Block, Stop> {
    let set = super::collections::extend(context, set, 1)?;
    set.items_mut().copy_within(position..set.len() - 1, position + 1);
    set.items_mut()[position] = item;
    Ok(set)
}

/// Makes one run of those that lie from `first` on, given the length by which the set was divided.
unsafe fn merge_runs(order: &mut Comparer, set: Block, len: usize, first: usize, shape: &Shape) {
    for (middle, start) in run_starts(len).take_while(|&start| start >= first).tuple_windows() {
        merge(order, set, start..middle, shape);
    }
}

/// Merges a run with all that follows it. Only the items that belong before the end of the run are moved.
unsafe fn merge(order: &mut Comparer, set: Block, mut head: Range<usize>, shape: &Shape) {
    let Some(&last) = set.items()[head.clone()].last() else { return };
    let tail = &set.items()[head.end..];
    let (Ok(misplaced) | Err(misplaced)) = order.find(tail, last, shape);
    let saved = tail[..misplaced].to_vec();
    for (earlier, &item) in saved.iter().enumerate().rev() {
        while !head.is_empty() && order.compare(item, set.items()[head.end - 1], shape).is_lt() {
            head.end -= 1;
            set.items_mut()[head.end + earlier + 1] = set.items()[head.end];
        }
        set.items_mut()[head.end + earlier] = item;
    }
}
