//! Runs the stages after checking, and keeps what is needed to speak of the task in the files' own words.

use std::sync::Arc;

use itertools::Itertools;

use super::draft::{Draft, DraftVariable, GoalClause, conjunction};
use super::encode::encode;
use super::ground::{AtomId, Atoms, Call, ground};
use super::lifted::LiftedTask;
use super::mutex::Mutexes;
use super::packing::pack;
use super::simplify::simplify;
use super::size::TaskSize;
use crate::diagnostic::Diagnostic;
use crate::limits::{Limit, Watch};
use crate::task::{CompiledTask, Fact, Goal, Role, Task, VariableId};

pub struct Translation {
    pub task: Arc<Task>,
    pub(super) generator: CompiledTask,
    pub(super) lifted: LiftedTask,
    pub(super) atoms: Atoms,
    /// For each variable, the atoms of its values.
    pub(super) variables: Vec<DraftVariable>,
    pub(super) always_true: Vec<AtomId>,
    pub(super) calls: Vec<Call>,
    /// For each operator, its position in `calls`. The operators of one call are neighbours.
    pub(super) call_of: Vec<usize>,
    pub(super) goal: Vec<GoalClause>,
}

impl Translation {
    pub fn new(lifted: LiftedTask, watch: &Watch) -> Result<Self, Limit> {
        let ground = ground(&lifted, watch)?;
        let mutexes = Mutexes::find(&lifted, &ground, watch)?;
        let mut draft = encode(&lifted, &ground, &mutexes, watch)?;
        let calls = ground.actions.into_iter().map(|action| action.call).collect();
        simplify(&mut draft, watch)?;
        let call_of = draft.operators.iter().map(|operator| operator.action).collect();
        let mut task = take_task(&mut draft);
        let generator = CompiledTask::new(&task);
        generator.evaluate_axioms(&mut task.start);
        let Draft { variables, always_true, goal, .. } = draft;
        Ok(Self {
            task: Arc::new(task),
            generator,
            lifted,
            atoms: ground.atoms,
            variables,
            always_true,
            calls,
            call_of,
            goal,
        })
    }

    pub fn size(&self) -> TaskSize {
        TaskSize::of(&self.task)
    }

    /// A warning if translating has shown that the goal never holds.
    pub fn impossible_goal(&self) -> Option<Diagnostic> {
        const MOST_SHOWN: usize = 5;
        let spans = self.goal.iter().filter(|clause| clause.alternatives.is_empty()).map(|clause| clause.span);
        let warning = Diagnostic::warning("impossible-goal", "no sequence of actions makes this part of the goal true");
        Some(spans.dedup().take(MOST_SHOWN).fold(warning, Diagnostic::at)).filter(|warning| !warning.labels.is_empty())
    }
}

/// Moves the operators and axioms of the draft into a task, whose derived variables have no values yet.
fn take_task(draft: &mut Draft) -> Task {
    let goal = goal(&draft.goal).unwrap_or_else(|| unreachable_goal(draft));
    let (variables, width) = pack(&draft.variables);
    let mut start: Box<[_]> = vec![0; width].into();
    variables.iter().zip(&draft.variables).for_each(|(packed, it)| packed.field.set(&mut start, it.start.into()));
    let operators = std::mem::take(&mut draft.operators).into_iter().map(|it| it.operator).collect();
    Task { variables, width, start, goal, operators, axioms: std::mem::take(&mut draft.axioms), ..Task::default() }
}

/// None if the clauses contradict each other.
fn goal(clauses: &[GoalClause]) -> Option<Goal> {
    let mut goal = Goal::default();
    for clause in clauses {
        match &clause.alternatives[..] {
            [] => return None,
            [only] => goal.conditions.extend_from_slice(only),
            several => goal.disjunctions.push(several.to_vec()),
        }
    }
    Some(Goal { conditions: conjunction(goal.conditions)?, ..goal })
}

/// Asks for a value that nothing gives, which any heuristic sees at once.
fn unreachable_goal(draft: &mut Draft) -> Goal {
    let variable = VariableId(draft.variables.len() as u32);
    draft.variables.push(DraftVariable { values: vec![None; 2], start: 0, role: Role::Basic });
    Goal { conditions: vec![Fact { variable, value: 1 }.into()], disjunctions: Vec::new() }
}
