//! A problem together with its reversed rules.

use std::sync::Arc;

use crate::limits::Halt;
use crate::search::{Choice, Described, Facts, Move, Problem, Reversible, State, Successors, Word};
use crate::task::CompiledTask;
use crate::task::analysis::Reversal;

pub struct Reversed<'a> {
    problem: &'a mut dyn Problem,
    reversal: Arc<Reversal>,
    backwards: CompiledTask,
}

impl<'a> Reversed<'a> {
    pub fn new(problem: &'a mut dyn Problem, reversal: &Arc<Reversal>) -> Self {
        Self { problem, reversal: reversal.clone(), backwards: CompiledTask::new(&reversal.task) }
    }
}

impl Problem for Reversed<'_> {
    fn facts(&self) -> &Facts {
        self.problem.facts()
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        self.problem.start()
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.problem.is_goal(state)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.problem.successors(state, out)
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        self.problem.describe(state)
    }

    fn describe_move(&mut self, state: &[Word], choice: Choice) -> Result<Move, Halt> {
        self.problem.describe_move(state, choice)
    }

    fn as_reversible(&mut self) -> Option<&mut dyn Reversible> {
        Some(self)
    }
}

impl Reversible for Reversed<'_> {
    fn goals(&mut self) -> Result<Vec<State>, Halt> {
        Ok(self.reversal.goals.clone())
    }

    fn predecessors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        out.push_all(&self.backwards, state);
        Ok(())
    }
}
