//! A* with the greatest of sixteen projections, each on the place and twelve random cities.

use itertools::Itertools;
use serde::Deserialize;

use super::patterns::{ABSENT, PatternDatabase, greatest_sum, shuffles, state_of, with};
use super::search::{Cost, Space, astar};

/// The first variable is the place, since home needs none. Each other tells whether that city is left.
type State = [u8; 32];

const PLACE: usize = 0;
const HOME: usize = 0;
const VISITED: u8 = 0;
const LEFT: u8 = 1;

#[derive(Deserialize)]
pub struct Instance {
    distance: Vec<Vec<Cost>>,
}

pub fn solve(Instance { distance }: Instance) -> Cost {
    let cities = distance.len();
    let at_home = |others: u8| state_of((0..cities).map(|city| if city == PLACE { HOME } else { others.into() }));
    let goal = at_home(VISITED);
    let projection = |order: Vec<usize>| {
        let pattern = std::iter::once((PLACE, cities)).chain(order[..12].iter().map(|&city| (city, 2)));
        vec![PatternDatabase::new(&Backward(&distance), goal, pattern)]
    };
    let databases = shuffles(1..cities).take(16).map(projection).collect_vec();
    astar(&Forward(&distance), at_home(LEFT), goal, |state| greatest_sum(&databases, state))
}

fn is_all_visited(state: &State) -> bool {
    !state[1..].contains(&LEFT)
}

struct Forward<'a>(&'a [Vec<Cost>]);

impl Space for Forward<'_> {
    type State = State;

    fn successors(&self, state: State, mut visit: impl FnMut(State, Cost)) {
        let distances = &self.0[usize::from(state[PLACE])];
        for city in (1..distances.len()).filter(|&city| state[city] == LEFT) {
            visit(with(with(state, city, VISITED), PLACE, city as u8), distances[city]);
        }
        if is_all_visited(&state) {
            visit(with(state, PLACE, HOME as u8), distances[HOME]);
        }
    }
}

struct Backward<'a>(&'a [Vec<Cost>]);

impl Space for Backward<'_> {
    type State = State;

    fn successors(&self, state: State, mut visit: impl FnMut(State, Cost)) {
        let at = usize::from(state[PLACE]);
        if at == HOME && !is_all_visited(&state) {
            return;
        }
        let before = if at == HOME || state[at] == ABSENT { state } else { with(state, at, LEFT) };
        for from in (0..self.0.len()).filter(|&from| from == HOME || before[from] != LEFT) {
            visit(with(before, PLACE, from as u8), self.0[from][at]);
        }
    }
}
