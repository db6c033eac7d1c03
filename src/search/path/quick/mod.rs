//! Lean loops for the commonest searches with their usual settings.
//!
//! Each takes the same states in the same order as the plain loop, and finds the same path. They make no events: a
//! trace is told by the plain loop, for as long as it is wanted, and the search itself is then the same as without one.

mod best_first;
mod deepening;

pub use best_first::best_first;
pub use deepening::Rounds;

use super::bound::Bound;
use super::plain::Plan;
use super::replay::{Parallel, fickle, path_through};
use crate::limits::Halt;
use crate::search::sweep::{AtGoal, Sweep};
use crate::search::{Repeats, Run};

/// A search that can follow any plan.
type Plain = fn(&mut Run, Plan) -> Result<Bound, Halt>;

/// Runs the `quick` search if it offers the `--repeats` asked for and no `--ties` are; otherwise the plain one.
pub fn or_plain(
    run: &mut Run,
    (plan, plain): (Plan, Plain),
    offered: &[Repeats],
    quick: &mut dyn FnMut(&mut Run) -> Result<Bound, Halt>,
) -> Result<Bound, Halt> {
    if run.options.ties.is_some() || !offered.contains(&run.options.repeats.unwrap_or(plan.repeats)) {
        return plain(run, plan);
    }
    if run.is_observed() {
        let before = (run.stats.clone(), run.bound);
        if let Err(error @ Halt::Error(_)) = plain(run, Plan { narrates: true, ..plan }) {
            return Err(error);
        }
        run.watch.poll()?;
        (run.stats, run.bound) = before;
        run.solutions.clear();
    }
    let observer = run.observer.take();
    let bound = quick(run);
    run.observer = observer;
    bound
}

pub fn breadth_first(run: &mut Run) -> Result<Bound, Halt> {
    let (mut sweep, mut bound) = (Sweep::new(run, AtGoal::Stop), Bound::NONE);
    if let Some(goal) = sweep.run(run)? {
        let (start, states) = (run.start()?, sweep.states_to(run.problem, goal)?.ok_or_else(fickle)?);
        drop(sweep);
        let path = path_through(run, start, states, Parallel::First)?;
        bound.improve(run, path);
    }
    Ok(bound)
}
