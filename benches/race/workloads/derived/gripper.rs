//! Blind search that does not tell one ball from another.

use serde::Deserialize;

use super::search::{Cost, Space, astar};

#[derive(Deserialize)]
pub struct Instance {
    balls: u8,
}

pub fn solve(Instance { balls }: Instance) -> Cost {
    // The last move drops a ball in the store, so the robot ends there.
    let goal = State { robot: 1, lying: [0, balls], is_holding: [false; 2] };
    astar(&Rooms, State { robot: 0, lying: [balls, 0], ..goal }, goal, |_| 0)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    robot: usize,
    lying: [u8; 2],
    is_holding: [bool; 2],
}

struct Rooms;

impl Space for Rooms {
    type State = State;

    fn successors(&self, state: State, mut visit: impl FnMut(State, Cost)) {
        visit(State { robot: 1 - state.robot, ..state }, 1);
        for hand in 0..2 {
            let change = if state.is_holding[hand] { 1 } else { -1 };
            if let Some(lying) = state.lying[state.robot].checked_add_signed(change) {
                let mut next = state;
                next.lying[state.robot] = lying;
                next.is_holding[hand] ^= true;
                visit(next, 1);
            }
        }
    }
}
