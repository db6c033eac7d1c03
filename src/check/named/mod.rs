//! The problem itself, where states are names.

mod builder;
mod lints;
mod table;

use std::sync::Arc;

pub use builder::GraphBuilder;
use builder::{name_in_expr, name_in_pattern, needs_types};

use super::common::missing_state;
use super::names::Global;
use super::outline::{Measures, Outline};
use super::scope::Context;
use super::{Checker, Checking, MAX_ERRORS, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Graph, NamedGoal, StateId, Type};
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, PatternKind};
use crate::syntax::words::normalise;
use crate::text::quoted;

/// States, each with the place that names it.
type Listed = Vec<(StateId, Span)>;

impl Checker<'_> {
    pub(super) fn graph(&mut self, outline: &Outline, graph: &mut GraphBuilder) -> Checking<Graph> {
        if outline.is_broken(Keyword::State) {
            return Err(Reported);
        }
        if let Some(start) = outline.start.filter(|start| has_structure(start)) {
            return self
                .fail(missing_state("this start is not a name, so the file needs a `state` declaration", start.span));
        }
        if let Some(span) = outline.first_claim() {
            return self.fail(missing_state("`prefer` and `canonical` need a `state` declaration", span));
        }
        let [state, max_to_move] = [("state", Type::Str), ("max_to_move", Type::Bool)]
            .map(|(name, ty)| self.new_local(&name.into(), ty, outline.top));
        self.globals.graph_locals = Some((state, max_to_move));
        self.scope.context = Context::State;

        let own_start =
            outline.start.and_then(|start| Some((graph.state(name_in_expr(start), start.span)?, start.span)));
        let own_goals: Vec<_> = outline.goals.iter().map(|goal| (goal.body, listed(graph, goal.body))).collect();
        let maximizer: Listed = outline.maximizers.iter().flat_map(|maximizer| listed(graph, maximizer.body)).collect();
        outline.maximizers.iter().for_each(|maximizer| _ = self.refuse_yields(maximizer.body));
        if let Some(objective) = outline.objective.as_ref().filter(|_| outline.kind == Kind::Optimisation) {
            table::add_states(graph, objective.body, self.file);
        }
        let all_goals: Listed = own_goals.iter().flat_map(|(_, states)| states.clone()).collect();
        let usage = lints::Usage::new(graph);
        self.scope.diagnostics.extend(lints::review(graph, &usage, outline, own_start, &all_goals, &maximizer));

        let start = self.given_start(graph).map(|given| given.or(own_start.map(|(start, _)| start)));
        let given_goal = self.given_goals(outline, graph);
        let goals = self.until_fixed_point(|checker| {
            let own = checker.each(&own_goals, |checker, (selection, states)| checker.named_goals(selection, states));
            let goals = match given_goal.as_ref().map_err(|_| Reported)? {
                Some((selection, states)) => checker.named_goals(selection, states),
                None => own.map(|goals| goals.concat()),
            };
            checker.edge_formulas(graph).and(goals)
        });

        let required =
            table::RequiredStates::new(&usage, outline, start.ok().flatten(), goals.as_deref().unwrap_or_default());
        let measures = outline.measures(self, |checker, measure| checker.table(graph, measure, &required));
        self.check_state_names(graph, outline);
        let Measures { heuristics, objective, payoff, show } = measures?;
        Ok(Graph {
            names: std::mem::take(&mut graph.states).into_keys().collect(),
            start: start?,
            goals: goals?,
            edges: std::mem::take(&mut graph.edges),
            heuristics,
            objective,
            payoff,
            show,
            maximizer: (!outline.maximizers.is_empty()).then(|| maximizer.iter().map(|(state, _)| *state).collect()),
            state,
            max_to_move,
        })
    }

    fn named_goals(&mut self, selection: &ast::Selection, states: &Listed) -> Checking<Vec<NamedGoal>> {
        let yields = selection.yields.as_ref().map(|answer| self.answer(answer).map(Arc::new)).transpose()?;
        Ok(states.iter().map(|&(state, span)| NamedGoal { state, yields: yields.clone(), span }).collect())
    }

    fn edge_formulas(&mut self, graph: &mut GraphBuilder) -> Checking<()> {
        let checked = self.each(&graph.unchecked, |checker, (alternative, edges)| {
            let cost = checker.cost(alternative.cost.as_ref());
            let (answers, yields) = checker.scoped(|checker| checker.answers(alternative))?;
            let cost = cost?;
            let chances: Vec<_> = checker.each(&alternative.parts, Checker::chance)?.into_iter().flatten().collect();
            for edge in &mut graph.edges[edges.clone()] {
                let details = edge.details.get_or_insert_default();
                details.cost = cost.clone().map(Arc::new);
                details.yields = yields.clone().map(Arc::new);
                details.answers = answers.clone();
                details.chances = chances.clone();
            }
            Ok(())
        });
        checked.map(drop)
    }

    fn given_start(&mut self, graph: &GraphBuilder) -> Checking<Option<StateId>> {
        let Some(source) = &self.replacements.start else { return Ok(None) };
        let start = self.given_value(source, true)?;
        self.known_state(graph, name_in_expr(&start).as_deref(), start.span).map(Some)
    }

    fn given_goals(&mut self, outline: &Outline, graph: &GraphBuilder) -> Checking<Option<(ast::Selection, Listed)>> {
        let Some(source) = &outline.given_goal else { return Ok(None) };
        let is_one_name = graph.find(&normalise(&source.text)).is_some();
        let selection = self.given_goal(source, |parsed| is_one_name || parsed.is_none())?;
        if let Some(error) = refuse_condition(&selection) {
            return self.fail(error);
        }
        let states = self.each(patterns(&selection), |checker, pattern| {
            Ok((checker.known_state(graph, name_in_pattern(pattern).as_deref(), pattern.span)?, pattern.span))
        })?;
        Ok(Some((selection, states)))
    }

    fn known_state(&mut self, graph: &GraphBuilder, name: Option<&str>, span: Span) -> Checking<StateId> {
        let name = name.unwrap_or(self.text(span));
        graph.find(name).ok_or_else(|| {
            let error = Diagnostic::error("unknown-state", format!("the file has no state called {}", quoted(name)));
            self.report(lints::suggest_state(error.at(span), graph, name, span, |_| true))
        })
    }

    fn check_state_names(&mut self, graph: &mut GraphBuilder, outline: &Outline) {
        if let Some(first) = graph.diagnostics.iter().find(|error| error.code == "missing-state") {
            // The file is meant to have typed states, so all that is not a name has this one cause.
            self.report(first.clone());
            return;
        }
        self.scope.diagnostics.append(&mut graph.diagnostics);
        for &span in graph.non_names.iter().take(MAX_ERRORS + 1) {
            self.report(not_a_state_name(self.text(span), span));
        }
        for (name, (global, declared)) in &self.globals.values {
            if let (Global::Constant(..), Some(span)) = (global, graph.states.get(name)) {
                let error = Diagnostic::error("state-like-constant", format!("the state `{name}` is named like a constant"))
                    .at(*span)
                    .label(*declared, "the constant")
                    .help("a named state is never the value of a constant: rename one, or choose states with `--start` and `--goal`");
                self.diagnostics.push(error);
            }
        }
        if let Some(objective) =
            outline.objective.as_ref().filter(|_| graph.states.is_empty() && graph.non_names.is_empty())
        {
            self.report(missing_state("there are no states to choose from", objective.keyword_span));
        }
    }
}

