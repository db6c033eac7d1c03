//! Where a best-first search keeps the cheapest path that it knows to each state.

use crate::limits::{Limit, Watch};
use crate::search::store::{Interned, StateId, StateRegistry, prefetch};
use crate::search::{Cost, Word, is_cheaper, slack};

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Node {
    pub g: Cost,
    pub parent: StateId,
    /// A closed node never changes again, so its children can rely on it.
    pub is_closed: bool,
}

/// The parent of the start.
pub const NO_PARENT: StateId = StateId(u32::MAX >> 1);

pub trait SearchSpace {
    /// Makes room for this many calls of `relax`.
    fn reserve(&mut self, count: usize) -> Result<(), Limit>;

    /// Records a path to a state, if it is the first or the cheapest yet, and returns its node.
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Option<StateId>;

    fn node(&self, id: StateId) -> Node;

    fn is_closed(&self, id: StateId) -> bool;

    /// Says whether the node was open.
    fn close(&mut self, id: StateId) -> bool;

    fn state(&self, id: StateId) -> impl AsRef<[Word]>;

    fn len(&self) -> usize;

    /// The nodes, if they lie far enough apart in memory for prefetching and deferring to pay.
    fn large(&self) -> Option<&HashedSpace>;

    /// Whether the search should begin again with the other kind of nodes.
    fn is_unfit(&self) -> bool;
}

/// It takes any states. A cheaper path to a closed state makes a new node.
pub struct HashedSpace {
    pub registry: StateRegistry,
    pub nodes: Vec<Node>,
    /// With this many nodes, [`DenseSpace`] ones would be quicker.
    pub most: usize,
}

impl HashedSpace {
    /// Lets the waits for the nodes of all these states overlap.
    #[inline(always)]
    pub fn prefetch<'a>(&self, states: impl Iterator<Item = &'a [Word]> + Clone) {
        for state in states.clone() {
            self.registry.prefetch(state);
        }
        for state in states {
            self.prefetch_node(self.registry.guess(state));
        }
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: StateId) {
        self.registry.prefetch_words(id);
        prefetch(&self.nodes, id.index());
    }
}

impl SearchSpace for HashedSpace {
    #[inline(always)]
    fn reserve(&mut self, count: usize) -> Result<(), Limit> {
        self.registry.reserve(count)
    }

    #[inline(always)]
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Option<StateId> {
        let Interned { mut id, is_new } = self.registry.intern_reserved(state);
        let node = Node { g, parent, is_closed: false };
        if !is_new {
            let known = &mut self.nodes[id.index()];
            if !is_cheaper(g, known.g) {
                return None;
            } else if !known.is_closed {
                *known = node;
                return Some(id);
            }
            id = self.registry.renumber(state);
        }
        self.nodes.push(node);
        Some(id)
    }

    #[inline(always)]
    fn node(&self, id: StateId) -> Node {
        self.nodes[id.index()]
    }

    #[inline(always)]
    fn is_closed(&self, id: StateId) -> bool {
        self.nodes[id.index()].is_closed
    }

    #[inline(always)]
    fn close(&mut self, id: StateId) -> bool {
        !std::mem::replace(&mut self.nodes[id.index()].is_closed, true)
    }

    #[inline(always)]
    fn state(&self, id: StateId) -> impl AsRef<[Word]> {
        self.registry.get(id)
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    fn large(&self) -> Option<&HashedSpace> {
        self.registry.is_large().then_some(self)
    }

    #[inline(always)]
    fn is_unfit(&self) -> bool {
        self.nodes.len() >= self.most
    }
}

/// It takes states that are small numbers, such as the cells of a map, and each is its own id. It has no room for a
/// second node of a state, which only an inconsistent heuristic calls for.
pub struct DenseSpace {
    /// The cost of a state that has not been reached is NaN, so every comparison with it fails.
    costs: Vec<Cost>,
    /// The parent, above a bit that tells whether the node is closed.
    links: Vec<u32>,
    len: usize,
    has_reopened: bool,
}

impl DenseSpace {
    /// How many hashed nodes take as long to make as dense ones for this many states take to clear.
    pub fn break_even(states: usize) -> usize {
        const CACHED: usize = 1 << 18;
        if states > 16 * CACHED { usize::MAX } else { (states / 512).max(states.saturating_sub(CACHED) / 16).max(256) }
    }

    pub fn new(states: usize, watch: &Watch) -> Result<Self, Limit> {
        watch.reserve(states * size_of::<Node>())?;
        Ok(Self { costs: vec![Cost::NAN; states], links: vec![0; states], len: 0, has_reopened: false })
    }
}

impl SearchSpace for DenseSpace {
    #[inline(always)]
    fn reserve(&mut self, _: usize) -> Result<(), Limit> {
        Ok(())
    }

    #[inline(always)]
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Option<StateId> {
        let known = &mut self.costs[state[0] as usize];
        if g >= *known || g + slack(g) >= *known {
            return None;
        }
        self.len += usize::from(std::mem::replace(known, g).is_nan());
        self.has_reopened |= std::mem::replace(&mut self.links[state[0] as usize], parent.0 << 1) & 1 == 1;
        Some(StateId(state[0] as u32))
    }

    #[inline(always)]
    fn is_closed(&self, id: StateId) -> bool {
        self.links[id.index()] & 1 == 1
    }

    #[inline(always)]
    fn node(&self, id: StateId) -> Node {
        let link = self.links[id.index()];
        Node { g: self.costs[id.index()], parent: StateId(link >> 1), is_closed: link & 1 == 1 }
    }

    #[inline(always)]
    fn close(&mut self, id: StateId) -> bool {
        let link = &mut self.links[id.index()];
        std::mem::replace(link, *link | 1) & 1 == 0
    }

    #[inline(always)]
    fn state(&self, id: StateId) -> impl AsRef<[Word]> {
        [id.0.into()]
    }

    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn large(&self) -> Option<&HashedSpace> {
        None
    }

    #[inline(always)]
    fn is_unfit(&self) -> bool {
        self.has_reopened
    }
}
