//! Gathers the rules of a graph as they are parsed, so that no tree is kept for an edge without expressions.

use indexmap::IndexMap;

use crate::check::common::missing_state;
use crate::check::expr::parse_number;
use crate::check::{Index, MAX_ERRORS, Mention, Purpose, lints, outline};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Edge, EdgeDetails, ExprKind, StateId};
use crate::syntax::ast::{self, Literal, PatternKind};
use crate::value::Name;

#[derive(Default)]
pub struct GraphBuilder {
    /// Each state has the span of its first mention.
    pub states: IndexMap<Name, Span, foldhash::fast::FixedState>,
    pub edges: Vec<Edge>,
    /// Alternatives with expressions, which wait for the constants; and the edges that each made.
    pub unchecked: Vec<(ast::Alternative, std::ops::Range<usize>)>,
    /// The expressions that stand where the name of a state must.
    pub non_names: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
    pub conjunction: Option<Span>,
    pub chance: Option<Span>,
    pub index: Option<Index>,
}

impl GraphBuilder {
    pub fn new(indexed: bool) -> Self {
        Self { index: indexed.then(Index::new), ..Self::default() }
    }

    pub fn add_rule(&mut self, rule: ast::Rule) {
        self.conjunction = self.conjunction.or_else(|| outline::conjunction(&rule));
        self.chance = self.chance.or_else(|| outline::chance(&rule));
        if let Some(warning) = lints::lone_clause(&rule).filter(|_| self.diagnostics.len() < MAX_ERRORS) {
            self.diagnostics.push(warning);
        }
        let Some(from) = self.state(name_in_pattern(&rule.pattern), rule.pattern.span) else { return };
        if let Some(mention) = self.index.as_mut().and_then(|index| index.get_mut(&rule.pattern.span)) {
            mention.purpose = Purpose::Declaration;
        }
        for mut alternative in rule.alternatives {
            spell_out_each(&mut alternative.parts);
            let first = self.edges.len();
            let Some(edge) = self.edge(from, rule.label.as_ref(), &alternative) else { continue };
            let back = rule.both_ways.map(|arrow| {
                if alternative.parts.len() != 1 {
                    let what = if alternative.parts.is_empty() { "`each []`" } else { "a comma" };
                    let error =
                        Diagnostic::error("comma-for-bar", format!("`<->` joins two states, so it cannot take {what}"));
                    self.diagnostics
                        .push(error.at(alternative.span).label(arrow, "").help("separate neighbours with `|`"));
                }
                Edge { from: edge.to, to: from, ..edge.clone() }
            });
            self.edges.extend(std::iter::once(edge).chain(back));
            let has_formula = alternative.cost.as_ref().is_some_and(|cost| literal_cost(cost).is_none());
            if has_formula
                || alternative.yields.is_some()
                || alternative.parts.iter().any(|part| part.answer.is_some() || part.chance.is_some())
            {
                self.unchecked.push((alternative, first..self.edges.len()));
            }
        }
    }

    fn edge(&mut self, from: StateId, label: Option<&ast::Word>, alternative: &ast::Alternative) -> Option<Edge> {
        let condition = alternative.clauses.first().map(|clause| clause.expr().span);
        if let Some(span) = condition.or(alternative.parts.iter().find_map(|part| part.each)) {
            self.diagnostics.push(needs_types(span));
            return None;
        }
        let mut parts = alternative.parts.iter().map(|part| self.state(name_in_expr(&part.value), part.value.span));
        let to = parts.next().unwrap_or(Some(from))?;
        let other_parts = parts.collect::<Option<Vec<_>>>()?;
        let details = (label.is_some() || alternative.parts.len() != 1).then(|| {
            Box::new(EdgeDetails {
                label: label.map(|label| label.text.clone()),
                other_parts,
                has_no_parts: alternative.parts.is_empty(),
                ..EdgeDetails::default()
            })
        });
        let cost = alternative.cost.as_ref().and_then(literal_cost).unwrap_or(1.0);
        Some(Edge { from, to, cost, span: alternative.span, details })
    }

    /// The state of this name, which is new if it has not been met.
    pub fn state(&mut self, name: Option<Name>, span: Span) -> Option<StateId> {
        let Some(name) = name else {
            self.non_names.push(span);
            return None;
        };
        if let Some(index) = &mut self.index {
            index.insert(span, Mention::state(name.clone()));
        }
        let entry = self.states.entry(name);
        let state = StateId(entry.index() as u32);
        entry.or_insert(span);
        Some(state)
    }

    pub fn find(&self, name: &str) -> Option<StateId> {
        self.states.get_index_of(name).map(|index| StateId(index as u32))
    }

    pub fn name_and_span(&self, state: StateId) -> (&str, Span) {
        let (name, span) = self.states.get_index(state.index()).expect("the state was numbered by this builder");
        (name, *span)
    }
}

/// Replaces `each [a, b]` with the parts `a, b`. An `each` of anything else stays, and is refused.
fn spell_out_each(parts: &mut Vec<ast::Part>) {
    let spelt_out = |part: ast::Part| match part {
        ast::Part {
            each: Some(_),
            value: ast::Expr { kind: ast::ExprKind::List(names), .. },
            chance,
            answer: None,
        } if chance.is_none() || !names.is_empty() => names
            .into_iter()
            .map(|value| ast::Part { each: None, value, chance: chance.clone(), answer: None })
            .collect(),
        part => vec![part],
    };
    if parts.iter().any(|part| part.each.is_some()) {
        *parts = std::mem::take(parts).into_iter().flat_map(spelt_out).collect();
    }
}

pub fn needs_types(span: Span) -> Diagnostic {
    missing_state("`when`, `for`, `let` and `each` need a `state` declaration", span)
}

pub fn name_in_expr(expr: &ast::Expr) -> Option<Name> {
    match &expr.kind {
        ast::ExprKind::Name(name) if &**name != "_" => Some(name.clone()),
        ast::ExprKind::Literal(Literal::Number(name) | Literal::Str(name)) => Some(name.clone()),
        ast::ExprKind::Negate(operand) => match &operand.kind {
            ast::ExprKind::Literal(Literal::Number(digits)) => Some(format!("-{digits}").into()),
            _ => None,
        },
        _ => None,
    }
}

pub fn name_in_pattern(pattern: &ast::Pattern) -> Option<Name> {
    match &pattern.kind {
        PatternKind::Name(name) | PatternKind::Literal(Literal::Number(name) | Literal::Str(name)) => {
            Some(name.clone())
        }
        _ => None,
    }
}

fn literal_cost(cost: &ast::Expr) -> Option<f64> {
    literal_number(cost).filter(|cost| *cost >= 0.0)
}

/// The value of a number that is written out.
pub fn literal_number(expr: &ast::Expr) -> Option<f64> {
    match &expr.kind {
        ast::ExprKind::Literal(Literal::Number(text)) => match parse_number(text)?.0 {
            ExprKind::Int(number) => Some(number as f64),
            ExprKind::Float(number) => Some(number),
            _ => None,
        },
        ast::ExprKind::Negate(operand) => literal_number(operand).map(|number| 0.0 - number),
        _ => None,
    }
}
