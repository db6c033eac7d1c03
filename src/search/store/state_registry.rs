//! The state registry: each state is stored once, under a dense id.

use super::packed;
use super::perfect_hash::PerfectHash;
use super::zeroed_array::{ZeroedArray, prefetch};
use crate::limits::{Limit, Watch};
use crate::search::{Facts, Word};

/// Numbers states from 0 in the order in which they come, so that what is known of them can lie in vectors.
#[derive(Debug)]
pub struct StateRegistry {
    width: usize,
    len: usize,
    states: Vec<Word>,
    /// A slot is 0, or holds a state's number plus 1.
    slots: ZeroedArray<u32>,
    index: Index,
    /// How many states the slots are good for.
    room: usize,
    watch: Watch,
}

#[derive(Debug)]
enum Index {
    /// Open addressing in 2^`bits` slots, each of which has more bits of the hash above the number. The perfect hash takes
    /// over once the table has grown near its size.
    Hashed { bits: u32, perfect_hash: Option<PerfectHash> },
    /// A slot for every state that there could be.
    Direct(PerfectHash),
}

/// A state's position in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

/// A state's id, and whether the table has only now taken it in.
#[derive(Clone, Copy, Debug)]
pub struct Interned {
    pub id: StateId,
    pub is_new: bool,
}

/// Where a state is or would go, and the bits of its hash that go with its number.
#[derive(Clone, Copy)]
struct Place {
    slot: usize,
    tag: u32,
}

impl StateId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl StateRegistry {
    pub fn new(width: usize, watch: &Watch) -> Self {
        let slots = ZeroedArray::small(16);
        let index = Index::Hashed { bits: 4, perfect_hash: None };
        Self { width, len: 0, states: Vec::new(), slots, index, room: 10, watch: watch.clone() }
    }

    /// A table for a problem's own states, which needs no hashing if it comes to hold a fair share of all there are.
    pub fn for_problem(facts: &Facts, watch: &Watch) -> Self {
        Self {
            index: Index::Hashed { bits: 4, perfect_hash: PerfectHash::new(facts).filter(PerfectHash::is_quick) },
            ..Self::new(facts.width, watch)
        }
    }

    /// Finds a state, or adds it.
    #[inline(always)]
    pub fn intern(&mut self, state: &[Word]) -> Result<Interned, Limit> {
        self.reserve(1)?;
        Ok(self.intern_reserved(state))
    }

