//! What a search found, and what it proved.

use super::{Assumption, Cost, Described, Move, Solution};
use crate::kind::Kind;
use crate::limits::Limit;
use crate::value::Value;

/// What a search found, and what it proved.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub kind: Kind,
    pub status: Status,
    /// The strategy that ran; never `auto`.
    pub strategy: &'static str,
    pub optimal: Optimal,
    /// The user's claims that `optimal` or `bound` rests on.
    pub assumes: Vec<Assumption>,
    /// The limit that ended the search, also one that had found an answer by then.
    pub stopped: Option<Limit>,
    /// The best first.
    pub solutions: Vec<Solution<Described, Move>>,
    /// What `yields` built from the first solution.
    pub answer: Option<Value>,
    /// What a limit kept from being shown, though a solution had been found. The status is then [`Status::Limit`].
    pub unshown: Option<Unshown>,
    /// No solution is better than this, if what it [`assumes`](Self::assumes) is true.
    pub bound: Option<Cost>,
    /// Remarks for people, such as why `auto` chose as it did.
    pub notes: Vec<String>,
    pub stats: Stats,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Solved,
    /// Proved: there is no solution.
    Unsolvable,
    /// An incomplete search found nothing, which proves nothing.
    GaveUp,
    /// A limit came before a whole answer.
    Limit,
}

/// The part of a result that a limit has left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unshown {
    /// The states and moves of the solution.
    Solution,
    /// What `yields` builds from it.
    Answer,
}

/// How sure it is that nothing better exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Optimal {
    Yes,
    IfAdmissible,
    Unknown,
}

/// The work that a search did.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Stats {
    /// The states whose moves were listed.
    pub expanded: u64,
    /// The successors that those moves made, repeats included.
    pub generated: u64,
    /// The most states held at once.
    pub stored: u64,
    /// Nodes that a bound or a cut spared.
    pub pruned: u64,
    pub seconds: f64,
}

impl Stats {
    /// Adds the work of another search.
    pub fn include(&mut self, other: &Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.stored = self.stored.max(other.stored);
        self.pruned += other.pruned;
    }
}
