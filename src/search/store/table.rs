//! The general store: each state once, under a dense number.

use super::pages::{Pages, prefetch};
use super::words;
use crate::limits::{Limit, Watch};
use crate::search::Word;

/// Numbers states from 0 in the order in which they come, so that what is known of them can lie in plain vectors.
#[derive(Debug)]
pub struct StateTable {
    width: usize,
    len: usize,
    states: Vec<Word>,
    /// Open addressing. A slot is 0, or a state's number plus 1 in its low `bits`, under more bits of its hash.
    slots: Pages<u32>,
    bits: u32,
    watch: Watch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Interned {
    pub id: StateId,
    pub is_new: bool,
}

/// Where a state would go, and the hash bits that its slot would hold.
struct Vacancy {
    slot: usize,
    tag: u32,
}

impl StateId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl StateTable {
    const FIRST_BITS: u32 = 4;

    pub fn new(width: usize, watch: &Watch) -> Self {
        let slots = Pages::Small(vec![0; 1 << Self::FIRST_BITS]);
        Self { width, len: 0, states: Vec::new(), slots, bits: Self::FIRST_BITS, watch: watch.clone() }
    }

    #[inline]
    pub fn intern(&mut self, state: &[Word]) -> Result<Interned, Limit> {
        if self.len >= 5 << (self.bits - 3) {
            self.grow()?;
        }
        Ok(match self.probe(state) {
            Ok(id) => Interned { id, is_new: false },
            Err(Vacancy { slot, tag }) => {
                words::append(&mut self.states, state);
                self.len += 1;
                self.slots[slot] = tag | self.len as u32;
                Interned { id: StateId(self.len as u32 - 1), is_new: true }
            }
        })
    }

    #[inline]
    pub fn find(&self, state: &[Word]) -> Option<StateId> {
        self.probe(state).ok()
    }

    #[inline]
    pub fn get(&self, id: StateId) -> &[Word] {
        &self.states[id.index() * self.width..][..self.width]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes a look-up of this state, a little later, quicker.
    #[inline]
    pub fn prefetch(&self, state: &[Word]) {
        prefetch(&self.slots[home(state, self.bits).slot]);
    }

    #[inline(always)]
    fn probe(&self, state: &[Word]) -> Result<StateId, Vacancy> {
        let (slots, Vacancy { mut slot, tag }) = (&*self.slots, home(state, self.bits));
        let mask = slots.len() - 1;
        while slots[slot] != 0 {
            let number = slots[slot] ^ tag;
            if number as usize <= mask && words::same(self.get(StateId(number - 1)), state) {
                return Ok(StateId(number - 1));
            }
            slot = (slot + 1) & mask;
        }
        Err(Vacancy { slot, tag })
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        const AHEAD: usize = 16;
        let bits = Some(self.bits + 1).filter(|&bits| bits < u32::BITS).ok_or(Limit::Memory)?;
        // The new pages are not touched until the old ones are gone, so the two are never resident together.
        (self.slots, self.bits) = (Pages::zeroed(1 << bits, &self.watch)?, bits);
        let slots = &mut *self.slots;
        let mut ahead = self.states.chunks_exact(self.width).skip(AHEAD);
        for (number, state) in (1..).zip(self.states.chunks_exact(self.width)) {
            if let Some(later) = ahead.next() {
                prefetch(&slots[home(later, bits).slot]);
            }
            let Vacancy { mut slot, tag } = home(state, bits);
            while slots[slot] != 0 {
                slot = (slot + 1) & (slots.len() - 1);
            }
            slots[slot] = tag | number;
        }
        Ok(())
    }
}

#[inline(always)]
fn home(state: &[Word], bits: u32) -> Vacancy {
    let hash = words::hash(state);
    Vacancy { slot: (hash >> (64 - bits)) as usize, tag: ((hash >> 32) as u32) << bits }
}
