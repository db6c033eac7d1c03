//! Breadth-first search at its quickest, for `bfs` and `explore`.
//!
//! States are expanded in batches, so that the look-ups of their successors overlap. Batches may be expanded on any
//! thread, but they are added in order, so the result is that of a plain queue. No parent is kept: the batch that
//! found a state is expanded again.

mod batch;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub use batch::{AtGoal, Tally};

use super::store::Visited;
use super::{Crew, Problem, Run, State, Successors, Word};
use crate::limits::{Halt, Limit};
use batch::{Batch, Errand};

pub struct Sweep {
    /// How many states lie at each depth.
    pub layers: Vec<u64>,
    pub tally: Tally,
    at_goal: AtGoal,
    width: usize,
    visited: Visited,
    /// The positions of each batch's first state, and of the first state that it found.
    origins: Vec<(usize, usize)>,
    /// The position of the next state to be given to a batch.
    next: usize,
}

/// The batches of one turn of the crew, and those of the turn before, which are added meanwhile.
struct Shift {
    crew: Crew,
    expanding: Vec<Batch>,
    expanded: Vec<Batch>,
}

impl Sweep {
    /// A layer smaller than this is not worth waking other threads for.
    const WIDE: usize = 1 << 13;
    const BATCHES_A_TURN: usize = 256;

    pub fn new(run: &Run, at_goal: AtGoal) -> Self {
        let (facts, tally) = (run.problem.facts(), Tally::default());
        let visited = Visited::new(facts, run.watch);
        Self { layers: Vec::new(), tally, at_goal, width: facts.width, visited, origins: Vec::new(), next: 0 }
    }

    /// Goes on until every state is expanded, or it stops at a goal, whose position it then returns.
    pub fn run(&mut self, run: &mut Run) -> Result<Option<usize>, Halt> {
        let outcome = self.run_layers(run);
        let unlisted = self.visited.len() as u64 - self.layers.iter().sum::<u64>();
        self.layers.extend(Some(unlisted).filter(|&states| states > 0));
        run.stats.expanded += self.tally.expanded;
        run.stats.generated += self.tally.moves;
        run.stats.stored = run.stats.stored.max(self.visited.len() as u64);
        outcome
    }

    /// The states on the path to a position, after the start.
    pub fn states_to(&self, problem: &mut dyn Problem, mut position: usize) -> Result<Option<Vec<State>>, Halt> {
        let (mut states, mut batch) = (Vec::new(), Batch::new(self.width));
        while position > 0 {
            self.visited.read(position..position + 1, self.width, &mut batch.states);
            let state = State::from(batch.states.as_slice());
            let Some(parent) = self.parent_of(problem, position, &state, &mut batch)? else { return Ok(None) };
            states.push(state);
            position = parent;
        }
        states.reverse();
        Ok(Some(states))
    }

    fn parent_of(
        &self,
        problem: &mut dyn Problem,
        position: usize,
        state: &[Word],
        scratch: &mut Batch,
    ) -> Result<Option<usize>, Halt> {
        let (first, _) = self.origins[self.origins.partition_point(|&(_, found)| found <= position) - 1];
        for parent in first..position {
            self.visited.read(parent..parent + 1, self.width, &mut scratch.states);
            scratch.moves.clear();
            problem.successors(&scratch.states, &mut scratch.moves)?;
            if scratch.moves.iter().any(|successor| successor.state == state) {
                return Ok(Some(parent));
            }
        }
        Ok(None)
    }

    fn run_layers(&mut self, run: &mut Run) -> Result<Option<usize>, Halt> {
        self.add_start(&run.start()?)?;
        let allowed = run.options.node_limit.map(|limit| limit.saturating_sub(run.stats.expanded));
        let errand = Errand { at_goal: self.at_goal, allowed, watch: run.watch };
        let (mut batch, mut shift) = (Batch::new(self.width), None);
        while self.next < self.visited.len() {
            let layer = self.next..self.visited.len();
            self.layers.push(layer.len() as u64);
            self.visited.compact(run.watch)?;
            let is_wide = layer.len() >= Self::WIDE;
            let hire = || Crew::hire(run).map(|crew| Shift { crew, expanding: Vec::new(), expanded: Vec::new() });
            let goal = match is_wide.then(|| shift.get_or_insert_with(hire)) {
                Some(Some(shift)) => self.expand_together(run.problem, layer, errand, shift)?,
                _ => self.expand_alone(run.problem, layer, errand, &mut batch)?,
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
        self.visited.preparer()(&mut moves);
        self.visited.add(&mut moves)
    }

    fn expand_alone(
        &mut self,
        problem: &mut dyn Problem,
        layer: Range<usize>,
        errand: Errand,
        batch: &mut Batch,
    ) -> Result<Option<usize>, Halt> {
        let prepare = self.visited.preparer();
        while self.next < layer.end {
            self.fill(batch, layer.end);
            batch.expand(problem, errand);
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
        problem: &mut dyn Problem,
        layer: Range<usize>,
        errand: Errand,
        Shift { crew, expanding, expanded }: &mut Shift,
    ) -> Result<Option<usize>, Halt> {
        let (prepare, mut waiting) = (self.visited.preparer(), 0);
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
            let work = |problem: &mut dyn Problem| {
                for batch in std::iter::from_fn(claim).flatten() {
                    batch.expand(problem, errand);
                    prepare(&mut batch.moves);
                }
            };
            let ending = crew.alongside(&work, || {
                let ending = expanded[..waiting].iter_mut().find_map(|batch| self.add(batch).transpose());
                work(problem);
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
        let branching = self.tally.moves / self.tally.expanded.max(1) + 1;
        let size = (WORDS / (branching * (Successors::HEADER + self.width) as u64)).clamp(1, 128) as usize;
        batch.first = self.next;
        self.next = end.min(self.next + size);
        self.visited.read(batch.first..self.next, self.width, &mut batch.states);
    }

    fn add(&mut self, batch: &mut Batch) -> Result<Option<usize>, Halt> {
        if self.at_goal == AtGoal::Stop {
            self.origins.push((batch.first, self.visited.len()));
        }
        self.tally.include(&batch.tally);
        self.visited.add(&mut batch.moves)?;
        std::mem::replace(&mut batch.ending, Ok(None))
    }
}
