//! Better estimates for the many searches that `--solutions` makes of one space.
//!
//! The part of the space that is nearest to the start is listed, and costs are worked back from its goals and its
//! frontier by Dijkstra's algorithm. They are admissible if the estimates at the frontier are, and exact once the whole
//! space is listed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::general::{Order, cost_of, exact_key};
use crate::limits::{Halt, Limit};
use crate::search::hypergraph::{Best, Rules, settle};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Choice, Cost, Estimator, Heuristic, Problem, Run, Successors, Word};

pub struct BackwardEstimates {
    order: Order,
    table: StateRegistry,
    /// A goal has 0, a state on the frontier its estimate, and any other state infinity.
    ends: Vec<Cost>,
    /// Each state with its g, the least g + h first.
    frontier: BinaryHeap<Reverse<(i64, i64, StateId)>>,
    edges: Rules,
    estimates: Vec<Best>,
}

/// The heuristic that gives the backward estimates, and `beyond` for the states that have none.
pub struct BackwardHeuristic<'a> {
    pub estimates: &'a BackwardEstimates,
    pub beyond: Estimator<'a>,
}

impl BackwardEstimates {
    /// Beyond the map, the estimates are those that `order` uses.
    pub fn new(run: &mut Run, start: &[Word], order: Order) -> Result<Self, Halt> {
        let table = StateRegistry::for_problem(run.problem.facts(), run.watch);
        let mut estimates = Self {
            order,
            table,
            ends: Vec::new(),
            frontier: BinaryHeap::new(),
            edges: Rules::default(),
            estimates: Vec::new(),
        };
        estimates.reach(run, start, 0.0)?;
        Ok(estimates)
    }

    /// Maps up to this many more states.
    pub fn extend(&mut self, run: &mut Run, count: u64) -> Result<(), Halt> {
        let mut moves = Successors::new(run.problem.facts().width);
        if self.frontier.is_empty() {
            return Ok(());
        }
        for _ in 0..count {
            let Some(Reverse((_, g, id))) = self.frontier.pop() else { break };
            match self.expand(run, id, cost_of(g), &mut moves) {
                // No path that is asked for may come here. If one does, its search reports the error.
                Ok(()) | Err(Halt::Error(_)) => {}
                Err(limit) => return Err(limit),
            }
        }
        run.stats.stored = run.stats.stored.max(self.table.len() as u64);
        Ok(self.work_back(run)?)
    }

    fn expand(&mut self, run: &mut Run, from: StateId, g: Cost, moves: &mut Successors) -> Result<(), Halt> {
        if run.problem.is_goal(self.table.get(from))? {
            self.ends[from.index()] = 0.0;
            return Ok(());
        }
        run.count_expansion()?;
        moves.clear();
        run.problem.successors(self.table.get(from), moves)?;
        run.stats.generated += moves.len() as u64;
        for (index, next) in moves.iter().enumerate() {
            let to = self.reach(run, next.state, g + next.cost)?;
            self.edges.parts.push(to);
            self.edges.close(from, Choice(index), next.cost, self.edges.parts.len() - 1);
        }
        self.ends[from.index()] = Cost::INFINITY;
        Ok(())
    }

    fn reach(&mut self, run: &mut Run, state: &[Word], g: Cost) -> Result<StateId, Halt> {
        if let Some(id) = self.table.find(state) {
            return Ok(id);
        }
        let h = self.own_estimate(run.problem, &mut run.heuristic, state)?;
        let id = self.table.intern(state)?.id;
        self.ends.push(h);
        self.frontier.extend(h.is_finite().then_some(Reverse((exact_key(g + h), exact_key(g), id))));
        Ok(id)
    }

    fn own_estimate(&self, problem: &mut dyn Problem, heuristic: &mut Estimator, state: &[Word]) -> Result<Cost, Halt> {
        let h = if self.order.is_informed() { heuristic.estimate(problem, state)? } else { 0.0 };
        Ok(if h == Cost::INFINITY { h } else { self.order.measure(0.0, h) })
    }

    fn work_back(&mut self, run: &Run) -> Result<(), Limit> {
        self.estimates = self.ends.iter().map(|&cost| Best { cost, ..Best::NONE }).collect();
        settle(&self.edges, &mut self.estimates, run.watch)
    }
}

impl Heuristic for BackwardHeuristic<'_> {
    fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        let known = self.estimates.table.find(state).and_then(|id| self.estimates.estimates.get(id.index()));
        known.map_or_else(|| self.estimates.own_estimate(problem, &mut self.beyond, state), |best| Ok(best.cost))
    }
}
