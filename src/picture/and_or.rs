//! The AND/OR graph that a reduction strategy saw.

use itertools::Itertools;

use super::figure::{Figure, Look, label};
use super::graph::{Graph, and_or_legend};
use crate::locale::Language;
use crate::search::{Described, Event, Mark, Move, Outcome, Solution, Tree};

pub fn draw(events: &[Event], outcome: &Outcome, language: Language) -> Figure {
    let mut graph = Graph::new(and_or_legend(language), language);
    for event in events {
        match event {
            Event::Reduce { state, rules, .. } => {
                let from = graph.state(state);
                if graph.figure.nodes[from].look == Look::Faint {
                    graph.mark(from, Look::Normal);
                }
                for (by, cost, parts) in rules {
                    let parts = parts.iter().map(|part| graph.state(part)).collect();
                    graph.rule(from, label(by, *cost), parts);
                }
            }
            Event::Mark { state, mark, .. } => graph.note_mark(state, mark),
            _ => {}
        }
    }
    match outcome.solutions.first() {
        Some(Solution::Tree(tree)) => graph.highlight(tree),
        Some(Solution::Path(path)) => graph.highlight(&path.clone().into()),
        _ => {}
    }
    graph.figure
}

impl Graph {
    fn note_mark(&mut self, state: &Described, mark: &Mark) {
        let index = self.state(state);
        match mark {
            Mark::Terminal => self.mark(index, Look::Goal),
            Mark::Solved { .. } => self.mark(index, Look::Solvable),
            Mark::Unsolvable => self.mark(index, Look::Unsolvable),
            _ => {}
        }
    }

    fn highlight(&mut self, tree: &Tree<Described, Move>) {
        let indices = tree.nodes.iter().map(|node| self.find(&node.state)).collect_vec();
        for (node, index) in tree.nodes.iter().zip(&indices).filter_map(|(node, &index)| Some((node, index?))) {
            self.figure.nodes[index].in_solution = true;
            self.mark(index, if node.reduced.is_some() { Look::Solvable } else { Look::Goal });
            if let Some(rule) = &node.reduced {
                let parts = rule.children.iter().filter_map(|&child| indices[child]).collect();
                self.highlight_rule(&(index, label(&rule.by, rule.cost), parts));
            }
        }
    }
}
