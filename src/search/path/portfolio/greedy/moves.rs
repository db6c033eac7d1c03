//! Moves as numbers, so that a successor need not be made until it is taken.

use std::sync::Arc;

use itertools::Itertools;

use crate::limits::Halt;
use crate::search::path::portfolio::engine::Shared;
use crate::search::{Cost, Problem, State, Successors, Word};
use crate::task::{CompiledTask, OperatorId, Task};

pub enum Moves {
    /// A move is an operator of an exact task.
    Operators(Arc<CompiledTask>),
    /// A move is a position among the problem's successors, of which those of the last state are kept.
    Choices { problem: Box<dyn Problem + Send>, state: State, successors: Successors },
}

impl Moves {
    pub fn new(problem: Box<dyn Problem + Send>, uses_file: bool, shared: &mut Shared) -> Result<Self, Halt> {
        if shared.runs_task(uses_file) {
            return Ok(Self::Operators(shared.knowledge.compiled(&mut shared.effort)?));
        }
        Ok(Self::Choices { successors: Successors::new(problem.facts().width), state: State::default(), problem })
    }

    pub fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        match self {
            Self::Operators(compiled) => Ok(compiled.is_goal(state)),
            Self::Choices { problem, .. } => problem.is_goal(state),
        }
    }

    /// Appends the moves from a state, and counts those that come first because they are preferred. `preferred` has
    /// operators in ascending order.
    pub fn list(
        &mut self,
        task: &Task,
        state: &[Word],
        preferred: &[OperatorId],
        out: &mut Vec<u32>,
    ) -> Result<usize, Halt> {
        let mut moves = Vec::new();
        if let Self::Operators(compiled) = self {
            compiled.for_each_applicable(state, |operator| {
                moves.push((preferred.binary_search(&operator).is_err(), operator.0))
            });
        } else {
            let is_preferred = |successor: &[Word]| {
                preferred.iter().any(|&operator| could_have_made(task, operator, state, successor))
            };
            moves.extend(self.successors(state)?.iter().map(|successor| !is_preferred(successor.state)).zip(0..));
        }
        moves.sort_unstable();
        out.extend(moves.iter().map(|&(_, number)| number));
        Ok(moves.partition_point(|&(is_other, _)| !is_other))
    }

    pub fn make(&mut self, state: &[Word], number: u32) -> Result<(State, Cost), Halt> {
        if let Self::Operators(compiled) = self {
            return Ok((compiled.successor(OperatorId(number), state), compiled.cost(OperatorId(number), state)));
        }
        let successor = self.successors(state)?.get(number as usize);
        Ok((successor.state.into(), successor.cost))
    }

    fn successors(&mut self, from: &[Word]) -> Result<&Successors, Halt> {
        let Self::Choices { problem, state, successors } = self else {
            unreachable!("operators are applied one by one")
        };
        if **state != *from {
            successors.clear();
            problem.successors(from, successors)?;
            *state = from.into();
        }
        Ok(successors)
    }
}

/// Whether a move changed the variables that an operator changes, and to values that the operator can give them.
fn could_have_made(task: &Task, operator: OperatorId, state: &[Word], successor: &[Word]) -> bool {
    let effects = &task[operator].effects;
    let changed =
        effects.iter().map(|it| it.variable).dedup().any(|it| task.value(state, it) != task.value(successor, it));
    changed
        && effects.iter().all(|effect| match effect.map() {
            Some((source, table)) => {
                table[task.value(state, source) as usize] == task.value(successor, effect.variable)
            }
            None => effect.fact().is_none_or(|fact| task.value(successor, fact.variable) == fact.value),
        })
}
