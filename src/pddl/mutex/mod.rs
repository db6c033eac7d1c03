//! Finds mutex groups: sets of atoms of which at most one is true in any reachable state.
//!
//! Candidates are lifted, and are refined as in Helmert's invariant synthesis: one that an action unbalances is extended
//! with a predicate that the action deletes. They are proved on the ground actions, which is simpler than unifying
//! schemas, and knows which instances can be reached.

mod balance;
mod candidate;
mod parts;
mod prover;
mod synthesis;

use smallvec::SmallVec;

use super::ground::{AtomId, GroundTask};
use super::lifted::{LiftedTask, Tuple};
use crate::limits::{Limit, Watch};

pub struct Mutexes {
    pub groups: Vec<Group>,
    /// For each atom, the groups that it is in.
    groups_of: Vec<SmallVec<[GroupId; 4]>>,
}

#[derive(Clone)]
pub struct Group {
    /// The objects that its atoms share.
    pub subject: Tuple,
    /// At least two.
    pub atoms: Vec<AtomId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub u32);

impl Mutexes {
    pub fn find(lifted: &LiftedTask, task: &GroundTask, watch: &Watch) -> Result<Self, Limit> {
        Ok(Self::new(synthesis::synthesise(lifted, task, watch)?, task))
    }

    fn new(groups: Vec<Group>, task: &GroundTask) -> Self {
        let mut groups_of = vec![SmallVec::new(); task.atoms.len()];
        for (group, id) in groups.iter().zip(0..) {
            group.atoms.iter().for_each(|atom| groups_of[atom.index()].push(GroupId(id)));
        }
        Self { groups, groups_of }
    }

    #[inline]
    pub fn groups_of(&self, atom: AtomId) -> &[GroupId] {
        &self.groups_of[atom.index()]
    }
}

impl GroupId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Some atoms that are known to be true, as the one that holds in each of their groups.
pub struct Holders(SmallVec<[(GroupId, AtomId); 16]>);

impl Holders {
    /// None if two of the atoms exclude each other.
    pub fn of(atoms: impl Iterator<Item = AtomId>, mutexes: &Mutexes) -> Option<Self> {
        let mut holders = SmallVec::new();
        atoms.for_each(|atom| holders.extend(mutexes.groups_of(atom).iter().map(|&group| (group, atom))));
        holders.sort_unstable();
        holders.dedup();
        holders.windows(2).all(|pair: &[(GroupId, AtomId)]| pair[0].0 != pair[1].0).then_some(Self(holders))
    }

    /// Whether they tell if the atom is true.
    pub fn decide(&self, atom: AtomId, mutexes: &Mutexes) -> bool {
        self.in_groups_of(atom, mutexes).next().is_some()
    }

    /// Whether they tell that the atom is false.
    pub fn exclude(&self, atom: AtomId, mutexes: &Mutexes) -> bool {
        self.in_groups_of(atom, mutexes).any(|holder| holder != atom)
    }

    fn in_groups_of(&self, atom: AtomId, mutexes: &Mutexes) -> impl Iterator<Item = AtomId> {
        let position = |group| self.0.binary_search_by_key(group, |&(group, _)| group).ok();
        mutexes.groups_of(atom).iter().filter_map(position).map(|found| self.0[found].1)
    }
}
