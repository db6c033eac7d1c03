//! The state space, or the whole AND/OR graph.

use super::figure::{Figure, Look, Node, label};
use super::graph::{AND_OR_LEGEND, Graph};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::search::Problem;
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use itertools::Itertools;

impl Figure {
    /// The states that can be reached from the start, or the nearest of them, with a cheapest solution.
    pub fn of_space(problem: &mut dyn Problem, watch: &Watch) -> Result<Self, Halt> {
        let sample = ExplicitGraph::around_start(problem, Self::MOST_IN_GRAPH * 2 / 3, watch)?;
        if sample.states.is_empty() {
            return Err(Diagnostic::error("missing-start", "the problem has no start to draw the states from").into());
        }
        let solved = sample.solve(watch)?;
        let kind = problem.facts().kind;
        let is_whole = sample.is_whole();
        let mut graph = Graph::new(match kind {
            Kind::Path => "Double border: goal. Bold: the cheapest path among these states.",
            Kind::Reduction => AND_OR_LEGEND,
            Kind::Game => "Double border: terminal.",
            Kind::Optimisation => "An arrow leads to a neighbour.",
        });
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
            graph.rule(rule.head.index(), label.clone(), parts.clone(), 0);
            keys.push((rule.head.index(), label, parts));
        }
        let mut needed = if kind == Kind::Game { Vec::new() } else { vec![0] };
        while let Some(state) = needed.pop() {
            let first_time = !graph.figure.nodes[state].in_solution;
            if let Some(rule) = solved[state].and_then(|solved| solved.rule).filter(|_| first_time) {
                graph.highlight_rule(&keys[rule]);
                needed.extend(&keys[rule].2);
            }
            graph.figure.nodes[state].in_solution = solved[state].is_some();
        }
        let omission = "Only the states nearest to the start are drawn; the dashed ones lead further.";
        graph.figure.legend.extend((!is_whole).then(|| omission.to_owned()));
        Ok(graph.figure)
    }
}
