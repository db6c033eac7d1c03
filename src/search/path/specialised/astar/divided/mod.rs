//! A* and uniform-cost search divided among threads or ranks, with the path and the counts of one thread.
//!
//! The open list is cut into [`Cells`], and each round expands the oldest nodes of the least cell. That takes nodes in
//! another order than one thread does, so `exact` works out what that would have found, which needs a consistent
//! heuristic. Where that fails, or the rounds are too small to pay, one thread goes on with its own search. Ranks go on
//! together instead, since they are there for their memory, and find some path that is as cheap.

mod cells;
mod exact;
mod expansion;
mod horizon;
mod node_table;
mod queues;
mod rounds;
mod shard;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::limits::{Halt, Limit};
use crate::search::distributed::{Job, Member, Team, chunk_size};
use crate::search::path::cost_bound::CostBound;
use crate::search::path::general::{Order, total};
use crate::search::path::replay::{Parallel, path_back_through};
use crate::search::{Cost, Costs, Problem, Run, Stats, Word};
use cells::Cells;
use horizon::Horizon;
use rounds::{Ending, Obstacle, Part, Summary};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Plan {
    cells: Cells,
    /// The factor by which h counts in f; `None` if there is no heuristic.
    weight: Option<Cost>,
    /// The cost of every move, if all have the same.
    move_cost: Option<Cost>,
    /// How many states the node limit lets it expand.
    allowed: Option<u64>,
    chunk_size: usize,
    horizon: Option<Horizon>,
    /// Whether it must find the path and the counts of one thread.
    is_exact: bool,
    /// Whether it must be quicker than one thread.
    must_gain: bool,
}

/// What one thread has seen of a search by the time that it is divided.
pub struct Trial {
    /// The run's counts before the search.
    pub before: Stats,
    /// The least f on the open list, now and then in the second half of the trial.
    pub floors: Vec<Cost>,
    /// Whether most successors have never been expanded.
    pub defers: bool,
}

impl Trial {
    /// The divided search begins again, so this much is done twice.
    pub const EXPANSIONS: u64 = 1 << 16;
    pub const SAMPLED: RangeInclusive<u64> = Self::EXPANSIONS / 2..=Self::EXPANSIONS;

    /// Makes the whole search with a team. It gives `None`, and leaves the run as it was, if one thread should go on.
    #[cold]
    pub fn divide(&self, run: &mut Run, order: Order, latest: &[Word]) -> Result<Option<CostBound>, Halt> {
        let has_ranks = run.ranks().is_some();
        let plan = self.plan(run, order);
        // The portfolio of `auto` has the other threads, and unbounded parts are interned under one lock.
        let suits_threads = plan.is_exact && run.scheduler.is_none() && !is_interned(run.problem, latest);
        let is_possible = run.pruning.is_none() && (has_ranks || suits_threads);
        let Some(mut team) = is_possible.then(|| Team::of(run)).flatten() else { return Ok(None) };
        let (mut summary, mut ending) = plan.search(run, &mut team);
        if let (Ok(Ending::Obstacle(obstacle)), true) = (&ending, has_ranks) {
            let cells = if *obstacle == Obstacle::Plateau { Cells::Single } else { plan.cells };
            (summary, ending) = Plan { cells, is_exact: false, ..plan }.search(run, &mut team);
        }
        match ending {
            // One thread stores less, and may never come to a state in which there is an error.
            Ok(Ending::Obstacle(_)) | Err(Halt::Error(_) | Halt::Limit(Limit::Memory)) if !has_ranks => {
                run.watch.recover_memory();
                Ok(None)
            }
            ending => self.conclude(run, order, summary, ending).map(Some),
        }
    }

    fn plan(&self, run: &Run, order: Order) -> Plan {
        let facts = run.problem.facts();
        let weight = order.is_informed().then(|| order.measure(0.0, 1.0));
        let move_cost = facts.costs.constant();
        let has_whole_steps = facts.costs.count_steps();
        let keeps_order = weight.is_none_or(|it| it == 1.0 && has_whole_steps && run.heuristic.is_whole(run.problem));
        let cells = Cells::suiting(&self.floors, keeps_order);
        let allowed = run.nodes_left().map(|left| left + Self::EXPANSIONS);
        let is_in_order = cells == Cells::Single && weight.is_none();
        Plan {
            cells,
            weight,
            move_cost,
            allowed,
            chunk_size: chunk_size(
                Self::EXPANSIONS,
                run.stats.generated - self.before.generated,
                rounds::HEADER + facts.width,
            ),
            horizon: self
                .defers
                .then(|| Horizon::new(self.floors[0]..self.floors[self.floors.len() - 1], Self::EXPANSIONS)),
            is_exact: is_in_order || (keeps_order || cells != Cells::Single) && allowed.is_none(),
            must_gain: run.ranks().is_none(),
        }
    }

    fn conclude(
        &self,
        run: &mut Run,
        order: Order,
        summary: Summary,
        ending: Result<Ending, Halt>,
    ) -> Result<CostBound, Halt> {
        run.stats = self.before.clone();
        run.stats.include(&summary.stats);
        run.is_recovering_path = summary.has_met_goal;
        let floor = if run.problem.facts().costs == Costs::Whole { summary.floor.ceil() } else { summary.floor };
        order.floor(floor).into_iter().for_each(|floor| run.raise_bound(floor));
        let mut bound = CostBound { met_dead_end: summary.has_met_dead_end, ..CostBound::NONE };
        let path = match ending? {
            Ending::Path(states) => path_back_through(run, &states, Parallel::Cheapest)?,
            Ending::Subgraph(states) => exact::search_within(run, order, &states)?,
            Ending::Exhausted => return Ok(bound),
            Ending::Obstacle(_) => unreachable!("only an exact search meets an obstacle"),
        };
        bound.improve(run, path);
        Ok(bound)
    }
}

/// Whether a state may have parts on the heap. Those that fit the guess at their bounds have none.
fn is_interned(problem: &mut dyn Problem, state: &[Word]) -> bool {
    let Some(states) = problem.as_portable() else { return problem.as_state_heap().is_some() };
    let mut content = Vec::new();
    states.export(state, &mut content);
    content.len() > state.len()
}

impl Plan {
    #[inline(always)]
    fn f(&self, g: Cost, h: Cost) -> Cost {
        total(g, self.weight.unwrap_or(0.0), h)
    }

    pub fn follow(self, member: &mut Member) -> Result<(), Halt> {
        Part::new(self, member, &mut Summary::default()).run(member, None).map(drop)
    }

    fn search(self, run: &mut Run, team: &mut Team) -> (Summary, Result<Ending, Halt>) {
        let mut summary = Summary { scheduler: run.scheduler.clone(), ..Summary::default() };
        let ending = run.root().and_then(|start| {
            team.work(run, Job::BestFirst(self), |member| {
                Part::new(self, member, &mut summary).run(member, Some(&start))
            })
        });
        (summary, ending)
    }
}
