//! A set of tuples of objects, numbered in the order of their insertion.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::pddl::lifted::ObjectId;

/// The number of a tuple in its set.
pub type Row = u32;

#[derive(Debug, Default)]
pub struct Tuples {
    arity: usize,
    /// The tuples, one after another.
    objects: Vec<ObjectId>,
    rows: HashTable<Row>,
}

impl Tuples {
    pub fn new(arity: usize) -> Self {
        Self { arity, ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> Row {
        self.rows.len() as Row
    }

    #[inline]
    pub fn get(&self, row: Row) -> &[ObjectId] {
        &self.objects[row as usize * self.arity..][..self.arity]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[ObjectId]> {
        (0..self.len()).map(|row| self.get(row))
    }

    #[inline]
    pub fn find(&self, tuple: &[ObjectId]) -> Option<Row> {
        self.rows.find(hash(tuple), |&row| self.get(row) == tuple).copied()
    }

    /// The row of the tuple, which is the last if it is new.
    #[inline]
    pub fn insert(&mut self, tuple: &[ObjectId]) -> Row {
        self.find(tuple).unwrap_or_else(|| {
            let row = self.len();
            self.objects.extend_from_slice(tuple);
            let rehash = |&row: &Row| hash(&self.objects[row as usize * self.arity..][..self.arity]);
            self.rows.insert_unique(hash(tuple), row, rehash);
            row
        })
    }

    pub fn clear(&mut self) {
        self.objects.clear();
        self.rows.clear();
    }
}

#[inline]
fn hash(tuple: &[ObjectId]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    tuple.iter().for_each(|object| hasher.write_u32(object.0));
    hasher.finish()
}
