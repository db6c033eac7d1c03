//! Rewrites a task as an expert would have modelled it. A board that is searched for a piece becomes the position of
//! that piece, and the squares that never change vanish.

mod compaction;
mod conservation;
mod positions;

use super::{States, Task};
use crate::effort::{Effort, MILLISECOND};
use crate::limits::Limit;

/// The task keeps its paths from the start, and their costs.
pub fn reformulate(task: &mut Task, states: States, effort: &mut Effort) -> Result<(), Limit> {
    let tokens = effort.within(200 * MILLISECOND, |effort| conservation::prove(task, effort))?.unwrap_or_default();
    task.operators.retain(|operator| tokens.iter().all(|token| !token.positions(&operator.conditions).is_empty()));
    if states == States::Encoded && positions::replace_tokens(task, &tokens, effort)? {
        compaction::compact(task, effort)?;
    }
    Ok(())
}
