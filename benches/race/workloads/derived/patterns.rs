//! Pattern databases over states that are a byte for each variable.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::search::{BucketQueue, Cost, Space};
use crate::desk::Dice;

/// The value of a variable that is outside the pattern, or beyond the end of the state.
pub const ABSENT: u8 = u8::MAX;

pub struct PatternDatabase {
    /// Each variable of the pattern, with its weight in an index. The first is the lowest digit.
    strides: Vec<(usize, usize)>,
    pub distances: Vec<u16>,
}

impl PatternDatabase {
    /// Runs Dijkstra's algorithm from the goal. The pattern is a list of variables, each with its number of values.
    /// `backward` gives predecessors, and must ignore the variables that are absent.
    pub fn new<const N: usize>(
        backward: &impl Space<State = [u8; N]>,
        goal: [u8; N],
        pattern: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let mut abstract_goal = [ABSENT; N];
        let mut strides = Vec::new();
        let mut size = 1;
        for (variable, values) in pattern {
            abstract_goal[variable] = goal[variable];
            strides.push((variable, size));
            size *= values;
        }
        let mut database = Self { strides, distances: vec![u16::MAX; size] };
        database.fill(backward, abstract_goal);
        database
    }

    pub fn distance(&self, state: &[u8]) -> Cost {
        self.distances[self.index(state)].into()
    }

    fn index(&self, state: &[u8]) -> usize {
        self.strides.iter().map(|&(variable, stride)| usize::from(state[variable]) * stride).sum()
    }

    fn fill<const N: usize>(&mut self, backward: &impl Space<State = [u8; N]>, goal: [u8; N]) {
        self.improve(&goal, 0);
        let mut open = BucketQueue::of(goal);
        while let Some((distance, state)) = open.pop() {
            if distance == self.distance(&state) {
                backward.successors(state, |before, step| {
                    if self.improve(&before, distance + step) {
                        open.push(distance + step, before);
                    }
                });
            }
        }
    }

    fn improve(&mut self, state: &[u8], distance: Cost) -> bool {
        let index = self.index(state);
        let is_shorter = distance < self.distances[index].into();
        if is_shorter {
            self.distances[index] = distance as u16;
        }
        is_shorter
    }
}

/// The greatest of several sums, each of databases that count different moves.
pub fn greatest_sum(partitions: &[Vec<PatternDatabase>], state: &[u8]) -> Cost {
    let sum = |partition: &Vec<PatternDatabase>| partition.iter().map(|database| database.distance(state)).sum();
    partitions.iter().map(sum).fold(0, Cost::max)
}

/// Random orders of some variables, which are the same on every run.
pub fn shuffles(variables: std::ops::Range<usize>) -> impl Iterator<Item = Vec<usize>> {
    let mut dice = Dice::seed_from_u64(1);
    std::iter::repeat_with(move || {
        let mut order: Vec<_> = variables.clone().collect();
        order.shuffle(&mut dice);
        order
    })
}

pub fn state_of<const N: usize>(values: impl IntoIterator<Item = usize>) -> [u8; N] {
    let mut state = [ABSENT; N];
    for (variable, value) in values.into_iter().enumerate() {
        state[variable] = value as u8;
    }
    state
}

pub fn present<const N: usize>(state: [u8; N]) -> impl Iterator<Item = (usize, u8)> {
    state.into_iter().enumerate().filter(|&(_, value)| value != ABSENT)
}

pub fn with<const N: usize>(mut state: [u8; N], variable: usize, value: u8) -> [u8; N] {
    state[variable] = value;
    state
}
