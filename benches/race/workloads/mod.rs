//! One file for each workload: its inputs, its races, and its twin written by hand.

mod connect_four;
mod derived;
mod graph;
mod hanoi;
mod matrix_chain;
mod maze;
mod natural;
mod pancakes;
mod salesman;
mod start_up;
mod tiles;
mod tour;

use crate::race::Race;

const WORKLOADS: &[&[Race]] = &[
    // Paths.
    tiles::RACES,
    hanoi::RACES,
    pancakes::RACES,
    salesman::RACES,
    maze::RACES,
    natural::RACES,
    derived::RACES,
    // Reductions, optimisations and games.
    matrix_chain::RACES,
    tour::RACES,
    connect_four::RACES,
    // Sizes.
    start_up::RACES,
    graph::RACES,
];

pub fn all() -> impl Iterator<Item = &'static Race> {
    WORKLOADS.iter().copied().flatten()
}
