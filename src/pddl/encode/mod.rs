//! Rewrites a ground task over variables with finite domains.

mod alternatives;
mod context;
mod cover;
mod effects;
mod normal_form;
mod variables;

use itertools::Itertools;
use normal_form::NormalForms;
use variables::Variables;

use super::draft::{Draft, DraftOperator, GoalClause};
use super::ground::{GroundAction, GroundTask};
use super::lifted::LiftedTask;
use super::mutex::Mutexes;
use crate::limits::{Limit, Watch};
use crate::task::Operator;

/// The most conjunctions that one condition is multiplied out to.
const MOST_ALTERNATIVES: usize = 64;
const FEW_ALTERNATIVES: usize = 4;
/// Conditions get fewer than the most if the task would otherwise gain more operators and effects than this.
const MOST_COPIES: usize = 200_000;

pub fn encode(lifted: &LiftedTask, task: &GroundTask, mutexes: &Mutexes, watch: &Watch) -> Result<Draft, Limit> {
    let variables = Variables::choose(lifted, task, mutexes);
    let mut forms = NormalForms::new(variables, mutexes, alternatives_allowed(task), watch);
    for (atom, definition) in &task.definitions {
        definition.iter().try_for_each(|condition| forms.define(*atom, condition))?;
    }
    let mut operators = Vec::with_capacity(task.actions.len());
    for (position, action) in task.actions.iter().enumerate() {
        watch.poll()?;
        add_operators(action, position, &mut forms, &mut operators)?;
    }
    let mut goal = Vec::new();
    for (span, condition) in &task.goal {
        let clauses = condition.as_ref().map_or(Ok(vec![Vec::new()]), |condition| forms.clauses(condition))?;
        goal.extend(clauses.into_iter().map(|alternatives| GoalClause { span: *span, alternatives }));
    }
    let (variables, axioms) = forms.finish();
    Ok(Draft { variables: variables.list, always_true: variables.always_true, operators, axioms, goal })
}

fn alternatives_allowed(task: &GroundTask) -> usize {
    // Copying operators is a way to do without axioms, so it gains little in a task that has some anyway.
    if !task.definitions.is_empty() {
        return FEW_ALTERNATIVES;
    }
    let conditions = |action: &GroundAction| {
        let effects = action.effects.iter().filter(|effect| !effect.condition.disjunctions.is_empty());
        usize::from(!action.precondition.disjunctions.is_empty()) + effects.count()
    };
    (MOST_COPIES / task.actions.iter().map(conditions).sum::<usize>().max(1)).clamp(FEW_ALTERNATIVES, MOST_ALTERNATIVES)
}

/// An action gives one operator for each way to meet its precondition.
fn add_operators(
    action: &GroundAction,
    position: usize,
    forms: &mut NormalForms,
    out: &mut Vec<DraftOperator>,
) -> Result<(), Limit> {
    let preconditions = forms.precondition(&action.precondition, action.effects.len())?;
    if preconditions.is_empty() {
        return Ok(());
    }
    let triggers: Vec<_> = action.effects.iter().map(|effect| forms.disjunctive(&effect.condition)).try_collect()?;
    let changes = effects::changes(action, &triggers, &forms.variables);
    for conditions in preconditions {
        let Some(context) = context::Context::new(&conditions, &forms.variables, forms.mutexes) else { continue };
        let effects = effects::effects(&changes, &context);
        drop(context);
        out.push(DraftOperator {
            action: position,
            operator: Operator { conditions, effects, cost: action.cost, cost_terms: Vec::new() },
        });
    }
    Ok(())
}
