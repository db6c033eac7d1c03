//! Rewrites a task as an expert would have modelled it. A board that is searched for a piece becomes the position of
//! that piece, the squares that never change vanish, and things that nothing tells apart become alike.

mod compaction;
mod conservation;
mod positions;
mod renaming;

use renaming::Classes;

use super::{States, Task};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;

/// The task keeps its paths from the start, and their costs.
pub fn reformulate(task: &mut Task, states: States, effort: &mut Effort) -> Result<(), Limit> {
    let tokens = effort.within(200 * MILLISECOND, |effort| conservation::prove(task, effort))?.unwrap_or_default();
    task.operators.retain(|operator| tokens.iter().all(|token| !token.positions(&operator.conditions).is_empty()));
    for token in &tokens {
        effort.spend(10 * task.size())?;
        let operators = task.operators.iter_mut().map(|operator| &mut operator.conditions);
        let goals = task.goal.disjunctions.iter_mut().flatten();
        operators.chain(goals).for_each(|conditions| token.drop_implied(conditions, &task.variables));
    }
    if states == States::Shared {
        return Ok(());
    }
    let has_positions = positions::replace_tokens(task, &tokens, effort)?;
    let allowance = if has_positions { Work::MAX } else { 2 * MILLISECOND + 500 * task.size() as Work };
    let classes = effort.within(allowance, |effort| compaction::classes(task, effort))?;
    if let Some(classes) = classes.filter(|it| has_positions || task.is_exact() && merges_many(it)) {
        effort.spend(60 * task.size())?;
        renaming::rename(task, &classes);
    }
    Ok(())
}

/// A task with states of its own is slower to use beside the file's heuristic, so a slight gain is not taken.
fn merges_many(classes: &Classes) -> bool {
    const LEAST_FACTOR: f64 = if cfg!(test) { 1.1 } else { 8.0 };
    let factor = |classes: &Vec<Vec<u32>>| classes.iter().map(Vec::len).sum::<usize>() as f64 / classes.len() as f64;
    classes.iter().map(factor).product::<f64>() >= LEAST_FACTOR
}
