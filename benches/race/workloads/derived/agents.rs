//! A* with the greatest of six additive partitions of the agents into fours.

use itertools::Itertools;
use serde::Deserialize;

use super::patterns::{PatternDatabase, greatest_sum, present, shuffles, state_of, with};
use super::search::{Cost, Space, astar};

#[derive(Deserialize)]
pub struct Instance {
    before: Vec<String>,
    after: Vec<String>,
}

pub fn solve(Instance { before, after }: Instance) -> Cost {
    let squares = open_squares(&before);
    let adjacent = |a: &Square, b: &Square| a.x.abs_diff(b.x) + a.y.abs_diff(b.y) == 1;
    let neighbours = |a| squares.iter().positions(|b| adjacent(a, b)).map(|square| square as u8).collect();
    let map = Map { neighbours: squares.iter().map(neighbours).collect() };
    let goal = places(&open_squares(&after));
    let database = |agents: &[usize]| PatternDatabase::new(&map, goal, agents.iter().map(|&a| (a, squares.len())));
    let orders = shuffles(0..present(goal).count()).take(6);
    let partitions = orders.map(|order| order.chunks(4).map(database).collect()).collect_vec();
    astar(&map, places(&squares), goal, |state| greatest_sum(&partitions, state))
}

struct Square {
    x: usize,
    y: usize,
    sign: u8,
}

fn open_squares(rows: &[String]) -> Vec<Square> {
    let squares =
        (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.bytes()).map(move |(x, sign)| Square { x, y, sign }));
    squares.filter(|square| square.sign != b'#').collect()
}

fn places(squares: &[Square]) -> [u8; 8] {
    state_of(squares.iter().positions(|square| square.sign != b'.').sorted_by_key(|&place| squares[place].sign))
}

struct Map {
    neighbours: Vec<Vec<u8>>,
}

impl Space for Map {
    /// The square of each agent.
    type State = [u8; 8];

    fn successors(&self, state: Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        let taken = present(state).fold(0u64, |taken, (_, square)| taken | 1 << square);
        for (agent, square) in present(state) {
            for &to in self.neighbours[usize::from(square)].iter().filter(|&to| taken >> to & 1 == 0) {
                visit(with(state, agent, to), 1);
            }
        }
    }
}
