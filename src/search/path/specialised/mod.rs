//! Quicker loops for the commonest searches with their usual settings.
//!
//! Each takes the same states in the same order as the general loop, and finds the same path. They make no events. The
//! general loop tells a trace for as long as it is wanted, and the search itself is then the same as without one.

mod astar;
mod idastar;

pub use astar::{BestFirstPlan, best_first};
pub use idastar::{Rounds, SubtreeTask};

use super::cost_bound::CostBound;
use super::general::SearchConfig;
use super::replay::{Parallel, path_back_through};
use crate::limits::Halt;
use crate::search::breadth_first::{AtGoal, BreadthFirstSearch, EarlyGoalTest};
use crate::search::{Cheaper, Cost, Costs, Options, Repeats, Run};

/// A search that can follow any config.
type General = fn(&mut Run, SearchConfig) -> Result<CostBound, Halt>;

/// Runs the `specialised` search if it offers the `--repeats` asked for and no other rule is changed; otherwise the
/// general one.
pub fn or_general(
    run: &mut Run,
    config: SearchConfig,
    general: General,
    offered: &[Repeats],
    specialised: &mut dyn FnMut(&mut Run) -> Result<CostBound, Halt>,
) -> Result<CostBound, Halt> {
    let Options { ties, cheaper, .. } = run.options;
    let is_changed = ties.is_some() || cheaper.is_some_and(|it| it != Cheaper::Reopen);
    if is_changed || !offered.contains(&run.options.repeats.unwrap_or(config.repeats)) {
        return general(run, config);
    }
    if run.is_observed() {
        let before = (run.stats.clone(), run.bound);
        if let Err(error @ Halt::Error(_)) = general(run, SearchConfig { is_only_for_trace: true, ..config }) {
            return Err(error);
        }
        run.watch.poll()?;
        (run.stats, run.bound) = before;
        run.solutions.clear();
    }
    run.unobserved(specialised)
}

pub fn breadth_first(run: &mut Run, early_test: EarlyGoalTest) -> Result<CostBound, Halt> {
    let mut search = BreadthFirstSearch::new(run, AtGoal::Stop, early_test);
    let mut bound = CostBound::NONE;
    let states = search.run(run);
    if let Costs::Constant(cost) = run.problem.facts().costs {
        run.raise_bound(search.depth as Cost * cost);
    }
    if let Some(states) = states? {
        let path = path_back_through(run, &states, Parallel::First)?;
        bound.improve(run, path);
    }
    Ok(bound)
}
