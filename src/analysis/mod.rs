//! Questions about a model other than its solution.

mod explore;
mod heuristic;

mod unsolvable;
mod verify;

pub use explore::{Census, explore};
pub use heuristic::{HeuristicTest, test_heuristic};

pub(crate) use unsolvable::explain_unsolvable;
pub(crate) use verify::{Finding, Verdict, verify, verify_plan};

/// The most states that one message names.
const MOST_NAMED: usize = 8;
