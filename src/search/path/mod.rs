//! Strategies that find a path. Each is a setting of the one loop in `plain`; the commonest have a twin in `quick`.

mod auto;
mod beam;
mod best_first;
mod bidirectional;
mod blind;
mod bound;
mod cheapest;
mod climb;
mod deepening;
mod hybrid;
mod plain;
mod quick;
mod replay;
mod survey;
mod table;

pub(super) use best_first::astar;
pub use table::STRATEGIES;
