//! The edges of a graph, found from either end, with their costs worked out.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::{Formulas, number};
use crate::diagnostic::Diagnostic;
use crate::ir::{Edge, Graph, StateId};
use crate::limits::{Halt, Limit, Watch};
use crate::search::store::{self, AdjacencyLists};
use crate::search::{Choice, Cost, Costs};

pub struct Moves {
    graph: Arc<Graph>,
    /// It holds the cost of every edge, if any edge has a formula.
    costs: Option<Vec<Cost>>,
    outgoing: AdjacencyLists,
    incoming: OnceLock<AdjacencyLists>,
}

impl Moves {
    pub fn new(formulas: &Formulas) -> Result<Self, Halt> {
        let graph = formulas.graph.clone();
        let has_formulas = graph.edges.iter().flat_map(|edge| &edge.details).any(|details| details.cost.is_some());
        let costs = has_formulas.then(|| graph.edges.iter().map(|edge| price(edge, formulas)).collect()).transpose()?;
        let outgoing = group(&graph, |edge| edge.from, &formulas.watch)?;
        Ok(Self { graph, costs, outgoing, incoming: OnceLock::new() })
    }

    pub fn from(&self, state: StateId) -> impl Iterator<Item = (&Edge, Cost)> {
        self.outgoing.of(store::StateId(state.0)).iter().map(|&at| self.priced(at as usize))
    }

    pub fn to(&self, state: StateId, watch: &Watch) -> Result<impl Iterator<Item = (&Edge, Cost)>, Limit> {
        let incoming = match self.incoming.get() {
            Some(incoming) => incoming,
            None => group(&self.graph, |edge| edge.to, watch).map(|incoming| self.incoming.get_or_init(|| incoming))?,
        };
        Ok(incoming.of(store::StateId(state.0)).iter().map(|&at| self.priced(at as usize)))
    }

    pub fn edge(&self, from: StateId, choice: Choice) -> &Edge {
        &self.graph.edges[self.outgoing.of(store::StateId(from.0))[choice.0] as usize]
    }

    pub fn costs(&self) -> Costs {
        let mut costs = (0..self.graph.edges.len()).map(|at| self.priced(at).1);
        if costs.clone().all_equal() {
            return Costs::Constant(costs.next().unwrap_or(1.0));
        }
        if costs.all(|cost| cost.fract() == 0.0) { Costs::Whole } else { Costs::Real }
    }

    fn priced(&self, at: usize) -> (&Edge, Cost) {
        let edge = &self.graph.edges[at];
        (edge, self.costs.as_ref().map_or(edge.cost, |costs| costs[at]))
    }
}

fn price(edge: &Edge, formulas: &Formulas) -> Result<Cost, Halt> {
    let Some(formula) = edge.details.as_ref().and_then(|details| details.cost.as_deref()) else { return Ok(edge.cost) };
    let value = formulas.value(formula, edge.from, &[])?;
    if (0.0..Cost::INFINITY).contains(&number(&value)) {
        return Ok(number(&value));
    }
    let error = Diagnostic::error("bad-cost", format!("this cost is {value}")).at(formula.span);
    Err(error.help("a cost is finite, and 0 or more").into())
}

fn group(graph: &Graph, end: fn(&Edge) -> StateId, watch: &Watch) -> Result<AdjacencyLists, Limit> {
    AdjacencyLists::new(graph.names.len(), watch, || {
        graph.edges.iter().map(|edge| store::StateId(end(edge).0)).zip(0..)
    })
}
