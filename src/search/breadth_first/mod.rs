//! Breadth-first search, a layer at a time, for `bfs` and `explore`.
//!
//! States are expanded in batches, so that the look-ups of their successors overlap. No parent is kept: the batch that
//! found a state is expanded again. A search that has grown large is [`divided`], with the result of a single queue.

mod batch;
mod divided;
mod early_goal_test;
mod origins;

pub use batch::{AtGoal, Counts};
pub use divided::Plan;
pub use early_goal_test::EarlyGoalTest;

use super::distributed::Team;
use super::store::ReachedSet;
use super::{Cost, Progress, Run, SharedScheduler, SuccessorGenerator, Successors, Word};
use crate::limits::{Halt, Limit, Watch};
use crate::platform::{HAS_THREADS, resident_bytes};
use batch::{Batch, BatchSettings};
use early_goal_test::goal_after;
use origins::{Origins, first_parent};

pub struct BreadthFirstSearch {
    /// How many states lie at each depth.
    pub layers: Vec<u64>,
    pub counts: Counts,
    /// The depth of the layer that it expanded last.
    pub depth: usize,
    at_goal: AtGoal,
    early_test: EarlyGoalTest,
    width: usize,
    stored: usize,
    origins: Origins,
    /// The position of the next state to be given to a batch.
    next: usize,
    /// Whether it has grown large enough to be divided, whether or not there was anybody to divide it among.
    is_large: bool,
    /// The position at which threads gave up, because the layers had become too narrow for them.
    abandoned_at: Option<usize>,
    has_met_goal: bool,
    /// With the cost of each move.
    scheduler: Option<(SharedScheduler, Cost)>,
}

impl BreadthFirstSearch {
    pub fn new(run: &Run, at_goal: AtGoal, early_test: EarlyGoalTest) -> Self {
        let facts = run.problem.facts();
        Self {
            layers: Vec::new(),
            counts: Counts::default(),
            depth: 0,
            at_goal,
            early_test,
            width: facts.width,
            stored: 0,
            origins: Origins::default(),
            next: 0,
            is_large: false,
            abandoned_at: None,
            has_met_goal: false,
            scheduler: run.scheduler.clone().zip(facts.costs.constant()),
        }
    }

    /// Goes on until every state is expanded, or it stops at a goal. It then returns the states from there back to the
    /// start, which is left out.
    pub fn run(&mut self, run: &mut Run) -> Result<Option<Vec<Word>>, Halt> {
        let Self { at_goal, early_test, .. } = *self;
        let mut outcome = self.run_layers(run);
        if self.abandoned_at.is_some() {
            *self = Self { abandoned_at: self.abandoned_at, ..Self::new(run, at_goal, early_test) };
            outcome = self.run_layers(run);
        }
        self.layers.extend(Some(self.unlisted()).filter(|&states| states > 0));
        run.is_recovering_path |= self.has_met_goal;
        run.stats.expanded += self.counts.expanded;
        run.stats.pruned += self.counts.dominated;
        run.stats.generated += self.counts.moves;
        run.stats.stored = run.stats.stored.max(self.stored as u64);
        outcome?.map(|states| self.with_goal(run, states)).transpose()
    }

    fn with_goal(&self, run: &mut Run, states: Vec<Word>) -> Result<Vec<Word>, Halt> {
        if self.at_goal != AtGoal::StopAtParent {
            return Ok(states);
        }
        let start = run.root()?;
        let goal = goal_after(&mut run.generator(), states.get(..self.width).unwrap_or(&start))?;
        Ok([goal, states].concat())
    }

    fn run_layers(&mut self, run: &mut Run) -> Result<Option<Vec<Word>>, Halt> {
        let mut reached = ReachedSet::new(run.problem.facts(), run.watch);
        let mut batch = Batch::new(self.width);
        batch.moves.push(0.0, &run.root()?);
        self.add(&mut reached, &mut batch.moves)?;
        let watch = run.watch;
        let allowed = run.nodes_left();
        while self.next < self.stored {
            if let Some(goal) = self.choose_goal_test(&mut run.generator(), &reached, watch)? {
                self.depth = self.layers.len();
                return self.states_back_from(goal, &reached, &mut run.generator(), watch).map(Some);
            }
            if !self.is_large && self.is_worth_dividing(run) {
                self.is_large = true;
                if HAS_THREADS && let Some(team) = self.team(run) {
                    return self.run_divided(run, team, reached);
                }
            }
            self.begin_layer((self.stored - self.next) as u64);
            reached.compact(watch)?;
            let settings = BatchSettings { at_goal: self.at_goal, allowed, depth: self.depth, watch };
            if let Some(goal) = self.expand_layer(&mut run.generator(), &mut reached, settings, &mut batch)? {
                return self.states_back_from(goal, &reached, &mut run.generator(), watch).map(Some);
            }
        }
        Ok(None)
    }

