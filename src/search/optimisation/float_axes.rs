//! The floats of a state as the axes of a space.

use super::candidates::Candidates;
use super::variables::set_float;
use crate::search::{StateVariable, Word};

#[derive(Clone, Copy)]
pub struct Axis {
    word: usize,
    pub low: f64,
    pub high: f64,
}

/// There are none where only the rules may change a state.
pub fn axes(space: &Candidates) -> Vec<Axis> {
    let axis = |variable: &StateVariable| {
        if let StateVariable::Float { word, low, high } = *variable { Some(Axis { word, low, high }) } else { None }
    };
    space.variables.iter().filter(|_| !space.reachable_only).filter_map(axis).collect()
}

impl Axis {
    pub fn get(self, state: &[Word]) -> f64 {
        f64::from_bits(state[self.word])
    }

    /// The magnitude of the float, or 1 if it is zero; but no more than the distance between its bounds.
    pub fn size(self, state: &[Word]) -> f64 {
        let magnitude = Some(self.get(state).abs()).filter(|magnitude| magnitude.is_normal()).unwrap_or(1.0);
        magnitude.min(self.high - self.low).max(f64::MIN_POSITIVE)
    }

    /// The value stops at the bounds.
    pub fn set(self, state: &mut [Word], value: f64) {
        set_float(state, self.word, value, self.low, self.high);
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
