//! A solution on its own: a path, a tree, a best state or a line of play.

use std::collections::VecDeque;

use super::figure::{Arrangement, Figure, Look, Node, label};
use crate::search::{Described, Move, Outcome, Path, Solution, Tree};

impl Figure {
    /// A picture of the first solution.
    pub fn of_solution(outcome: &Outcome) -> Self {
        let figure = match outcome.solutions.first() {
            Some(Solution::Path(path)) => chain(path, Look::Goal),
            Some(Solution::Play { line, .. }) => chain(line, Look::Normal),
            Some(Solution::Tree(solution)) => tree(solution),
            Some(Solution::Best { state, .. }) => {
                chain(&Path { start: state.clone(), steps: Vec::new() }, Look::Normal)
            }
            None => Self::new(Arrangement::Chain, &[]),
        };
        Self { title: outcome.summary(), ..figure }
    }
}

fn chain(path: &Path<Described, Move>, end: Look) -> Figure {
    let mut figure = Figure::new(Arrangement::Chain, &[]);
    let mut last = figure.add(Node::of(&path.start));
    for (step, number) in path.steps.iter().zip(1_usize..) {
        let node = Node { badge: number.to_string(), ..Node::of(&step.state) };
        last = figure.add_child(Some(last), label(&step.by, step.cost), node);
    }
    figure.nodes[last].look = end;
    figure
}

/// Level by level, so that a subtree that is used again is drawn in full where it is nearest to the root.
fn tree(tree: &Tree<Described, Move>) -> Figure {
    let mut figure =
        Figure::new(Arrangement::Tree, &["An arc joins parts that are all needed. Double border: terminal."]);
    let mut drawn = vec![false; tree.nodes.len()];
    let mut waiting = VecDeque::from([(None, 0)]);
    while let Some((parent, index)) = waiting.pop_front() {
        let mut node = Node::of(&tree.nodes[index].state);
        match (&tree.nodes[index].reduced, std::mem::replace(&mut drawn[index], true)) {
            (None, _) => node.look = Look::Goal,
            (Some(_), true) => (node.look, node.note) = (Look::Faint, "as before".into()),
            (Some(rule), false) => {
                (node.note, node.needs_all) = (label(&rule.by, rule.cost), true);
                waiting.extend(rule.children.iter().map(|&child| (Some(figure.nodes.len()), child)));
            }
        }
        figure.add_child(parent, String::new(), node);
    }
    figure
}
