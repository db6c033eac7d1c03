//! The atoms of each predicate, with the indexes that joins have asked for.

use std::ops::{Index, IndexMut};

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Row, Tuples};
use crate::pddl::lifted::{Atom, LiftedTask, ObjectId, PredicateId, Tuple};

pub struct Database(Vec<Relation>);

pub struct Relation {
    tuples: Tuples,
    indexes: Vec<HashIndex>,
    /// The objects that occur in each column.
    columns: Vec<FixedBitSet>,
}

#[derive(Clone, Copy)]
pub struct IndexId(usize);

/// The rows that have each combination of objects in some columns, in ascending order.
struct HashIndex {
    columns: Vec<usize>,
    keys: Tuples,
    rows: Vec<SmallVec<[Row; 4]>>,
}

impl Database {
    /// The initial state, without derived atoms.
    pub fn initial(task: &LiftedTask) -> Self {
        let mut database = Self(task.predicates.iter().map(|predicate| Relation::new(predicate.arity)).collect());
        task.init.iter().for_each(|atom| database[atom.predicate].insert(&atom.arguments));
        database
    }

    /// Adds a relation that is no predicate of the task.
    pub fn add_relation(&mut self, arity: usize) -> PredicateId {
        self.0.push(Relation::new(arity));
        PredicateId(self.0.len() - 1)
    }

    #[inline]
    pub fn find(&self, atom: &Atom, binding: &[ObjectId]) -> Option<Row> {
        self[atom.predicate].tuples.find(&atom.arguments(binding))
    }
}

impl Relation {
    fn new(arity: usize) -> Self {
        Self { tuples: Tuples::new(arity), indexes: Vec::new(), columns: vec![FixedBitSet::new(); arity] }
    }

    #[inline]
    pub fn tuples(&self) -> &Tuples {
        &self.tuples
    }

    pub fn insert(&mut self, tuple: &[ObjectId]) {
        let next = self.tuples.len();
        if self.tuples.insert(tuple) == next {
            self.indexes.iter_mut().for_each(|index| index.insert(tuple, next));
            self.columns.iter_mut().zip(tuple).for_each(|(column, object)| column.grow_and_insert(object.0 as usize));
        }
    }

    /// Keeps the tuples that pass a test, which gives them new rows.
    pub fn retain(&mut self, keep: impl Fn(&[ObjectId]) -> bool) {
        let old = std::mem::replace(&mut self.tuples, Tuples::new(self.columns.len()));
        for index in &mut self.indexes {
            index.keys.clear();
            index.rows.clear();
        }
        old.iter().filter(|tuple| keep(tuple)).for_each(|tuple| self.insert(tuple));
    }

    pub fn objects_in(&self, column: usize) -> &FixedBitSet {
        &self.columns[column]
    }

    /// Builds the index if there is none yet.
    pub fn index_on(&mut self, columns: Vec<usize>) -> IndexId {
        IndexId(self.indexes.iter().position(|index| index.columns == columns).unwrap_or_else(|| {
            let mut index = HashIndex { keys: Tuples::new(columns.len()), columns, rows: Vec::new() };
            self.tuples.iter().zip(0..).for_each(|(tuple, row)| index.insert(tuple, row));
            self.indexes.push(index);
            self.indexes.len() - 1
        }))
    }

    /// The rows that agree with the atom in the columns of the index.
    #[inline]
    pub fn look_up(&self, index: IndexId, atom: &Atom, binding: &[ObjectId]) -> &[Row] {
        let index = &self.indexes[index.0];
        let key: Tuple = index.columns.iter().map(|&column| atom.terms[column].value(binding)).collect();
        index.keys.find(&key).map_or(&[], |key| &index.rows[key as usize])
    }
}

impl HashIndex {
    fn insert(&mut self, tuple: &[ObjectId], row: Row) {
        let key = self.keys.insert(&self.columns.iter().map(|&column| tuple[column]).collect::<Tuple>());
        self.rows.resize_with(self.keys.len() as usize, SmallVec::new);
        self.rows[key as usize].push(row);
    }
}

impl Index<PredicateId> for Database {
    type Output = Relation;

    fn index(&self, predicate: PredicateId) -> &Relation {
        &self.0[predicate.0]
    }
}

impl IndexMut<PredicateId> for Database {
    fn index_mut(&mut self, predicate: PredicateId) -> &mut Relation {
        &mut self.0[predicate.0]
    }
}
