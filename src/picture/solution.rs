//! A solution on its own: a path, a tree, a best state or a line of play.

use std::collections::VecDeque;

use super::figure::{Arrangement, Figure, Look, Node, label};
use super::graph::Graph;
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::{Described, Move, Outcome, Path, Policy, Solution, Tree};

impl Figure {
    /// A picture of the first solution.
    pub fn of_solution(outcome: &Outcome) -> Self {
        Self::of_solution_in(outcome, Language::En)
    }

    /// As [`of_solution`](Self::of_solution), in a language.
    pub fn of_solution_in(outcome: &Outcome, language: Language) -> Self {
        let figure = match outcome.solutions.first() {
            Some(Solution::Path(path)) => chain(path, Look::Goal, language),
            Some(Solution::Play { line, .. }) => chain(line, Look::Normal, language),
            Some(Solution::Tree(solution)) => tree(solution, language),
            Some(Solution::Best { path: Some(path), .. }) => chain(path, Look::Goal, language),
            Some(Solution::Policy(solution)) => policy(solution, language),
            Some(Solution::Best { state, .. } | Solution::Assignment(state)) => {
                chain(&Path { start: state.clone(), steps: Vec::new() }, Look::Normal, language)
            }
            None => Self::new(Arrangement::Chain, &[], language),
        };
        Self { title: outcome.summary_in(language), ..figure }
    }
}

fn chain(path: &Path<Described, Move>, end: Look, language: Language) -> Figure {
    let mut figure = Figure::new(Arrangement::Chain, &[], language);
    let mut last = figure.add(Node::of(&path.start));
    for (step, number) in path.steps.iter().zip(1_usize..) {
        let node = Node { badge: number.to_string(), ..Node::of(&step.state) };
        last = figure.add_child(Some(last), label(&step.by, step.cost), node);
    }
    figure.nodes[last].look = end;
    figure
}

fn policy(policy: &Policy<Described, Move>, language: Language) -> Figure {
    let mut graph = Graph::new(
        say!(
            language,
            "Under each state is its expected cost. A dot parts a move into its outcomes. Double border: goal."
        ),
        language,
    );
    for (rank, node) in policy.nodes.iter().enumerate() {
        let look = if node.decision.is_some() { Look::Normal } else { Look::Goal };
        graph.figure.add(Node { note: Amount::from(node.expected).to_string(), look, rank, ..Node::of(&node.state) });
    }
    for (from, node) in policy.nodes.iter().enumerate() {
        if let Some(rule) = &node.decision {
            graph.lottery(from, label(&rule.by, rule.cost), rule.children.clone(), &node.chances);
        }
    }
    graph.figure
}

/// Level by level, so that a subtree that is used again is drawn in full where it is nearest to the root.
fn tree(tree: &Tree<Described, Move>, language: Language) -> Figure {
    let mut figure = Figure::new(
        Arrangement::Tree,
        &say!(language, ["An arc joins parts that are all needed. Double border: terminal."]),
        language,
    );
    let mut drawn = vec![false; tree.nodes.len()];
    let mut waiting = VecDeque::from([(None, 0)]);
    while let Some((parent, index)) = waiting.pop_front() {
        let mut node = Node::of(&tree.nodes[index].state);
        match (&tree.nodes[index].reduced, std::mem::replace(&mut drawn[index], true)) {
            (None, _) => node.look = Look::Goal,
            (Some(_), true) => (node.look, node.note) = (Look::Faint, say!(language, "as before").into()),
            (Some(rule), false) => {
                (node.note, node.needs_all) = (label(&rule.by, rule.cost), true);
                waiting.extend(rule.children.iter().map(|&child| (Some(figure.nodes.len()), child)));
            }
        }
        figure.add_child(parent, String::new(), node);
    }
    figure
}
