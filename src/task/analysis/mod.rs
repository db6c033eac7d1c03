//! What can be proved of a task before any search.

mod h2;
mod move_pruning;
mod mutexes;
mod reversal;
mod simplification;
mod stubborn_sets;
mod tokens;

pub use move_pruning::RedundantPairs;
pub use mutexes::Mutexes;
pub use reversal::{Irreversible, Reversal};
pub use stubborn_sets::StubbornSets;
pub use tokens::Token;

use super::Task;
use crate::effort::{Effort, Work};
use crate::kernel::Word;
use crate::limits::Limit;

/// A task without the operators that lie on no path to a goal, and the invariants of the states on such paths.
#[derive(Debug)]
pub struct Analysed {
    pub task: Task,
    /// None if the task is too large for them.
    pub mutexes: Option<Mutexes>,
    pub tokens: Vec<Token>,
}

impl Analysed {
    /// The search for invariants keeps to the allowance, and the result is the weaker if that runs out.
    pub fn new(mut task: Task, allowance: Work, effort: &mut Effort) -> Result<Self, Limit> {
        let mut mutexes = None;
        effort.within(allowance, |effort| simplification::simplify(&mut task, &mut mutexes, effort))?;
        let tokens = effort.within(allowance, |effort| tokens::find(&task, mutexes.as_ref(), effort))?;
        Ok(Self { task, mutexes, tokens: tokens.unwrap_or_default() })
    }

    /// Whether all that was proved holds for the paths from another start too.
    pub fn holds_from(&self, start: &[Word]) -> bool {
        self.mutexes.as_ref().is_none_or(|mutexes| mutexes.admits(&self.task, start))
            && self.tokens.iter().all(|token| token.position(&self.task, start).is_some())
    }
}
