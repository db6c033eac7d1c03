//! Keeps a faulty heuristic from causing a wrong answer, where a bounded effort can.
//!
//! The effort is counted in states, never in time, so the result is the same on every run. It is no part of the
//! statistics or the trace.

mod counterexample;

use counterexample::{Counterexample, around_solution, around_start};

use super::{Conclusion, Cost, Estimator, Optimal, Options, Run, Solution, Stats, is_cheaper};
use crate::limits::{Halt, Limit};

/// A search for the cheapest solution. It is given a run that has no heuristic.
pub type BlindSearch = fn(&mut Run) -> Result<Conclusion, Halt>;

/// Tests a conclusion that rests on the heuristic. If a small blind search can settle the matter, its verdict holds.
/// Otherwise the heuristic is compared with costs that are known, and if it overestimates one, the blind search goes on
/// without a budget.
pub fn confirm(run: &mut Run, conclusion: Conclusion, blind: BlindSearch) -> Result<Conclusion, Halt> {
    let (Conclusion::Solved(Optimal::IfAdmissible) | Conclusion::Unsolvable(Optimal::IfAdmissible)) = conclusion else {
        return Ok(conclusion);
    };
    let budget = budget(run);
    let trial = search_blindly(run, blind, Some(budget));
    run.watch.recover_memory();
    if trial.agrees_with(run) {
        return Ok(run.conclusion(Optimal::Yes));
    }
    if trial.conclusion.is_ok() {
        let found = trial.solutions.first().and_then(|solution| attempt(run, |run| around_solution(run, solution, 0)));
        let unused = match run.has_unproved_pruning() {
            true => "the file's claims were not used: they hide a solution",
            false => "the heuristic was not used: it hides a solution",
        };
        run.notes.push(found.map_or_else(|| unused.into(), |found| found.note()));
        return trial.replace(run);
    }
    if run.heuristic.is_blind() {
        return Ok(conclusion);
    }
    let found = attempt(run, |run| match std::mem::take(&mut run.solutions) {
        solutions if solutions.is_empty() => around_start(run),
        solutions => {
            let found = around_solution(run, &solutions[0], budget / 8);
            run.solutions = solutions;
            found
        }
    });
    let Some(counterexample) = found else { return Ok(conclusion) };
    run.notes.push(counterexample.note());
    run.heuristic = Estimator::Blind;
    search_blindly(run, blind, None).replace(run)
}

/// Withdraws an `unsolvable` that rests on the heuristic's dead ends, if there is a solution near the start.
pub fn doubt_dead_ends(run: &mut Run, conclusion: Conclusion) -> Conclusion {
    if conclusion == Conclusion::Unsolvable(Optimal::IfAdmissible)
        && !run.heuristic.is_blind()
        && let Some(Counterexample { state, estimate, .. }) = attempt(run, around_start)
    {
        run.notes.push(format!("there is a solution, but the heuristic says {estimate} at {state}, on the way to it"));
        return Conclusion::GaveUp;
    }
    conclusion
}

/// The expansions that a test may make: a millisecond or so of work, or an eighth of the search's own.
fn budget(run: &Run) -> u64 {
    const LEAST_WORDS: u64 = 30_000;
    const MOST_EXPANDED: u64 = 1_000_000;
    let Stats { expanded, generated, .. } = run.stats;
    let words_each = (1 + generated / expanded.max(1)) * run.problem.facts().width as u64;
    // A search that does without the pruning too has little hope of an end.
    let share = if run.has_unproved_pruning() { 64 } else { 8 };
    (LEAST_WORDS / words_each).max(expanded / share).min(MOST_EXPANDED)
}

/// A test may meet a limit, or an error in a state that the search never needed. It then shows nothing.
fn attempt<T>(run: &mut Run, test: impl FnOnce(&mut Run) -> Result<Option<T>, Halt>) -> Option<T> {
    run.watch.recover_memory();
    let found = test(run).ok().flatten();
    run.watch.recover_memory();
    found
}

/// What a search without the heuristic came to.
struct BlindResult {
    conclusion: Result<Conclusion, Halt>,
    strategy: &'static str,
    solutions: Vec<Solution>,
    bound: Option<Cost>,
    stats: Stats,
}

fn search_blindly(run: &mut Run, blind: BlindSearch, budget: Option<u64>) -> BlindResult {
    let watch = run.child_watch(budget);
    let options = Options { node_limit: None, repeats: None, ..run.options.clone() };
    let mut child = run.child(&options, &watch);
    child.heuristic = Estimator::Blind;
    child.pruning.take_if(|method| budget.is_some() && !method.is_proved());
    let conclusion = blind(&mut child);
    let Run { strategy, solutions, bound, stats, .. } = child;
    BlindResult { conclusion, strategy, solutions, bound, stats }
}

impl BlindResult {
    /// Whether it proves that the run's solutions are the cheapest, or that there is none.
    fn agrees_with(&self, run: &Run) -> bool {
        let is_no_cheaper = |(own, other): (&Solution, &Solution)| !is_cheaper(own.cost(), other.cost());
        match (&self.conclusion, &run.solutions[..]) {
            (Ok(Conclusion::GaveUp), _) => false,
            (Ok(_), found) => {
                self.solutions.len() == found.len() && self.solutions.iter().zip(found).all(is_no_cheaper)
            }
            (Err(Halt::Limit(Limit::Nodes)), [best]) if run.options.solutions.is_none() => {
                self.bound.is_some_and(|bound| !is_cheaper(bound, best.cost()))
            }
            (Err(_), _) => false,
        }
    }

    /// Makes it the run's result. If a limit came before it had a cheaper solution, the run keeps the one that it has.
    fn replace(self, run: &mut Run) -> Result<Conclusion, Halt> {
        run.stats.include(&self.stats);
        run.bound = self.bound;
        let best_cost = |solutions: &[Solution]| solutions.first().map_or(Cost::INFINITY, Solution::cost);
        if best_cost(&self.solutions) <= best_cost(&run.solutions) || self.conclusion.is_ok() {
            run.strategy = self.strategy;
            run.solutions = self.solutions;
        }
        self.conclusion
    }
}
