//! States to tune heuristics on.

use rand::RngExt;

use super::{Lookup, Rng};
use crate::effort::Effort;
use crate::limits::Halt;
use crate::search::{Cost, Problem, State, Successors, Word};

/// States along random walks from the start, which go about twice as far as its estimate and avoid known dead ends.
pub fn random_walks(
    problem: &mut dyn Problem,
    lookup: &mut Lookup,
    start: &[Word],
    count: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<Vec<State>, Halt> {
    const SAMPLES_A_WALK: usize = 4;
    const LONGEST: usize = 200;
    let reach = 2.0 * lookup.rebase(start);
    let mut samples = Vec::new();
    let mut moves = Successors::new(start.len());
    while samples.len() < count {
        let mut walk = vec![State::from(start)];
        let mut cost = 0.0;
        for step in 0..LONGEST {
            let state = &walk[walk.len() - 1];
            if !may_expand(problem, state) {
                break;
            }
            moves.clear();
            match problem.successors(state, &mut moves) {
                // A walk goes further than the search need ever go, so an error is left for the search to meet.
                Err(Halt::Error(_)) => break,
                listed => listed?,
            }
            effort.spend(100 + 20 * moves.len() + lookup.take_work())?;
            if moves.is_empty() || cost > reach && step >= 4 * SAMPLES_A_WALK {
                break;
            }
            let next = moves.get(rng.random_range(0..moves.len()));
            if lookup.rebase(next.state) < Cost::INFINITY {
                cost += next.cost;
                walk.push(next.state.into());
            }
        }
        samples.extend((0..SAMPLES_A_WALK).map(|_| walk[rng.random_range(0..walk.len())].clone()));
    }
    Ok(samples)
}

/// Whether a sampling walk may go on from a state. A search for a path stops at a goal, or at a goal test that fails, so
/// the rules may take any amount of time or memory there and beyond.
pub fn may_expand(problem: &mut dyn Problem, state: &[Word]) -> bool {
    matches!(problem.is_goal(state), Ok(false))
}
