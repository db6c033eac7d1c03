//! The task backwards: all its goal states, and operators that lead from a state to its predecessors.

use itertools::Itertools;

use super::goal_states::goal_states;
use super::invariants::Invariants;
use super::{Analysed, Mutexes};
use crate::diagnostic::Diagnostic;
use crate::effort::Effort;
use crate::kernel::Word;
use crate::limits::Limit;
use crate::task::{Assignment, Condition, CostTerm, Effect, Operator, Task, VariableId};

/// Backwards, it may pass through states that cannot be reached from the start, but it misses none that can.
#[derive(Debug)]
pub struct Reversal {
    /// Its start and its goal mean nothing.
    pub task: Task,
    pub goals: Vec<Box<[Word]>>,
}

/// What keeps a task from being reversed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Irreversible {
    Relaxed,
    ConditionalEffects,
    /// An operator forgets so much that its result could have come from too many states.
    TooManyPredecessors,
    TooManyGoals,
}

impl Irreversible {
    pub fn explained(self, task: &Task) -> Diagnostic {
        let reason = match (self, &task.relaxed) {
            (_, Some(obstacle)) => return obstacle.clone(),
            (Self::Relaxed, None) => unreachable!("the task is exact"),
            (Self::ConditionalEffects, None) => "a rule has effects that depend on several variables",
            (Self::TooManyPredecessors, None) => "a rule forgets so much that a state has too many predecessors",
            (Self::TooManyGoals, None) => "there are too many goal states to list",
        };
        Diagnostic::warning("not-derivable", reason)
    }
}

impl Reversal {
    const MOST_OPERATORS: usize = 1 << 16;

    pub fn new(analysed: &Analysed, effort: &mut Effort) -> Result<Result<Self, Irreversible>, Limit> {
        let task = &analysed.task;
        let mutexes = match &analysed.mutexes {
            _ if !task.is_exact() => return Ok(Err(Irreversible::Relaxed)),
            _ if task.has_conditional_effects() || !task.axioms.is_empty() => {
                return Ok(Err(Irreversible::ConditionalEffects));
            }
            Some(mutexes) => mutexes,
            None => return Ok(Err(Irreversible::TooManyPredecessors)),
        };
        let invariants = Invariants { mutexes, multisets: &analysed.multisets };
        let Some(goals) = goal_states(task, invariants, effort)? else { return Ok(Err(Irreversible::TooManyGoals)) };
        let mut operators = Vec::new();
        let mut pending = task.operators.iter().rev().cloned().collect_vec();
        while let Some(operator) = pending.pop() {
            effort.spend(3 * mutexes.work_of_query() + 5 * mutexes.numbering.len())?;
            match forgotten(task, &operator) {
                _ if pending.len() + operators.len() > Self::MOST_OPERATORS => {
                    return Ok(Err(Irreversible::TooManyPredecessors));
                }
                Some(variable) => pending.extend(operator.cases(task, variable)),
                None => operators.extend(reversed(task, mutexes, &operator)),
            }
        }
        let task = Task {
            variables: task.variables.clone(),
            width: task.width,
            start: task.start.clone(),
            operators,
            ..Task::default()
        };
        Ok(Ok(Self { task, goals }))
    }
}

/// A variable whose old value must be fixed before the operator can be inverted effect by effect.
fn forgotten(task: &Task, operator: &Operator) -> Option<VariableId> {
    operator.touched().find(|&variable| {
        let allowed = operator.allowed(task, variable);
        let readers =
            operator.effects.iter().filter_map(Effect::map).filter(|&(source, _)| source == variable).collect_vec();
        match readers[..] {
            [] => allowed.single().is_none(),
            [(_, table)] => {
                !operator.writes(variable) || !allowed.iter().map(|value| table[value as usize]).all_unique()
            }
            _ => true,
        }
    })
}

/// None if the mutexes rule the operator out.
fn reversed(task: &Task, mutexes: &Mutexes, operator: &Operator) -> Option<Operator> {
    let before = mutexes.before(operator)?;
    let mut conditions = operator.conditions.iter().filter(|it| !operator.writes(it.variable)).cloned().collect_vec();
    let mut effects = Vec::new();
    for effect in &operator.effects {
        let results = effect.outcomes(task, operator).into_iter().map(|(_, fact)| fact.value);
        conditions.push(Condition { variable: effect.variable, values: results.collect() });
        if let Some((source, table)) = effect.map() {
            let mut inverse = vec![0; task[effect.variable].size as usize];
            operator.allowed(task, source).iter().for_each(|value| inverse[table[value as usize] as usize] = value);
            effects.push(Effect::unconditional(
                source,
                Assignment::Map { source: effect.variable, table: inverse.into() },
            ));
        }
        if !operator.sources().contains(&effect.variable) {
            let old = operator.allowed(task, effect.variable).single().expect("nothing is forgotten");
            effects.push(Effect::unconditional(effect.variable, Assignment::Constant(old)));
        }
    }
    conditions.sort();
    let mut reversed = Operator { conditions, effects, cost: operator.cost, cost_terms: Vec::new() };
    for CostTerm { variable, table } in &operator.cost_terms {
        let undoing = reversed.effects.iter().find(|effect| effect.variable == *variable);
        match undoing.map(|effect| &effect.assignment) {
            Some(Assignment::Constant(old)) => reversed.cost += table[*old as usize],
            Some(Assignment::Map { source, table: olds }) => {
                let table = olds.iter().map(|&old| table[old as usize]).collect();
                reversed.cost_terms.push(CostTerm { variable: *source, table });
            }
            _ => reversed.cost_terms.push(CostTerm { variable: *variable, table: table.clone() }),
        }
    }
    // What the mutexes imply of the predecessor keeps the search out of most states that cannot be reached.
    let after = mutexes.given(&reversed.conditions)?;
    for variable in task.variable_ids().filter(|&variable| !operator.writes(variable)) {
        if mutexes.numbering.range(variable).any(|fact| after.contains(fact) && !before.contains(fact)) {
            reversed.restrict(variable, mutexes.values(&before, variable));
        }
    }
    reversed.conditions.retain(|condition| condition.values.len() < task[condition.variable].size as usize);
    Some(reversed)
}
