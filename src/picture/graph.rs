//! A figure in which each state stands once, and the parts of a rule meet at a junction.

use super::figure::{Arrangement, Edge, Figure, Look, Node};
use crate::limits::Halt;
use crate::locale::{Language, say};
use crate::search::{Choice, Described, Lotteries, Problem, Word, chance_text};
use std::collections::HashMap;

pub fn and_or_legend(language: Language) -> &'static str {
    say!(
        language,
        "An arc joins parts that are all needed. Double border: terminal. ✓ solvable, × unsolvable. Bold: the solution."
    )
}

/// The chances of the outcomes of a move; none in a problem without chance.
pub fn chances(problem: &mut dyn Problem, state: &[Word], Choice(position): Choice) -> Result<Vec<f64>, Halt> {
    if problem.as_chance().is_none() {
        return Ok(Vec::new());
    }
    Ok(Lotteries::of(problem, state)?.get(position).outcomes().map(|(chance, _)| chance).collect())
}

/// A state, a label and parts.
pub type RuleKey = (usize, String, Vec<usize>);

pub struct Graph {
    pub figure: Figure,
    states: HashMap<String, usize>,
    /// The edges of each rule application.
    rules: HashMap<RuleKey, std::ops::Range<usize>>,
    /// The edges between two states that have none back yet.
    one_way: HashMap<(usize, usize), usize>,
}

impl Graph {
    pub fn new(legend: &str, language: Language) -> Self {
        let figure = Figure::new(Arrangement::Graph, &[legend], language);
        Self { figure, states: HashMap::new(), rules: HashMap::new(), one_way: HashMap::new() }
    }

    pub fn find(&self, state: &Described) -> Option<usize> {
        self.states.get(&state.value.to_string()).copied()
    }

    pub fn state(&mut self, state: &Described) -> usize {
        let rank = self.figure.nodes.len();
        let unseen = || Node { look: Look::Faint, rank, ..Node::of(state) };
        *self.states.entry(state.value.to_string()).or_insert_with(|| self.figure.add(unseen()))
    }

    pub fn rule(&mut self, from: usize, label: String, parts: Vec<usize>) {
        let key = (from, label.clone(), parts);
        if self.rules.contains_key(&key) {
            return;
        }
        let first = self.figure.edges.len();
        let edges = if let [to] = key.2[..] {
            let edge = self.arrow(from, to, label);
            edge..edge + 1
        } else {
            // Where the figure is cut, a junction stays as long as all the states that it joins do.
            let rank = key.2.iter().fold(from, |rank, &part| rank.max(part));
            let junction = Node { look: Look::Junction, needs_all: true, rank, ..Node::default() };
            let from = self.figure.add_child(Some(from), label, junction);
            self.figure.edges.extend(key.2.iter().map(|&to| Edge { from, to, ..Edge::default() }));
            first..self.figure.edges.len()
        };
        self.rules.insert(key, edges);
    }

    /// As [`rule`](Self::rule), where chance picks one of the parts. With no chances, it is a plain rule.
    pub fn lottery(&mut self, from: usize, label: String, parts: Vec<usize>, chances: &[f64]) {
        let first = self.figure.edges.len();
        self.rule(from, label, parts);
        if let ([to_junction, outcomes @ ..], 2..) = (&mut self.figure.edges[first..], chances.len()) {
            self.figure.nodes[to_junction.to].needs_all = false;
            outcomes.iter_mut().zip(chances).for_each(|(edge, &chance)| edge.label = chance_text(chance));
        }
    }

    /// A move and its reverse share an edge.
    fn arrow(&mut self, from: usize, to: usize, label: String) -> usize {
        let edges = &mut self.figure.edges;
        if let Some(back) = self.one_way.remove(&(to, from)) {
            edges[back].both_ways = true;
            if edges[back].label != label {
                let [there, again] =
                    [&edges[back].label, &label].map(|label| if label.is_empty() { "1" } else { label });
                edges[back].label = format!("{there}\n{}: {again}", say!(self.figure.language, "back"));
            }
            return back;
        }
        self.one_way.insert((from, to), edges.len());
        edges.push(Edge { from, to, label, ..Edge::default() });
        edges.len() - 1
    }

    pub fn mark(&mut self, index: usize, look: Look) {
        let badge = match look {
            Look::Solvable => "✓",
            Look::Unsolvable => "×",
            _ => "",
        };
        let node = &mut self.figure.nodes[index];
        (node.look, node.badge, node.rank) = (look, badge.into(), index);
    }

    pub fn highlight_rule(&mut self, rule: &RuleKey) {
        for edge in &mut self.figure.edges[self.rules.get(rule).cloned().unwrap_or_default()] {
            edge.in_solution = true;
            let end = &mut self.figure.nodes[edge.to];
            end.in_solution |= end.look == Look::Junction;
        }
    }
}
