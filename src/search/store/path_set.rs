//! The set of states on the current path of a depth-first search, for cycle checking.

use super::packed;
use crate::search::Word;

/// A stack of states that tells in constant time whether it holds one.
///
/// Nothing is erased on the way back. A slot counts only while the state that it names is on the path and names the
/// slot in turn; and as states leave in the reverse of their coming, no probe sequence is ever broken.
#[derive(Clone, Debug)]
pub struct PathSet<L = ()> {
    width: usize,
    len: usize,
    states: Vec<Word>,
    labels: Vec<L>,
    /// The slot of the state at each depth. Its length is the capacity.
    slot_at: Vec<u32>,
    /// An open-addressed table of depths, most of which are stale.
    slots: Vec<u32>,
    shift: u32,
}

/// What tells apart two entries with the same state, such as the player to move.
pub trait Label: Copy + Eq {
    /// It fills the places that are not in use.
    const UNUSED: Self;

    /// The hash of a state with this label. Only its highest bits are used.
    fn hash(self, state: &[Word]) -> u64;
}

impl Label for () {
    const UNUSED: Self = ();

    #[inline(always)]
    fn hash(self, state: &[Word]) -> u64 {
        packed::hash(state)
    }
}

impl<L: Label> PathSet<L> {
    /// The slots for each state. A collision costs a mispredicted branch, so the table is kept sparse.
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
    pub fn label(&self, depth: usize) -> L {
        self.labels[depth]
    }

    /// The states one after another, and perhaps more words after them.
    #[inline]
    pub fn words(&self) -> &[Word] {
        &self.states
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The depth at which a state lies on the path, if it does.
    #[inline(always)]
    pub fn depth_of(&self, state: &[Word], label: L) -> Option<usize> {
        self.probe(state, label).ok()
    }

    /// Adds a state unless it is on the path already, and says whether it did.
    #[inline(always)]
    pub fn insert(&mut self, state: &[Word], label: L) -> bool {
        self.make_room();
        let Err(slot) = self.probe(state, label) else { return false };
        self.slots[slot] = self.len as u32;
        self.slot_at[self.len] = slot as u32;
        self.append(state, label);
        true
    }

    /// Adds a state without hashing it, so that a look-up need not find it.
    #[inline(always)]
    pub fn push_unindexed(&mut self, state: &[Word], label: L) {
        self.make_room();
        self.append(state, label);
    }

    #[inline(always)]
    fn append(&mut self, state: &[Word], label: L) {
        packed::copy(&mut self.states[self.len * state.len()..][..state.len()], state);
        self.labels[self.len] = label;
        self.len += 1;
    }

    /// The depth of a state, or else the free slot that it would take.
    #[inline(always)]
    fn probe(&self, state: &[Word], label: L) -> Result<usize, usize> {
        let mut slot = (label.hash(state) >> self.shift) as usize;
        loop {
            let depth = self.slots[slot] as usize;
            if (self.slot_at[depth] as usize != slot) | (depth >= self.len) {
                return Err(slot);
            }
            if self.labels[depth] == label && packed::same(self.get(depth), state) {
                return Ok(depth);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn with_capacity(width: usize, capacity: usize) -> Self {
        let slots = vec![0; capacity * if capacity <= 1 << 12 { Self::SPARSENESS } else { 2 }];
        let shift = u64::BITS - slots.len().ilog2();
        let states = vec![0; capacity * width];
        Self { width, len: 0, states, labels: vec![L::UNUSED; capacity], slot_at: vec![0; capacity], slots, shift }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.len == self.slot_at.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut larger = Self::with_capacity(self.width, 2 * self.len);
        for depth in 0..self.len {
            if !larger.insert(self.get(depth), self.label(depth)) {
                larger.append(self.get(depth), self.label(depth));
            }
        }
        *self = larger;
    }
}
