//! Better estimates for the many searches that `--solutions` makes of one space.
//!
//! The part of the space that is nearest to the start is listed, and costs are worked back from its goals and its rim by
//! Dijkstra's algorithm. They are admissible if the estimates at the rim are, and exact once the whole space is listed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::general::{Order, cost_of, exact_key};
use crate::limits::{Halt, Limit};
use crate::search::store::{AdjacencyLists, StateId, StateRegistry};
use crate::search::{Cost, Estimator, Heuristic, Problem, Run, Successors, Word};

pub struct BackwardEstimates {
    order: Order,
    table: StateRegistry,
    /// For a goal 0, for a state on the rim its estimate, and for any other infinity.
    ends: Vec<Cost>,
    /// Each state with its g, the least g + h first.
    rim: BinaryHeap<Reverse<(i64, i64, StateId)>>,
    edges: Vec<Edge>,
    estimates: Vec<Cost>,
}

struct Edge {
    from: StateId,
    to: StateId,
    cost: Cost,
}

/// The heuristic that gives the backward estimates, and `beyond` for the states that have none.
pub struct Sharpened<'a> {
    pub estimates: &'a BackwardEstimates,
    pub beyond: Estimator<'a>,
}

impl BackwardEstimates {
    /// Beyond the map, the estimates are those that `order` uses.
    pub fn new(run: &mut Run, start: &[Word], order: Order) -> Result<Self, Halt> {
        let table = StateRegistry::for_problem(run.problem.facts(), run.watch);
        let mut estimates =
            Self { order, table, ends: Vec::new(), rim: BinaryHeap::new(), edges: Vec::new(), estimates: Vec::new() };
        estimates.reach(run, start, 0.0)?;
        Ok(estimates)
    }

    /// Maps up to this many more states.
    pub fn extend(&mut self, run: &mut Run, count: u64) -> Result<(), Halt> {
        let mut moves = Successors::new(run.problem.facts().width);
        if self.rim.is_empty() {
            return Ok(());
        }
        for _ in 0..count {
            let Some(Reverse((_, g, id))) = self.rim.pop() else { break };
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
        for next in moves.iter() {
            let to = self.reach(run, next.state, g + next.cost)?;
            self.edges.push(Edge { from, to, cost: next.cost });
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
        self.rim.extend(h.is_finite().then_some(Reverse((exact_key(g + h), exact_key(g), id))));
        Ok(id)
    }

    fn own_estimate(&self, problem: &mut dyn Problem, heuristic: &mut Estimator, state: &[Word]) -> Result<Cost, Halt> {
        let h = if self.order.is_informed() { heuristic.estimate(problem, state)? } else { 0.0 };
        Ok(if h == Cost::INFINITY { h } else { self.order.measure(0.0, h) })
    }

    /// Dijkstra's algorithm, against the edges.
    fn work_back(&mut self, run: &Run) -> Result<(), Limit> {
        let arriving =
            AdjacencyLists::new(self.ends.len(), run.watch, || self.edges.iter().map(|edge| edge.to).zip(0..))?;
        self.estimates.clone_from(&self.ends);
        let ends = self.ends.iter().zip(0..).filter(|(cost, _)| cost.is_finite());
        let mut queue: BinaryHeap<_> = ends.map(|(&cost, id)| Reverse((exact_key(cost), StateId(id)))).collect();
        while let Some(Reverse((key, id))) = queue.pop() {
            run.watch.poll()?;
            if cost_of(key) > self.estimates[id.index()] {
                continue;
            }
            for edge in arriving.of(id).iter().map(|&at| &self.edges[at as usize]) {
                let cost = (cost_of(key) + edge.cost).min(Cost::MAX);
                if cost < self.estimates[edge.from.index()] {
                    self.estimates[edge.from.index()] = cost;
                    queue.push(Reverse((exact_key(cost), edge.from)));
                }
            }
        }
        Ok(())
    }
}

impl Heuristic for Sharpened<'_> {
    fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        let known = self.estimates.table.find(state).and_then(|id| self.estimates.estimates.get(id.index()));
        known.map_or_else(|| self.estimates.own_estimate(problem, &mut self.beyond, state), |&cost| Ok(cost))
    }
}
