//! Says why a problem has no solution.

use indexmap::IndexMap;
use itertools::Itertools;

use super::MOST_NAMED;
use crate::diagnostic::{Diagnostic, Span};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use crate::search::store::{AdjacencyLists, StateId};
use crate::search::{Options, Problem, Run, as_optimisation, clash};
use crate::text::{counted, listed};

/// A warning about a problem that a search found unsolvable, if there is anything to add.
pub fn explain_unsolvable(problem: &mut dyn Problem, watch: &Watch) -> Result<Option<Diagnostic>, Halt> {
    let budget = ExplicitGraph::budget(problem);
    let sample = ExplicitGraph::around_start(problem, budget, watch)?;

    let has_goals = problem.as_optimisation().is_some_and(|problem| problem.has_goals());
    match problem.facts().kind {
        Kind::Path => unmet_goal(problem, &sample, watch).map(Some),
        Kind::Optimisation if has_goals => unmet_goal(problem, &sample, watch).map(Some),
        Kind::Reduction => dead_ends(problem, &sample, watch),
        Kind::Policy if !sample.states.contains(&Vertex::Goal) => unmet_goal(problem, &sample, watch).map(Some),
        Kind::Policy => traps(problem, &sample, watch),
        Kind::Optimisation | Kind::Satisfaction => clashing_constraints(problem, watch),
        Kind::Game => Ok(None),
    }
}

fn clashing_constraints(problem: &mut dyn Problem, watch: &Watch) -> Result<Option<Diagnostic>, Halt> {
    let parts = as_optimisation(&mut Run::new(problem, &Options::default(), watch, "explain"), clash)?;
    let message =
        if parts.len() == 1 { "no state meets this constraint" } else { "no state meets these constraints together" };
    let labelled = |warning: Diagnostic, (span, variables): &(Span, Vec<String>)| match variables.len() {
        0 => warning.at(*span),
        count => warning.label(*span, format!("on {}", listed(variables.iter().take(MOST_NAMED), count))),
    };
    let warning = parts.iter().take(2 * MOST_NAMED).fold(Diagnostic::warning("no-solution", message), labelled);
    Ok((!parts.is_empty()).then_some(warning))
}

/// Names the states from which not even luck leads to a goal.
fn traps(problem: &mut dyn Problem, sample: &ExplicitGraph, watch: &Watch) -> Result<Option<Diagnostic>, Halt> {
    let arcs = || sample.rules.list.iter().flat_map(|rule| sample.parts(rule).iter().map(|&to| (to, rule.head.0)));
    let predecessors = AdjacencyLists::new(sample.states.len(), watch, arcs)?;
    let mut has_hope = sample.states.iter().map(|vertex| !matches!(vertex, Vertex::Expanded(_))).collect_vec();
    let mut pending = sample.ids().filter(|id| has_hope[id.index()]).collect_vec();
    while let Some(state) = pending.pop() {
        let earlier = predecessors.of(state).iter().map(|&from| StateId(from));
        pending.extend(earlier.filter(|from| !std::mem::replace(&mut has_hope[from.index()], true)));
    }
    let traps = sample.ids().filter(|id| !has_hope[id.index()]).collect_vec();
    let message =
        format!("every policy risks a state from which no goal can be reached: {}", names(problem, sample, &traps)?);
    Ok((!traps.is_empty()).then(|| Diagnostic::warning("no-solution", message)))
}

fn unmet_goal(problem: &mut dyn Problem, sample: &ExplicitGraph, watch: &Watch) -> Result<Diagnostic, Halt> {
    let mut met: IndexMap<Span, bool> = IndexMap::new();
    for id in sample.ids() {
        watch.poll()?;
        for (condition, holds) in problem.goal_conditions(sample.state(id))? {
            *met.entry(condition).or_default() |= holds;
        }
    }
    let reached = counted(sample.states.len(), "state");
    // The verdict is the search's. Where the sample is only a part of the space, it merely suggests a cause.
    let (message, cause) = match sample.is_whole() {
        true => {
            (format!("no goal is among the {reached} that can be reached from the start"), "none of them meets this")
        }
        false => ("the search reached no goal".into(), "this may be the cause: no state near the start meets it"),
    };
    let never_met = met.iter().filter(|&(_, &met)| !met).map(|(&condition, _)| condition).take(MOST_NAMED);
    let mut warning =
        never_met.fold(Diagnostic::warning("no-solution", message), |warning, at| warning.label(at, cause));
    if let (Some((&first, _)), true) = (met.first(), warning.labels.is_empty()) {
        warning = warning.at(first).help("each part of the goal is met by some state, but no state meets them all");
    }
    if problem.facts().named_states.is_some() || sample.states.len() <= MOST_NAMED {
        warning = warning.help(format!("reached: {}", names(problem, sample, &sample.ids().collect_vec())?));
    }
    Ok(warning)
}

fn dead_ends(problem: &mut dyn Problem, sample: &ExplicitGraph, watch: &Watch) -> Result<Option<Diagnostic>, Halt> {
    let is_dead = |id: &StateId| matches!(&sample.states[id.index()], Vertex::Expanded(rules) if rules.is_empty());
    let dead = sample.ids().filter(is_dead).collect_vec();
    let reached = counted(sample.states.len(), "subproblem");
    let message = match (names(problem, sample, &dead)?, dead.len()) {
        (_, 0) if !sample.is_whole() => return Ok(None),
        (dead, _) if !sample.is_whole() => {
            format!("some subproblems are not terminal, and no rule reduces them: {dead}")
        }
        (_, 0) => format!("every way to reduce the start leads round in a circle, among the {reached} reached"),
        (dead, 1) => format!("of the {reached} reached, {dead} is not terminal, and no rule reduces it"),
        (dead, _) => format!("of the {reached} reached, these are not terminal, and no rule reduces them: {dead}"),
    };
    let solved = sample.solve(watch)?;
    let unsolved = sample.rules.list.iter().filter(|rule| solved[rule.head.index()].is_none());
    let blocks = |part: &StateId| if dead.is_empty() { solved[part.index()].is_none() } else { is_dead(part) };
    let blocked = unsolved.filter_map(|rule| Some((rule, sample.parts(rule).iter().copied().find(blocks)?)));
    let mut warning = Diagnostic::warning("no-solution", message);
    for (rule, part) in blocked.clone().take(MOST_NAMED) {
        let at = problem.describe_move(sample.state(rule.head), rule.choice())?.rule;
        let from = names(problem, sample, &[rule.head])?;
        let part = names(problem, sample, &[part])?;
        if let Some(at) = at.filter(|&at| warning.labels.iter().all(|label| label.span != at)) {
            warning = warning.label(at, format!("this way, {from} needs {part}"));
        }
    }
    let would_do = !dead.is_empty() && blocked.into_iter().any(|(rule, _)| sample.parts(rule).len() > 1);
    if would_do && problem.facts().named_states.is_some() {
        warning = warning.help("a comma means that every part must be solved; for a choice, write `a -> b | c`");
    }
    Ok(Some(warning))
}

fn names(problem: &mut dyn Problem, sample: &ExplicitGraph, ids: &[StateId]) -> Result<String, Halt> {
    let described = ids.iter().take(MOST_NAMED).map(|&id| problem.describe(sample.state(id)));
    Ok(listed(&described.map_ok(|state| state.name()).collect::<Result<Vec<_>, _>>()?, ids.len()))
}
