//! LAO\* (Hansen and Zilberstein, 2001), in its improved form: each pass follows the most promising policy depth first,
//! expands the states at which that ends, and revises the estimates on the way back.

use super::{DecisionGraph, Values, conclude, reached};
use crate::limits::Halt;
use crate::search::store::StateId;
use crate::search::{Choice, Conclusion, Cost, Event, Mark, Run};

struct Search {
    graph: DecisionGraph,
    nodes: Vec<Node>,
    passes: u32,
}

#[derive(Clone, Copy)]
struct Node {
    estimate: Cost,
    choice: Option<Choice>,
    last_pass: u32,
}

pub fn search(run: &mut Run, graph: DecisionGraph) -> Result<Conclusion, Halt> {
    let mut search = Search { graph, nodes: Vec::new(), passes: 0 };
    search.estimate_new(run)?;
    loop {
        while search.pass(run)? {}
        let Search { graph, nodes, .. } = &mut search;
        let values = run.unobserved(|run| Values::of(graph, run))?;
        if values.at(DecisionGraph::START).is_infinite()
            || reached(graph, |state| values.choice(state)).into_iter().all(|state| graph.is_expanded(state))
        {
            return Ok(conclude(run, graph, &values, run.if_admissible()));
        }
        for (state, node) in graph.ids().zip(nodes) {
            *node = Node { estimate: values.range(state)[0], choice: values.choice(state), ..*node };
        }
        search.widen(run)?;
    }
}

impl Search {
    /// Says whether it expanded any state.
    fn pass(&mut self, run: &mut Run) -> Result<bool, Halt> {
        self.passes += 1;
        run.emit(|_| Ok(Event::Round { limit: "pass", value: self.passes.into() }))?;
        let mut has_grown = false;
        let mut pending = vec![(DecisionGraph::START, false)];
        while let Some((state, is_returning)) = pending.pop() {
            run.watch.poll()?;
            let node = &mut self.nodes[state.index()];
            if is_returning {
                self.revise(run, state)?;
            } else if std::mem::replace(&mut node.last_pass, self.passes) != self.passes && node.estimate.is_finite() {
                pending.push((state, true));
                let outcomes = node.choice.into_iter().flat_map(|by| self.graph.outcomes(self.graph.action(state, by)));
                pending.extend(outcomes.map(|(_, to)| (to, false)));
                has_grown |= !self.graph.is_expanded(state);
                self.graph.expand(run, state)?;
                self.estimate_new(run)?;
            }
        }
        run.raise_bound(self.nodes[0].estimate.min(Cost::MAX));
        Ok(has_grown)
    }

    /// Solving the graph takes long, so between two such rounds it must grow by some part of its size.
    fn widen(&mut self, run: &mut Run) -> Result<(), Halt> {
        const PART: usize = 16;
        let graph = &self.graph;
        let promising = reached(graph, |state| self.nodes[state.index()].choice);
        let is_open = |&state: &StateId| !graph.is_expanded(state) && self.nodes[state.index()].estimate.is_finite();
        let oldest = graph.ids().filter(is_open).take(graph.len() / PART);
        for state in promising.into_iter().filter(is_open).chain(oldest).collect::<Vec<_>>() {
            self.graph.expand(run, state)?;
            self.estimate_new(run)?;
            self.revise(run, state)?;
        }
        Ok(())
    }

    fn estimate_new(&mut self, run: &mut Run) -> Result<(), Halt> {
        for state in (self.nodes.len() as u32..self.graph.len() as u32).map(StateId) {
            let words = self.graph.state(state);
            let estimate = if run.problem.is_goal(words)? { 0.0 } else { run.estimate(words)?.max(0.0) };
            self.graph.guess(state, estimate);
            self.nodes.push(Node { estimate, choice: None, last_pass: 0 });
        }
        Ok(())
    }

    fn revise(&mut self, run: &mut Run, state: StateId) -> Result<(), Halt> {
        let Self { graph, nodes, .. } = self;
        let costs = graph.actions(state).map(|action| graph.expectation(action, |to| nodes[to.index()].estimate));
        let best = costs.zip((0..).map(Choice)).min_by(|a, b| a.0.total_cmp(&b.0));
        let estimate = best.map(|(cost, _)| cost).or(graph.leaf_value(state)).expect("a state has moves or a value");
        let choice = best.map(|(_, choice)| choice).filter(|_| estimate.is_finite());
        nodes[state.index()] = Node { estimate, choice, ..nodes[state.index()] };
        run.emit(|problem| {
            let mark = match choice {
                Some(choice) => {
                    Mark::Revised { rule: problem.describe_move(graph.state(state), choice)?, cost: estimate }
                }
                None if estimate.is_finite() => Mark::Terminal,
                None => Mark::Unsolvable,
            };
            Ok(Event::Mark { depth: 0, state: problem.describe(graph.state(state))?, mark })
        })
    }
}
