//! The bulk of a search's page: its events, its table and its solutions, with each state and move listed once.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::diagnostic::{Sources, Span};
use crate::locale::Language;
use crate::picture::figure::Node;
use crate::report::{Amount, Trace};
use crate::search::{Cost, Described, Move, Outcome, PolicyNode, Solution, Tree, TreeNode};
use crate::text::{clipped, printable};

const MOST_SOLUTIONS: usize = 100;
const MOST_IN_SOLUTION: usize = 5_000;

/// JSON, deflated and in Base64. A long trace repeats itself so much that this takes a tenth of the room.
pub fn compressed(outcome: &Outcome, trace: &Trace, language: Language, sources: &Sources) -> String {
    const LEVEL: u8 = 3;
    let json = recording(outcome, trace, language, sources);
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(printable(&json).as_bytes(), LEVEL))
}

/// Each event becomes text at once, since all of them as JSON values would take more memory than the search.
fn recording(outcome: &Outcome, trace: &Trace, language: Language, sources: &Sources) -> String {
    let mut index = Index::default();
    let events = trace.events().iter().map(|event| index.event(event)).join(",");
    let solutions = outcome.solutions.iter().take(MOST_SOLUTIONS).map(|it| index.solution(it)).collect_vec();
    let (table, row_events) = trace.indexed_table(language);
    let moves = index
        .moves
        .iter()
        .map(|(label, rule)| json!({ "label": label, "source": rule.and_then(|rule| source_line(rule, sources)) }));
    let rest = json!({
        "table": table,
        "rowEvents": row_events,
        "solutions": solutions,
        "states": index.states.into_values().collect_vec(),
        "moves": moves.collect_vec(),
    });
    format!(r#"[[{events}],{rest}]"#)
}

/// Numbers the states and the moves in the order in which they come.
#[derive(Default)]
pub struct Index {
    /// The name and the drawing of each, by its value.
    states: IndexMap<String, [String; 2]>,
    moves: IndexSet<(String, Option<Span>)>,
}

impl Index {
    pub fn state(&mut self, state: &Described) -> usize {
        let entry = self.states.entry(state.value.to_string());
        let number = entry.index();
        entry.or_insert_with(|| [state.name(), Node::of(state).text]);
        number
    }

    pub fn states(&mut self, states: &[Described]) -> Vec<usize> {
        states.iter().map(|state| self.state(state)).collect()
    }

    pub fn rule(&mut self, by: &Move) -> usize {
        self.moves.insert_full((by.name(), by.rule)).0
    }

    /// Every form of solution is a tree: a path has no branches, and a best state is a leaf.
    fn solution(&mut self, solution: &Solution<Described, Move>) -> Json {
        let tree = match solution {
            Solution::Path(path) | Solution::Play { line: path, .. } | Solution::Best { path: Some(path), .. } => {
                path.clone().into()
            }
            Solution::Tree(tree) => tree.clone(),
            Solution::Policy(policy) => {
                let node = |node: &PolicyNode<Described, Move>| TreeNode {
                    state: node.state.clone(),
                    reduced: node.decision.clone(),
                };
                let mut nodes = policy.nodes.iter().map(node).collect_vec();
                // A policy may lead back, which a tree does not.
                for (position, rule) in
                    nodes.iter_mut().enumerate().filter_map(|(at, node)| Some((at, node.reduced.as_mut()?)))
                {
                    rule.children.retain(|&child| child > position);
                }
                Tree { nodes }
            }
            Solution::Best { state, .. } | Solution::Assignment(state) => {
                Tree { nodes: vec![TreeNode { state: state.clone(), reduced: None }] }
            }
        };
        let nodes = tree.nodes.iter().take(MOST_IN_SOLUTION).map(|node| {
            let rule = node
                .reduced
                .as_ref()
                .map(|rule| json!({ "move": self.rule(&rule.by), "cost": amount(rule.cost), "parts": rule.children }));
            json!({ "state": self.state(&node.state), "rule": rule })
        });
        json!({ "amount": solution.amount().to_string(), "size": tree.nodes.len(), "nodes": nodes.collect_vec() })
    }
}

/// A number as the table writes it.
pub fn amount(cost: Cost) -> String {
    Amount::from(cost).to_string()
}

fn source_line(rule: Span, sources: &Sources) -> Option<Json> {
    let source = sources.containing(rule)?;
    let (index, line) = source.line_at(source.bytes(rule).start);
    Some(json!({ "file": source.name, "line": index + 1, "text": clipped(source.text[line].trim(), 200) }))
}
