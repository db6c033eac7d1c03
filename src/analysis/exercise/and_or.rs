//! A small AND/OR graph without cycles, with costs and an admissible heuristic.

use std::num::NonZeroUsize;
use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::trial::{Trial, checked};
use super::{Rng, table};
use crate::model::Model;
use crate::search::{Event, Mark, Options, Solution, SolutionCount};

const NAMES: [&str; 12] = ["A", "B", "C", "D", "E", "F", "G", "H", "K", "L", "M", "N"];
/// The subproblems of the last layer have no rules.
const LAYERS: [Range<usize>; 4] = [0..1, 1..4, 4..8, 8..12];
const RULES_EACH: [RangeInclusive<usize>; 3] = [2..=2, 1..=2, 0..=1];

struct Graph {
    rules: Vec<Rule>,
    is_terminal: Vec<bool>,
    estimates: Vec<u32>,
}

struct Rule {
    head: usize,
    parts: Vec<usize>,
    cost: u32,
}

pub fn attempt(rng: &mut Rng, options: &Options) -> Option<String> {
    let graph = Graph::random(rng)?;
    let text = graph.text(graph.rules.iter().enumerate());
    let model = checked(&text)?;
    let trial = Trial::run(&model, options)?;
    let fails = |event: &Event| matches!(event, Event::Mark { mark: Mark::Unsolvable, .. });
    let Solution::Tree(tree) = &trial.outcome.solutions[0] else { return None };
    let first_rule_loses = tree.nodes[0].reduced.as_ref()?.by.name() != "R1";
    let makes_its_point = first_rule_loses && trial.events.iter().any(fails) && trial.order().len() >= 5;
    let is_textual = trial.outcome.strategy.starts_with("andor");
    (makes_its_point && has_one_cheapest_tree(&model)? && (is_textual || graph.has_no_ties(&model)?)).then_some(text)
}

/// There must be a choice of trees, too.
fn has_one_cheapest_tree(model: &Model) -> Option<bool> {
    let two = NonZeroUsize::new(2).map(SolutionCount::Cheapest);
    let trees = Trial::run(model, &Options { solutions: two, ..Options::using("auto") })?.outcome.solutions;
    Some(trees.len() == 2 && trees[0].amount() != trees[1].amount())
}

impl Graph {
    /// `None` unless every subproblem is a part of some rule.
    fn random(rng: &mut Rng) -> Option<Self> {
        let mut rules = Vec::new();
        for ((layer, below), counts) in LAYERS.into_iter().tuple_windows().zip(RULES_EACH) {
            for head in layer.clone() {
                let count = rng.random_range(counts.clone());
                let middle = below.start + (2 * (head - layer.start) + 1) * below.len() / (2 * layer.len());
                for _ in 0..count {
                    let size = if rng.random_bool(0.7) { 2 } else { 1 };
                    let parts = below.clone().filter(|part| part.abs_diff(middle) <= 1).sample(rng, size);
                    rules.push(Rule {
                        head,
                        parts: parts.into_iter().sorted().collect(),
                        cost: rng.random_range(1..=6),
                    });
                }
            }
        }
        let is_used = |state| rules.iter().any(|rule: &Rule| rule.parts.contains(&state));
        if !(1..NAMES.len()).all(is_used) || !rules.iter().map(|rule| (rule.head, &rule.parts)).all_unique() {
            return None;
        }
        let is_leaf = |state| rules.iter().all(|rule| rule.head != state);
        let is_terminal = (0..NAMES.len()).map(|state| is_leaf(state) && rng.random_bool(0.75)).collect();
        Some(Self { rules, is_terminal, estimates: vec![0; NAMES.len()] }.estimated(rng))
    }

    /// From the leaves up, each estimate is at most what any rule and the estimates of its parts come to.
    fn estimated(mut self, rng: &mut Rng) -> Self {
        const MOST_AT_DEAD_END: u32 = 4;
        for state in (0..NAMES.len()).rev().filter(|&state| !self.is_terminal[state]) {
            let total = |rule: &Rule| rule.cost + rule.parts.iter().map(|&part| self.estimates[part]).sum::<u32>();
            let most = self.rules.iter().filter(|rule| rule.head == state).map(total).min().unwrap_or(MOST_AT_DEAD_END);
            self.estimates[state] = rng.random_range(most.div_ceil(2)..=most);
        }
        self
    }

    /// AO\* takes the first of equal rules, so a tie would show once their order is turned round.
    fn has_no_ties(&self, model: &Model) -> Option<bool> {
        let turned = checked(&self.text(self.rules.iter().enumerate().rev()))?;
        let order = |model| Some(Trial::run(model, &Options::using("aostar"))?.order());
        Some(order(model)? == order(&turned)?)
    }

    fn text<'a>(&self, numbered: impl Iterator<Item = (usize, &'a Rule)>) -> String {
        let rules = numbered.map(|(at, Rule { head, parts, cost })| {
            let number = at + 1;
            format!(
                "R{number}: {} -> {} cost {cost}\n",
                NAMES[*head],
                parts.iter().map(|&part| NAMES[part]).format(", ")
            )
        });
        let terminals = NAMES.iter().zip(&self.is_terminal).filter(|(_, is)| **is).map(|(name, _)| name).join(", ");
        let heuristic = table("heuristic", NAMES.iter().zip(self.estimates.iter().copied()));
        format!("start {}\nterminal {{{terminals}}}\n\n{}\n{heuristic}", NAMES[0], rules.format(""))
    }
}
