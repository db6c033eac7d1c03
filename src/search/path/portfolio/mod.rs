//! Searches that use what has been derived from the rules, and the portfolio that gives them turns.

mod alongside;
mod background;
mod beam;
mod bidirectional;
mod components;
mod depth_first;
mod deriving;
mod ending;
mod engine;
mod greedy;
mod growth;
mod last_resort;
mod launch;
mod lazy_astar;
mod open_list;
mod schedule;
mod shares;
mod solo;
mod stage;
#[cfg(test)]
mod tests;
mod turns;
mod urgency;
mod weighted;

pub use alongside::alongside;
pub use solo::{Reversibility, any, with_derived_heuristic};

use self::engine::Shared;
use crate::limits::Halt;
use crate::search::derived::followed;
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Problem, State, Word};
use crate::task::symmetry::Symmetries;

/// The stored states from the root of a search tree to one of its nodes.
fn branch(registry: &StateRegistry, last: StateId, parent: impl Fn(StateId) -> Option<StateId>) -> Vec<State> {
    let ids: Vec<_> = std::iter::successors(Some(last), |&id| parent(id)).collect();
    ids.into_iter().rev().map(|id| registry.get(id).into()).collect()
}

/// The states after the start of a real path, from the representatives on it. None if those are no path.
fn real_states(
    symmetries: &Symmetries,
    problem: &mut dyn Problem,
    stored: &[State],
    shared: &Shared,
) -> Result<Option<Vec<State>>, Halt> {
    let mut arrivals = Vec::new();
    for pair in stored.windows(2) {
        let arrives = |state: &[Word], representative: &[Word]| {
            let mut canonical = State::from(state);
            symmetries.canonicalise(&mut canonical);
            *canonical == *representative
        };
        let Some(arrival) = followed(problem, &pair[0], &pair[1..], arrives)? else { return Ok(None) };
        arrivals.extend(arrival);
    }
    Ok(Some(symmetries.real_states(shared.knowledge.task(), &shared.start, &arrivals)))
}
