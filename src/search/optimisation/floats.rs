//! The floats of a state as the axes of a space.

use super::space::Space;
use super::variables::set_float;
use crate::search::{StateVariable, Word};

#[derive(Clone, Copy)]
pub struct Axis {
    word: usize,
    pub low: f64,
    pub high: f64,
}

/// There are none where only the rules may change a state.
pub fn axes(space: &Space) -> Vec<Axis> {
    let axis = |variable: &StateVariable| {
        if let StateVariable::Float { word, low, high } = *variable { Some(Axis { word, low, high }) } else { None }
    };
    space.variables.iter().filter(|_| !space.reachable_only).filter_map(axis).collect()
}

impl Axis {
    pub fn get(self, state: &[Word]) -> f64 {
        f64::from_bits(state[self.word])
    }

    /// Stops at the bounds.
    pub fn set(self, state: &mut [Word], value: f64) {
        set_float(state, self.word, value, self.low, self.high);
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
