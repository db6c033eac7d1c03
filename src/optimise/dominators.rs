//! Grows the dominator tree a leaf at a time. Ancestors are found through skew-binary jump pointers (Myers, "An
//! applicative random-access stack", 1983).

use crate::kernel::{BlockId, Function};

pub struct Dominators(Vec<Node>);

#[derive(Clone, Copy)]
struct Node {
    parent: BlockId,
    /// A far ancestor, spaced as in a skew-binary list, so that climbing takes logarithmic time.
    leap: BlockId,
    depth: u32,
}

impl Dominators {
    pub fn new() -> Self {
        Self(vec![Node { parent: Function::ENTRY, leap: Function::ENTRY, depth: 0 }])
    }

    /// Adds the next block.
    pub fn push(&mut self, parent: BlockId) {
        let above = self.node(parent);
        let far = self.node(above.leap);
        let even = above.depth - far.depth == far.depth - self.node(far.leap).depth;
        self.0.push(Node { parent, leap: if even { far.leap } else { parent }, depth: above.depth + 1 });
    }

    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        upper <= lower && self.ancestor_at(lower, self.node(upper).depth) == upper
    }

    /// Returns the lowest block that dominates both.
    pub fn common(&self, a: BlockId, b: BlockId) -> BlockId {
        let depth = self.node(a).depth.min(self.node(b).depth);
        let mut a = self.ancestor_at(a, depth);
        let mut b = self.ancestor_at(b, depth);
        while a != b {
            let ours = self.node(a);
            let theirs = self.node(b);
            (a, b) = if ours.leap == theirs.leap { (ours.parent, theirs.parent) } else { (ours.leap, theirs.leap) };
        }
        a
    }

    fn ancestor_at(&self, mut block: BlockId, depth: u32) -> BlockId {
        while self.node(block).depth > depth {
            let Node { parent, leap, .. } = self.node(block);
            block = if self.node(leap).depth >= depth { leap } else { parent };
        }
        block
    }

    fn node(&self, block: BlockId) -> Node {
        self.0[block.index()]
    }
}
