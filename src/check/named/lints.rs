//! Slips in a graph, which would otherwise show only as "no solution".

use super::Listed;
use super::builder::GraphBuilder;
use crate::check::lints::look_alikes;
use crate::check::outline::Outline;
use crate::check::unknown::nearest;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::StateId;
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::words::as_state;
use crate::text::{folded, quoted};

/// How many states are pointed out for one reason.
const MOST_SHOWN: usize = 5;

/// For each state, which sides of a rule it is on.
pub struct Usage {
    pub is_source: Vec<bool>,
    pub is_target: Vec<bool>,
}

impl Usage {
    pub fn new(graph: &GraphBuilder) -> Self {
        let mut usage = Self { is_source: vec![false; graph.states.len()], is_target: vec![false; graph.states.len()] };
        for edge in &graph.edges {
            usage.is_source[edge.from.index()] = true;
            edge.parts().for_each(|part| usage.is_target[part.index()] = true);
        }
        usage
    }

    fn is_in_rule(&self, state: StateId) -> bool {
        self.is_source[state.index()] || self.is_target[state.index()]
    }
}

pub fn review(
    graph: &GraphBuilder,
    usage: &Usage,
    outline: &Outline,
    start: Option<(StateId, Span)>,
    goals: &Listed,
    maximizer: &Listed,
) -> Vec<Diagnostic> {
    let mut warnings = look_alikes(graph.states.len(), |state| graph.name_and_span(StateId(state as u32)));
    let is_trivial =
        |state| start.is_some_and(|(start, _)| start == state) && goals.iter().any(|(goal, _)| *goal == state);
    let has_no_moves = outline.kind == Kind::Optimisation && graph.edges.is_empty();
    for (role, states) in [("the start", start.as_slice()), ("the goal", goals), ("the state", maximizer)] {
        let alone = states.iter().filter(|(state, _)| !usage.is_in_rule(*state) && !has_no_moves);
        warnings.extend(alone.take(MOST_SHOWN).filter(|(state, _)| !is_trivial(*state)).map(|&(state, span)| {
            let (name, _) = graph.name_and_span(state);
            let warning = Diagnostic::warning("state-in-no-rule", format!("{role} {} is in no rule", quoted(name)));
            suggest_state(warning.at(span), graph, name, span, |other| usage.is_in_rule(other))
        }));
    }
    if let Some((start, _)) = start.filter(|(start, _)| usage.is_in_rule(*start)) {
        let is_explained =
            |warning: &Diagnostic| warnings.iter().any(|other| other.labels[0].span == warning.labels[0].span);
        let unreachable: Vec<_> = unreached(graph, usage, start).filter(|warning| !is_explained(warning)).collect();
        warnings.extend(unreachable);
    }
    warnings.extend(comma_for_bar(graph, usage, outline, goals));
    warnings
}

/// Warns of states that have rules, though nothing leads to them.
fn unreached(graph: &GraphBuilder, usage: &Usage, start: StateId) -> impl Iterator<Item = Diagnostic> {
    let states = (0..graph.states.len() as u32).map(StateId);
    let unreachable = states
        .filter(move |state| *state != start && usage.is_source[state.index()] && !usage.is_target[state.index()]);
    unreachable.take(MOST_SHOWN).map(move |state| {
        let (name, span) = graph.name_and_span(state);
        let warning = Diagnostic::warning(
            "never-fires",
            format!("no rule leads to {}, so its rules can never fire", quoted(name)),
        );
        let is_dead_end = |other: StateId| !usage.is_source[other.index()] && name.chars().count() > 3;
        let warning = suggest_state(warning.at(span), graph, name, span, is_dead_end);
        if warning.help.is_some() {
            warning
        } else {
            warning.help("`->` goes one way; a road that goes both ways is `<->`")
        }
    })
}

/// Warns of `A -> B, C` in a file that reads like a map.
fn comma_for_bar(graph: &GraphBuilder, usage: &Usage, outline: &Outline, goals: &Listed) -> Option<Diagnostic> {
    let has_choice = graph.edges.len() > usage.is_source.iter().filter(|is_source| **is_source).count();
    let says_goal = !goals.is_empty()
        && outline.goals.iter().all(|goal| goal.keyword == Keyword::Goal && goal.body.yields.is_none());
    // Whoever writes `each []` means a reduction.
    let is_meant = || graph.edges.iter().any(|edge| edge.parts().next().is_none());
    let span = outline.conjunction.filter(|_| says_goal && (goals.len() == 1 || !has_choice) && !is_meant())?;
    Some(
        Diagnostic::warning("comma-for-bar", "a comma means AND: every one of these states must be solved")
            .at(span)
            .help("for a choice of neighbours, separate them with `|`")
            .help("if AND is meant, write `terminal` in place of `goal`, and this warning goes"),
    )
}

/// Adds the state that `name` may be a misspelling of, among those that are `likely`.
pub fn suggest_state(
    diagnostic: Diagnostic,
    graph: &GraphBuilder,
    name: &str,
    span: Span,
    likely: impl Fn(StateId) -> bool,
) -> Diagnostic {
    const MOST_TRIED: usize = 20_000;
    let states = graph
        .states
        .keys()
        .take(MOST_TRIED)
        .enumerate()
        .filter(|(state, other)| likely(StateId(*state as u32)) && ***other != *name);
    let states = states.map(|(_, name)| &**name);
    let near = states.clone().find(|other| folded(other).eq(folded(name))).or_else(|| nearest(name, states));
    diagnostic.respell(span, near.map(as_state).as_deref())
}
