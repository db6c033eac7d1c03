//! A* with the greatest of four additive partitions of the blocks, taken five at a time in the order of the towers.

use itertools::Itertools;
use serde::Deserialize;

use super::patterns::{PatternDatabase, greatest_sum, present, state_of, with};
use super::search::{Cost, Space, astar};

#[derive(Deserialize)]
pub struct Instance {
    towers: Vec<String>,
    wanted: Vec<String>,
}

pub fn solve(Instance { towers, wanted }: Instance) -> Cost {
    let letters = wanted.concat();
    let table = letters.len();
    let block = |letter: char| letters.find(letter).unwrap();
    let supports = |layout: &[String]| {
        let pairs = layout
            .iter()
            .flat_map(|tower| tower.chars().map(block).zip(std::iter::once(table).chain(tower.chars().map(block))));
        state_of(pairs.sorted().map(|(_, support)| support))
    };
    let world = World { table: table as u8 };
    let goal = supports(&wanted);
    let database = |blocks: &[usize]| PatternDatabase::new(&world, goal, blocks.iter().map(|&b| (b, table + 1)));
    let partition = |(layout, shift): (&Vec<String>, usize)| {
        let mut order = layout.concat().chars().map(block).collect_vec();
        order.rotate_left(shift);
        order.chunks(5).map(database).collect()
    };
    let partitions = [&wanted, &towers].into_iter().cartesian_product([0, 2]).map(partition).collect_vec();
    astar(&world, supports(&towers), goal, |state| greatest_sum(&partitions, state))
}

struct World {
    table: u8,
}

impl Space for World {
    /// What each block stands on.
    type State = [u8; 16];

    fn successors(&self, state: Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        let covered = present(state).fold(0u32, |covered, (_, support)| covered | 1 << support) & !(1 << self.table);
        let is_clear = |place: u8| covered >> place & 1 == 0;
        for (block, support) in present(state).filter(|&(block, _)| is_clear(block as u8)) {
            for to in (0..=self.table).filter(|&to| is_clear(to) && to != block as u8 && to != support) {
                visit(with(state, block, to), 1);
            }
        }
    }
}
