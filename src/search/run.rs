//! One search: what a strategy works with, and what it leaves behind.

use super::distributed::Cluster;
use super::*;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::platform::HAS_THREADS;

/// What a strategy works with. What it leaves here is reported even if a limit ends it.
pub struct Run<'a, P: ?Sized = dyn Problem + 'a> {
    pub problem: &'a mut P,
    /// Path and reduction strategies take their estimates from this alone.
    pub heuristic: Estimator<'a>,
    pub pruning: Option<&'a mut dyn PruningMethod>,
    pub options: &'a Options,
    pub watch: &'a Watch,
    pub observer: Option<&'a mut dyn Observer>,
    /// `auto` puts here the strategy that it chose.
    pub strategy: &'static str,
    /// The best first.
    pub solutions: Vec<Solution>,
    /// No solution costs less than this, if the heuristic is admissible.
    pub bound: Option<Cost>,
    /// The problem's claims that the search has relied on. The heuristic of a path or a reduction goes without saying.
    pub assumes: Vec<Assumption>,
    /// Remarks for people.
    pub notes: Vec<String>,
    /// [`count_expansion`](Self::count_expansion) keeps `expanded`; the other counts are the strategy's to keep.
    pub stats: Stats,
    /// Whether a goal has been reached, and the path to it is still being put together.
    pub(crate) is_recovering_path: bool,
    pub(crate) scheduler: Option<SharedScheduler>,
    /// Other processes that have loaded this very problem.
    pub(crate) cluster: Option<&'a Cluster>,
    /// The lesser of the node limit of the options and the node budget of the watch.
    pub(super) most_expanded: u64,
}

/// What a strategy that ran to its end knows about [`Run::solutions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Solved(Optimal),
    /// It says how sure that is, since a dead end may be only the heuristic's word.
    Unsolvable(Optimal),
    /// It found nothing, and proved nothing.
    GaveUp,
}

impl<'a> Run<'a> {
    /// A run with the problem's own heuristic, no pruning method and no observer.
    pub fn new(problem: &'a mut dyn Problem, options: &'a Options, watch: &'a Watch, strategy: &'static str) -> Self {
        let is_guided = matches!(problem.facts().kind, Kind::Path | Kind::Reduction | Kind::Policy);
        let heuristic = if is_guided { Estimator::of(problem) } else { Estimator::Blind };
        Self { heuristic, ..Self::blind(problem, options, watch, strategy) }
    }

    /// The run with another heuristic.
    pub fn with_heuristic(self, heuristic: &'a mut dyn Heuristic) -> Self {
        Self { heuristic: Estimator::Given(heuristic), ..self }
    }

    /// The run with a pruning method.
    pub fn with_pruning(self, method: &'a mut dyn PruningMethod) -> Self {
        Self { pruning: Some(method), ..self }
    }

