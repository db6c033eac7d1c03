//! A balanced k-d tree (Bentley, 1975) of points that do not change, for finding one that dominates a given point.
//!
//! Each node has the ideal point of its subtree, which has the least of every resource. If that does not dominate the
//! given point, nothing below it does.

use itertools::Itertools;

use super::Resources;
use crate::search::Word;

pub struct DominanceTree {
    resources: Resources,
    /// The numbers of the points, in the order of the leaves. They are a power of two.
    pub points: Vec<usize>,
    /// The ideal point of each node. The root is node 1, the children of n are 2n and 2n + 1, and each leaf is a point.
    ideals: Vec<Word>,
}

type Lookup<'a> = &'a dyn Fn(usize) -> &'a [Word];

impl DominanceTree {
    /// The leaves below a node this low are tested one after another.
    const BUCKET: usize = 4;

    pub fn new(mut points: Vec<usize>, resources: Resources, resources_of: Lookup) -> Self {
        let len = resources.len();
        arrange(&mut points, 0, len, resources_of);
        let mut ideals = vec![0; points.len() * len];
        points.iter().for_each(|&point| ideals.extend_from_slice(resources_of(point)));
        for (node, resource) in (1..points.len()).rev().cartesian_product(0..len) {
            let [left, right] = [2 * node, 2 * node + 1].map(|child| ideals[child * len + resource]);
            ideals[node * len + resource] = if resource < resources.numbers { left.min(right) } else { left & right };
        }
        Self { resources, points, ideals }
    }

    pub fn dominator(&self, resources: &[Word]) -> Option<usize> {
        self.dominator_below(1, resources).map(|leaf| self.points[leaf - self.points.len()])
    }

    fn dominator_below(&self, node: usize, resources: &[Word]) -> Option<usize> {
        let dominates = |node: usize| {
            self.resources.dominates(&self.ideals[node * resources.len()..][..resources.len()], resources)
        };
        if !dominates(node) {
            None
        } else if node * Self::BUCKET >= self.points.len() {
            (node * Self::BUCKET..(node + 1) * Self::BUCKET).find(|&leaf| dominates(leaf))
        } else {
            self.dominator_below(2 * node, resources).or_else(|| self.dominator_below(2 * node + 1, resources))
        }
    }
}

/// Halves the points by each resource in turn, from the `first`, passing over those in which they all agree.
fn arrange(points: &mut [usize], first: usize, len: usize, resources_of: Lookup) {
    let varies = |&resource: &usize| !points.iter().map(|&point| resources_of(point)[resource]).all_equal();
    let mut candidates = (first..len).chain(0..first).filter(|_| points.len() > DominanceTree::BUCKET);
    let Some(resource) = candidates.find(varies) else { return };
    let middle = points.len() / 2;
    points.select_nth_unstable_by_key(middle, |&point| resources_of(point)[resource]);
    points.chunks_mut(middle).for_each(|half| arrange(half, resource + 1, len, resources_of));
}
