//! The nodes that wait to be taken: the list L, or OPEN.

use std::collections::{BTreeSet, VecDeque};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{NodeId, Ranked, SearchTree};

pub trait Frontier {
    /// Adds the successors of one node, which come sorted.
    fn add(&mut self, nodes: &[Ranked]);

    /// It may free the part of the tree that it will never lead to again.
    fn take(&mut self, tree: &mut SearchTree) -> Option<NodeId>;

    /// The nodes, the next one first.
    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_>;

    fn len(&self) -> usize;

    /// Whether the order of the successors is the order in which they will be taken: the textbook's list L1.
    fn stacks(&self) -> bool {
        false
    }
}

/// The oldest first.
#[derive(Default)]
pub struct Queue(VecDeque<NodeId>);

impl Frontier for Queue {
    fn add(&mut self, nodes: &[Ranked]) {
        self.0.extend(nodes.iter().map(|ranked| ranked.node));
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.0.pop_front()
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
pub struct Stack(Vec<(NodeId, NodeId)>);

impl Frontier for Stack {
    fn add(&mut self, nodes: &[Ranked]) {
        if let Some(youngest) = nodes.iter().map(|ranked| ranked.node).max() {
            self.0.extend(nodes.iter().rev().map(|ranked| (ranked.node, youngest)));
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
pub struct Sorted(pub BTreeSet<Ranked>);

impl Frontier for Sorted {
    fn add(&mut self, nodes: &[Ranked]) {
        self.0.extend(nodes.iter().cloned());
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.0.pop_first().map(|ranked| ranked.node)
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.0.iter().map(|ranked| ranked.node))
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

/// Any node, at random. The next is drawn as soon as the nodes change, so that a trace can show it.
pub struct Lottery {
    nodes: Vec<NodeId>,
    dice: Xoshiro256PlusPlus,
}

impl Lottery {
    pub fn new(seed: u64) -> Self {
        Self { nodes: Vec::new(), dice: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    fn draw(&mut self) {
        if let Some(last) = self.nodes.len().checked_sub(1) {
            self.nodes.swap(self.dice.random_range(0..=last), last);
        }
    }
}

impl Frontier for Lottery {
    fn add(&mut self, nodes: &[Ranked]) {
        self.nodes.extend(nodes.iter().map(|ranked| ranked.node));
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
