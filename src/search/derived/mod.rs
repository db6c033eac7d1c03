//! What is derived from a problem's [task](crate::task): heuristics, pruning methods, and the means to run it.

mod abstraction;
mod derivation;
mod dominance;
mod encoded_problem;
mod heuristic;
mod knowledge;
mod monotone_queue;
mod precedent;
mod pruning;
mod relaxation;
mod reversed;
mod sampling;
mod shared_tables;
mod task_problem;
#[cfg(test)]
mod tests;
mod threads;
mod whole_costs;

pub use abstraction::{DenseLookup, DenseTables, Experience, Lookup, Probe, Ranks, Starts, Tables};
pub use derivation::{Derivation, InstanceCache, Rules, Wanted};
pub use dominance::ResourceDominance;
pub use encoded_problem::{EncodedProblem, decoded, followed};
pub use heuristic::DerivedHeuristic;
pub use knowledge::Knowledge;
pub use precedent::Precedent;
pub use pruning::{MovePruning, StatePruning};
pub use relaxation::{LandmarkCut, Landmarks, RelaxedPlanner, RelaxedTask};
pub use reversed::Reversed;
pub use sampling::{may_expand, random_walks};
pub use task_problem::TaskProblem;
pub use threads::Threads;

/// Every choice that is random has a fixed seed, so that a run can be repeated.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;
