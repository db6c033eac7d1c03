//! A small graph with costs and a consistent heuristic.
//!
//! It has no cycle, so a search ends under every convention. Successors are in the order of their names, so the order of
//! the file and that of the alphabet agree.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;

use super::graph_points::is_worth_working;
use super::trial::checked;
use super::{Rng, table};
use crate::search::Options;

const NAMES: [&str; 10] = ["S", "A", "B", "C", "D", "E", "F", "H", "K", "Z"];
const LAYERS: [Range<usize>; 5] = [0..1, 1..4, 4..7, 7..9, 9..10];
const GOAL: usize = NAMES.len() - 1;
const MOST_EDGES: usize = 16;

/// For each state, its successors and the cost of the move to each.
struct Graph(Vec<Vec<(usize, u32)>>);

pub fn attempt(rng: &mut Rng, options: &Options) -> Option<String> {
    let graph = Graph::random(rng);
    let estimates = graph.estimates(rng)?;
    let is_small = graph.0.iter().flatten().count() <= MOST_EDGES;
    let text = is_small.then(|| graph.text(&estimates))?;
    is_worth_working(&checked(&text)?, options)?.then_some(text)
}

impl Graph {
    /// Each state has a parent in the layer above, at about its own place, which keeps the picture clear.
    fn random(rng: &mut Rng) -> Self {
        let mut edges = vec![Vec::new(); NAMES.len()];
        for (above, layer) in LAYERS.into_iter().tuple_windows() {
            for to in layer.clone() {
                let place = (to - layer.start) * above.len() + rng.random_range(0..above.len());
                let parent = above.start + place / layer.len();
                let near = above.clone().filter(|&from| from.abs_diff(parent) == 1);
                let beside = (to > layer.start).then(|| to - 1);
                let higher = (above.start > 0 && rng.random_bool(0.3))
                    .then(|| rng.random_range(above.start.saturating_sub(3)..above.start));
                let others = near.chain(beside).chain(higher).filter(|_| rng.random_bool(0.35)).collect_vec();
                others.into_iter().chain([parent]).for_each(|from| edges[from].push((to, rng.random_range(1..=12))));
            }
        }
        Self(edges)
    }

    /// From the goal backwards, each estimate is at most that of a successor and the move to it. No two are equal.
    fn estimates(&self, rng: &mut Rng) -> Option<Vec<u32>> {
        const MOST_AT_DEAD_END: u32 = 12;
        let mut estimates = vec![0; NAMES.len()];
        for state in (0..GOAL).rev() {
            let most = self.0[state].iter().map(|&(to, cost)| cost + estimates[to]).min().unwrap_or(MOST_AT_DEAD_END);
            let unused = (most - most / 3..=most).filter(|estimate| !estimates.contains(estimate)).collect_vec();
            estimates[state] = *unused.get(rng.random_range(0..unused.len().max(1)))?;
        }
        Some(estimates)
    }

    fn text(&self, estimates: &[u32]) -> String {
        let rules = NAMES.iter().zip(&self.0).filter(|(_, moves)| !moves.is_empty()).map(|(from, moves)| {
            format!(
                "{from} -> {}\n",
                moves.iter().map(|&(to, cost)| format!("{} cost {cost}", NAMES[to])).format(" | ")
            )
        });
        let heuristic = table("heuristic", NAMES.iter().zip(estimates.iter().copied()));
        format!("start {}\ngoal {}\n\n{}\n{heuristic}", NAMES[0], NAMES[GOAL], rules.format(""))
    }
}
