//! Bidirectional search, backward from every rotation of the goal.

use hashbrown::HashMap;
use serde::Deserialize;

use super::bidirectional::bidirectional;
use super::search::{Cost, Space};

#[derive(Deserialize)]
pub struct Instance {
    tokens: Vec<u64>,
    turntable: usize,
}

pub fn solve(Instance { tokens, turntable }: Instance) -> Cost {
    let ring = Ring { slots: tokens.len(), turntable };
    let count = tokens.len() as u64;
    let goals = (0..count).map(|first| pack((0..count).map(|slot| (first + slot) % count))).collect();
    bidirectional(&ring, &ring, pack(tokens.iter().map(|token| token - 1)), goals, HashMap::new())
}

fn pack(tokens: impl Iterator<Item = u64>) -> u64 {
    tokens.fold(0, |ring, token| ring << 4 | token)
}

struct Ring {
    slots: usize,
    turntable: usize,
}

impl Space for Ring {
    /// Four bits for each slot.
    type State = u64;

    fn successors(&self, state: u64, mut visit: impl FnMut(u64, Cost)) {
        let shift = |slot: usize| 4 * if slot < self.slots { slot } else { slot - self.slots };
        for first in 0..self.slots {
            let swaps = (0..self.turntable / 2).map(|i| {
                let [a, b] = [first + i, first + self.turntable - 1 - i].map(shift);
                let difference = (state >> a ^ state >> b) & 15;
                difference << a | difference << b
            });
            visit(swaps.fold(state, |next, swap| next ^ swap), 1);
        }
    }
}
