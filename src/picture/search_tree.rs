//! The tree that a path strategy grows, numbered in order of expansion. Each round has a root of its own.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::{Arrangement, Figure, Look, Node, label};
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::{self, Action, Cost, Event, Step};
use crate::text::{clipped, printable};

const MOST_DOMAINS: usize = 12;

pub fn draw(events: &[Event], language: Language) -> Figure {
    let legend = say!(
        language,
        ["Numbers: the order of expansion. Dashed: never expanded. Double border: goal. Bold: the solution."]
    );
    let mut growth = Growth { figure: Figure::new(Arrangement::Tree, &legend, language), ..Growth::default() };
    for event in events {
        match event {
            Event::Round { limit, value } => {
                growth.waiting.clear();
                (growth.taken, growth.round) = (0, format!("{} {}", language.translate(limit), Amount::from(*value)));
            }
            Event::Step(step) => growth.take(step),
            _ => {}
        }
    }
    let best = growth.goals.iter().rev().min_by(|a, b| a.0.total_cmp(&b.0)).map(|&(_, goal)| goal);
    for index in std::iter::successors(best, |&index| growth.parents[index]) {
        growth.figure.nodes[index].in_solution = true;
    }
    growth.figure.join_solution()
}

#[derive(Default)]
struct Growth {
    figure: Figure,
    parents: Vec<Option<usize>>,
    /// The nodes that have not been taken, by their ids in the events and their states.
    waiting: HashMap<(u64, String), usize>,
    goals: Vec<(Cost, usize)>,
    taken: usize,
    round: String,
}

impl Growth {
    fn take(&mut self, step: &Step) {
        let index = self.waiting.remove(&key(&step.node)).unwrap_or_else(|| self.plant(None, &step.node));
        let node = &mut self.figure.nodes[index];
        if !step.domains.is_empty() {
            let more = (step.domains.len() > MOST_DOMAINS).then(|| "…".to_owned());
            let lines =
                step.domains.iter().take(MOST_DOMAINS).map(|domain| clipped(&domain.to_string(), 60).into_owned());
            node.note = printable(&lines.chain(more).join("\n")).into_owned();
        }
        self.taken += usize::from(step.action != Action::Prune);
        (node.look, node.badge) = match step.action {
            Action::Expand => (Look::Normal, self.taken.to_string()),
            Action::Goal => (Look::Goal, self.taken.to_string()),
            Action::Prune => (Look::Faint, "×".into()),
        };
        if step.action == Action::Goal {
            self.goals.push((step.node.g.unwrap_or(0.0), index));
        }
        for successor in &step.successors {
            let child = self.plant(Some(index), successor);
            self.waiting.insert(key(successor), child);
        }
    }

    fn plant(&mut self, parent: Option<usize>, node: &search::Node) -> usize {
        let measures = [("g", node.g), ("h", node.h), ("f", node.f)];
        let measures =
            measures.iter().filter_map(|&(name, measure)| Some(format!("{name}={}", Amount::from(measure?))));
        let round = Some(self.round.clone()).filter(|round| parent.is_none() && !round.is_empty());
        let note = [measures.format(" ").to_string()].into_iter().chain(round).join("\n").trim_start().to_owned();
        let label = node.by.as_ref().map(|(by, cost)| label(by, *cost)).unwrap_or_default();
        self.parents.push(parent);
        let planted = Node { note, look: Look::Faint, ..Node::of(&node.state) };
        self.figure.add_child(parent, label, planted)
    }
}

fn key(node: &search::Node) -> (u64, String) {
    (node.id, node.state.name())
}
