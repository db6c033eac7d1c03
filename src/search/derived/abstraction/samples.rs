//! States on which abstractions are compared.

use super::distances::INFINITE;
use super::factors::FactoredTask;
use crate::search::State;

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
