//! What a picture shows, before anything has a place.

use itertools::Itertools;

use super::chart::Chart;
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::{Cost, Described, Move};
use crate::text::{clipped, printable};
use crate::value::Value;

/// A graph to draw, as DOT or SVG.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The first line of its caption.
    pub title: String,
    pub(super) language: Language,
    pub(super) legend: Vec<String>,
    pub(super) arrangement: Arrangement,
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default)]
pub enum Arrangement {
    /// From left to right, in rows.
    #[default]
    Chain,
    /// Children keep their order.
    Tree,
    Graph,
    /// The nodes are the points of its best values.
    Chart(Chart),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub text: String,
    /// Smaller lines under the text.
    pub note: String,
    /// A number or a sign on its corner.
    pub badge: String,
    pub look: Look,
    pub in_solution: bool,
    /// Whether an arc joins the edges that leave it.
    pub needs_all: bool,
    /// Where a figure is cut, the nodes of low rank stay.
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Normal,
    Goal,
    Solvable,
    Unsolvable,
    /// Not expanded, pruned, or drawn in full elsewhere.
    Faint,
    /// The point where the edges of one rule part.
    Junction,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub in_solution: bool,
    pub both_ways: bool,
}

impl Figure {
    pub(super) const MOST_IN_GRAPH: usize = 150;
    pub(super) const MOST_IN_TREE: usize = 300;
    const MOST_EDGES_IN_GRAPH: usize = 250;

    pub(super) fn new(arrangement: Arrangement, legend: &[&str], language: Language) -> Self {
        let legend = legend.iter().map(|&line| line.to_owned()).collect();
        Self { language, legend, arrangement, ..Self::default() }
    }

    pub(super) fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(super) fn add_child(&mut self, parent: Option<usize>, label: String, node: Node) -> usize {
        let to = self.add(node);
        self.edges.extend(parent.map(|from| Edge { from, to, label, ..Edge::default() }));
        to
    }

    /// In a tree, the edges between nodes of the solution are in it too.
    pub(super) fn join_solution(mut self) -> Self {
        for edge in &mut self.edges {
            edge.in_solution = self.nodes[edge.from].in_solution && self.nodes[edge.to].in_solution;
        }
        self
    }

    /// As much as can be laid out and read. The legend says what is left out.
    pub(super) fn cut(&self) -> Self {
        let (most, most_edges) = match self.arrangement {
            Arrangement::Tree => (Self::MOST_IN_TREE, usize::MAX),
            Arrangement::Chain | Arrangement::Graph => (Self::MOST_IN_GRAPH, Self::MOST_EDGES_IN_GRAPH),
            Arrangement::Chart(_) => return self.clone(),
        };
        let importance = |&index: &usize| (!self.nodes[index].in_solution, self.nodes[index].rank, index);
        let kept = (0..self.nodes.len()).k_smallest_by_key(most, importance).sorted().collect_vec();
        let mut cut = Self { title: self.title.clone(), ..Self::new(self.arrangement.clone(), &[], self.language) };
        cut.nodes = kept.iter().map(|&index| self.nodes[index].clone()).collect();
        let mut is_reached = vec![false; kept.len()];
        for edge in &self.edges {
            match (kept.binary_search(&edge.from), kept.binary_search(&edge.to)) {
                (Ok(from), Ok(to)) if cut.edges.len() < most_edges || edge.in_solution || !is_reached[to] => {
                    is_reached[to] = true;
                    cut.edges.push(Edge { from, to, ..edge.clone() });
                }
                (Ok(from), _) if !cut.nodes[from].note.ends_with('⋯') => {
                    cut.nodes[from].note = format!("{}\n⋯", cut.nodes[from].note).trim_start().to_owned();
                }
                _ => {}
            }
        }
        let counts = [cut.nodes.len(), self.nodes.len(), cut.edges.len(), self.edges.len()];
        let [nodes, all_nodes, edges, all_edges] = counts.map(|count| self.language.grouped(count));
        let omission = (nodes != all_nodes || edges != all_edges).then(|| {
            say!(
                self.language,
                "Cut to {nodes} of {all_nodes} nodes and {edges} of {all_edges} edges; ⋯ marks where it goes on.",
                nodes,
                all_nodes,
                edges,
                all_edges
            )
        });
        Self { legend: self.legend.iter().cloned().chain(omission).collect(), ..cut }
    }
}

impl Node {
    /// A `show` text is drawn as written; a record has a line for each field.
    pub fn of(state: &Described) -> Self {
        const MOST_LINES: usize = 40;
        let wrap = |line: String| textwrap::fill(&clipped(&line, 240), 32);
        let text = match (&state.picture, &state.value) {
            (Some(_), _) => state.drawing().replace('\t', "    "),
            (None, Value::Record(fields)) => {
                fields.iter().map(|(name, value)| wrap(format!("{name}: {value}"))).join("\n")
            }
            (None, value) => wrap(value.bare()),
        };
        let mut lines = text.lines().map(|line| clipped(line, 120)).take(MOST_LINES);
        let more = if text.lines().count() > MOST_LINES { "\n…" } else { "" };
        Self { text: printable(&(lines.join("\n") + more)).into_owned(), ..Self::default() }
    }
}

/// A move's label, and its cost unless that is 1.
pub fn label(by: &Move, cost: Cost) -> String {
    let cost = (cost != 1.0).then(|| Amount::from(cost).to_string());
    printable(&by.label.as_ref().map(|_| by.name()).into_iter().chain(cost).join(" · ")).into_owned()
}
