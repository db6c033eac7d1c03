//! What the searches of a portfolio have in common, and what they share.

use std::ops::Range;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::bidirectional::Perimeter;
use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::{Derivation, EncodedProblem, Knowledge, Rng, TaskProblem, Threads, Wanted, decoded};
use crate::search::path::replay::{Parallel, fickle, path_through};
use crate::search::{Cost, Options, Path, Problem, Run, Solution, State, Stats, Successors, Word, is_cheaper};
use crate::task::analysis::Analysed;
use crate::task::{States, StepWork, Task};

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
    original: Box<dyn Problem + Send>,
    /// As a state of the task.
    pub start: State,
    pub threads: Threads,
    pub effort: Effort,
    pub best: Option<Incumbent>,
    pub stats: Stats,
    /// The part of the effort that has gone on growing the tables.
    pub table_work: Work,
    /// What `stats.expanded` was when they last grew.
    pub expanded_at_round: u64,
    /// Roughly the work of listing the moves of the original problem.
    expansion_work: usize,
    /// The most that `stats.expanded` may come to.
    pub most_expanded: u64,
    node_limit: u64,
}

/// The states that a search goes through. Each begins with its state in the task.
pub struct Space {
    pub problem: Box<dyn Problem + Send>,
    pub start: State,
    pub step_work: StepWork,
}

/// What the searches need of a run. It is cheap to make, since most runs end before any of them begins.
pub struct Launch {
    pub derivation: Derivation,
    pub states: States,
    original: Box<dyn Problem + Send>,
    start: State,
    pub threads: Threads,
    most_expanded: u64,
    pub effort: Effort,
}

/// What is known of the rules, or what prevents any knowledge.
pub type Derived = Result<Arc<Knowledge>, Diagnostic>;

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
            states: States::Encoded,
            original,
            start: run.start()?,
            threads: Threads::of(run.options),
            most_expanded,
            effort: Effort::new(&run.watch.child(None)),
        }))
    }

    /// Roughly the work of listing the moves from the start.
    pub fn expansion_work(&self) -> usize {
        self.derivation.rules.expansion_work(&self.start)
    }

    /// The mean of that along a random walk, since a rule with a loop may do much more later than at the start.
    pub fn typical_expansion_work(&mut self) -> usize {
        const STEPS: usize = 24;
        const STRIDE: usize = 8;
        let mut rng = Rng::seed_from_u64(0);
        let mut moves = Successors::new(self.start.len());
        let walk = std::iter::successors(Some(self.start.clone()), |state| {
            moves.clear();
            // An error is left for the search to meet.
            self.original.successors(state, &mut moves).ok()?;
            (!moves.is_empty()).then(|| moves.get(rng.random_range(0..moves.len())).state.into())
        });
        let samples = walk.take(STEPS + 1).step_by(STRIDE);
        let works: Vec<_> = samples.map(|state| self.derivation.rules.expansion_work(&state)).collect();
        works.iter().sum::<usize>() / works.len()
    }

    /// The work of deriving, for any thread to do.
    pub fn deriver(&self) -> impl FnOnce(&mut Effort) -> Result<Derived, Limit> + Send + use<> {
        let derivation = self.derivation.clone();
        let start = self.start.clone();
        let states = self.states;
        move |effort| derivation.knowledge(&start, states, effort)
    }

    /// Knowledge that says nothing, with which the searches for a plan can still follow the file's heuristic.
    pub fn trivial_knowledge(&mut self, obstacle: Diagnostic) -> Result<Arc<Knowledge>, Limit> {
        let analysed = Analysed::new(Task::trivial(&self.start, obstacle), Work::MAX, &mut self.effort)?;
        Ok(Arc::new(Knowledge::new(analysed)))
    }

    /// Derives, however long that takes.
    pub fn into_shared(mut self) -> Result<Result<Shared, Diagnostic>, Limit> {
        self.effort.watch().report("deriving".into());
        Ok(self.deriver()(&mut self.effort)?.map(|knowledge| self.with(knowledge)))
    }

    pub fn with(mut self, knowledge: Arc<Knowledge>) -> Shared {
        let expansion_work = self.typical_expansion_work();
        let Self { original, start, threads, most_expanded, effort, .. } = self;
        Shared {
            start: knowledge.task().encoding.encode(&start),
            knowledge,
            original,
            threads,
            effort,
            best: None,
            stats: Stats::default(),
            expansion_work,
            table_work: 0,
            expanded_at_round: 0,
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
