//! Partial expansion for a team. Where most successors are never expanded, those beyond a horizon of f are not sent.
//!
//! When the search comes to the horizon, that moves on, and a sweep expands the closed nodes again, in their first order.
//! It moves far enough that the search grows severalfold between sweeps, so that all sweeps together cost about as much as
//! listing each node's moves once more.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::search::Cost;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Horizon {
    /// The greatest f that is sent.
    pub f: Cost,
    /// The horizon before, and how many nodes had been expanded by then.
    last: Cost,
    expanded_by_last: u64,
}

impl Horizon {
    /// The first horizon of a search that has doubled, to so many nodes, over this range of f.
    pub fn new(f: Range<Cost>, expanded: u64) -> Self {
        Self { f: f.end, last: f.start, expanded_by_last: expanded / 2 }
    }

    /// The next horizon, which takes in at least the nearest successor that has been withheld.
    pub fn next(self, nearest: Cost, expanded: u64) -> Self {
        const WANTED_GROWTH: f64 = 4.0;
        let growth = (expanded as f64 / self.expanded_by_last.max(1) as f64).max(1.0);
        // A logarithm could differ in its last bit between the ranks' libraries.
        let stretch = ((WANTED_GROWTH - 1.0) / (growth - 1.0)).sqrt().min(4.0);
        Self { f: nearest.max(self.f + (self.f - self.last) * stretch), last: self.f, expanded_by_last: expanded }
    }
}
