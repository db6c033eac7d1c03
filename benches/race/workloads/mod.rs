//! One file for each workload: its inputs, its races, and its twin written by hand.

mod graph;
mod hanoi;
mod maze;
mod pancakes;
mod salesman;
mod start_up;
mod tiles;

use crate::race::Race;

const WORKLOADS: &[&[Race]] = &[
    // Paths.
    tiles::RACES,
    hanoi::RACES,
    pancakes::RACES,
    salesman::RACES,
    maze::RACES,
    // Sizes.
    start_up::RACES,
    graph::RACES,
];

pub fn all() -> impl Iterator<Item = &'static Race> {
    WORKLOADS.iter().copied().flatten()
}
