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
pub struct Place {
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
        self.prefetch_home(state);
    }

    /// The same. What it gives holds until the table grows.
    #[inline(always)]
    pub fn prefetch_home(&self, state: &[Word]) -> Place {
        let place = self.home(state);
        prefetch(&self.slots, place.slot);
        place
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
        self.guesser()(self.home(state))
    }

    /// The same for the home of any state, with what a loop need not read again.
    #[inline(always)]
    pub fn guesser(&self) -> impl Fn(Place) -> StateId {
        let (slots, last) = (&*self.slots, self.len as u32 - 1);
        let is_hashed = matches!(self.index, Index::Hashed { .. });
        move |Place { slot, tag }| {
            let number = match slots.get(slot..slot + 4) {
                Some(&[a, b, c, d]) if is_hashed => (a ^ tag).min(b ^ tag).min((c ^ tag).min(d ^ tag)),
                _ => slots[slot] ^ tag,
            };
            StateId(number.wrapping_sub(1).min(last))
        }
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
        self.probe_from(self.home(state), state)
    }

    #[inline(always)]
    fn probe_from(&self, mut place: Place, state: &[Word]) -> (Place, Option<StateId>) {
        let slots = &*self.slots;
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
        if let Err(limit) = if self.width == 1 { self.fill_slots(1) } else { self.fill_slots(self.width) } {
            // What was found before the limit may still be wanted.
            (self.slots, self.index) = (slots, index);
            return Err(limit);
        }
        self.room = room;
        Ok(())
    }

    #[inline(always)]
    fn fill_slots(&mut self, width: usize) -> Result<(), Limit> {
        const TOGETHER: usize = 64;
        let mut homes = Vec::new();
        for first in (0..self.len).step_by(TOGETHER) {
            if first & 0xffff == 0x8000 {
                self.watch.poll()?;
            }
            let states = self.states[first * width..].chunks_exact(width).take(TOGETHER);
            homes.extend(states.clone().map(|state| self.prefetch_home(state)));
            for ((home, state), number) in homes.drain(..).zip(states).zip(first as u32 + 1..) {
                let (Place { slot, tag }, _) = self.probe_from(home, state);
                self.slots[slot] = tag | number;
            }
        }
        Ok(())
    }
}
