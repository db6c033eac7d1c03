//! The default for optimisations: a proof where that is quick, else the local search that suits the type.

use super::OptimisationRun;
use super::budget::Budget;
use super::candidates::{Candidates, best_loss, is_unbeatable};
use super::parallel_tasks::{TaskRunner, attempts_in_time};
use super::walker::Walker;
use super::{annealing, exhaustive, gradient, hill_climbing, locally};
use crate::limits::Halt;
use crate::search::{Conclusion, Optimal, StateVariable};

/// About how many candidates can be listed in a second.
const EFFORT_A_SECOND: f64 = 5e6;

pub fn auto(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    run.strategy = "exhaustive";
    // A proof may take a second, or a quarter of the time given.
    let seconds = run.watch.time_left().map_or(1.0, |left| (left.as_secs_f64() / 4.0).min(1.0));
    match exhaustive::exhaust(run, seconds * EFFORT_A_SECOND)? {
        Some(conclusion) => Ok(conclusion),
        None => {
            run.strategy = "anneal";
            let conclusion = locally(run, search_locally)?;
            Ok(if is_unbeatable(run, best_loss(run)) { Conclusion::Solved(Optimal::Yes) } else { conclusion })
        }
    }
}

fn search_locally(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    if gradient::applies(space) {
        return anneal_and_descend(run, space);
    }
    if !space.reachable_only {
        return annealing::anneal(run, space);
    }
    // Rules that build a state up, with no way back, suit a greedy climb better than a random walk.
    hill_climbing::climb(&mut Walker::for_attempt(run, space, 0)?, space.usual_moves() / 100)?;
    let climbed = best_loss(run);
    let result = annealing::anneal(run, space);
    if best_loss(run) == climbed {
        run.strategy = "hill";
    }
    result
}

/// Annealing finds a good basin for the floats, which a gradient alone may not, and descent finds the bottom of it.
fn anneal_and_descend(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    if space.variables.iter().all(|variable| matches!(variable, StateVariable::Float { .. })) {
        run.strategy = "gradient";
    }
    gradient::descend(&mut Walker::for_attempt(run, space, 0)?)?;
    let count = attempts_in_time(run).max(2);
    TaskRunner::new(run, count).repeat(run, count, &|run, attempt| {
        let budget = Budget::new(run, space.usual_moves()).share_of_time(0.5);
        let mut walker = Walker::for_attempt(run, space, attempt)?;
        annealing::cool(&mut walker, budget)?;
        gradient::descend(&mut walker)
    })
}
