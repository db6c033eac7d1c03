//! Open lists: the nodes that wait to be expanded, in the order of each strategy.

use std::collections::{BTreeSet, VecDeque};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{NodeId, OpenEntry, SearchTree};

pub trait OpenList {
    /// Adds the successors of one node, which come sorted.
    fn add(&mut self, nodes: &[OpenEntry]);

    /// It may free the part of the tree that it will never lead to again.
    fn take(&mut self, tree: &mut SearchTree) -> Option<NodeId>;

    /// The nodes, the next one first.
    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_>;

    fn len(&self) -> usize;

    /// The first `most` nodes that have not been replaced, and how many of those there are in all.
    fn head(&self, most: usize, replaced: Replaced) -> (Vec<NodeId>, usize) {
        let live = self.iter().filter(|&id| !(replaced.contains)(id));
        (live.take(most).collect(), self.len().saturating_sub(replaced.count))
    }

    /// Whether the order of the successors is the order in which they will be taken: the textbook's list L1.
    fn stacks(&self) -> bool {
        false
    }

    /// Whether the nodes are taken in the order of their depth.
    fn is_fifo(&self) -> bool {
        false
    }
}

/// The nodes of an open list whose states have since been reached by a better path.
#[derive(Clone, Copy)]
pub struct Replaced<'a> {
    pub contains: &'a dyn Fn(NodeId) -> bool,
    pub count: usize,
}

/// The oldest first.
#[derive(Default)]
pub struct FifoOpenList(VecDeque<NodeId>);

impl OpenList for FifoOpenList {
    fn add(&mut self, nodes: &[OpenEntry]) {
        self.0.extend(nodes.iter().map(|entry| entry.node));
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.0.pop_front()
    }

    fn is_fifo(&self) -> bool {
        true
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.0.iter().copied())
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

/// Successors go to the front. Each node is kept with its youngest sibling, after which the tree is spent.
#[derive(Clone, Default)]
pub struct LifoOpenList(Vec<(NodeId, NodeId)>);

impl OpenList for LifoOpenList {
    fn add(&mut self, nodes: &[OpenEntry]) {
        if let Some(youngest) = nodes.iter().map(|entry| entry.node).max() {
            self.0.extend(nodes.iter().rev().map(|entry| (entry.node, youngest)));
        }
    }

    fn take(&mut self, tree: &mut SearchTree) -> Option<NodeId> {
        let (node, youngest) = self.0.pop()?;
        tree.truncate_after(youngest);
        Some(node)
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.0.iter().rev().map(|&(node, _)| node))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn stacks(&self) -> bool {
        true
    }
}

/// The least first.
#[derive(Default)]
pub struct BestFirstOpenList(pub BTreeSet<OpenEntry>);

impl OpenList for BestFirstOpenList {
    fn add(&mut self, nodes: &[OpenEntry]) {
        self.0.extend(nodes.iter().cloned());
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.0.pop_first().map(|entry| entry.node)
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.0.iter().map(|entry| entry.node))
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

/// Any node, at random. The next is drawn as soon as the nodes change, so that a trace can show it.
pub struct RandomOpenList {
    nodes: Vec<NodeId>,
    rng: Xoshiro256PlusPlus,
}

impl RandomOpenList {
    pub fn new(seed: u64) -> Self {
        Self { nodes: Vec::new(), rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    fn draw(&mut self) {
        if let Some(last) = self.nodes.len().checked_sub(1) {
            self.nodes.swap(self.rng.random_range(0..=last), last);
        }
    }
}

impl OpenList for RandomOpenList {
    fn add(&mut self, nodes: &[OpenEntry]) {
        self.nodes.extend(nodes.iter().map(|entry| entry.node));
        self.draw();
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        let node = self.nodes.pop();
        self.draw();
        node
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.nodes.iter().rev().copied())
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }
}
