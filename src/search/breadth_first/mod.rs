//! Breadth-first search in parallel, a layer at a time, for `bfs` and `explore`.
//!
//! States are expanded in batches, so that the look-ups of their successors overlap. Batches may be expanded on any
//! thread, but they are added in order, so the result is that of a single queue. No parent is kept: the batch that
//! found a state is expanded again.

mod batch;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub use batch::{AtGoal, Counts};

use super::store::ReachedSet;
use super::{Cost, Costs, Progress, Run, SharedScheduler, SuccessorGenerator, Successors, Word, WorkerPool};
use crate::limits::{Halt, Limit, Watch};
use batch::{Batch, BatchSettings};

pub struct BreadthFirstSearch {
    /// How many states lie at each depth.
    pub layers: Vec<u64>,
    pub counts: Counts,
    /// The depth of the layer that it expanded last.
    pub depth: usize,
    at_goal: AtGoal,
    width: usize,
    reached: ReachedSet,
    /// The positions of each batch's first state, and of the first state that it found.
    origins: Vec<(usize, usize)>,
    /// The position of the next state to be given to a batch.
    next: usize,
    /// With the cost of each move.
    scheduler: Option<(SharedScheduler, Cost)>,
}

/// The batches of one turn of the pool, and those of the turn before, which are added meanwhile.
struct Pipeline {
    pool: WorkerPool,
    expanding: Vec<Batch>,
    expanded: Vec<Batch>,
}

impl BreadthFirstSearch {
    /// A layer smaller than this is not worth waking other threads for.
    const WIDE: usize = 1 << 13;
    const BATCHES_A_TURN: usize = 256;

    pub fn new(run: &Run, at_goal: AtGoal) -> Self {
        let facts = run.problem.facts();
        let counts = Counts::default();
        let reached = ReachedSet::new(facts, run.watch);
        Self {
            layers: Vec::new(),
            counts,
            depth: 0,
            at_goal,
            width: facts.width,
            reached,
            origins: Vec::new(),
            next: 0,
            scheduler: if let Costs::Constant(cost) = facts.costs {
                run.scheduler.clone().zip(Some(cost))
            } else {
                None
            },
        }
    }

    /// Goes on until every state is expanded, or it stops at a goal, whose position it then returns.
    pub fn run(&mut self, run: &mut Run) -> Result<Option<usize>, Halt> {
        let outcome = self.run_layers(run);
        let unlisted = self.reached.len() as u64 - self.layers.iter().sum::<u64>();
        self.layers.extend(Some(unlisted).filter(|&states| states > 0));
        run.stats.expanded += self.counts.expanded;
        run.stats.pruned += self.counts.dominated;
        run.stats.generated += self.counts.moves;
        run.stats.stored = run.stats.stored.max(self.reached.len() as u64);
        outcome
    }

    /// The states from a position back to the start, which is left out.
    pub fn states_back_from(
        &self,
        mut position: usize,
        generator: &mut SuccessorGenerator,
        watch: &Watch,
    ) -> Result<Option<Vec<Word>>, Halt> {
        let mut states = Vec::new();
        let mut state = Vec::new();
        let mut scratch = Batch::new(self.width);
        while position > 0 {
            watch.poll()?;
            self.reached.read(position..position + 1, self.width, &mut state);
            let Some(parent) = self.parent_of(generator, position, &state, &mut scratch)? else { return Ok(None) };
            states.extend_from_slice(&state);
            position = parent;
        }
        Ok(Some(states))
    }

    fn parent_of(
        &self,
        generator: &mut SuccessorGenerator,
        position: usize,
        state: &[Word],
        scratch: &mut Batch,
    ) -> Result<Option<usize>, Halt> {
        let (first, _) = self.origins[self.origins.partition_point(|&(_, found)| found <= position) - 1];
        for parent in first..position {
            self.reached.read(parent..parent + 1, self.width, &mut scratch.states);
            scratch.moves.clear();
            generator.append(&scratch.states, None, &mut scratch.moves)?;
            if scratch.moves.iter().any(|successor| successor.state == state) {
                return Ok(Some(parent));
            }
        }
        Ok(None)
    }

