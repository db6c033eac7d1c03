//! What can be proved of a task before any search.

mod goal_states;
mod goal_tightening;
mod h2;
mod invariants;
mod move_pruning;
mod multisets;
mod mutexes;
mod resources;
mod reversal;
mod simplification;
mod stubborn_sets;
mod tokens;

pub use move_pruning::RedundantPairs;
pub use multisets::Multiset;
pub use mutexes::Mutexes;
pub use resources::{Better, Resource};
pub use reversal::{Irreversible, Reversal};
pub use stubborn_sets::StubbornSets;
pub use tokens::{Token, transfers};

use super::Task;
use super::symmetry::symmetric_starts;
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
    /// Only those that may narrow the goal.
    pub multisets: Vec<Multiset>,
    pub resources: Vec<Resource>,
    /// The task before its operators were split by the values that they copy, if it has the same moves with far fewer.
    pub lifted: Option<Task>,
}

impl Analysed {
    /// The search for invariants keeps to the allowance, and the result is the weaker if that runs out.
    pub fn new(task: Task, allowance: Work, effort: &mut Effort) -> Result<Self, Limit> {
        // Simplifying drops the values that cannot occur, and would hide that more of them do no harm.
        let resources = effort.within(allowance / 8, |effort| resources::find(&task, effort))?.unwrap_or_default();
        let multisets = effort.within(allowance / 8, |effort| multisets::find(&task, effort))?.unwrap_or_default();
        let bare = Self { task, mutexes: None, tokens: Vec::new(), multisets, resources, lifted: None };
        // What the start happens to have in like parts would otherwise tell them apart.
        let starts = (bare.task.is_exact())
            .then(|| effort.within(allowance / 2, |effort| symmetric_starts(&bare, effort)))
            .transpose()?
            .flatten();
        let Self { mut task, mut mutexes, mut lifted, multisets, resources, .. } = bare;
        let starts = starts.unwrap_or_else(|| vec![task.start.clone()]);
        effort.within(allowance, |effort| {
            simplification::simplify(&mut task, &starts, &multisets, &mut mutexes, &mut lifted, effort)
        })?;
        let tokens = effort.within(allowance, |effort| tokens::find(&task, mutexes.as_ref(), effort))?;
        Ok(Self { task, mutexes, tokens: tokens.unwrap_or_default(), multisets, resources, lifted })
    }

    /// The task with as few operators as it can have.
    pub fn most_lifted(&self) -> &Task {
        self.lifted.as_ref().unwrap_or(&self.task)
    }

    /// Whether all that was proved holds for the paths from another start too.
    pub fn holds_from(&self, start: &[Word]) -> bool {
        self.mutexes.as_ref().is_none_or(|mutexes| mutexes.admits(&self.task, start))
            && self.tokens.iter().all(|token| token.position(&self.task, start).is_some())
            && self.multisets.iter().all(|multiset| multiset.holds(&self.task, start))
    }
}
