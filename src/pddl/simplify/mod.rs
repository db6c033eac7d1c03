//! Removes from a draft what cannot be reached and what cannot help to reach the goal. The cost of the cheapest plan
//! stays the same, and every plan that is left is a plan of the original task.

mod facts;
mod operators;
mod reachability;
mod relevance;
mod renumbering;
mod tables;

use super::draft::Draft;
use crate::limits::{Limit, Watch};

/// Each kind of removal may allow more of the other, but seldom after a few rounds.
const MOST_ROUNDS: usize = 4;

pub fn simplify(draft: &mut Draft, watch: &Watch) -> Result<(), Limit> {
    for _ in 0..MOST_ROUNDS {
        watch.poll()?;
        reachability::remove_unreachable(draft);
        watch.poll()?;
        let reachable = draft.operators.len();
        relevance::remove_irrelevant(draft);
        if draft.operators.len() == reachable {
            break;
        }
    }
    operators::remove_duplicates(&mut draft.operators);
    draft.operators.iter_mut().for_each(|it| tables::tabulate(&mut it.operator, &draft.variables));
    watch.poll()
}
