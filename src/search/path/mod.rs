//! Strategies that find a path. Each is a configuration of the one loop in `general`. The commonest also have a quicker
//! loop of their own in `specialised`, which gives the same results.

mod auto;
mod backward_estimates;
mod beam;
mod best_first;
mod bidirectional;
mod branch_and_bound;
mod cost_bound;
mod general;
mod hill_climbing;
mod idastar;
mod k_shortest;
mod memory_bounded;
mod portfolio;
pub(super) mod replay;
pub(super) mod specialised;
mod strategies;
mod uninformed;

pub(crate) use best_first::astar;
pub(crate) use portfolio::with_derived_heuristic;
pub use strategies::STRATEGIES;