    /// Makes room for this many more numbers.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> Result<(), Limit> {
        while self.len + count > self.room {
            self.grow()?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn intern_reserved(&mut self, state: &[Word]) -> Interned {
        match self.probe(state) {
            (_, Some(id)) => Interned { id, is_new: false },
            (place, None) => Interned { id: self.add(place, state), is_new: true },
        }
    }

    /// Gives a state the next number, which is reserved, even if it has one. The old number still leads to the state.
    #[cold]
    pub fn renumber(&mut self, state: &[Word]) -> StateId {
        self.add(self.probe(state).0, state)
    }

    /// Whether this is the state's number.
    #[inline(always)]
    pub fn has_at(&self, id: StateId, state: &[Word]) -> bool {
        packed::same(&self.states[id.index() * state.len()..(id.index() + 1) * state.len()], state)
    }

    /// Starts to fetch the words of a state, which may lie across two cache lines.
    #[inline(always)]
    pub fn prefetch_words(&self, id: StateId) {
        prefetch(&self.states, id.index() * self.width);
        prefetch(&self.states, (id.index() + 1) * self.width - 1);
    }

    #[inline]
    pub fn find(&self, state: &[Word]) -> Option<StateId> {
        self.probe(state).1
    }

    #[inline]
    pub fn get(&self, id: StateId) -> &[Word] {
        &self.states[id.index() * self.width..][..self.width]
    }

    /// All the states, one after another.
    pub fn words(&self) -> &[Word] {
        &self.states
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has outgrown the nearer caches, so that prefetching pays.
    #[inline]
    pub fn is_large(&self) -> bool {
        self.len > 1 << 15
    }

    /// Makes a look-up of this state, a little later, quicker.
    #[inline(always)]
    pub fn prefetch(&self, state: &[Word]) {
        prefetch(&self.slots, self.home(state).slot);
    }

    /// A little after [`prefetch`](Self::prefetch), does the same for the words that the look-up will compare.
    #[inline(always)]
    pub fn prefetch_match(&self, state: &[Word]) -> StateId {
        let id = self.guess(state);
        self.prefetch_words(id);
        id
    }

    /// Some state's number, found without a branch; most likely this one's, if it has any. The table must not be empty.
    #[inline(always)]
    pub fn guess(&self, state: &[Word]) -> StateId {
        let slots = &*self.slots;
        let Place { slot, tag } = self.home(state);
        let id_in = |number: u32| (number ^ tag).wrapping_sub(1);
        let id = match (&self.index, slots[slot..].first_chunk::<4>()) {
            (Index::Hashed { .. }, Some(near)) => near.iter().copied().map(id_in).fold(u32::MAX, u32::min),
            _ => id_in(slots[slot]),
        };
        StateId(id.min(self.len as u32 - 1))
    }

    #[inline(always)]
    fn home(&self, state: &[Word]) -> Place {
        match &self.index {
            Index::Direct(perfect_hash) => Place { slot: perfect_hash.rank_quickly(state[0]), tag: 0 },
            Index::Hashed { bits, .. } => {
                let hash = packed::hash(state);
                Place { slot: (hash >> (64 - bits)) as usize, tag: ((hash >> 32) as u32) << bits }
            }
        }
    }

    #[inline(always)]
    fn probe(&self, state: &[Word]) -> (Place, Option<StateId>) {
        let slots = &*self.slots;
        let mut place = self.home(state);
        if let Index::Direct(_) = self.index {
            return (place, slots[place.slot].checked_sub(1).map(StateId));
        }
        while slots[place.slot] != 0 {
            let number = slots[place.slot] ^ place.tag;
            if (number as usize) < slots.len() && self.has_at(StateId(number - 1), state) {
                return (place, Some(StateId(number - 1)));
            }
            place.slot = (place.slot + 1) & (slots.len() - 1);
        }
        (place, None)
    }

    #[inline(always)]
    fn add(&mut self, Place { slot, tag }: Place, state: &[Word]) -> StateId {
        packed::append(&mut self.states, state);
        self.len += 1;
        self.slots[slot] = tag | self.len as u32;
        StateId(self.len as u32 - 1)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        let Index::Hashed { bits: bits @ ..31, perfect_hash } = &self.index else { return Err(Limit::Memory) };
        let hashed = 2usize << bits;
        let worth_direct = hashed.saturating_mul(2).max(hashed.saturating_mul(64).min(1 << 22));
        let (index, slots, room) = match perfect_hash.clone() {
            Some(perfect_hash @ PerfectHash { size, .. }) if size <= worth_direct => {
                (Index::Direct(perfect_hash), size, 1 << 31)
            }
            perfect_hash => (Index::Hashed { bits: bits + 1, perfect_hash }, hashed, hashed / 8 * 5),
        };
        let fullest = self.slots.len() / 8 * 7;
        let larger = match ZeroedArray::zeroed(slots, &self.watch) {
            // A crowded table is slower, but lets the states have the memory that is left.
            Err(Limit::Memory) if self.room < fullest => {
                self.room = fullest;
                return self.watch.poll();
            }
            larger => larger?,
        };
        let slots = std::mem::replace(&mut self.slots, larger);
        let index = std::mem::replace(&mut self.index, index);
        if let Err(limit) = self.fill_slots() {
            // What was found before the limit may still be wanted.
            (self.slots, self.index) = (slots, index);
            return Err(limit);
        }
        self.room = room;
        Ok(())
    }

    fn fill_slots(&mut self) -> Result<(), Limit> {
        const AHEAD: u32 = 16;
        for id in 0..self.len as u32 {
            if id & 0xffff == 0xffff {
                self.watch.poll()?;
            }
            self.prefetch(self.get(StateId((id + AHEAD).min(self.len as u32 - 1))));
            let (Place { slot, tag }, _) = self.probe(self.get(StateId(id)));
            self.slots[slot] = tag | (id + 1);
        }
        Ok(())
    }
}
