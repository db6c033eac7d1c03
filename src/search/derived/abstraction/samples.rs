//! States on which abstractions are compared.

use super::distances::INFINITE;
use super::factors::FactoredTask;
use crate::search::derived::whole_costs::Scale;
use crate::search::{Cost, State};

/// What the searches have shown.
pub struct Experience {
    /// The start, and then states like those that are to be estimated.
    pub states: Vec<State>,
    pub starts: Starts,
    /// How far their bound has risen above the estimate of the start; None if that says nothing of what is to come.
    pub rise: Option<Cost>,
    /// The states that they have expanded since the last round.
    pub expanded: u64,
}

/// What the tables are to serve.
#[derive(Clone, Copy, PartialEq)]
pub enum Starts {
    One,
    /// Those of many instances, which may lie anywhere.
    Many,
}

/// How far a bound rises each time that a search doubles, as far as that has been seen.
#[derive(Default)]
pub struct Slope {
    /// The sum of its measurements, each times the states that it was made on; and the sum of those.
    total: f64,
    states: f64,
}

impl Experience {
    /// The start with every other state, to build tables for; and the start with the rest, to judge them on.
    pub fn halves(&self) -> [Vec<State>; 2] {
        [1, 2]
            .map(|first| self.states.iter().take(1).chain(self.states.iter().skip(first).step_by(2)).cloned().collect())
    }
}

impl Slope {
    pub fn record(&mut self, experience: &Experience, scale: Scale) {
        const FEWEST_STATES: u64 = 1 << 12;
        if let Some(rise) = experience.rise.filter(|_| experience.expanded >= FEWEST_STATES) {
            let states = experience.expanded as f64;
            // The bound may be about to rise by another unit.
            self.total += (rise / scale.cost(1) + 1.0) / states.log2() * states;
            self.states += states;
        }
    }

    /// In whole units.
    pub fn mean(&self) -> Option<f64> {
        (self.states > 0.0).then(|| self.total / self.states)
    }
}

/// Each state as the values of the factors.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<Vec<u32>>);

impl Samples {
    pub fn new(factored: &FactoredTask, states: &[State]) -> Self {
        Self(states.iter().filter_map(|state| factored.values_in(state)).collect())
    }

    pub fn estimates(&self, estimate: impl Fn(&[u32]) -> u32) -> Vec<u32> {
        self.0.iter().map(|values| estimate(values)).collect()
    }
}

/// The mean of some estimates. A dead end counts as somewhat more than the greatest of the others.
pub fn quality(estimates: &[u32]) -> f64 {
    let greatest = estimates.iter().copied().filter(|&estimate| estimate != INFINITE).max().unwrap_or(0);
    let worth = |&estimate: &u32| f64::from(estimate).min(1.25 * f64::from(greatest) + 1.0);
    estimates.iter().map(worth).sum::<f64>() / estimates.len().max(1) as f64
}

/// Raises each estimate to another, and counts those that rose.
pub fn raise(estimates: &mut [u32], others: &[u32]) -> usize {
    let rises = estimates.iter().zip(others).filter(|(estimate, other)| estimate < other).count();
    estimates.iter_mut().zip(others).for_each(|(estimate, &other)| *estimate = other.max(*estimate));
    rises
}
