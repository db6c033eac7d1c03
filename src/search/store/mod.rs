//! Where searches keep their states.

mod adjacency;
mod crowd;
mod dominance_table;
mod dominance_tree;
mod inline_set;
pub mod packed;
mod path_set;
mod perfect_hash;
mod permutation_rank;
mod reached_set;
mod state_registry;
#[cfg(test)]
mod tests;
mod zeroed_array;

pub use adjacency::AdjacencyLists;
pub use dominance_table::{DominanceTable, Resources};
pub use path_set::{Label, PathSet};
pub use perfect_hash::PerfectHash;
pub use reached_set::{ReachedSet, mark_ranks};
pub use state_registry::{Interned, Place, StateId, StateRegistry};
pub use zeroed_array::{ZeroedArray, prefetch};