/// Whether it can only be a value, rather than a slip in a name.
fn has_structure(start: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    matches!(start.kind, Tuple(_) | Record(_) | List(_) | Comprehension(..) | Call(..) | Index(..))
}

fn listed(graph: &mut GraphBuilder, selection: &ast::Selection) -> Listed {
    graph.diagnostics.extend(refuse_condition(selection));
    patterns(selection)
        .filter_map(|pattern| Some((graph.state(name_in_pattern(pattern), pattern.span)?, pattern.span)))
        .collect()
}

fn refuse_condition(selection: &ast::Selection) -> Option<Diagnostic> {
    match &selection.guard {
        Some(guard) => Some(needs_types(guard.span)),
        None => selection
            .patterns
            .is_empty()
            .then(|| Diagnostic::error("bad-state-name", "name the states before `yields`").at(selection.span)),
    }
}

fn patterns(selection: &ast::Selection) -> impl Iterator<Item = &ast::Pattern> {
    selection.patterns.iter().flat_map(|pattern| match &pattern.kind {
        PatternKind::Braces(inside) => inside,
        _ => std::slice::from_ref(pattern),
    })
}

fn not_a_state_name(text: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error("bad-state-name", format!("{} is not the name of a state", quoted(text))).at(span);
    let priced = text.strip_suffix([')', ']']).and_then(|text| text.split_once(['(', '[']));
    match priced.filter(|(name, cost)| !name.is_empty() && cost.trim().parse::<f64>().is_ok()) {
        Some((name, cost)) => {
            let edge = format!("{} cost {}", name.trim(), cost.trim());
            error.help(format!("for a move's cost, write `{edge}`")).fix(span, edge)
        }
        None if text.starts_with(['{', '[']) => {
            error.help("a choice of moves is written `A -> B | C`, and a file has one start")
        }
        None if text.contains("//") => error.help("a comment starts with `#`"),
        None if text.contains(" or ") || text.contains(" and ") => {
            error.help("between states, `|` means OR and `,` means AND")
        }
        None => error.help("a name with signs in it goes in quotes; to compute with states, add a `state` declaration"),
    }
}
