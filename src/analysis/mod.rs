//! Questions about a model other than its solution; and exercises, with the marking of their answers.

mod claims;
mod compare;
mod derivable;
mod exercise;
mod explore;
mod heuristic;
mod marking;
mod unsolvable;
mod verify;

pub use claims::{ClaimTest, test_claims};
pub use compare::{Pairing, compare};
pub use derivable::{Derivable, DerivedTask, derivable};
pub(crate) use exercise::exercise;
pub(crate) use explore::explore_on;
pub use explore::{Census, explore};
pub use heuristic::{HeuristicTest, test_heuristic};
pub(crate) use marking::mark;
pub(crate) use unsolvable::explain_unsolvable;
pub use verify::{Finding, Verdict, verify, verify_plan};

/// The most states that one message names.
const MOST_NAMED: usize = 8;
