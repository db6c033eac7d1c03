//! The edges of a graph, found from either end, with their costs worked out.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use itertools::Itertools;

use super::{Formulas, number};
use crate::diagnostic::Diagnostic;
use crate::ir::{Edge, Expr, ExprKind, Graph, MOST_CHANCE_ERROR, StateId};
use crate::limits::{Halt, Limit, Watch};
use crate::search::store::{self, AdjacencyLists};
use crate::search::{Choice, Cost, Costs};
use crate::value::Value;

pub struct Moves {
    graph: Arc<Graph>,
    /// It holds the cost of every edge, if any edge has a formula.
    costs: Option<Vec<Cost>>,
    /// The chances of the parts of each edge that has any.
    chances: HashMap<usize, Vec<f64>>,
    outgoing: AdjacencyLists,
    incoming: OnceLock<AdjacencyLists>,
}

impl Moves {
    pub fn new(formulas: &Formulas) -> Result<Self, Halt> {
        let graph = formulas.graph.clone();
        let has_formulas = graph.edges.iter().flat_map(|edge| &edge.details).any(|details| details.cost.is_some());
        let costs = has_formulas.then(|| graph.edges.iter().map(|edge| price(edge, formulas)).collect()).transpose()?;
        let outgoing = group(&graph, |edge| edge.from, &formulas.watch)?;
        let written =
            graph.edges.iter().enumerate().filter_map(|(at, edge)| Some((at, edge, &edge.details.as_ref()?.chances)));
        let written = written.filter(|(.., written)| !written.is_empty());
        let chances =
            written.map(|(at, edge, written)| chances(edge, written, formulas).map(|it| (at, it))).try_collect()?;
        Ok(Self { graph, costs, chances, outgoing, incoming: OnceLock::new() })
    }

    pub fn has_chance(&self) -> bool {
        !self.chances.is_empty()
    }

    /// The chances of the parts of each edge from a state.
    pub fn chances_from(&self, state: StateId) -> impl Iterator<Item = &[f64]> {
        let edges = self.outgoing.of(store::StateId(state.0)).iter();
        edges.map(|&at| self.chances.get(&(at as usize)).map_or(&[1.0][..], Vec::as_slice))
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
        Costs::of((0..self.graph.edges.len()).map(|at| self.priced(at).1))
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

fn chances(edge: &Edge, written: &[Expr], formulas: &Formulas) -> Result<Vec<f64>, Halt> {
    let chance = |formula: &Expr| {
        let value = match formula.kind {
            ExprKind::Float(literal) => Value::Float(literal),
            _ => formulas.value(formula, edge.from, &[])?,
        };
        let error = || Diagnostic::error("bad-chance", format!("this chance is {value}, not from 0 to 1"));
        Some(number(&value)).filter(|&chance| chance >= 0.0).ok_or_else(|| Halt::from(error().at(formula.span)))
    };
    let chances: Vec<_> = written.iter().map(chance).try_collect()?;
    let total: f64 = chances.iter().sum();
    let error =
        || Diagnostic::error("bad-chance", format!("these chances add up to {}, not to 1", Value::Float(total)));
    if (total - 1.0).abs() <= MOST_CHANCE_ERROR { Ok(chances) } else { Err(error().at(edge.span).into()) }
}

fn group(graph: &Graph, end: fn(&Edge) -> StateId, watch: &Watch) -> Result<AdjacencyLists, Limit> {
    AdjacencyLists::new(graph.names.len(), watch, || {
        graph.edges.iter().map(|edge| store::StateId(end(edge).0)).zip(0..)
    })
}
