//! Hash tables that keep the order of insertion, so that nothing depends on their quick, randomly seeded hash.

use foldhash::fast::RandomState;

pub type FastIndexMap<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub type FastIndexSet<T> = indexmap::IndexSet<T, RandomState>;
