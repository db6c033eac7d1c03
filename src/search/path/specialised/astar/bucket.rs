//! The part of the open list that has one f, or nearly.

use super::open_list::BucketEntry;
use crate::search::store::StateId;

#[derive(Default)]
pub struct Bucket {
    pub nodes: Vec<BucketEntry>,
    /// They came after all the nodes.
    pub deferred: DeferredMoves,
}

/// Moves whose results have not been stored: a parent and a position among its successors, in four bytes.
#[derive(Default)]
pub struct DeferredMoves(Vec<u32>);

const CHOICE_BITS: u32 = 6;
/// In place of a position, this says that the parent and the position did not fit, and follow in a word each.
const ESCAPE: u32 = (1 << CHOICE_BITS) - 1;

impl DeferredMoves {
    #[inline(always)]
    pub fn push(&mut self, StateId(parent): StateId, choice: u32) {
        if parent.leading_zeros() >= CHOICE_BITS && choice < ESCAPE {
            self.0.push(parent << CHOICE_BITS | choice);
        } else {
            self.0.extend([ESCAPE, parent, choice]);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (StateId, u32)> {
        let mut words = self.0.iter().copied();
        std::iter::from_fn(move || match words.next()? {
            ESCAPE => Some((StateId(words.next()?), words.next()?)),
            word => Some((StateId(word >> CHOICE_BITS), word & ESCAPE)),
        })
    }
}
