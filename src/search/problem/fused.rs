//! Fast paths in which a problem's moves and its own heuristic are one piece of code.

use super::{Cost, Successors, Word};
use crate::limits::Halt;

/// Quicker ways to what [`successors`](super::Problem::successors) and [`estimate`](super::Problem::estimate) give.
pub trait FusedSearch {
    /// Appends the successors, each with its estimate. These may be worked out from `estimate`, the state's own.
    fn estimated_successors(&mut self, state: &[Word], estimate: Cost, out: &mut Successors) -> Result<(), Halt>;

    /// Makes a whole bounded depth-first search below a state whose estimate is given. It tests each state for a goal
    /// and then follows its moves in order. It may decline at any point, as it must when the line is full.
    fn dive(&mut self, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt>;
}

/// What [`FusedSearch::dive`] works with.
#[derive(Debug)]
pub struct Dive<'a> {
    /// The states from the start on, with room for more. Each state that is entered is written at its depth.
    pub line: &'a mut [Word],
    /// The depth of the state to search below, which is at least 1. It becomes that of the goal.
    pub depth: usize,
    /// Whether a successor that is anywhere on the line is dropped. One that equals its parent's parent always is.
    pub avoids_ancestors: bool,
    /// The most that the moves to a state and its estimate may add up to.
    pub allowance: Cost,
    /// Lowered to the least such sum above the allowance. That of a state on the line may count.
    pub least_refused: Cost,
    /// Raised by the number of states whose moves were listed.
    pub expanded: u64,
    /// Raised by the number of their successors, other than their parents.
    pub generated: u64,
}

/// How a problem's own depth-first dive ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dived {
    Goal,
    Exhausted,
    Declined,
}
