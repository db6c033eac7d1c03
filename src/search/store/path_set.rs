//! The set of states on the current path of a depth-first search, for cycle checking.

use super::packed;
use crate::search::Word;

/// A stack of states that tells in constant time whether it holds one.
///
/// Nothing is erased on the way back. A slot counts only while the state that it names is on the line and names the
/// slot in turn; and as states leave in the reverse of their coming, no probe sequence is ever broken.
#[derive(Clone, Debug)]
pub struct PathSet {
    width: usize,
    len: usize,
    states: Vec<Word>,
    /// The slot of the state at each depth. Its length is the capacity.
    slot_at: Vec<u32>,
    /// Open addressing: depths, most of them stale.
    slots: Vec<u32>,
    shift: u32,
}

impl PathSet {
    /// Slots for each state. A collision costs a mispredicted branch, so the table is kept sparse.
    const SPARSENESS: usize = 16;

    pub fn new(width: usize) -> Self {
        Self::with_capacity(width, 256)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, depth: usize) -> &[Word] {
        &self.states[depth * self.width..][..self.width]
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub fn contains(&self, state: &[Word]) -> bool {
        self.vacancy(state).is_none()
    }

    /// The states one after another, and perhaps more words after them.
    #[inline]
    pub fn words(&self) -> &[Word] {
        &self.states
    }

    /// Adds the state unless it is there already, and says whether it did.
    #[inline(always)]
    pub fn push(&mut self, state: &[Word]) -> bool {
        self.push_unless_present(false, state)
    }

    /// As [`push`](Self::push), unless the state is to be added `unindexed`, in which case it cannot be found again.
    #[inline(always)]
    pub fn push_unless_present(&mut self, unindexed: bool, state: &[Word]) -> bool {
        if self.len == self.slot_at.len() {
            self.grow(unindexed);
        }
        if !unindexed {
            let Some(slot) = self.vacancy(state) else { return false };
            (self.slots[slot], self.slot_at[self.len]) = (self.len as u32, slot as u32);
        }
        packed::copy(&mut self.states[self.len * state.len()..][..state.len()], state);
        self.len += 1;
        true
    }

    #[inline(always)]
    fn vacancy(&self, state: &[Word]) -> Option<usize> {
        let mut slot = (packed::hash(state) >> self.shift) as usize;
        loop {
            let depth = self.slots[slot] as usize;
            if (self.slot_at[depth] as usize != slot) | (depth >= self.len) {
                return Some(slot);
            }
            if packed::same(self.get(depth), state) {
                return None;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn with_capacity(width: usize, capacity: usize) -> Self {
        let slots = vec![0; capacity * if capacity <= 1 << 12 { Self::SPARSENESS } else { 2 }];
        let shift = u64::BITS - slots.len().ilog2();
        Self { width, len: 0, states: vec![0; capacity * width], slot_at: vec![0; capacity], slots, shift }
    }

    #[cold]
    fn grow(&mut self, unindexed: bool) {
        let mut larger = Self::with_capacity(self.width, 2 * self.len);
        for depth in 0..self.len {
            larger.push_unless_present(unindexed, self.get(depth));
        }
        *self = larger;
    }
}