    /// What the run's heuristic says of a state.
    #[inline(always)]
    pub fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        self.heuristic.estimate(self.problem, state)
    }

    /// An unobserved run with the same problem, heuristic and pruning method, whose results are no part of this one's.
    pub fn child<'b>(&'b mut self, options: &'b Options, watch: &'b Watch) -> Run<'b> {
        let strategy = self.strategy;
        let cluster = self.cluster;
        let SuccessorGenerator { problem, heuristic, pruning } = self.generator();
        Run { heuristic, pruning, cluster, ..Run::blind(problem, options, watch, strategy) }
    }

    #[inline(always)]
    pub(crate) fn generator(&mut self) -> SuccessorGenerator<'_> {
        let pruning = self.pruning.as_mut().map(|method| &mut **method as &mut dyn PruningMethod);
        SuccessorGenerator { problem: self.problem, heuristic: self.heuristic.reborrow(), pruning }
    }

    /// The cluster, if its ranks can take part. They have the problem and its own heuristic, and nothing else.
    #[inline(always)]
    pub(crate) fn ranks(&self) -> Option<&'a Cluster> {
        let can_help = HAS_THREADS && self.pruning.is_none() && !matches!(self.heuristic, Estimator::Given(_));
        if can_help { self.cluster } else { None }
    }

    /// Begins a path search, and gives the canonical form of the start.
    pub(crate) fn root(&mut self) -> Result<State, Halt> {
        let mut start = self.start()?;
        if let Some(method) = &mut self.pruning {
            method.restart();
            method.canonicalise(&mut start)?;
        }
        Ok(start)
    }

    /// What a search can claim if its result rests on the heuristic.
    pub(crate) fn if_admissible(&self) -> Optimal {
        if self.heuristic.is_admissible() { Optimal::Yes } else { Optimal::IfAdmissible }
    }

    /// Whether it has a pruning method that may lose the cheapest path.
    pub(crate) fn has_unproved_pruning(&self) -> bool {
        self.pruning.as_ref().is_some_and(|method| !method.is_proved())
    }

    /// Makes every state so far outlast the backtracking of a depth-first search.
    pub(crate) fn keep_states(&mut self) {
        if let Some(heap) = self.problem.as_state_heap() {
            heap.keep_states();
        }
    }

    /// Does work in which every state that the problem is given has come from the problem, apart from
    /// [`Options::from`]. If that passes the problem's checks, they are turned off meanwhile.
    pub(crate) fn trusting<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        /// Turns the checks back on even if an observer panics.
        struct Guard<'r, 'a>(&'r mut Run<'a>, Trust);
        impl Drop for Guard<'_, '_> {
            fn drop(&mut self) {
                self.0.problem.set_trust(self.1);
            }
        }
        if self.options.from.as_ref().is_some_and(|from| self.problem.is_goal(&from.state).is_err()) {
            return work(self);
        }
        let former = self.problem.set_trust(Trust::FULL);
        let guard = Guard(self, former);
        work(guard.0)
    }

    /// Goes on with this run under a pruning method.
    pub(crate) fn pruned_by<T>(&mut self, method: &mut dyn PruningMethod, search: impl FnOnce(&mut Run) -> T) -> T {
        let mut inner = Run {
            heuristic: self.heuristic.reborrow(),
            pruning: Some(method),
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            notes: std::mem::take(&mut self.notes),
            stats: self.stats.clone(),
            ..Run::blind(&mut *self.problem as &mut dyn Problem, self.options, self.watch, self.strategy)
        };
        let result = search(&mut inner);
        let is_blind = inner.heuristic.is_blind();
        Run {
            strategy: self.strategy,
            solutions: self.solutions,
            bound: self.bound,
            notes: self.notes,
            stats: self.stats,
            is_recovering_path: self.is_recovering_path,
            ..
        } = inner;
        if is_blind {
            self.heuristic = Estimator::Blind;
        }
        result
    }

    /// Goes on with this run, but sees the problem through one of its capabilities.
    pub(crate) fn through<'b, Q: Problem + ?Sized + 'b, T>(
        &'b mut self,
        capability: impl FnOnce(&'b mut dyn Problem) -> Result<&'b mut Q, Halt>,
        search: impl FnOnce(&mut Run<'b, Q>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let problem = capability(self.problem)?;
        let mut inner = Run {
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            pruning: self.pruning.as_mut().map(|method| &mut **method as &mut dyn PruningMethod),
            solutions: std::mem::take(&mut self.solutions),
            bound: self.bound,
            notes: std::mem::take(&mut self.notes),
            stats: self.stats.clone(),
            ..Run::blind(problem, self.options, self.watch, self.strategy)
        };
        let result = search(&mut inner);
        Run {
            strategy: self.strategy,
            solutions: self.solutions,
            bound: self.bound,
            assumes: self.assumes,
            notes: self.notes,
            stats: self.stats,
            is_recovering_path: self.is_recovering_path,
            ..
        } = inner;
        result
    }
}

impl<'a, P: Problem + ?Sized> Run<'a, P> {
    pub(crate) fn blind(problem: &'a mut P, options: &'a Options, watch: &'a Watch, strategy: &'static str) -> Self {
        Self {
            problem,
            heuristic: Estimator::Blind,
            pruning: None,
            options,
            watch,
            observer: None,
            strategy,
            solutions: Vec::new(),
            bound: None,
            assumes: Vec::new(),
            notes: Vec::new(),
            stats: Stats::default(),
            is_recovering_path: false,
            scheduler: None,
            cluster: None,
            most_expanded: options.node_limit.into_iter().chain(watch.node_budget()).min().unwrap_or(u64::MAX),
        }
    }

    /// Counts an expansion, if the limits allow one more.
    #[inline]
    pub fn count_expansion(&mut self) -> Result<(), Limit> {
        if self.stats.expanded >= self.most_expanded {
            return Err(Limit::Nodes);
        }
        self.stats.expanded += 1;
        self.watch.poll()
    }

    /// How many more expansions the limits allow; `None` if they set no number.
    pub fn nodes_left(&self) -> Option<u64> {
        (self.most_expanded < u64::MAX).then(|| self.most_expanded.saturating_sub(self.stats.expanded))
    }

    /// The limits for a search that this one runs, on any problem: this run's own, and perhaps a budget of expansions.
    /// Add what that search has done to [`stats`](Self::stats) if it is to count against this run's node limit.
    pub fn child_watch(&self, node_budget: Option<u64>) -> Watch {
        self.watch.child(node_budget.into_iter().chain(self.nodes_left()).min())
    }

    /// Records that no solution costs less than this, unless more is known already.
    pub fn raise_bound(&mut self, bound: Cost) {
        self.bound = Some(self.bound.map_or(bound, |known| known.max(bound)));
    }

    /// Whether events are still wanted.
    #[inline]
    pub fn is_observed(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.wants_more())
    }

    /// Does work of which the observer is told nothing.
    pub(crate) fn unobserved<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let observer = self.observer.take();
        let result = work(self);
        self.observer = observer;
        result
    }

    /// The conclusion of a complete search: solved if it has left a solution, and otherwise unsolvable.
    pub(crate) fn conclusion(&self, optimal: Optimal) -> Conclusion {
        if self.solutions.is_empty() { Conclusion::Unsolvable(optimal) } else { Conclusion::Solved(optimal) }
    }

    /// Tells the observer; with none, the event is never made.
    #[inline]
    pub fn emit(&mut self, event: impl FnOnce(&mut P) -> Result<Event, Halt>) -> Result<(), Halt> {
        if let Some(observer) = self.observer.as_mut().filter(|observer| observer.wants_more()) {
            observer.observe(event(self.problem)?);
        }
        Ok(())
    }

    /// Where the options say to begin, or else the problem's start.
    pub fn start(&mut self) -> Result<State, Halt> {
        if let Some(position) = &self.options.from {
            // The stores rely on a state being one of the problem's, so the problem sees this one first.
            self.problem.is_goal(&position.state)?;
            return Ok(position.state.clone());
        }
        self.problem.start()?.ok_or_else(|| Diagnostic::error("missing-start", "the problem has no start").into())
    }
}
