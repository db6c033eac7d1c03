//! A table of values for named states.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Formulas, number};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Graph, StateId, Table, Term, Type};
use crate::limits::Halt;
use crate::search::{Cost, Player};
use crate::syntax::words::as_state;
use crate::value::Value;

#[derive(Clone)]
pub struct Measure {
    /// Each state has a place here.
    terms: Arc<[Option<Term>]>,
    span: Span,
    /// What formulas have come to so far.
    known: HashMap<(StateId, Player), Cost>,
}

impl Measure {
    pub fn new(table: &Table, graph: &Graph) -> Self {
        let mut terms = vec![table.otherwise.clone(); graph.names.len()];
        table.entries.iter().for_each(|(state, term)| terms[state.index()] = Some(term.clone()));
        Self { terms: terms.into(), span: table.span, known: HashMap::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.terms.iter().flatten().all(|term| match term {
            Term::Number(number) => number.is_infinite() || number.fract() == 0.0,
            Term::Formula(formula) => matches!(formula.ty, Type::Int(_)),
        })
    }

    pub fn number(&mut self, state: StateId, to_move: Player, formulas: &Formulas) -> Result<Cost, Halt> {
        if let Some(Term::Number(number)) = self.terms[state.index()] {
            return Ok(number);
        }
        if let Some(known) = self.known.get(&(state, to_move)) {
            return Ok(*known);
        }
        let found = number(&self.value(state, to_move, formulas)?);
        self.known.insert((state, to_move), found);
        Ok(found)
    }

    pub fn value(&self, state: StateId, to_move: Player, formulas: &Formulas) -> Result<Value, Halt> {
        match &self.terms[state.index()] {
            Some(Term::Number(number)) => Ok(Value::Float(*number)),
            Some(Term::Formula(formula)) => {
                formulas.value(formula, state, &[(formulas.graph.max_to_move, &Value::Bool(to_move == Player::Max))])
            }
            None => {
                let message =
                    format!("this table has no value for `{}`", as_state(&formulas.graph.names[state.index()]));
                let help = "add an entry for it, or end the table with `_: value` for all the others";
                Err(Diagnostic::error("missing-entry", message).at(self.span).help(help).into())
            }
        }
    }
}
