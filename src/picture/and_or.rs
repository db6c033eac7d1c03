//! Graphs in which each state stands once: what a reduction strategy saw, or the whole space.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::{Arrangement, Edge, Figure, Look, Node, Phase, label};
use crate::analysis::{Sample, Sampled};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::search::{Described, Event, Mark, Move, Outcome, Problem, Solution, Tree};

const AND_OR_LEGEND: &str =
    "An arc joins parts that are all needed. Double border: terminal. ✓ solvable, × unsolvable. Bold: the solution.";

pub fn draw(events: &[Event], outcome: &Outcome) -> Figure {
    let mut graph = Graph::new(AND_OR_LEGEND);
    let mut line = Vec::new();
    for (now, event) in events.iter().enumerate() {
        match event {
            Event::Reduce { depth, state, rules } => {
                let from = graph.state(state, now);
                if graph.figure.nodes[from].look == Look::Faint {
                    graph.mark(from, Look::Plain);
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
                line.get(*depth).into_iter().for_each(|&from| graph.figure.nodes[from].visits.push((now, rule.rule)));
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

impl Figure {
    /// The states that can be reached from the start, or the nearest of them, with a cheapest solution.
    pub fn of_space(problem: &mut dyn Problem, watch: &Watch) -> Result<Self, Halt> {
        let sample = Sample::around_start(problem, Self::MOST_IN_GRAPH * 2 / 3, watch)?;
        if sample.states.is_empty() {
            return Err(Diagnostic::error("missing-start", "the problem has no start to draw the states from").into());
        }
        let (solved, kind, is_whole) = (sample.solve(watch)?, problem.facts().kind, sample.is_whole());
        let mut graph = Graph::new(match kind {
            Kind::Path => "Double border: goal. Bold: the cheapest path among these states.",
            Kind::Reduction => AND_OR_LEGEND,
            Kind::Game => "Double border: terminal.",
            Kind::Optimisation => "An arrow leads to a neighbour.",
        });
        for id in sample.ids() {
            let index = graph.figure.add(Node::of(&problem.describe(sample.state(id))?));
            let look = match (&sample.states[index], kind, solved[index]) {
                (Sampled::Goal, ..) => Look::Goal,
                (Sampled::Unvisited, ..) => Look::Faint,
                (_, Kind::Reduction, Some(_)) => Look::Solvable,
                (_, Kind::Reduction, None) if is_whole => Look::Unsolvable,
                _ => Look::Plain,
            };
            graph.mark(index, look);
        }
        let mut keys = Vec::new();
        for rule in &sample.rules {
            let label = label(&problem.describe_move(sample.state(rule.from), rule.choice)?, rule.cost);
            let parts = sample.parts(rule).iter().map(|part| part.index()).collect_vec();
            graph.rule(rule.from.index(), label.clone(), parts.clone(), 0);
            keys.push((rule.from.index(), label, parts));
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

/// A state, a label and parts.
type RuleKey = (usize, String, Vec<usize>);

struct Graph {
    figure: Figure,
    states: HashMap<String, usize>,
    /// The edges of each rule application.
    rules: HashMap<RuleKey, std::ops::Range<usize>>,
    /// The edges between two states that have none back yet.
    one_way: HashMap<(usize, usize), usize>,
}

impl Graph {
    fn new(legend: &str) -> Self {
        let figure = Figure::new(Arrangement::Graph, &[legend]);
        Self { figure, states: HashMap::new(), rules: HashMap::new(), one_way: HashMap::new() }
    }

    fn state(&mut self, state: &Described, now: usize) -> usize {
        let rank = self.figure.nodes.len();
        let unseen = || Node { look: Look::Faint, phases: vec![(now, Phase::Open)], rank, ..Node::of(state) };
        *self.states.entry(state.value.to_string()).or_insert_with(|| self.figure.add(unseen()))
    }

    fn rule(&mut self, from: usize, label: String, parts: Vec<usize>, now: usize) {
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
            let (phases, rank) = (vec![(now, Phase::Closed)], key.2.iter().fold(from, |rank, &part| rank.max(part)));
            let junction = Node { look: Look::Junction, needs_all: true, phases, rank, ..Node::default() };
            let from = self.figure.add_child(Some(from), label, junction);
            self.figure.edges.extend(key.2.iter().map(|&to| Edge { from, to, ..Edge::default() }));
            first..self.figure.edges.len()
        };
        self.rules.insert(key, edges);
    }

    /// A move and its reverse share an edge.
    fn arrow(&mut self, from: usize, to: usize, label: String) -> usize {
        let edges = &mut self.figure.edges;
        if let Some(back) = self.one_way.remove(&(to, from)) {
            edges[back].both_ways = true;
            if edges[back].label != label {
                let [there, again] =
                    [&edges[back].label, &label].map(|label| if label.is_empty() { "1" } else { label });
                edges[back].label = format!("{there}\nback: {again}");
            }
            return back;
        }
        self.one_way.insert((from, to), edges.len());
        edges.push(Edge { from, to, label, ..Edge::default() });
        edges.len() - 1
    }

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

    fn mark(&mut self, index: usize, look: Look) {
        let badge = match look {
            Look::Solvable => "✓",
            Look::Unsolvable => "×",
            _ => "",
        };
        let node = &mut self.figure.nodes[index];
        (node.look, node.badge, node.rank) = (look, badge.into(), index);
    }

    fn highlight(&mut self, tree: &Tree<Described, Move>) {
        let indices =
            tree.nodes.iter().map(|node| self.states.get(&node.state.value.to_string()).copied()).collect_vec();
        for (node, index) in tree.nodes.iter().zip(&indices).filter_map(|(node, &index)| Some((node, index?))) {
            self.figure.nodes[index].in_solution = true;
            self.mark(index, if node.reduced.is_some() { Look::Solvable } else { Look::Goal });
            if let Some(rule) = &node.reduced {
                let parts = rule.children.iter().filter_map(|&child| indices[child]).collect();
                self.highlight_rule(&(index, label(&rule.by, rule.cost), parts));
            }
        }
    }

    fn highlight_rule(&mut self, rule: &RuleKey) {
        for edge in &mut self.figure.edges[self.rules.get(rule).cloned().unwrap_or_default()] {
            edge.in_solution = true;
            let end = &mut self.figure.nodes[edge.to];
            end.in_solution |= end.look == Look::Junction;
        }
    }
}
