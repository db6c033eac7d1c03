//! Where a best-first search keeps the cheapest path that it knows to each state.

use crate::limits::{Limit, Watch};
use crate::search::store::{Interned, StateId, StateTable};
use crate::search::{Cost, Word, is_cheaper, slack};

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Node {
    pub g: Cost,
    /// The start is its own parent.
    pub parent: StateId,
    /// A closed node never changes again, so its children can rely on it.
    pub is_closed: bool,
}

pub trait Nodes {
    /// Records a path to a state, if it is the first or the cheapest yet, and returns its node.
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Result<Option<StateId>, Limit>;

    fn node(&mut self, id: StateId) -> &mut Node;

    fn state(&self, id: StateId) -> impl AsRef<[Word]>;

    fn len(&self) -> usize;

    /// The nodes, if they lie far enough apart in memory for prefetching and deferring to pay.
    fn large(&self) -> Option<&Hashed>;

    /// Whether the search should begin again with the other kind of nodes.
    fn is_unfit(&self) -> bool;
}

/// For any states. A cheaper path to a closed state makes a new node.
pub struct Hashed {
    pub table: StateTable,
    pub nodes: Vec<Node>,
    /// With this many nodes, [`Dense`] ones would be quicker.
    pub most: usize,
}

impl Nodes for Hashed {
    #[inline(always)]
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Result<Option<StateId>, Limit> {
        let (Interned { mut id, is_new }, node) = (self.table.intern(state)?, Node { g, parent, is_closed: false });
        if !is_new {
            let known = &mut self.nodes[id.index()];
            if !is_cheaper(g, known.g) {
                return Ok(None);
            } else if !known.is_closed {
                *known = node;
                return Ok(Some(id));
            }
            id = self.table.renumber(state)?;
        }
        self.nodes.push(node);
        Ok(Some(id))
    }

    #[inline(always)]
    fn node(&mut self, id: StateId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    #[inline(always)]
    fn state(&self, id: StateId) -> impl AsRef<[Word]> {
        self.table.get(id)
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    fn large(&self) -> Option<&Hashed> {
        self.table.is_large().then_some(self)
    }

    #[inline(always)]
    fn is_unfit(&self) -> bool {
        self.nodes.len() >= self.most
    }
}

/// For states that are small numbers, such as the cells of a map: each is its own id. It has no room for a second node
/// of a state, which only an inconsistent heuristic calls for.
pub struct Dense {
    nodes: Vec<Node>,
    len: usize,
    has_reopened: bool,
}

impl Dense {
    /// How many hashed nodes take as long to make as dense ones for this many states take to clear.
    pub fn worth(states: usize) -> usize {
        const CACHED: usize = 1 << 18;
        if states > 16 * CACHED { usize::MAX } else { (states / 512).max(states.saturating_sub(CACHED) / 16).max(256) }
    }

    pub fn new(states: usize, watch: &Watch) -> Result<Self, Limit> {
        watch.reserve(states * size_of::<Node>())?;
        let unseen = Node { g: Cost::NAN, parent: StateId(0), is_closed: false };
        Ok(Self { nodes: vec![unseen; states], len: 0, has_reopened: false })
    }
}

impl Nodes for Dense {
    #[inline(always)]
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Result<Option<StateId>, Limit> {
        let known = &mut self.nodes[state[0] as usize];
        // The g of a state that is unseen is no number, so the test fails for it.
        if g >= known.g || g + slack(g) >= known.g {
            return Ok(None);
        }
        self.len += usize::from(known.g.is_nan());
        self.has_reopened |= known.is_closed;
        *known = Node { g, parent, is_closed: false };
        Ok(Some(StateId(state[0] as u32)))
    }

    #[inline(always)]
    fn node(&mut self, id: StateId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    #[inline(always)]
    fn state(&self, id: StateId) -> impl AsRef<[Word]> {
        [id.0.into()]
    }

    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn large(&self) -> Option<&Hashed> {
        None
    }

    #[inline(always)]
    fn is_unfit(&self) -> bool {
        self.has_reopened
    }
}
