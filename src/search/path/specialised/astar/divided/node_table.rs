//! The nodes of one member, each beside its state.
//!
//! Nearly all the time of a round goes on looking up successors. So a look-up reads only a slot and one record, both in
//! huge pages, and many wait for memory together.

use crate::limits::{Limit, Watch};
use crate::search::store::{StateId, ZeroedArray, packed, prefetch};
use crate::search::{Cost, Word};

pub struct NodeTable {
    /// Open addressing. A slot is 0, or has the high half of a hash above an id plus 1.
    slots: ZeroedArray<u64>,
    /// They never move, so the table grows without copying them.
    chunks: Vec<ZeroedArray<Word>>,
    /// A chunk has 2 to this power of records.
    chunk_bits: u32,
    stride: usize,
    len: usize,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub g: Cost,
    pub h: Cost,
    pub parent: NodeName,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    Closed,
    Reopened,
    /// It lies on a path that is being recovered.
    Traced,
}

/// A node's owner above its id there, in the low 48 bits of a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeName(pub Word);

/// How far the look-up of a state has come.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    tag: u64,
    slot: usize,
}

/// The words of a node, after its state.
const NODE_WORDS: usize = 3;
const ID_MASK: u64 = u32::MAX as u64;

impl NodeName {
    const BITS: u32 = 48;
    /// The parent of the start.
    pub const NONE: Self = Self((1 << Self::BITS) - 1);

    #[inline(always)]
    pub fn new(owner: usize, StateId(id): StateId) -> Self {
        Self((owner as Word) << u32::BITS | Word::from(id))
    }

    #[inline(always)]
    pub fn within(word: Word) -> Self {
        Self(word & Self::NONE.0)
    }

    pub fn owner(self) -> usize {
        (self.0 >> u32::BITS) as usize
    }

    pub fn id(self) -> StateId {
        StateId(self.0 as u32)
    }
}

impl NodeTable {
    pub fn new(width: usize) -> Self {
        const CHUNK_WORDS: usize = 1 << 21;
        let stride = width + NODE_WORDS;
        let chunk_bits = (CHUNK_WORDS / stride).max(1).ilog2();
        Self { slots: ZeroedArray::small(16), chunks: Vec::new(), chunk_bits, stride, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for this many nodes in all.
    pub fn expect(&mut self, nodes: usize, watch: &Watch) -> Result<(), Limit> {
        while nodes > self.slots.len() / 4 * 3 {
            self.double(watch)?;
        }
        while nodes > self.chunks.len() << self.chunk_bits {
            self.chunks.push(ZeroedArray::zeroed(self.stride << self.chunk_bits, watch)?);
        }
        Ok(())
    }

    /// The first of the three steps of a look-up, each of which starts to fetch what the next will read.
    #[inline(always)]
    pub fn begin(&self, state: &[Word]) -> Probe {
        let probe = self.home(packed::hash(state) & !ID_MASK);
        prefetch(&self.slots, probe.slot);
        probe
    }

    #[inline(always)]
    pub fn approach(&self, probe: &mut Probe) {
        if let Some(id) = self.candidate(probe) {
            self.prefetch(id);
        }
    }

    /// If the state is new, the probe is left where it belongs.
    #[inline(always)]
    pub fn find(&self, probe: &mut Probe, state: &[Word]) -> Option<StateId> {
        loop {
            let id = self.candidate(probe)?;
            if packed::same(&self.record(id)[..state.len()], state) {
                return Some(id);
            }
            probe.slot = self.after(probe.slot);
        }
    }

    /// Adds a state that has just not been found. There must be room for it.
    #[inline(always)]
    pub fn insert(&mut self, Probe { tag, slot }: Probe, state: &[Word], node: Node) -> StateId {
        let id = StateId(self.len as u32);
        self.len += 1;
        self.slots[slot] = tag | self.len as u64;
        packed::copy(&mut self.record_mut(id)[..state.len()], state);
        self.set(id, node);
        id
    }

    #[inline(always)]
    pub fn state(&self, id: StateId) -> &[Word] {
        &self.record(id)[..self.stride - NODE_WORDS]
    }

    #[inline(always)]
    pub fn get(&self, id: StateId) -> Node {
        let &[g, h, link] = self.record(id).last_chunk().expect("a record ends in a node");
        let status =
            [Status::Open, Status::Closed, Status::Reopened, Status::Traced][(link >> NodeName::BITS) as usize % 4];
        Node { g: Cost::from_bits(g), h: Cost::from_bits(h), parent: NodeName::within(link), status }
    }

    #[inline(always)]
    pub fn set(&mut self, id: StateId, Node { g, h, parent, status }: Node) {
        let words = [g.to_bits(), h.to_bits(), (status as Word) << NodeName::BITS | parent.0];
        *self.record_mut(id).last_chunk_mut().expect("a record ends in a node") = words;
    }

    /// Gives the node as it was.
    #[inline(always)]
    pub fn mark(&mut self, id: StateId, status: Status) -> Node {
        let node = self.get(id);
        self.set(id, Node { status, ..node });
        node
    }

    #[inline(always)]
    pub fn prefetch(&self, id: StateId) {
        let record = self.record(id);
        prefetch(record, 0);
        prefetch(record, record.len() - 1);
    }

    /// Moves on to the first slot that is empty or has the probe's tag.
    #[inline(always)]
    fn candidate(&self, probe: &mut Probe) -> Option<StateId> {
        loop {
            match self.slots[probe.slot] {
                0 => return None,
                held if held & !ID_MASK == probe.tag => return Some(StateId(held as u32 - 1)),
                _ => probe.slot = self.after(probe.slot),
            }
        }
    }

    #[inline(always)]
    fn home(&self, tag: u64) -> Probe {
        Probe { tag, slot: (tag >> (u64::BITS - self.slots.len().trailing_zeros())) as usize }
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        (slot + 1) & (self.slots.len() - 1)
    }

    #[inline(always)]
    fn record(&self, id: StateId) -> &[Word] {
        &self.chunks[id.index() >> self.chunk_bits][self.offset(id)..][..self.stride]
    }

    #[inline(always)]
    fn record_mut(&mut self, id: StateId) -> &mut [Word] {
        let offset = self.offset(id);
        &mut self.chunks[id.index() >> self.chunk_bits][offset..][..self.stride]
    }

    #[inline(always)]
    fn offset(&self, id: StateId) -> usize {
        (id.index() & ((1 << self.chunk_bits) - 1)) * self.stride
    }

    /// The slots are in the order of their tags, so this reads and writes memory in sequence.
    #[cold]
    fn double(&mut self, watch: &Watch) -> Result<(), Limit> {
        if self.slots.len().ilog2() == u32::BITS {
            return Err(Limit::Memory);
        }
        let larger = ZeroedArray::zeroed(2 * self.slots.len(), watch)?;
        for part in std::mem::replace(&mut self.slots, larger).chunks(1 << 16) {
            watch.poll()?;
            for &held in part.iter().filter(|&&held| held != 0) {
                let mut slot = self.home(held).slot;
                while self.slots[slot] != 0 {
                    slot = self.after(slot);
                }
                self.slots[slot] = held;
            }
        }
        Ok(())
    }
}
