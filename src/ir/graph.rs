//! Named states: a graph, kept small enough for millions of edges.

use std::sync::Arc;

use super::{Expr, LocalId};
use crate::diagnostic::Span;
use crate::kind::Direction;
use crate::value::Name;

#[derive(Clone, Debug)]
pub struct Graph {
    /// The names are indexed by [`StateId`].
    pub names: Vec<Name>,
    pub start: Option<StateId>,
    /// Of two goals for one state, the first counts.
    pub goals: Vec<NamedGoal>,
    /// There is an edge for each alternative and each direction, in the order of the file.
    pub edges: Vec<Edge>,
    pub heuristics: Vec<Table>,
    pub objective: Option<(Direction, Table)>,
    pub payoff: Option<Table>,
    pub show: Option<Table>,
    pub maximizer: Option<Vec<StateId>>,
    /// What `state` is in the graph's expressions: a name, as a `str`.
    pub state: LocalId,
    /// What `max_to_move` is in them.
    pub max_to_move: LocalId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

impl StateId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct NamedGoal {
    pub state: StateId,
    pub yields: Option<Arc<Expr>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: StateId,
    /// The first part, unless [`EdgeDetails::has_no_parts`].
    pub to: StateId,
    /// This is the cost unless [`EdgeDetails::cost`] replaces it.
    pub cost: f64,
    pub span: Span,
    pub details: Option<Box<EdgeDetails>>,
}

/// What most edges do without.
#[derive(Clone, Debug, Default)]
pub struct EdgeDetails {
    pub label: Option<Name>,
    pub other_parts: Vec<StateId>,
    /// Whether the rule is `each []`, which solves its state outright.
    pub has_no_parts: bool,
    /// An `int` or a `float`.
    pub cost: Option<Arc<Expr>>,
    /// The chance of each part, if chance picks among them.
    pub chances: Vec<Expr>,
    /// The name after `as`, for each part; empty if there is no `yields`.
    pub answers: Vec<Option<LocalId>>,
    pub yields: Option<Arc<Expr>>,
}

impl Edge {
    pub fn parts(&self) -> impl Iterator<Item = StateId> {
        let others = self.details.iter().flat_map(|details| details.other_parts.iter().copied());
        let has_parts = self.details.as_ref().is_none_or(|details| !details.has_no_parts);
        has_parts.then_some(self.to).into_iter().chain(others)
    }
}

/// A measure. `= formula` is a table with only `otherwise`.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: Option<Name>,
    /// A state has at most one entry.
    pub entries: Vec<(StateId, Term)>,
    pub otherwise: Option<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    /// An `int` or a `float`; a `str` for `show`.
    Formula(Arc<Expr>),
}
