//! Replays a path or a tree against the rules.

use itertools::Itertools;

use super::claim::{Claim, Claimed, Form, agrees};
use super::invalid;
use crate::analysis::MOST_NAMED;
use crate::kind::Kind;
use crate::limits::Halt;
use crate::report::Amount;
use crate::search::{Choice, Cost, Reductions, Run, State, Word};
use crate::text::{clipped, listed, normal};
use crate::value::Value;

pub struct Replayed {
    pub cost: Amount,
    /// The moves, each parent's before its children's.
    pub choices: Vec<Choice>,
}

pub fn replay(run: &mut Run, claim: &Claim) -> Result<Replayed, Halt> {
    Replay { run, claim }.whole()
}

struct Replay<'a, 'r> {
    run: &'a mut Run<'r>,
    claim: &'a Claim<'a>,
}

/// A rule application that exists.
struct Offer {
    choice: Choice,
    cost: Cost,
    parts: Vec<(State, Value)>,
}

impl Replay<'_, '_> {
    fn whole(&mut self) -> Result<Replayed, Halt> {
        let nodes = &self.claim.nodes;
        let circular = |node| invalid(format!("node {node} is part of its own solution"));
        let order = self.claim.parents_first().map_err(circular)?;
        let mut states: Vec<Option<State>> = vec![None; nodes.len()];
        let mut costs = vec![Amount::Whole(0); nodes.len()];
        let mut choices = Vec::new();
        states[0] = Some(self.start()?);
        for &index in &order {
            self.run.watch.poll()?;
            let state = states[index].take().expect("a parent is replayed before its children");
            if let Some(offer) = self.step(index, &state)? {
                costs[index] = offer.cost.into();
                choices.push(offer.choice);
                nodes[index]
                    .children
                    .iter()
                    .zip(offer.parts)
                    .for_each(|(&child, (part, _))| states[child] = Some(part));
            }
        }
        for &index in order.iter().rev() {
            costs[index] = nodes[index].children.iter().fold(costs[index], |sum, &child| sum + costs[child]);
        }
        match self.claim.cost {
            Some(claimed) if !agrees(claimed, costs[0].real()) => {
                Err(invalid(format!("the solution costs {}, not {}", costs[0], Amount::from(claimed))).into())
            }
            _ => Ok(Replayed { cost: costs[0], choices }),
        }
    }

    fn start(&mut self) -> Result<State, Halt> {
        let start = self.run.problem.start()?.ok_or_else(|| invalid("the problem has no start".into()))?;
        let value = self.run.problem.describe(&start)?.value;
        let claimed = &self.claim.nodes[0];
        if !claimed.is(&value) {
            return Err(invalid(format!("the solution starts at {claimed}, but the start is {}", shown(&value))).into());
        }
        Ok(start)
    }

    /// The cheapest rule application that does what a node claims; none where it rightly ends.
    fn step(&mut self, index: usize, state: &[Word]) -> Result<Option<Offer>, Halt> {
        let node = &self.claim.nodes[index];
        let is_goal = self.run.problem.is_goal(state)?;
        let is_game = self.run.problem.facts().kind == Kind::Game;
        let may_end_anywhere =
            is_game || self.run.problem.as_optimisation().is_some_and(|problem| !problem.has_goals());
        if node.children.is_empty() && (is_goal || may_end_anywhere) {
            return Ok(None);
        }
        let place = match self.claim.form {
            Form::Path => format!("step {}", index + 1),
            Form::Tree => format!("node {index}"),
        };
        if is_goal && is_game {
            return Err(invalid(format!("{place}: the game is over at {node}")).into());
        }
        let children = node.children.iter().map(|&child| &self.claim.nodes[child]).collect_vec();
        let offers = self.offers(state)?;
        let possible = offers.iter().take(MOST_NAMED).map(Offer::to_string).collect_vec();
        let count = offers.len();
        let mut fitting = offers.into_iter().filter_map(|offer| offer.arranged_as(&children)).collect_vec();
        let route = format!("from {node} to {}", clipped(&children.iter().join(", "), 300));
        if fitting.is_empty() {
            return Err(match (children.len(), self.claim.form) {
                (0, Form::Path) => invalid(format!("the path ends at {node}, which is not a goal")),
                (0, Form::Tree) => invalid(format!("{place}: {node} is a leaf, but it is not terminal")),
                _ if count == 0 => invalid(format!("{place}: no rule leads {route}, or anywhere else")),
                _ => invalid(format!("{place}: no rule leads {route}"))
                    .help(format!("the rules lead to {}", listed(&possible, count))),
            }
            .into());
        }
        fitting.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut moves = Vec::new();
        for offer in fitting {
            let label = self.run.problem.describe_move(state, offer.choice)?.label;
            let named_right = label.as_deref().zip(node.operator).is_none_or(|(label, claimed)| names(claimed, label));
            if named_right && node.cost.is_none_or(|claimed| agrees(claimed, offer.cost)) {
                return Ok(Some(offer));
            }
            moves.push(described(label.as_deref(), Some(offer.cost)));
        }
        let moves = moves.join(" or ");
        let claimed = described(node.operator, node.cost);
        Err(invalid(format!("{place}: the way {route} is {moves}, not {claimed}")).into())
    }

    fn offers(&mut self, state: &[Word]) -> Result<Vec<Offer>, Halt> {
        self.run.count_expansion()?;
        let mut reductions = Reductions::new(state.len());
        reductions.append_from(self.run.problem, state)?;
        let offers = reductions.iter().enumerate().map(|(index, reduction)| {
            let parts =
                reduction.states().map(|part| Ok::<_, Halt>((part.into(), self.run.problem.describe(part)?.value)));
            Ok(Offer { choice: Choice(index), cost: reduction.cost, parts: parts.try_collect()? })
        });
        let offers: Vec<Offer> = offers.collect::<Result<_, Halt>>()?;
        if self.run.problem.as_chance().is_none() {
            return Ok(offers);
        }
        // A line of play goes on from any one outcome of a move.
        let each =
            |Offer { choice, cost, parts }| parts.into_iter().map(move |it| Offer { choice, cost, parts: vec![it] });
        Ok(offers.into_iter().flat_map(each).collect())
    }
}

impl Offer {
    /// The offer with its parts in the order of `children`, if they are the same states.
    fn arranged_as(mut self, children: &[&Claimed]) -> Option<Self> {
        if self.parts.len() != children.len() {
            return None;
        }
        for (index, child) in children.iter().enumerate() {
            let found = self.parts[index..].iter().position(|(_, value)| child.is(value))?;
            self.parts.swap(index, index + found);
        }
        Some(self)
    }
}

impl std::fmt::Display for Offer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.parts[..] {
            [(_, only)] => out.write_str(&shown(only)),
            parts => write!(out, "({})", parts.iter().map(|(_, value)| shown(value)).format(" and ")),
        }
    }
}

/// A label may be given without its arguments, and with other spacing.
pub fn names(claimed: &str, label: &str) -> bool {
    let claimed = normal(claimed).replace(' ', "");
    label.replace(' ', "") == claimed || label.split('(').next() == Some(&claimed)
}

fn described(label: Option<&str>, cost: Option<Cost>) -> String {
    let label = label.map(|label| format!("by {label}"));
    label.into_iter().chain(cost.map(|cost| format!("at cost {}", Amount::from(cost)))).join(" ")
}

fn shown(value: &Value) -> String {
    clipped(&value.bare(), 120).into_owned()
}
