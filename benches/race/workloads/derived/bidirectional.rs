//! Breadth-first search from both ends, for moves that all cost one.

use std::hash::Hash;

use hashbrown::HashMap;

use super::search::{Cost, Space};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Forward = 1,
    Backward = 2,
}

/// Remembers which side reached each state first.
pub trait Registry<State> {
    /// Gives the side that has the state already or, if there is none, records this one.
    fn claim(&mut self, state: State, side: Side) -> Option<Side>;
}

impl<State: Hash + Eq> Registry<State> for HashMap<State, Side> {
    fn claim(&mut self, state: State, side: Side) -> Option<Side> {
        self.try_insert(state, side).err().map(|taken| *taken.entry.get())
    }
}

/// Two bits for every `u32`. The system supplies only the pages that are touched.
pub struct DirectIndex(Vec<u8>);

impl DirectIndex {
    pub fn new() -> Self {
        Self(vec![0; 1 << 30])
    }
}

impl Registry<u32> for DirectIndex {
    fn claim(&mut self, state: u32, side: Side) -> Option<Side> {
        let byte = &mut self.0[state as usize / 4];
        let shift = state % 4 * 2;
        match *byte >> shift & 3 {
            0 => {
                *byte |= (side as u8) << shift;
                None
            }
            1 => Some(Side::Forward),
            _ => Some(Side::Backward),
        }
    }
}

/// Expands the smaller frontier by a whole layer at a time, so the first meeting is on a shortest path.
pub fn bidirectional<State: Copy + Eq>(
    forward: &impl Space<State = State>,
    backward: &impl Space<State = State>,
    start: State,
    goals: Vec<State>,
    mut registry: impl Registry<State>,
) -> Cost {
    for &goal in &goals {
        registry.claim(goal, Side::Backward);
    }
    let mut has_met = registry.claim(start, Side::Forward).is_some();
    let mut ahead = vec![start];
    let mut behind = goals;
    let mut length = 0;
    while !has_met {
        has_met = if ahead.len() <= behind.len() {
            advance(forward, Side::Forward, &mut ahead, &mut registry)
        } else {
            advance(backward, Side::Backward, &mut behind, &mut registry)
        };
        length += 1;
    }
    length
}

/// Replaces a frontier with the next, and tells whether it met the other side.
fn advance<S: Space>(
    space: &S,
    side: Side,
    frontier: &mut Vec<S::State>,
    registry: &mut impl Registry<S::State>,
) -> bool {
    assert!(!frontier.is_empty(), "a goal can be reached");
    std::mem::take(frontier).into_iter().any(|state| {
        let mut has_met = false;
        space.successors(state, |next, _| match registry.claim(next, side) {
            Some(owner) => has_met |= owner != side,
            None => frontier.push(next),
        });
        has_met
    })
}
