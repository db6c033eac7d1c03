//! A game tree of three plies, in which no two payoffs are equal.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::trial::{Trial, checked};
use super::{Rng, table};
use crate::search::{Event, Options};

/// The positions that have moves, level by level: the root, three of Min's, and two of Max's under each.
const NAMES: [&str; 10] = ["A", "B", "C", "D", "E", "F", "G", "H", "K", "M"];

/// The best move is not the first, nor the one towards the highest payoff; and alpha-beta cuts for both players.
pub fn attempt(rng: &mut Rng, options: &Options) -> Option<String> {
    let (upper, lower) = NAMES.split_at(4);
    let leaves_of = |parent: &&str| {
        (1..=rng.random_range(2..=3)).map(|at: u32| format!("{}{at}", parent.to_lowercase())).collect_vec()
    };
    let leaves = lower.iter().map(leaves_of).collect_vec();
    let mut payoffs = (1..=20).collect_vec();
    payoffs.shuffle(rng);
    let payoffs = leaves.iter().flatten().zip(payoffs).collect_vec();
    let moves = [upper[1..].join(" | ")].into_iter().chain(lower.chunks(2).map(|pair| pair.join(" | ")));
    let moves = moves.chain(leaves.iter().map(|leaves| leaves.join(" | ")));
    let rules = NAMES.iter().zip(moves).map(|(from, to)| format!("{from} -> {to}\n")).join("");
    let text = format!("start {}\n\n{rules}\n{}", NAMES[0], table("payoff", payoffs.iter().copied()));

    let trial = Trial::run(&checked(&text)?, options)?;
    let highest = payoffs.iter().max_by_key(|(_, payoff)| payoff)?.0;
    let towards_highest = upper[1 + leaves.iter().position(|leaves| leaves.contains(highest))? / 2];
    let is_hidden = ![upper[1], towards_highest].contains(&trial.path()[1].as_str());
    let is_cut_at = |ply| {
        trial
            .events
            .iter()
            .any(|event| matches!(event, Event::Leave { depth, pruned, .. } if *depth == ply && !pruned.is_empty()))
    };
    (is_hidden && (trial.outcome.strategy == "minimax" || is_cut_at(1) && is_cut_at(2))).then_some(text)
}
