//! A* and uniform-cost search, with a dozen bytes beside each state.
//!
//! Where most successors are never expanded, as in the large puzzles, a successor is not even stored until its bucket
//! comes up, and the move is then made again. This is partial expansion (Yoshizumi, Miura and Ishida, 2000).

mod bucket;
mod divided;
mod generation;
mod open_list;
mod prefetch;
mod search_space;

pub use divided::Plan as BestFirstPlan;

use crate::limits::{Halt, Limit, Watch};
use crate::platform::HAS_THREADS;
use crate::search::breadth_first::EarlyGoalTest;
use crate::search::path::cost_bound::CostBound;
use crate::search::path::general::Order;
use crate::search::path::replay::{Parallel, path_back_through};
use crate::search::store::{PerfectHash, StateId, StateRegistry};
use crate::search::{Cost, Progress, Run, Stats, SuccessorGenerator, Successors, Word};
use divided::Trial;
use generation::Generation;
use open_list::{BucketEntry, BucketOpenList};
use prefetch::SuccessorPrefetcher;
use search_space::{DenseSpace, HashedSpace, NO_PARENT, Node, SearchSpace};

/// Begins with a [`HashedSpace`], which costs nothing to set up. Where the states are small numbers and the search grows
/// large, it begins again with a [`DenseSpace`]; and if that fails it, once more with a hashed one, now to the end.
pub fn best_first(run: &mut Run, order: Order) -> Result<CostBound, Halt> {
    let facts = run.problem.facts();
    let order = if run.heuristic.is_blind() { Order::Cost } else { order };
    // The order of the costs is then that of a queue.
    if order == Order::Cost && facts.costs.count_steps() && run.pruning.is_none() {
        return super::breadth_first(run, EarlyGoalTest::Never);
    }
    let mut dense_states = PerfectHash::new(facts).filter(PerfectHash::is_identity).map(|hash| hash.size);
    let before = run.stats.clone();
    loop {
        // The first round takes `dense_states`, so in a second the hashed nodes are never too many.
        if let Some(bound) = search_hashed(run, order, dense_states.map_or(usize::MAX, DenseSpace::break_even))? {
            return Ok(bound);
        }
        run.stats = before.clone();
        if let Some(Ok(nodes)) = dense_states.take().map(|states| DenseSpace::new(states, run.watch))
            && let Some(bound) = BestFirst::<_, 1>::search(run, order, nodes)?
        {
            return Ok(bound);
        }
        // There was no memory for dense nodes, or a closed state was reopened.
        run.stats = before.clone();
    }
}

/// Gives `None` if it comes to `most` nodes.
fn search_hashed(run: &mut Run, order: Order, most: usize) -> Result<Option<CostBound>, Halt> {
    let nodes =
        HashedSpace { registry: StateRegistry::for_problem(run.problem.facts(), run.watch), nodes: Vec::new(), most };
    match run.problem.facts().width {
        1 => BestFirst::<_, 1>::search(run, order, nodes),
        2 => BestFirst::<_, 2>::search(run, order, nodes),
        _ => BestFirst::<_, 0>::search(run, order, nodes),
    }
}

/// A `WIDTH` of 0 stands for any.
struct BestFirst<N, const WIDTH: usize> {
    order: Order,
    /// The factor by which h counts in f.
    weight: Cost,
    nodes: N,
    open_list: BucketOpenList,
    generation: Generation,
    prefetcher: SuccessorPrefetcher,
    /// How many deferred moves have been made again.
    regenerated: u64,
    /// The successors of the last node that could not be deferred.
    urgent: Vec<usize>,
    /// The greatest f taken so far.
    floor: Cost,
    bound: CostBound,
    trial: Trial,
    /// Whether a team has made the whole search, and left its result in `bound`.
    is_divided: bool,
}

impl<N: SearchSpace, const WIDTH: usize> BestFirst<N, WIDTH> {
    const EXPANSIONS_A_PAUSE: u64 = 256;

    #[cold]
    fn pause(&self, run: &Run) -> Result<(), Limit> {
        let Stats { expanded, generated, .. } = run.stats;
        let progress = Progress { expanded, generated, stored: self.nodes.len(), bound: self.floor };
        run.scheduler.as_ref().map_or(Ok(()), |scheduler| scheduler.borrow_mut().pause(progress))
    }

    /// Says whether a team has taken over, and ended the search.
    #[cold]
    fn divide(&mut self, run: &mut Run, latest: StateId, expanded: u64) -> Result<bool, Halt> {
        self.trial.floors.push(self.floor);
        self.trial.defers = self.generation == Generation::Deferred;
        // Threads cannot keep up with dense nodes.
        let is_slow = self.nodes.large().is_some_and(|nodes| nodes.most == usize::MAX) || run.ranks().is_some();
        if expanded == Trial::EXPANSIONS
            && is_slow
            && let Some(bound) = self.trial.divide(run, self.order, self.nodes.state(latest).as_ref())?
        {
            self.bound = bound;
            self.is_divided = true;
        }
        Ok(self.is_divided)
    }

