//! An exact task as a problem. Only the problem that it was made from can show its states.

use std::sync::Arc;

use crate::limits::Halt;
use crate::search::{Described, Facts, Problem, State, Successors, Word};
use crate::task::{CompiledTask, OperatorId};
use crate::value::Value;

#[derive(Clone)]
pub struct TaskProblem {
    compiled: Arc<CompiledTask>,
    facts: Facts,
    start: State,
}

impl TaskProblem {
    pub fn new(compiled: Arc<CompiledTask>, original: &Facts, start: &[Word]) -> Self {
        Self {
            compiled,
            facts: Facts { costs: original.costs, ..Facts::new(original.kind, start.len()) },
            start: start.into(),
        }
    }
}

impl Problem for TaskProblem {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(self.start.clone()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(self.compiled.is_goal(state))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        out.push_all(&self.compiled, state);
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::List(state.iter().map(|&word| Value::Int(word as i64)).collect()).into())
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

impl Successors {
    /// Appends the results of all the operators that apply in a state.
    #[inline]
    pub(crate) fn push_all(&mut self, compiled: &CompiledTask, state: &[Word]) {
        match *state {
            [a] => compiled.for_each_narrow_successor(
                [a],
                #[inline(always)]
                |cost, [a]| self.words.extend([cost.to_bits(), 0, a]),
            ),
            [a, b] => compiled.for_each_narrow_successor(
                [a, b],
                #[inline(always)]
                |cost, [a, b]| self.words.extend([cost.to_bits(), 0, a, b]),
            ),
            _ => compiled.for_each_applicable(state, |operator| self.push_applied(compiled, operator, state)),
        }
    }

    /// Appends the result of one operator that applies in a state.
    #[inline]
    pub(crate) fn push_applied(&mut self, compiled: &CompiledTask, operator: OperatorId, state: &[Word]) {
        self.push(compiled.cost(operator, state), state);
        let successor = self.words.len() - state.len();
        compiled.apply(operator, state, &mut self.words[successor..]);
    }
}