    /// Before the early test begins, the next layer must be tested as a whole. It gives the first goal in that.
    fn choose_goal_test(
        &mut self,
        generator: &mut SuccessorGenerator,
        reached: &ReachedSet,
        watch: &Watch,
    ) -> Result<Option<usize>, Halt> {
        if !self.early_test.may_begin(self.stored) {
            return Ok(None);
        }
        let before = self.layers.last().map_or(0, |&states| states as usize);
        self.early_test = self.early_test.for_layer(before, self.stored - self.next);
        if self.at_goal == AtGoal::Stop && self.early_test != EarlyGoalTest::Never {
            let mut state = Vec::new();
            for position in self.next..self.stored {
                watch.poll()?;
                reached.read(position..position + 1, self.width, &mut state);
                if generator.problem.is_goal(&state)? {
                    return Ok(Some(position));
                }
            }
        }
        self.at_goal = if self.early_test == EarlyGoalTest::Never { AtGoal::Stop } else { AtGoal::StopAtParent };
        Ok(None)
    }

    /// Threads gain only on wide layers, and a search that has grown slowly will have no much wider ones. Ranks bring their
    /// memory too.
    fn is_worth_dividing(&self, run: &Run) -> bool {
        const WIDE: usize = 1 << 12;
        let is_wide = self.stored - self.next >= (self.stored / 64).clamp(WIDE, 8 * WIDE) && self.stored >= 8 * WIDE;
        is_wide || run.ranks().is_some() && self.stored * self.width >= 1 << 20
    }

    fn team<'a>(&self, run: &Run<'a>) -> Option<Team<'a>> {
        // The states are held twice while they are handed over.
        let has_room = run.watch.spare_memory().is_none_or(|spare| spare > resident_bytes());
        (run.ranks().is_some() || has_room && self.abandoned_at.is_none()).then(|| Team::of(run)).flatten()
    }

    fn begin_layer(&mut self, states: u64) {
        self.depth = self.layers.len();
        self.layers.push(states);
    }

    /// The states that have been reached beyond the last layer.
    fn unlisted(&self) -> u64 {
        self.stored as u64 - self.layers.iter().sum::<u64>()
    }

    fn expand_layer(
        &mut self,
        generator: &mut SuccessorGenerator,
        reached: &mut ReachedSet,
        settings: BatchSettings,
        batch: &mut Batch,
    ) -> Result<Option<usize>, Halt> {
        let layer = self.next..self.stored;
        while self.next < layer.end {
            batch.first = self.next;
            self.next = layer.end.min(self.next + Batch::size(&self.counts, self.width));
            if self.is_large {
                self.next = self.next.min(Batch::next_pause(batch.first));
            }
            reached.read(batch.first..self.next, self.width, &mut batch.states);
            batch.expand(generator, settings.after(&self.counts));
            self.begin_run(batch.first, self.stored);
            self.counts.include(&batch.counts);
            self.add(reached, &mut batch.moves)?;
            if let Some(goal) = std::mem::replace(&mut batch.ending, Ok(None))? {
                return Ok(Some(goal));
            }
            let is_repeated = self.abandoned_at.is_some_and(|position| self.next <= position);
            if !is_repeated && (!self.is_large || Batch::is_pause(self.next)) {
                self.pause(self.counts.expanded, self.counts.moves, self.next - layer.start, layer.end)?;
            }
        }
        Ok(None)
    }

    fn add(&mut self, reached: &mut ReachedSet, moves: &mut Successors) -> Result<(), Limit> {
        let result = reached.add(moves);
        self.stored = reached.len();
        result
    }

    fn begin_run(&mut self, first: usize, first_reached: usize) {
        if matches!(self.at_goal, AtGoal::Stop | AtGoal::StopAtParent) {
            self.origins.begin_run(first, first_reached);
        }
    }

    /// A large search pauses at the same positions, and says the same, on any number of threads. Those do not know how
    /// many states were stored at such a position, so that is estimated from the growth of the layer before.
    fn pause(&self, expanded: u64, generated: u64, done_in_layer: usize, layer_end: usize) -> Result<(), Limit> {
        let Some((scheduler, cost)) = &self.scheduler else { return Ok(()) };
        let stored = match self.layers[..] {
            [.., before, last] if self.is_large => layer_end + (done_in_layer as u64 * last / before) as usize,
            _ => self.stored,
        };
        scheduler.borrow_mut().pause(Progress { expanded, generated, stored, bound: self.depth as Cost * cost })
    }

    fn states_back_from(
        &mut self,
        mut position: usize,
        reached: &ReachedSet,
        generator: &mut SuccessorGenerator,
        watch: &Watch,
    ) -> Result<Vec<Word>, Halt> {
        self.has_met_goal = true;
        self.begin_run(self.next, self.stored);
        let mut states = Vec::new();
        let mut child = Vec::new();
        let mut candidates = Vec::new();
        while position > 0 {
            watch.poll()?;
            let parents = self.origins.run_before(position);
            reached.read(position..position + 1, self.width, &mut child);
            reached.read(parents.clone(), self.width, &mut candidates);
            position = parents.start + first_parent(generator, candidates.chunks_exact(self.width), &child)?;
            states.extend_from_slice(&child);
        }
        Ok(states)
    }
}
