//! A game tree with its backed-up values and the branches that cuts spared. Of several rounds, the last is drawn.

use super::figure::{Arrangement, Figure, Look, Node, label};
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::{Described, Event, Outcome, Player, Solution};

pub fn draw(events: &[Event], outcome: &Outcome, language: Language) -> Figure {
    let legend = say!(language, ["▲ Max to move, ▼ Min to move, with the value. Dashed: pruned. Bold: the best line."]);
    let mut figure = Figure::new(Arrangement::Tree, &legend, language);
    let last_root = events
        .iter()
        .rposition(|event| matches!(event, Event::Enter { depth: 0, .. } | Event::Chance { depth: 0, .. }))
        .unwrap_or(0);
    let best_line: Vec<&Described> = match outcome.solutions.first() {
        Some(Solution::Play { line, .. }) => line.states().collect(),
        _ => Vec::new(),
    };
    if events.iter().any(|event| matches!(event, Event::Chance { .. })) {
        figure.legend.push(say!(language, "● chance picks, with the mean value.").into());
    }
    let mut line: Vec<usize> = Vec::new();
    for event in &events[last_root..] {
        match event {
            Event::Enter { state, by, .. } | Event::Chance { state, by, .. } => {
                let parent = line.last().copied();
                let follows = parent.is_none_or(|parent| figure.nodes[parent].in_solution);
                let node = Node {
                    note: match event {
                        Event::Enter { player: Player::Max, .. } => "▲",
                        Event::Enter { .. } => "▼",
                        _ => "●",
                    }
                    .into(),
                    in_solution: follows && best_line.get(line.len()) == Some(&state),
                    rank: line.len(),
                    ..Node::of(state)
                };
                line.push(figure.add_child(parent, label(by, 1.0), node));
            }
            Event::Leave { value, leaf, window, pruned, .. } => {
                let Some(index) = line.pop() else { continue };
                let node = &mut figure.nodes[index];
                let value = Amount::from(*value);
                node.note = match (leaf, window) {
                    (true, _) => value.to_string(),
                    (false, None) => format!("{} {value}", node.note),
                    (false, Some((alpha, beta))) => {
                        format!("{} {value}\nα={} β={}", node.note, Amount::from(*alpha), Amount::from(*beta))
                    }
                };
                for state in pruned {
                    let rank = line.len() + 1;
                    let spared = Node { look: Look::Faint, badge: "×".into(), rank, ..Node::of(state) };
                    figure.add_child(Some(index), String::new(), spared);
                }
            }
            _ => {}
        }
    }
    figure.join_solution()
}
