//! The state space, or the whole AND/OR graph.

use super::figure::{Figure, Look, Node, label};
use super::graph::{Graph, and_or_legend, chances};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::locale::{Language, say};
use crate::search::Problem;
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use itertools::Itertools;

impl Figure {
    /// The states that can be reached from the start, or the nearest of them, with a cheapest solution.
    pub fn of_space(problem: &mut dyn Problem, watch: &Watch) -> Result<Self, Halt> {
        Self::of_space_in(problem, watch, Language::En)
    }

    /// As [`of_space`](Self::of_space), in a language.
    pub fn of_space_in(problem: &mut dyn Problem, watch: &Watch, language: Language) -> Result<Self, Halt> {
        let sample = unless_empty(ExplicitGraph::around_start(problem, Self::MOST_IN_GRAPH * 2 / 3, watch)?)?;
        let solved = sample.solve(watch)?;
        let kind = problem.facts().kind;
        let is_whole = sample.is_whole();
        let legend = match kind {
            Kind::Path => say!(language, "Double border: goal. Bold: the cheapest path among these states."),
            Kind::Reduction => and_or_legend(language),
            Kind::Game => say!(language, "Double border: terminal."),
            Kind::Policy => say!(language, "A dot parts a move into its outcomes. Double border: goal."),
            Kind::Optimisation | Kind::Satisfaction => say!(language, "An arrow leads to a neighbour."),
        };
        let mut graph = Graph::new(legend, language);
        for id in sample.ids() {
            let index = graph.figure.add(Node::of(&problem.describe(sample.state(id))?));
            let look = match (&sample.states[index], kind, solved[index]) {
                (Vertex::Goal, ..) => Look::Goal,
                (Vertex::Unvisited, ..) => Look::Faint,
                (_, Kind::Reduction, Some(_)) => Look::Solvable,
                (_, Kind::Reduction, None) if is_whole => Look::Unsolvable,
                _ => Look::Normal,
            };
            graph.mark(index, look);
        }
        let mut keys = Vec::new();
        for rule in &sample.rules.list {
            let label = label(&problem.describe_move(sample.state(rule.head), rule.choice())?, rule.cost);
            let parts = sample.parts(rule).iter().map(|part| part.index()).collect_vec();
            let chances = chances(problem, sample.state(rule.head), rule.choice())?;
            graph.lottery(rule.head.index(), label.clone(), parts.clone(), &chances);
            keys.push((rule.head.index(), label, parts));
        }
        let mut needed = if matches!(kind, Kind::Game | Kind::Policy) { Vec::new() } else { vec![0] };
        while let Some(state) = needed.pop() {
            let first_time = !graph.figure.nodes[state].in_solution;
            if let Some(rule) = solved[state].and_then(|solved| solved.rule).filter(|_| first_time) {
                graph.highlight_rule(&keys[rule]);
                needed.extend(&keys[rule].2);
            }
            graph.figure.nodes[state].in_solution = solved[state].is_some();
        }
        Ok(graph.figure.noting_if_partial(!is_whole))
    }

    pub(super) fn noting_if_partial(mut self, is_partial: bool) -> Self {
        let omission =
            say!(self.language, "Only the states nearest to the start are drawn; the dashed ones lead further.");
        self.legend.extend(is_partial.then(|| omission.to_owned()));
        self
    }
}

pub(super) fn unless_empty(sample: ExplicitGraph) -> Result<ExplicitGraph, Halt> {
    if sample.states.is_empty() {
        return Err(Diagnostic::error("missing-start", "the problem has no start to draw the states from").into());
    }
    Ok(sample)
}
