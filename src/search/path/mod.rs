//! Strategies that find a path. Each is a setting of the one loop in [`plain`].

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
mod replay;
mod table;

pub use table::STRATEGIES;
