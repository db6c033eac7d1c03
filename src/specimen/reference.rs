//! What a task means, written as plainly as possible.

use std::sync::Arc;

use itertools::Itertools;

use crate::effort::Effort;
use crate::search::derived::{Derivation, InstanceCache, Rules, Wanted};
use crate::search::{Cost, Described, Facts, Problem, State, Successors, Word};
use crate::task::{Assignment, Condition, Operator, Role, States, Task};
use crate::{Diagnostic, Halt, Kind, Limit, Value};

/// An exact task as a problem.
#[derive(Clone)]
pub struct Reference {
    pub task: Task,
    /// What a search is told of the rules: the task itself, or a relaxation of it.
    pub told: Task,
    pub instances: Option<Arc<InstanceCache>>,
    facts: Facts,
}

pub fn cost_of(task: &Task, operator: &Operator, state: &[Word]) -> Cost {
    operator.cost_terms.iter().fold(operator.cost, |sum, it| sum + it.table[task.value(state, it.variable) as usize])
}

pub fn holds(task: &Task, conditions: &[Condition], state: &[Word]) -> bool {
    conditions.iter().all(|condition| condition.values.contains(task.value(state, condition.variable)))
}

pub fn is_goal(task: &Task, state: &[Word]) -> bool {
    holds(task, &task.goal.conditions, state)
        && task.goal.disjunctions.iter().all(|ways| ways.iter().any(|way| holds(task, way, state)))
}

/// The value of each variable after an operator, before any axiom; None where it is unknown.
pub fn outcome(task: &Task, operator: &Operator, state: &[Word]) -> Vec<Option<u32>> {
    let mut values = task.variable_ids().map(|variable| Some(task.value(state, variable))).collect_vec();
    for effect in operator.effects.iter().filter(|effect| holds(task, &effect.conditions, state)) {
        values[effect.variable.index()] = match &effect.assignment {
            Assignment::Constant(value) => Some(*value),
            Assignment::Map { source, table } => Some(table[task.value(state, *source) as usize]),
            Assignment::Unknown => None,
        };
    }
    values
}

/// The state with these values of its basic variables.
pub fn state_of(task: &Task, values: impl IntoIterator<Item = u32>) -> State {
    let mut state = State::from(vec![0; task.width]);
    for (variable, value) in task.variables.iter().zip(values).filter(|(variable, _)| variable.role == Role::Basic) {
        variable.field.set(&mut state, value.into());
    }
    for role in task.variables.iter().map(|variable| variable.role).dedup() {
        let axioms = task.axioms.iter().filter(|axiom| task[axiom.variable].role == role);
        for axiom in axioms.cycle().take(task.axioms.len().pow(2)) {
            if holds(task, &axiom.conditions, &state) {
                task[axiom.variable].field.set(&mut state, 1);
            }
        }
    }
    state
}

impl Reference {
    pub fn new(task: Task) -> Self {
        Self { facts: Facts::new(Kind::Path, task.width), told: task.clone(), task, instances: None }
    }

    pub fn starting_at(&self, values: impl IntoIterator<Item = u32>) -> Self {
        let mut other = self.clone();
        other.task.start = state_of(&self.task, values);
        other
    }
}

impl Problem for Reference {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(self.task.start.clone()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(is_goal(&self.task, state))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let task = &self.task;
        for operator in task.operators.iter().filter(|operator| holds(task, &operator.conditions, state)) {
            out.push(
                cost_of(task, operator, state),
                &state_of(task, outcome(task, operator, state).into_iter().flatten()),
            );
        }
        Ok(())
    }

    fn has_heuristic(&mut self) -> bool {
        false
    }

    /// It has nothing to do with the true cost, and only a search that is told to use it does.
    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok([0.0, 2.0, 5.0, 1.0, 30.0, 3.0, Cost::INFINITY][(state[0] % 7) as usize])
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::str(format!("{state:?}")).into())
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }

    fn derivation(&self) -> Option<Derivation> {
        Some(Derivation::new(self.clone(), Wanted::Early, self.instances.clone()))
    }
}

impl Rules for Reference {
    fn task(&self, start: &[Word], _: States, _: &mut Effort) -> Result<Result<Task, Diagnostic>, Limit> {
        Ok(Ok(Task { start: start.into(), ..self.told.clone() }))
    }

    fn expansion_work(&self, _: &[Word]) -> usize {
        self.task.size()
    }
}

impl std::fmt::Debug for Reference {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:?}\ntold as {:?}", self.task, self.told.relaxed.as_ref().map(|_| &self.told))
    }
}
