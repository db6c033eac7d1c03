//! Questions about a model other than its solution. Like the strategies, they know it only as a `Problem`.

mod claim;
mod explore;
mod heuristic;
mod sample;
mod unsolvable;
mod verify;

pub use explore::{Census, explore};
pub use heuristic::{HeuristicTest, test_heuristic};
pub use sample::{Sample, Sampled};
pub use unsolvable::explain_unsolvable;
pub use verify::{Verdict, verify};

/// The most states that one message names.
const MOST_NAMED: usize = 8;

/// The first names of `count` things.
fn listed(names: &[String], count: usize) -> String {
    let more = (count > names.len()).then(|| format!(" and {} more", count - names.len()));
    names.join(", ") + &more.unwrap_or_default()
}
