//! Runs a strategy, and turns its conclusion into an outcome.

use super::distributed::Cluster;
use super::*;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;

use crate::limits::{Halt, Watch};
use crate::platform::Instant;

/// Runs the strategy that the options name. A limit is an outcome; a mistake in the problem is an error.
///
/// ```
/// use spacec::{Limit, Model, Options, Watch};
///
/// let model: Model = "state int; start 0; goal -1; n -> n + 1".parse()?;
/// let watch = Watch::unlimited();
/// let options = Options { node_limit: Some(100), ..Options::using("bfs") };
/// let outcome = spacec::search::solve(&mut *model.problem(None, &watch)?, &options, &watch, None)?;
/// assert_eq!((outcome.stopped, outcome.bound), (Some(Limit::Nodes), Some(100.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
    observer: Option<&mut dyn Observer>,
) -> Result<Outcome, Diagnostic> {
    Strategy::choose(options, problem.facts().kind)?.run(problem, options, watch, observer)
}

impl Strategy {
    /// As [`solve`], but by this strategy, which need not be in the table. The options are not checked against it.
    pub fn run(
        &self,
        problem: &mut dyn Problem,
        options: &Options,
        watch: &Watch,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome, Diagnostic> {
        self.run_on(None, problem, options, watch, observer)
    }

    /// As [`run`](Self::run), with the help of other processes if there are any.
    pub(crate) fn run_on(
        &self,
        cluster: Option<&Cluster>,
        problem: &mut dyn Problem,
        options: &Options,
        watch: &Watch,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome, Diagnostic> {
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        let options = &self.settle(options);
        let notes = options.convention.and_then(|convention| self.note_on(convention)).into_iter().collect();
        self.complete(Run { observer, notes, cluster, ..Run::new(problem, options, watch, self.name) })
    }

    /// As [`run`](Self::run), for a run that may have been given a heuristic or a pruning method. A convention
    /// counts only if the run's options have been [settled](Self::settle).
    pub fn complete(&self, mut run: Run) -> Result<Outcome, Diagnostic> {
        run.strategy = self.name;
        // Nothing but the problem itself makes states for a strategy of this library, unless it was given a way in.
        let is_own = Self::all().any(|own| std::ptr::eq(own, self));
        let is_closed = is_own && run.pruning.is_none() && !matches!(run.heuristic, Estimator::Given(_));
        if is_closed { run.trusting(|run| self.conclude(run)) } else { self.conclude(&mut run) }
    }

    fn conclude(&self, run: &mut Run) -> Result<Outcome, Diagnostic> {
        let began = Instant::now();
        // These two derive for themselves, and so do the beams of an optimisation.
        let is_given_estimates = self.settings.contains(&Setting::Heuristic)
            && !["auto", "any"].contains(&self.name)
            && run.problem.facts().kind == Kind::Path;
        let mut conclusion = claims::with_claims(run, |run| {
            if is_given_estimates { path::with_derived_heuristic(run, self.search) } else { (self.search)(run) }
        });
        // `auto` has made this test itself, and acted on it.
        if self.name != "auto" {
            conclusion = conclusion.map(|conclusion| admissibility::doubt_dead_ends(run, conclusion));
        }
        let (status, optimal, stopped) = match conclusion {
            Ok(Conclusion::Solved(optimal)) => (Status::Solved, run.unless_rounded(optimal), None),
            Ok(Conclusion::Unsolvable(optimal)) => (Status::Unsolvable, optimal, None),
            Ok(Conclusion::GaveUp) => (Status::GaveUp, Optimal::Unknown, None),
            Err(Halt::Limit(limit)) if run.solutions.is_empty() => (Status::Limit, Optimal::Unknown, Some(limit)),
            Err(Halt::Limit(limit)) => (Status::Solved, Optimal::Unknown, Some(limit)),
            Err(Halt::Error(error)) => return Err(error),
        };
        let is_guided = self.settings.contains(&Setting::Heuristic) && !run.heuristic.is_admissible();
        let has_use = optimal == Optimal::IfAdmissible || optimal == Optimal::Unknown && run.bound.is_some();
        let assumes = is_guided.then_some(Assumption::Heuristic).into_iter().chain(run.assumes.drain(..));
        let assumes = assumes.filter(|_| has_use).collect();
        let mut outcome = Outcome {
            assumes,
            kind: run.problem.facts().kind,
            status,
            strategy: run.strategy,
            optimal,
            stopped,
            solutions: Vec::new(),
            answer: None,
            unshown: None,
            bound: run.bound,
            notes: std::mem::take(&mut run.notes),
            stats: Stats { seconds: began.elapsed().as_secs_f64(), ..run.stats.clone() },
        };
        presentation::present(run, &mut outcome)?;
        Ok(outcome)
    }
}

impl Run<'_> {
    /// What can still be claimed if the cost of the solution is too large to have been compared exactly.
    fn unless_rounded(&mut self, optimal: Optimal) -> Optimal {
        let cost = match self.solutions.first() {
            Some(Solution::Path(path)) => path.cost(),
            Some(Solution::Tree(tree)) => tree.cost(),
            _ => 0.0,
        };
        if cost < EXACT_BELOW || optimal == Optimal::Unknown {
            return optimal;
        }
        self.notes.push("costs past 2^53 are rounded, so a cheaper solution may exist".into());
        Optimal::Unknown
    }
}
