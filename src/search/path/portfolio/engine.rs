//! What the searches of a portfolio have in common, and what they share.

use std::sync::Arc;

use super::bidirectional::Perimeter;
use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::{Derivation, Knowledge, Threads, Wanted};
use crate::search::path::replay::{Parallel, fickle, path_through};
use crate::search::{Cost, Options, Path, Problem, Run, Solution, State, Stats, is_cheaper};
use crate::task::analysis::Analysed;
use crate::task::{StepWork, Task};

/// A search that can be paused.
pub trait Engine {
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
    pub original: Box<dyn Problem + Send>,
    pub start: State,
    pub threads: Threads,
    pub effort: Effort,
    pub best: Option<Incumbent>,
    pub stats: Stats,
    /// The most that `stats.expanded` may come to.
    pub most_expanded: u64,
    node_limit: u64,
}

/// What the searches need of a run. It is cheap to make, since most runs end before any of them begins.
pub struct Launch {
    pub derivation: Derivation,
    original: Box<dyn Problem + Send>,
    start: State,
    threads: Threads,
    most_expanded: u64,
    pub effort: Effort,
}

/// The cheapest path so far.
pub struct Incumbent {
    pub path: Path,
    pub cost: Cost,
    /// The strategy that found it.
    pub strategy: &'static str,
}

impl Launch {
    /// None if nothing is to be derived from the run's problem.
    pub fn of(run: &mut Run) -> Result<Option<Self>, Halt> {
        if run.problem.derivation().is_some_and(|it| it.wanted == Wanted::Never) { Ok(None) } else { Self::of_any(run) }
    }

    /// The same, even if no heuristic is wanted.
    pub fn of_any(run: &mut Run) -> Result<Option<Self>, Halt> {
        let derivation = run.problem.derivation().filter(|_| run.options.from.is_none());
        let Some((derivation, original)) = derivation.and_then(|it| Some((it, run.problem.fork()?))) else {
            return Ok(None);
        };
        let most_expanded = run.nodes_left().unwrap_or(u64::MAX);
        Ok(Some(Self {
            derivation,
            original,
            start: run.start()?,
            threads: Threads::of(run.options),
            most_expanded,
            effort: Effort::new(run.watch),
        }))
    }

    pub fn expansion_work(&self) -> usize {
        self.derivation.rules.expansion_work(&self.start)
    }

    /// What is known of the rules, or what prevents any knowledge; None if the allowance runs out first.
    pub fn derive(&mut self, allowance: Work) -> Result<Option<Result<Arc<Knowledge>, Diagnostic>>, Limit> {
        self.effort.watch().report("deriving".into());
        self.effort.within(allowance, |effort| self.derivation.knowledge(&self.start, effort))
    }

    /// Knowledge that says nothing, with which the searches for a plan can still follow the file's heuristic.
    pub fn ignorance(&mut self, obstacle: Diagnostic) -> Result<Arc<Knowledge>, Limit> {
        let analysed = Analysed::new(Task::trivial(&self.start, obstacle), Work::MAX, &mut self.effort)?;
        Ok(Arc::new(Knowledge::new(analysed)))
    }

    /// Derives, however long that takes.
    pub fn into_shared(mut self) -> Result<Result<Shared, Diagnostic>, Limit> {
        Ok(self.derive(Work::MAX)?.expect("the allowance has no end").map(|knowledge| self.with(knowledge)))
    }

    pub fn with(self, knowledge: Arc<Knowledge>) -> Shared {
        let Self { original, start, threads, most_expanded, effort, .. } = self;
        Shared {
            knowledge,
            original,
            start,
            threads,
            effort,
            best: None,
            stats: Stats::default(),
            most_expanded,
            node_limit: most_expanded,
        }
    }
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
        let path = path_through(&mut run, states, Parallel::Cheapest)?;
        let last = path.steps.last().map_or(&path.start, |step| &step.state);
        if !self.original.is_goal(last)? {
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
    pub fn count_expansion(&mut self) -> Result<(), Limit> {
        if self.stats.expanded >= self.most_expanded {
            return Err(Limit::Nodes);
        }
        self.stats.expanded += 1;
        Ok(())
    }

    /// The problem to search, and the work of its steps.
    pub fn problem(&mut self) -> Result<(Box<dyn Problem + Send>, StepWork), Limit> {
        Ok((self.knowledge.problem(&*self.original, &self.start, &mut self.effort)?, self.step_work()?))
    }

    pub fn step_work(&mut self) -> Result<StepWork, Limit> {
        let task = self.knowledge.task();
        if task.is_exact() {
            return Ok(self.knowledge.compiled(&mut self.effort)?.work());
        }
        Ok(StepWork { per_state: 50 + task.operators.len().min(1000), per_move: 20 + 4 * task.width })
    }
}

/// Infinity stands for no path, so the cost of a path that overflows must stay below it. Only a relaxed task hides moves
/// that cost so much.
#[inline]
pub fn finite(cost: Cost) -> Cost {
    cost.min(Cost::MAX / 4.0)
}
