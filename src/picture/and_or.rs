//! The AND/OR graph that a reduction strategy saw.

use itertools::Itertools;

use super::figure::{Figure, Look, Phase, label};
use super::graph::{Graph, and_or_legend};
use crate::locale::Language;
use crate::search::{Described, Event, Mark, Move, Outcome, Solution, Tree};

pub fn draw(events: &[Event], outcome: &Outcome, language: Language) -> Figure {
    let mut graph = Graph::new(and_or_legend(language), language);
    let mut line = Vec::new();
    for (now, event) in events.iter().enumerate() {
        match event {
            Event::Reduce { depth, state, rules } => {
                let from = graph.state(state, now);
                if graph.figure.nodes[from].look == Look::Faint {
                    graph.mark(from, Look::Normal);
                }
                for (by, cost, parts) in rules {
                    let parts = parts.iter().map(|part| graph.state(part, now)).collect();
                    graph.rule(from, label(by, *cost), parts, now);
                }
                graph.figure.nodes[from].phases.push((now, Phase::Closed));
                graph.figure.nodes[from].visits.push((now, None));
                line.resize(*depth, from);
                line.push(from);
            }
            Event::Try { depth, rule, .. } => {
                if let Some(&from) = line.get(*depth) {
                    graph.figure.nodes[from].visits.push((now, rule.rule));
                }
            }
            Event::Mark { state, mark, .. } => graph.note_mark(state, mark, now),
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
    fn note_mark(&mut self, state: &Described, mark: &Mark, now: usize) {
        let index = self.state(state, now);
        let (verdict, rule): (_, Option<&Move>) = match mark {
            Mark::Terminal => (Some((Look::Goal, Phase::Solved)), None),
            Mark::Solved { rule, .. } => (Some((Look::Solvable, Phase::Solved)), Some(rule)),
            Mark::Unsolvable => (Some((Look::Unsolvable, Phase::Dropped)), None),
            Mark::Revised { rule, .. } => (None, Some(rule)),
            _ => (None, None),
        };
        if let Some((look, phase)) = verdict {
            self.mark(index, look);
            self.figure.nodes[index].phases.push((now, phase));
        }
        self.figure.nodes[index].visits.push((now, rule.and_then(|rule| rule.rule)));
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