    /// Gives `None` if the nodes turn out to be unfit for it.
    fn search(run: &mut Run, order: Order, nodes: N) -> Result<Option<CostBound>, Halt> {
        let mut search = Self {
            order,
            weight: order.measure(0.0, 1.0),
            nodes,
            open_list: BucketOpenList::default(),
            generation: Generation::Eager,
            prefetcher: SuccessorPrefetcher::new(run.problem.facts().width),
            regenerated: 0,
            urgent: Vec::new(),
            floor: 0.0,
            bound: CostBound::NONE,
            trial: Trial { before: run.stats.clone(), floors: Vec::new(), defers: false },
            is_divided: false,
        };
        let goal = search.first_goal(run);
        run.stats.stored = run.stats.stored.max(search.nodes.len() as u64);
        if let Some(floor) = order.floor(search.floor) {
            run.raise_bound(floor);
        }
        let mut bound = search.bound;
        match goal? {
            None if search.nodes.is_unfit() && !search.is_divided => return Ok(None),
            None => {}
            Some(goal) => {
                run.is_recovering_path = true;
                let path = path_back_through(run, &search.into_states(goal, run.watch)?, Parallel::Cheapest)?;
                bound.improve(run, path);
            }
        }
        Ok(Some(bound))
    }

    fn first_goal(&mut self, run: &mut Run) -> Result<Option<StateId>, Halt> {
        let start = run.root()?;
        let width = if WIDTH == 0 { start.len() } else { WIDTH };
        let is_informed = self.order.is_informed();
        self.nodes.reserve(1)?;
        if let Some(id) = self.nodes.relax(&start, NO_PARENT, 0.0) {
            self.offer(id, 0.0, if is_informed { run.estimate(&start)? } else { 0.0 });
        }
        let mut moves = Successors::new(width);
        let mut expanded = 0u64;
        while !self.nodes.is_unfit()
            && let Some(entry @ BucketEntry { id, .. }) = self.take(run, &mut moves, width)?
        {
            if entry.f() > self.floor {
                self.floor = entry.f();
            }
            if run.problem.is_goal(self.nodes.state(id).as_ref())? {
                return Ok(Some(id));
            }
            if run.pruning.is_some()
                && run.generator().is_dominated(self.nodes.state(id).as_ref(), self.nodes.node(id).g)?
            {
                run.stats.pruned += 1;
                continue;
            }
            run.count_expansion()?;
            run.stats.generated += self.list_moves(run.generator(), &entry, &mut moves, width)? as u64;
            self.admit_successors(run, id, &moves, width)?;
            expanded += 1;
            if expanded.is_multiple_of(Self::EXPANSIONS_A_PAUSE) {
                self.pause(run)?;
                if HAS_THREADS && Trial::SAMPLED.contains(&expanded) && self.divide(run, id, expanded)? {
                    break;
                }
            }
            if expanded & (expanded - 1) == 0 {
                self.adapt(run, expanded, run.stats.generated - self.trial.before.generated);
            }
        }
        Ok(None)
    }

    /// Counts all the moves of a node, and leaves in `moves` at least those that may be of use.
    #[inline(always)]
    fn list_moves(
        &mut self,
        mut generator: SuccessorGenerator,
        entry: &BucketEntry,
        moves: &mut Successors,
        width: usize,
    ) -> Result<usize, Halt> {
        let estimates = self.order.is_informed() && self.generation != Generation::LazyEstimates;
        let mut list = |state: &[Word], entry: &BucketEntry, out: &mut Successors| {
            generator.append(state, estimates.then(|| entry.h()), out)
        };
        moves.clear();
        let prefetched =
            self.nodes.large().and_then(|nodes| self.prefetcher.take_listed(nodes, entry.id, width, moves));
        if prefetched.is_none() {
            list(self.nodes.state(entry.id).as_ref(), entry, moves)?;
        }
        if let Some(nodes) = self.nodes.large() {
            if prefetched.is_none() && self.generation != Generation::Deferred {
                nodes.prefetch(moves.iter_of(width).map(|successor| successor.state));
            }
            if self.prefetcher.is_empty() {
                self.prefetcher.prefetch_successors(
                    nodes,
                    width,
                    self.generation,
                    self.open_list.upcoming(SuccessorPrefetcher::NODES),
                    list,
                );
            }
        }
        Ok(prefetched.unwrap_or(moves.iter_of(width).len()))
    }

    #[inline(always)]
    fn take(&mut self, run: &mut Run, moves: &mut Successors, width: usize) -> Result<Option<BucketEntry>, Halt> {
        loop {
            let Some(entry) = self.open_list.pop() else {
                let Some(deferred) = self.open_list.advance() else { return Ok(None) };
                if !deferred.is_empty() {
                    self.regenerate(run, &deferred, moves, width)?;
                }
                self.open_list.sort(|id| !self.nodes.is_closed(id));
                continue;
            };
            // A node that a cheaper path has moved forward has been closed by the time its old entry comes up.
            if self.nodes.close(entry.id) {
                return Ok(Some(entry));
            }
        }
    }

    /// The states from a node back to the start, which is left out.
    fn into_states(self, mut id: StateId, watch: &Watch) -> Result<Vec<Word>, Limit> {
        let mut states = Vec::new();
        while let Node { parent, .. } = self.nodes.node(id)
            && parent != NO_PARENT
        {
            watch.poll()?;
            states.extend_from_slice(self.nodes.state(id).as_ref());
            id = parent;
        }
        Ok(states)
    }
}
