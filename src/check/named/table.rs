//! Measures of named states.

use itertools::Itertools;

use super::builder::{GraphBuilder, literal_number, name_in_pattern};
use super::lints::{Usage, suggest_state};
use crate::check::lints::shadowed_arm;
use crate::check::outline::{Keyed, Outline};
use crate::check::unknown::nearest;
use crate::check::{Checker, Checking, Mention};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::ir::{Expr, ExprKind, NamedGoal, StateId, Table, Term};
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, MeasureBody, PatternKind};
use crate::text::{listed, quoted};

/// How many faulty entries of one table are pointed out.
const MOST_SHOWN: usize = 10;

/// Which states a search may ask a measure about.
pub struct RequiredStates {
    kind: Kind,
    met: Vec<bool>,
    /// For each state, whether play is over there.
    ends: Vec<bool>,
}

impl RequiredStates {
    pub fn new(usage: &Usage, outline: &Outline, start: Option<StateId>, goals: &[NamedGoal]) -> Self {
        let all_are_candidates =
            outline.kind == Kind::Optimisation && (start.is_none() || !usage.is_source.contains(&true));
        let mut met = usage.is_target.iter().map(|is_target| *is_target || all_are_candidates).collect_vec();
        start.into_iter().for_each(|start| met[start.index()] = true);
        let mut ends = usage.is_source.iter().map(|has_moves| !has_moves && !outline.has_broken_rule()).collect_vec();
        goals.iter().for_each(|goal| ends[goal.state.index()] = true);
        Self { kind: outline.kind, met, ends }
    }

    fn includes(&self, keyword: Keyword, state: usize) -> bool {
        self.met[state]
            && match (keyword, self.kind) {
                (Keyword::Payoff, _) => self.ends[state],
                (Keyword::Show, _) | (Keyword::Heuristic, Kind::Path | Kind::Reduction | Kind::Policy) => true,
                (Keyword::Heuristic, _) => false,
                (_, kind) => kind == Kind::Optimisation,
            }
    }
}

/// An optimisation's candidates may appear in its objective alone.
pub fn add_states(graph: &mut GraphBuilder, objective: &ast::Measure, file: &Source) {
    let MeasureBody::Table(table) = &objective.body else { return };
    for (pattern, _) in table.entries(file) {
        if let Some(name) = name_in_pattern(&pattern) {
            graph.state(Some(name), pattern.span);
        }
    }
}

impl Checker<'_> {
    pub(super) fn table(
        &mut self,
        graph: &GraphBuilder,
        measure: &Keyed<ast::Measure>,
        required: &RequiredStates,
    ) -> Checking<Table> {
        let name = measure.body.name.as_ref().map(|name| name.text.clone());
        let mut table = Table { name, entries: Vec::new(), otherwise: None, span: measure.keyword_span };
        self.in_context(measure.context(required.kind), |checker| match &measure.body.body {
            MeasureBody::Formula(formula) => {
                checker.term(measure.keyword, formula).map(|term| table.otherwise = Some(term))
            }
            MeasureBody::Table(entries) => checker.fill(&mut table, graph, measure.keyword, entries, required),
        })?;
        Ok(table)
    }

    fn term(&mut self, keyword: Keyword, value: &ast::Expr) -> Checking<Term> {
        if let Some(number) = literal_number(value).filter(|_| keyword != Keyword::Show) {
            return Ok(Term::Number(number));
        }
        let value = self.expr(value)?;
        Ok(match self.measure_value(keyword, value)? {
            Expr { kind: ExprKind::Float(number), .. } => Term::Number(number),
            formula => Term::Formula(formula.into()),
        })
    }

    fn fill(
        &mut self,
        table: &mut Table,
        graph: &GraphBuilder,
        keyword: Keyword,
        written: &ast::Table,
        required: &RequiredStates,
    ) -> Checking<()> {
        let mut given: Vec<Option<Span>> = vec![None; graph.states.len()];
        let mut catch_all = None;
        let mut unknown_states = Vec::new();
        let mut shadowed = Vec::new();
        self.each(written.entries(self.file), |checker, (pattern, value)| {
            let term = checker.term(keyword, &value)?;
            let name = name_in_pattern(&pattern);
            if let Some((index, name)) = checker.index.as_mut().zip(name.as_ref()) {
                index.insert(pattern.span, Mention::state(name.clone()));
            }
            let state = name.as_ref().and_then(|name| graph.find(name));
            match (catch_all.or(state.and_then(|state| given[state.index()])), state, name) {
                (_, _, None) if pattern.kind != PatternKind::Any => {
                    return checker.fail(super::not_a_state_name(checker.text(pattern.span), pattern.span));
                }
                (Some(earlier), _, _) => shadowed.push((pattern.span, earlier)),
                (_, Some(state), _) => {
                    given[state.index()] = Some(pattern.span);
                    table.entries.push((state, term));
                }
                (_, _, Some(name)) => unknown_states.push((name, pattern.span)),
                (_, _, None) => (catch_all, table.otherwise) = (Some(pattern.span), Some(term)),
            }
            Ok(())
        })?;
        self.scope
            .diagnostics
            .extend(shadowed.into_iter().take(MOST_SHOWN).map(|(span, earlier)| shadowed_arm(span, earlier)));
        let missing = (0..given.len())
            .filter(|&state| catch_all.is_none() && given[state].is_none() && required.includes(keyword, state));
        let missing = missing.map(|state| graph.name_and_span(StateId(state as u32))).collect_vec();
        for (name, span) in unknown_states.iter().take(MOST_SHOWN) {
            let warning = Diagnostic::warning(
                "state-in-no-rule",
                format!("{} has a value here, but is in no rule", quoted(name)),
            );
            self.report(suggest_state(warning.at(*span), graph, name, *span, |state| given[state.index()].is_none()));
        }
        let Some(&(first, first_span)) = missing.first() else { return Ok(()) };
        let names = listed(missing.iter().take(MOST_SHOWN).map(|(name, _)| quoted(name)), missing.len());
        let error = Diagnostic::error("missing-entry", format!("this `{}` has no value for {names}", keyword.text()))
            .at(table.span)
            .label(first_span, "this state needs one");
        let misspelt = nearest(first, unknown_states.iter().map(|(name, _)| &**name));
        self.fail(match unknown_states.iter().find(|(name, _)| Some(&**name) == misspelt) {
            Some((unknown, span)) => error.label(*span, "this is in no rule").help(format!(
                "{} and {} are spelt differently",
                quoted(unknown),
                quoted(first)
            )),
            None => error.help("add an entry for each, or end the table with `_: value` for all the others"),
        })
    }
}
