//! The named strategies that derive something from the rules.

use super::bidirectional::Bidirectional;
use super::engine::{Engine, Shared};
use super::greedy::Greedy;
use super::launch::Launch;
use super::lazy_astar::{Extra, LazyAstar};
use crate::diagnostic::Diagnostic;
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::derived::{DerivedHeuristic, Lookup, Reversed, Wanted};
use crate::search::path::{best_first, uninformed};
use crate::search::{Conclusion, Estimator, Optimal, Problem, Run, lacks};
use crate::task::States;

/// Where nothing can be derived, it is greedy search on the file's heuristic, or breadth-first search.
pub fn any(run: &mut Run) -> Result<Conclusion, Halt> {
    let conclusion = match Launch::of(run)?.map(Launch::into_shared).transpose()? {
        Some(Ok(mut shared)) => {
            run.watch.report("searching".into());
            let mut greedy = Greedy::new(!run.heuristic.is_blind(), &mut shared)?;
            to_the_end(&mut greedy, &mut shared, run)?
        }
        _ if run.heuristic.is_blind() => uninformed::bfs(run)?,
        _ => best_first::greedy(run)?,
    };
    Ok(if let Conclusion::Solved(_) = conclusion { Conclusion::Solved(Optimal::Unknown) } else { conclusion })
}

fn to_the_end(engine: &mut dyn Engine, shared: &mut Shared, run: &mut Run) -> Result<Conclusion, Halt> {
    let result = engine.advance(Work::MAX, shared);
    shared.stats.stored = engine.stored() as u64;
    shared.report(run);
    result.map(|()| run.conclusion(Optimal::Yes))
}

/// Runs a search with the derived heuristic, if that was asked for. A trial search decides how large its tables are.
pub fn with_derived_heuristic(
    run: &mut Run,
    search: fn(&mut Run) -> Result<Conclusion, Halt>,
) -> Result<Conclusion, Halt> {
    const MOST_TRIAL: Work = 3000 * MILLISECOND;
    let Some(launch) = Launch::of(run)?.filter(|it| it.derivation.wanted == Wanted::AsHeuristic) else {
        return search(run);
    };
    let mut shared = match launch.into_shared()? {
        Ok(shared) => shared,
        Err(obstacle) => {
            run.notes.push(format!("no heuristic could be derived: {}", obstacle.message));
            return search(run);
        }
    };
    shared.most_expanded = u64::MAX;
    let most = run
        .watch
        .time_left()
        .map_or(MOST_TRIAL, |left| MOST_TRIAL.min(left.as_secs().saturating_mul(1000 * MILLISECOND) / 3));
    let mut trial = LazyAstar::new(Extra::Nothing, &mut shared)?;
    let has_room = |shared: &Shared| {
        shared.effort.watch().spare_memory().is_none_or(|spare| spare > crate::platform::resident_bytes())
    };
    while shared.would_improve(trial.bound()) && shared.effort.spent() < most && has_room(&shared) {
        trial.advance(shared.effort.spent() * 9 / 8 + MILLISECOND / 4, &mut shared)?;
    }
    drop(trial);
    run.notes.push(shared.knowledge.summary());
    let lookup = Lookup::new(shared.knowledge.tables.get(&mut shared.effort)?);
    let mut heuristic = DerivedHeuristic { lookup, encoding: shared.knowledge.task().encoding.clone() };
    run.through(Ok, |guided| {
        guided.heuristic = Estimator::Given(&mut heuristic);
        search(guided)
    })
}

/// A problem with typed states, made ready to be searched backwards too.
pub struct Reversibility {
    shared: Shared,
    reversal: std::sync::Arc<crate::task::analysis::Reversal>,
}

impl Reversibility {
    /// It gives the error for users if the rules cannot be reversed.
    pub fn of(run: &mut Run, states: States) -> Result<Result<Self, Diagnostic>, Halt> {
        let mut launch = Launch::of_any(run)?.ok_or_else(|| lacks("as_reversible"))?;
        launch.states = states;
        let mut shared = match launch.into_shared()? {
            Ok(shared) => shared,
            Err(obstacle) => return Ok(Err(misfit(obstacle))),
        };
        let reversal = shared.knowledge.reversal(2000 * MILLISECOND, &mut shared.effort)?;
        let reversal = reversal.map_err(|why| misfit(why.explained(shared.knowledge.task())));
        Ok(reversal.map(|reversal| Self { shared, reversal }))
    }

    /// Runs a search on the problem with its reversed rules. The task must share its states.
    pub fn search<T>(&self, run: &mut Run, search: impl FnOnce(&mut Run) -> Result<T, Halt>) -> Result<T, Halt> {
        let mut reversed = None;
        run.through(|problem| Ok(reversed.insert(Reversed::new(problem, &self.reversal)) as &mut dyn Problem), search)
    }

    /// Whether [`meet_quickly`](Self::meet_quickly) applies.
    pub fn has_equal_costs(&self) -> bool {
        self.shared.knowledge.move_cost().is_some()
    }

    pub fn meet_quickly(mut self, run: &mut Run) -> Result<Conclusion, Halt> {
        let move_cost = self.shared.knowledge.move_cost().expect("the costs are equal");
        self.shared.count_elsewhere(run.stats.expanded)?;
        let mut search = Bidirectional::new(&self.reversal, move_cost, &mut self.shared)?;
        let conclusion = to_the_end(&mut search, &mut self.shared, run);
        run.bound = conclusion.is_err().then(|| search.bound());
        conclusion
    }
}

fn misfit(obstacle: Diagnostic) -> Diagnostic {
    let error =
        Diagnostic::error("strategy-misfit", format!("`bidirectional` cannot search backwards: {}", obstacle.message));
    obstacle
        .labels
        .iter()
        .fold(error, |error, label| error.at(label.span))
        .help("ucs and astar find the cheapest path in any problem")
}
