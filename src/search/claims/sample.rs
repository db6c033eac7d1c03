//! Some of a problem's states, with bounds on how well each can end.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;

use crate::limits::{Halt, Limit, Watch};
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use crate::search::hypergraph::Rule;
use crate::search::store::{AdjacencyLists, Resources, StateId};
use crate::search::{Cost, Problem};

/// A state's *prospect* is the cost of its cheapest path to a goal or, in an optimisation, the least loss of a
/// candidate that it leads to.
pub struct Sample {
    pub graph: ExplicitGraph,
    /// The cost of the cheapest known path to each state.
    pub distances: Vec<Cost>,
    /// The prospect of each state is at least this, and at most that.
    pub least: Vec<Cost>,
    pub most: Vec<Cost>,
    /// What it comes to if a path ends at the state.
    pub stopping: Vec<Cost>,
    /// In an optimisation, the factor that turns an objective into a loss.
    pub sign: Option<Cost>,
}

impl Sample {
    /// Takes in turn the oldest state and the newest. The second reaches the end of a space without cycles, where
    /// prospects can be known.
    pub fn new(problem: &mut dyn Problem, most_states: usize, watch: &Watch) -> Result<Self, Halt> {
        let mut graph = ExplicitGraph::new(problem, watch)?;
        let mut waiting: VecDeque<_> = graph.ids().collect();
        for turn in 0_usize.. {
            watch.poll()?;
            let next = if turn % 2 == 0 { waiting.pop_front() } else { waiting.pop_back() };
            let Some(id) = next.filter(|_| graph.has_room(most_states)) else { break };
            let known = graph.states.len();
            graph.visit(problem, id)?;
            waiting.extend((known as u32..graph.states.len() as u32).map(StateId));
        }
        let distances = distances(&graph, watch)?;
        let sign = problem.as_optimisation().map(|problem| problem.direction().sign());
        let stopping = graph.ids().map(|id| stopping(problem, &graph, id)).try_collect()?;
        let mut sample = Self { graph, distances, least: Vec::new(), most: Vec::new(), stopping, sign };
        sample.most = sample.prospects(false, watch)?;
        sample.least = sample.prospects(true, watch)?;
        Ok(sample)
    }

    pub fn moves(&self, from: StateId) -> &[Rule] {
        moves(&self.graph, from)
    }

    pub fn target(&self, rule: &Rule) -> StateId {
        self.graph.parts(rule)[0]
    }

    /// What a cost adds to a prospect.
    pub fn counted(&self, cost: Cost) -> Cost {
        if self.sign.is_some() { 0.0 } else { cost }
    }

    /// With `is_hopeful`, a state that was not visited has the best prospect that there could be.
    fn prospects(&self, is_hopeful: bool, watch: &Watch) -> Result<Vec<Cost>, Limit> {
        let best = if self.sign.is_some() { Cost::NEG_INFINITY } else { 0.0 };
        let own = |(vertex, &stopping): (&Vertex, &Cost)| {
            if is_hopeful && *vertex == Vertex::Unvisited { best } else { stopping }
        };
        let rules = &self.graph.rules.list;
        let arriving = AdjacencyLists::new(self.graph.states.len(), watch, || {
            rules.iter().map(|rule| self.target(rule)).zip(0..)
        })?;
        let sources = |id| {
            arriving.of(id).iter().map(|&rule| &rules[rule as usize]).map(|rule| (rule.head, self.counted(rule.cost)))
        };
        spread(self.graph.states.iter().zip(&self.stopping).map(own).collect(), sources, watch)
    }
}

fn moves(graph: &ExplicitGraph, from: StateId) -> &[Rule] {
    if let Vertex::Expanded(rules) = &graph.states[from.index()] { &graph.rules.list[rules.clone()] } else { &[] }
}

fn stopping(problem: &mut dyn Problem, graph: &ExplicitGraph, id: StateId) -> Result<Cost, Halt> {
    let state = graph.state(id);
    let loss = match problem.as_optimisation() {
        Some(problem) => problem.loss_if_candidate(state)?,
        None => problem.is_goal(state)?.then_some(0.0),
    };
    Ok(loss.unwrap_or(Cost::INFINITY))
}

fn distances(graph: &ExplicitGraph, watch: &Watch) -> Result<Vec<Cost>, Limit> {
    let own = graph.ids().map(|id| if id.index() == 0 { 0.0 } else { Cost::INFINITY });
    spread(own.collect(), |id| moves(graph, id).iter().map(|rule| (graph.parts(rule)[0], rule.cost)), watch)
}

/// Lowers each cost to the least that it can get from a neighbour, by Dijkstra's algorithm.
fn spread<I: Iterator<Item = (StateId, Cost)>>(
    mut costs: Vec<Cost>,
    neighbours: impl Fn(StateId) -> I,
    watch: &Watch,
) -> Result<Vec<Cost>, Limit> {
    let entry = |cost, id| Reverse((Resources::of_float(cost), id));
    let finite = costs.iter().zip(0..).filter(|(cost, _)| **cost < Cost::INFINITY);
    let mut open_list: BinaryHeap<_> = finite.map(|(&cost, id)| entry(cost, StateId(id))).collect();
    while let Some(taken @ Reverse((_, id))) = open_list.pop() {
        watch.poll()?;
        let cost = costs[id.index()];
        for (next, step) in neighbours(id).take_while(|_| taken == entry(cost, id)) {
            if cost + step < costs[next.index()] {
                costs[next.index()] = cost + step;
                open_list.push(entry(cost + step, next));
            }
        }
    }
    Ok(costs)
}
