//! What makes the general loop one strategy rather than another, besides its open list.

use super::{Order, Reopening};
use crate::search::Repeats;

#[derive(Clone, Copy, Debug)]
pub struct SearchConfig {
    pub order: Order,
    /// This holds unless `--repeats` is given.
    pub repeats: Repeats,
    pub reopening: Reopening,
    pub on_goal: OnGoal,
    /// The most steps on a path.
    pub depth: usize,
    /// The search runs only to be traced, and is cancelled once the observer has seen enough.
    pub is_only_for_trace: bool,
    /// The search goes once from the start to its first goal, and cuts nothing from its open list.
    pub is_single_pass: bool,
}

/// What a goal does to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnGoal {
    /// It is the answer.
    Stop,
    /// It lowers the bound to just below its cost.
    SeekCheaper,
    /// It lowers the bound to its cost, as in the textbook's branch and bound.
    SeekNoDearer,
    /// Nothing: the caller watches the states that are reached.
    Ignore,
    /// The same, and moves are followed backwards.
    IgnoreBackward,
}

impl SearchConfig {
    pub const fn new(order: Order, repeats: Repeats, reopening: Reopening) -> Self {
        Self {
            order,
            repeats,
            reopening,
            on_goal: OnGoal::Stop,
            depth: usize::MAX,
            is_only_for_trace: false,
            is_single_pass: false,
        }
    }
}
