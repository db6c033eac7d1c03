//! Questions about a model other than its solution. Like the strategies, they know it only as a `Problem`.

mod claim;
mod explore;
mod heuristic;
mod sample;
mod unsolvable;
mod verify;

pub use explore::{Census, explore};
pub use heuristic::{HeuristicTest, test_heuristic};
pub(crate) use sample::{Sample, Sampled};
pub(crate) use unsolvable::explain_unsolvable;
pub(crate) use verify::{Verdict, verify};

/// The most states that one message names.
const MOST_NAMED: usize = 8;
