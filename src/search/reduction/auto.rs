//! The default for reductions. `knuth` is far quicker where it can visit the whole space, and only `aostar` ends where
//! it cannot. Unless the type of the states shows which holds, they take turns.

use super::aostar::AoStar;
use super::cheapest_tree::ResumableSearch;
use super::knuth::{Knuth, knuth};
use crate::limits::{Halt, Limit};
use crate::search::{Conclusion, Run, StateVariable, admissibility};

pub fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    let conclusion = cheapest_tree(run)?;
    admissibility::confirm(run, conclusion, cheapest_tree)
}

fn cheapest_tree(run: &mut Run) -> Result<Conclusion, Halt> {
    const SURELY_FITS: f64 = (1 << 22) as f64;
    let facts = run.problem.facts();
    let is_small = !facts.variables.is_empty() && StateVariable::count_states(&facts.variables) <= SURELY_FITS;
    if facts.named_states.is_some() || is_small && run.heuristic.is_blind() {
        run.strategy = "knuth";
        return knuth(run);
    }
    take_turns(run)
}

fn take_turns(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut aostar = AoStar::new(run)?;
    let mut knuth = Knuth::new(run)?;
    let mut room = 1000;
    loop {
        run.strategy = "aostar";
        if let Some(conclusion) = aostar.take_turn(run, room)? {
            return Ok(conclusion);
        }
        room *= 2;
        match knuth.take_turn(run, room) {
            Ok(None) => {}
            Ok(Some(conclusion)) => {
                (run.strategy, run.bound) = ("knuth", None);
                return Ok(conclusion);
            }
            // It may have gone far down an endless branch, to a state that no cheapest tree needs.
            Err(Halt::Error(_) | Halt::Limit(Limit::Memory)) => break,
            Err(limit) => return Err(limit),
        }
    }
    drop(knuth);
    run.watch.recover_memory();
    aostar.finish(run)
}
