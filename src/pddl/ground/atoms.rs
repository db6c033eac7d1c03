//! Numbers for the reachable atoms of the predicates that are not static.

use std::ops::Range;

use crate::pddl::lifted::{LiftedTask, ObjectId, PredicateId, PredicateKind};
use crate::pddl::query::{Database, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AtomId(u32);

/// The atoms of one predicate have consecutive numbers, in the order of their rows.
pub struct Atoms {
    /// The numbers of each predicate's atoms.
    ranges: Vec<Range<u32>>,
    /// For each atom, its predicate and where its arguments lie.
    entries: Vec<(PredicateId, Range<usize>)>,
    arguments: Vec<ObjectId>,
}

impl AtomId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Atoms {
    pub fn new(task: &LiftedTask, reachable: &Database) -> Self {
        let mut atoms = Self { ranges: Vec::new(), entries: Vec::new(), arguments: Vec::new() };
        for predicate in (0..task.predicates.len()).map(PredicateId) {
            let first = atoms.len() as u32;
            if task.kind(predicate) != PredicateKind::Static {
                reachable[predicate].tuples().iter().for_each(|arguments| atoms.push(predicate, arguments));
            }
            atoms.ranges.push(first..atoms.len() as u32);
        }
        atoms
    }

    fn push(&mut self, predicate: PredicateId, arguments: &[ObjectId]) {
        self.entries.push((predicate, self.arguments.len()..self.arguments.len() + arguments.len()));
        self.arguments.extend(arguments);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = AtomId> + use<> {
        (0..self.len() as u32).map(AtomId)
    }

    pub fn of(&self, predicate: PredicateId) -> impl ExactSizeIterator<Item = AtomId> + use<> {
        self.ranges[predicate.0].clone().map(AtomId)
    }

    #[inline]
    pub fn id(&self, predicate: PredicateId, row: Row) -> AtomId {
        AtomId(self.ranges[predicate.0].start + row)
    }

    #[inline]
    pub fn row(&self, atom: AtomId) -> Row {
        atom.0 - self.ranges[self.predicate(atom).0].start
    }

    #[inline]
    pub fn predicate(&self, atom: AtomId) -> PredicateId {
        self.entries[atom.index()].0
    }

    pub fn arguments(&self, atom: AtomId) -> &[ObjectId] {
        &self.arguments[self.entries[atom.index()].1.clone()]
    }

    /// Orders atoms as the files declare their predicates, and then their objects.
    pub fn sort_key(&self, atom: AtomId) -> (PredicateId, &[ObjectId]) {
        (self.predicate(atom), self.arguments(atom))
    }
}
