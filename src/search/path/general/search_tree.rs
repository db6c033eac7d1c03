//! The search tree: nodes and their states, in two flat lists.

use std::ops::Index;

use crate::limits::{Limit, Watch};
use crate::search::store::packed;
use crate::search::{Choice, Cost, History, Path, PathStep, Successor, Word};

pub struct SearchTree {
    width: usize,
    nodes: Vec<Node>,
    states: Vec<Word>,
}

/// A parent's is lower than its child's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// A root is its own parent.
    pub parent: NodeId,
    /// The position of the move among the parent's.
    pub by: u32,
    pub depth: u32,
    pub history: History,
    /// How many nodes were generated before it.
    pub serial: u64,
    /// The cost of the move.
    pub cost: Cost,
    pub g: Cost,
    pub h: Cost,
}

impl Node {
    pub fn f(&self) -> Cost {
        self.g + self.h
    }

    pub fn child(&self, parent: NodeId, index: usize, serial: u64, Successor { cost, measure, .. }: Successor) -> Self {
        Self {
            parent,
            by: index as u32,
            depth: self.depth + 1,
            history: History::START,
            serial,
            cost,
            g: self.g + cost,
            h: measure,
        }
    }
}

impl SearchTree {
    pub fn new(width: usize) -> Self {
        Self { width, nodes: Vec::new(), states: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn state(&self, id: NodeId) -> &[Word] {
        &self.states[id.0 as usize * self.width..][..self.width]
    }

    pub fn next_id(&self) -> Result<NodeId, Limit> {
        self.nodes.len().try_into().map(NodeId).map_err(|_| Limit::Memory)
    }

    pub fn push(&mut self, node: Node, state: &[Word]) -> Result<NodeId, Limit> {
        let id = self.next_id()?;
        self.nodes.push(node);
        packed::append(&mut self.states, state);
        Ok(id)
    }

    /// Frees the nodes that came after this one.
    pub fn truncate_after(&mut self, last: NodeId) {
        self.nodes.truncate(last.0 as usize + 1);
        self.states.truncate(self.nodes.len() * self.width);
    }

    /// A node, then its ancestors up to the root.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (self[id].depth > 0).then_some(self[id].parent))
    }

    pub fn path(&self, mut id: NodeId, watch: &Watch) -> Result<Path, Limit> {
        let mut steps = Vec::with_capacity(self[id].depth as usize);
        while let Node { parent, by, depth: 1.., cost, .. } = self[id] {
            watch.poll()?;
            steps.push(PathStep { by: Choice(by as usize), cost, state: self.state(id).into() });
            id = parent;
        }
        steps.reverse();
        Ok(Path { start: self.state(id).into(), steps })
    }

    /// Keeps only the paths to `leaves`, whose ids it updates.
    pub fn retain_paths(&mut self, leaves: &mut [NodeId]) -> Result<(), Limit> {
        let mut is_kept = vec![false; self.len()];
        for &leaf in leaves.iter() {
            self.lineage(leaf).find(|id| std::mem::replace(&mut is_kept[id.0 as usize], true));
        }
        let mut kept = Self::new(self.width);
        let mut moved_to = Vec::with_capacity(self.len());
        for (id, is_kept) in self.ids().zip(is_kept) {
            moved_to.push(kept.next_id()?);
            if is_kept {
                kept.push(Node { parent: moved_to[self[id].parent.0 as usize], ..self[id] }, self.state(id))?;
            }
        }
        leaves.iter_mut().for_each(|leaf| *leaf = moved_to[leaf.0 as usize]);
        *self = kept;
        Ok(())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.ids_from(0)
    }

    pub fn ids_from(&self, first: usize) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (first as u32..self.len() as u32).map(NodeId)
    }
}

impl Index<NodeId> for SearchTree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}
