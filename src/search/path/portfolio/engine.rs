//! What the searches of a portfolio have in common, and what they share.

use std::ops::Range;
use std::sync::Arc;

use super::bidirectional::Perimeter;
use super::urgency::Urgency;
use crate::effort::{Effort, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::{EncodedProblem, Knowledge, TaskProblem, Threads, decoded};
use crate::search::path::replay::{Parallel, fickle, path_through};
use crate::search::{Cost, Options, Path, Problem, Run, Solution, State, Stats, Word, is_cheaper};
use crate::task::{States, StepWork};

/// A search that can be paused.
pub trait Engine: Send {
    /// Searches until the shared effort has come to `until`, or until it has nothing more to do.
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt>;

    /// No solution is cheaper than both this and the best one so far.
    fn bound(&self) -> Cost;

    /// Whether the bound holds only if the file's heuristic is admissible.
    fn trusts_file(&self) -> bool {
        false
    }

    fn stored(&self) -> usize;

    /// What it leaves for a depth-first search when memory has run out.
    fn into_perimeter(self: Box<Self>) -> Option<Perimeter> {
        None
    }
}

pub struct Shared {
    pub knowledge: Arc<Knowledge>,
    pub(super) original: Box<dyn Problem + Send>,
    /// As a state of the task.
    pub start: State,
    pub threads: Threads,
    pub effort: Effort,
    pub urgency: Urgency,
    pub best: Option<Incumbent>,
    pub stats: Stats,
    /// The part of the effort that has gone on growing the tables.
    pub table_work: Work,
    /// The most work that their next round may be expected to take.
    pub largest_round: Work,
    /// What `stats.expanded` was when they last grew.
    pub expanded_at_round: u64,
    /// Roughly the work of listing the moves of the original problem.
    pub(super) expansion_work: usize,
    /// The most that `stats.expanded` may come to.
    pub most_expanded: u64,
    pub(super) node_limit: u64,
}

/// The states that a search goes through. Each begins with its state in the task.
pub struct Space {
    pub problem: Box<dyn Problem + Send>,
    pub start: State,
    pub step_work: StepWork,
}

/// The cheapest path so far.
pub struct Incumbent {
    pub path: Path,
    pub cost: Cost,
    /// The strategy that found it.
    pub strategy: &'static str,
}

impl Shared {
    /// Hands the best path and the counts to a run.
    pub fn report(&mut self, run: &mut Run) {
        run.stats.include(&self.stats);
        if let Some(Incumbent { path, strategy, .. }) = self.best.take() {
            run.solutions = vec![Solution::Path(path)];
            run.strategy = strategy;
        }
    }

    #[inline]
    pub fn best_cost(&self) -> Cost {
        self.best.as_ref().map_or(Cost::INFINITY, |best| best.cost)
    }

    /// Whether a path of this cost would be better than the best so far.
    #[inline]
    pub fn would_improve(&self, cost: Cost) -> bool {
        is_cheaper(cost, self.best_cost())
    }

    /// Takes the path through some states, which follow the start, if it is the best yet. It is replayed on the original
    /// problem, so no path is ever reported that the rules do not allow.
    pub fn offer(&mut self, states: Vec<State>, strategy: &'static str) -> Result<(), Halt> {
        self.effort.spend(500 * states.len())?;
        let options = Options::default();
        let mut run = Run::blind(&mut *self.original as &mut dyn Problem, &options, self.effort.watch(), strategy);
        let task = self.knowledge.task();
        let start = run.start()?;
        let states = if task.encoding.states() == States::Shared {
            states
        } else {
            decoded(task, run.problem, &start, &states)?.ok_or_else(fickle)?
        };
        let path = path_through(&mut run, states, Parallel::Cheapest)?;
        if !self.original.is_goal(path.end())? {
            return Err(fickle());
        }
        let cost = finite(path.cost());
        if self.would_improve(cost) {
            self.best = Some(Incumbent { cost, path, strategy });
        }
        Ok(())
    }

    /// Counts against the node limit the states that some other search has expanded in all.
    pub fn count_elsewhere(&mut self, expanded: u64) -> Result<(), Limit> {
        self.most_expanded =
            self.node_limit.checked_sub(expanded).filter(|&left| left >= self.stats.expanded).ok_or(Limit::Nodes)?;
        Ok(())
    }

    #[inline]
    pub fn expansions_left(&self) -> Result<u64, Limit> {
        self.most_expanded.checked_sub(self.stats.expanded).filter(|&left| left > 0).ok_or(Limit::Nodes)
    }

    #[inline]
    pub fn count_expansion(&mut self) -> Result<(), Limit> {
        self.expansions_left().map(|_| self.stats.expanded += 1)
    }

    /// Whether a search can run the task in place of the problem. The file's heuristic reads the problem's own states.
    pub fn runs_task(&self, uses_file: bool) -> bool {
        let task = self.knowledge.task();
        task.is_exact() && !(uses_file && task.encoding.states() == States::Encoded)
    }

    pub fn space(&mut self, uses_file: bool) -> Result<Space, Halt> {
        if self.runs_task(uses_file) {
            let compiled = self.knowledge.runner(&mut self.effort)?;
            let step_work = compiled.work();
            let problem = Box::new(TaskProblem::new(compiled, self.original.facts(), &self.start));
            return Ok(Space { problem, start: self.start.clone(), step_work });
        }
        let task = self.knowledge.task();
        let mut problem = self.original.fork().expect("it has been forked before");
        if task.encoding.states() == States::Encoded {
            problem = Box::new(EncodedProblem::new(problem, self.knowledge.analysed.clone()));
        }
        let per_move = 20 + 4 * task.width + task.encoding.work();
        let step_work = StepWork { per_state: 50 + self.expansion_work, per_move };
        Ok(Space { start: problem.start()?.ok_or_else(fickle)?, problem, step_work })
    }

    /// The file's heuristic, for a state of a space that uses it.
    #[inline]
    pub fn file_estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        let own = self.own_words(state);
        self.original.estimate(&state[own])
    }

    /// Where the problem's own state lies in that of a space which does not run the task.
    #[inline]
    pub fn own_words(&self, state: &[Word]) -> Range<usize> {
        state.len().saturating_sub(self.original.facts().width)..state.len()
    }
}

/// Infinity stands for no path, so the cost of a path that overflows must stay below it. Only a relaxed task hides moves
/// that cost so much.
#[inline]
pub fn finite(cost: Cost) -> Cost {
    cost.min(Cost::MAX / 4.0)
}
