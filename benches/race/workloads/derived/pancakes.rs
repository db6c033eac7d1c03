//! IDA* with the greatest of three databases, each of which tells only six pancakes apart.

use itertools::Itertools;
use serde::Deserialize;

use super::patterns::{PatternDatabase, greatest_sum, state_of};
use super::search::{Cost, Space, idastar};

const PATTERN: usize = 6;

#[derive(Deserialize)]
pub struct Instance {
    order: Vec<usize>,
}

pub fn solve(Instance { order }: Instance) -> Cost {
    let height = order.len();
    let stack = Stack { height: height as u8 };
    let goal = state_of(0..height);
    let databases = [0, (height - PATTERN) / 2, height - PATTERN].map(|first| {
        vec![PatternDatabase::new(&stack, goal, (first..first + PATTERN).map(|pancake| (pancake, height)))]
    });
    let start = state_of((0..height).sorted_by_key(|&depth| order[depth]));
    idastar(&stack, start, goal, |state| greatest_sum(&databases, state))
}

struct Stack {
    height: u8,
}

impl Space for Stack {
    /// The depth of each pancake.
    type State = [u8; 16];

    fn successors(&self, state: Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        for deepest in 1..self.height {
            visit(state.map(|depth| deepest.checked_sub(depth).unwrap_or(depth)), 1);
        }
    }
}