    fn run_layers(&mut self, run: &mut Run) -> Result<Option<usize>, Halt> {
        self.add_start(&run.root()?)?;
        let allowed = run.nodes_left();

        let mut batch = Batch::new(self.width);
        let mut pipeline = None;
        while self.next < self.reached.len() {
            let layer = self.next..self.reached.len();
            self.depth = self.layers.len();
            self.layers.push(layer.len() as u64);
            let settings = BatchSettings { at_goal: self.at_goal, allowed, depth: self.depth, watch: run.watch };
            self.reached.compact(run.watch)?;
            let is_wide = layer.len() >= Self::WIDE;
            let new_pipeline =
                || WorkerPool::new(run).map(|pool| Pipeline { pool, expanding: Vec::new(), expanded: Vec::new() });
            let goal = match is_wide.then(|| pipeline.get_or_insert_with(new_pipeline)) {
                Some(Some(pipeline)) => self.expand_together(&mut run.generator(), layer, settings, pipeline)?,
                _ => self.expand_alone(&mut run.generator(), layer, settings, &mut batch)?,
            };
            if goal.is_some() {
                return Ok(goal);
            }
        }
        Ok(None)
    }

    fn add_start(&mut self, start: &[Word]) -> Result<(), Limit> {
        let mut moves = Successors::new(self.width);
        moves.push(0.0, start);
        self.reached.preprocessor()(&mut moves);
        self.reached.add(&mut moves)
    }

    fn expand_alone(
        &mut self,
        generator: &mut SuccessorGenerator,
        layer: Range<usize>,
        settings: BatchSettings,
        batch: &mut Batch,
    ) -> Result<Option<usize>, Halt> {
        let prepare = self.reached.preprocessor();
        while self.next < layer.end {
            self.fill(batch, layer.end);
            // A dominated state has a position in the queue, but does not count against the node limit.
            let allowed = settings.allowed.map(|allowed| allowed.saturating_add(self.counts.dominated));
            batch.expand(generator, BatchSettings { allowed, ..settings });
            prepare(&mut batch.moves);
            if let Some(goal) = self.add(batch)? {
                return Ok(Some(goal));
            }
        }
        Ok(None)
    }

    /// This thread adds the batches of the last turn, and then joins the helpers in expanding those of this one.
    fn expand_together(
        &mut self,
        generator: &mut SuccessorGenerator,
        layer: Range<usize>,
        settings: BatchSettings,
        Pipeline { pool, expanding, expanded }: &mut Pipeline,
    ) -> Result<Option<usize>, Halt> {
        let prepare = self.reached.preprocessor();
        let mut waiting = 0;
        for batches in [&mut *expanding, &mut *expanded] {
            batches.resize_with(Self::BATCHES_A_TURN, || Batch::new(self.width));
        }
        while self.next < layer.end || waiting > 0 {
            let mut filled = 0;
            while filled < expanding.len() && self.next < layer.end {
                self.fill(&mut expanding[filled], layer.end);
                filled += 1;
            }
            let queue = Mutex::new(expanding[..filled].chunks_mut(4));
            let claim = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            let work = |generator: &mut SuccessorGenerator| {
                for batch in std::iter::from_fn(claim).flatten() {
                    batch.expand(generator, settings);
                    prepare(&mut batch.moves);
                }
            };
            let ending = pool.run_alongside(&|mut generator| work(&mut generator), || {
                let ending = expanded[..waiting].iter_mut().find_map(|batch| self.add(batch).transpose());
                work(generator);
                ending
            });
            if ending.is_some() {
                return ending.transpose();
            }
            std::mem::swap(expanding, expanded);
            waiting = filled;
        }
        Ok(None)
    }

    /// Gives a batch as many states as will, by the moves so far, keep its successors in the nearest cache.
    fn fill(&mut self, batch: &mut Batch, end: usize) {
        const WORDS: u64 = 2048;
        let branching = self.counts.moves / self.counts.expanded.max(1) + 1;
        let size = (WORDS / (branching * (Successors::HEADER + self.width) as u64)).clamp(1, 128) as usize;
        batch.first = self.next;
        self.next = end.min(self.next + size);
        self.reached.read(batch.first..self.next, self.width, &mut batch.states);
    }

    fn add(&mut self, batch: &mut Batch) -> Result<Option<usize>, Halt> {
        if self.at_goal == AtGoal::Stop {
            self.origins.push((batch.first, self.reached.len()));
        }
        self.counts.include(&batch.counts);
        self.reached.add(&mut batch.moves)?;
        let goal = std::mem::replace(&mut batch.ending, Ok(None))?;
        if let (None, Some((scheduler, cost))) = (goal, &self.scheduler) {
            let Counts { expanded, moves: generated, .. } = self.counts;
            scheduler.borrow_mut().pause(Progress {
                expanded,
                generated,
                stored: self.reached.len(),
                bound: self.depth as Cost * cost,
            })?;
        }
        Ok(goal)
    }
}
