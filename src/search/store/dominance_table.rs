//! A store of points that may dominate one another. It knows nothing of where they come from.
//!
//! A point is a key and a vector of resources. One dominates another if their keys are equal and it has no more of any
//! resource. Most keys have few points, which lie in a list. Those of a crowded key are moved to trees whose sizes are
//! distinct powers of two (the logarithmic method of Bentley and Saxe, 1980), so a look-up never goes through them all.

use foldhash::HashMap;

use super::dominance_tree::DominanceTree;
use super::{StateId, StateRegistry, packed};
use crate::limits::{Limit, Watch};
use crate::search::{Cost, Word};

/// The form of a vector of resources. Less is better in each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resources {
    /// The first words, which are compared by size.
    pub numbers: usize,
    /// The words after those, which are sets of bits and are compared by inclusion.
    pub sets: usize,
}

/// Numbers its points from 0, in the order in which they come.
pub struct DominanceTable {
    resources: Resources,
    keys: StateRegistry,
    /// For each key, its points that are in no tree.
    lists: Vec<List>,
    /// For each point, the one before it in its list, and then its resources.
    points: Vec<Word>,
    /// The trees of each crowded key, the largest first.
    trees: HashMap<StateId, Vec<DominanceTree>>,
}

#[derive(Clone, Copy, Default)]
struct List {
    newest: u32,
    len: u8,
    has_trees: bool,
}

impl Resources {
    pub fn len(self) -> usize {
        self.numbers + self.sets
    }

    #[inline(always)]
    pub fn dominates(self, ours: &[Word], theirs: &[Word]) -> bool {
        let mut pairs = ours.iter().zip(theirs);
        pairs.by_ref().take(self.numbers).all(|(ours, theirs)| ours <= theirs)
            && pairs.all(|(ours, theirs)| ours & !theirs == 0)
    }

    /// The resource that sorts as a float does.
    #[inline]
    pub fn of_float(number: Cost) -> Word {
        let bits = (number + 0.0).to_bits();
        if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
    }
}

impl DominanceTable {
    const LONGEST_LIST: u8 = 32;

    pub fn new(key_width: usize, resources: Resources, watch: &Watch) -> Self {
        let keys = StateRegistry::new(key_width, watch);
        Self { resources, keys, lists: Vec::new(), points: Vec::new(), trees: HashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.points.len() / self.stride()
    }

    /// The number of some point that dominates this one. A point dominates itself.
    pub fn dominator(&self, key: &[Word], resources: &[Word]) -> Option<usize> {
        self.dominator_at(self.keys.find(key)?, resources)
    }

    /// Adds a point unless it is dominated, and says whether it did.
    #[inline]
    pub fn admit(&mut self, key: &[Word], resources: &[Word]) -> Result<bool, Limit> {
        let key = self.keys.intern(key)?;
        if key.is_new {
            self.lists.push(List::default());
        } else if self.dominator_at(key.id, resources).is_some() {
            return Ok(false);
        }
        let newest = self.len().try_into().map_err(|_| Limit::Memory)?;
        let list = &mut self.lists[key.id.index()];
        self.points.push(list.newest.into());
        packed::append(&mut self.points, resources);
        *list = List { newest, len: list.len + 1, ..*list };
        if list.len == Self::LONGEST_LIST {
            self.move_to_tree(key.id);
        }
        Ok(true)
    }

    #[inline]
    fn dominator_at(&self, key: StateId, resources: &[Word]) -> Option<usize> {
        let listed = self.listed(key).find(|&point| self.resources.dominates(self.resources_of(point), resources));
        if listed.is_some() || !self.lists[key.index()].has_trees {
            return listed;
        }
        self.trees[&key].iter().find_map(|tree| tree.dominator(resources))
    }

    #[inline]
    fn listed(&self, key: StateId) -> impl Iterator<Item = usize> {
        let List { newest, len, .. } = self.lists[key.index()];
        std::iter::successors(Some(newest as usize), |point| Some(self.points[point * self.stride()] as usize))
            .take(len.into())
    }

    #[cold]
    fn move_to_tree(&mut self, key: StateId) {
        let mut points: Vec<_> = self.listed(key).collect();
        let mut trees = self.trees.remove(&key).unwrap_or_default();
        while let Some(equal) = trees.pop_if(|tree| tree.points.len() == points.len()) {
            points.extend(equal.points);
        }
        trees.push(DominanceTree::new(points, self.resources, &|point| self.resources_of(point)));
        self.trees.insert(key, trees);
        self.lists[key.index()] = List { has_trees: true, ..List::default() };
    }

    #[inline]
    fn resources_of(&self, point: usize) -> &[Word] {
        &self.points[point * self.stride()..][1..self.stride()]
    }

    #[inline]
    fn stride(&self) -> usize {
        1 + self.resources.len()
    }
}
