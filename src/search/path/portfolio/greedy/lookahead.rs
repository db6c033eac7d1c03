//! Lookahead (Vidal, "A lookahead strategy for heuristic search planning", 2004): as much of a relaxed plan as really
//! applies is made in one go, with no estimates on the way.

use crate::search::{State, Word};
use crate::task::{CompiledTask, Operator, OperatorId, Task};

/// Some operators of a relaxed plan that apply in turn, each with the state that it leads to.
pub fn follow(
    task: &Task,
    compiled: &CompiledTask,
    from: &[Word],
    mut plan: Vec<OperatorId>,
) -> Vec<(OperatorId, State)> {
    let applies = |operator: &Operator, state: &[Word]| operator.conditions.iter().all(|it| task.holds(state, it));
    let mut steps: Vec<(OperatorId, State)> = Vec::new();
    loop {
        let state = steps.last().map_or(from, |(_, state)| state);
        let applicable: Vec<_> = plan.iter().copied().filter(|&operator| applies(&task[operator], state)).collect();
        // A truck should be loaded before it leaves, so a step that keeps the others applicable comes first.
        let made = applicable.iter().map(|&operator| (operator, compiled.successor(operator, state)));
        let mut harmless = made
            .clone()
            .filter(|(own, next)| applicable.iter().all(|other| other == own || applies(&task[*other], next)));
        let Some(step) = harmless.next().or_else(|| made.clone().next()) else { return steps };
        plan.retain(|&operator| operator != step.0);
        steps.push(step);
    }
}
