//! The branching of `auto`: in two, on the variable with the fewest values for its conflicts (Boussemart, Hemery,
//! Lecoutre and Sais, 2004), or on one that the linear relaxation leaves fractional.

use rand::{RngExt, SeedableRng};
use smallvec::smallvec;

use super::propagation::Propagation;
use super::relaxation::Relaxation;
use super::tree::{Brancher, Branching, Decision};
use crate::limits::Halt;
use crate::search::Cost;
use crate::search::optimisation::OptimisationRun;
use crate::search::optimisation::variables::Rng;
use crate::translate::network::{Factor, Sum};

pub struct Adaptive {
    pub relaxation: Option<Relaxation>,
    /// For each variable, what each of its values adds to the loss, where that is known.
    prices: Vec<Option<Factor>>,
    /// Whether ties are broken at random, so that a restart goes another way.
    pub is_random: bool,
    pub rng: Rng,
}

impl Adaptive {
    pub fn new(run: &OptimisationRun, variables: usize, losses: &[Sum]) -> Self {
        let mut prices = vec![None; variables];
        for addend in losses.iter().flat_map(|loss| &loss.addends).filter(|addend| addend.as_table().is_some()) {
            prices[addend.scope[0]] = Some(addend.clone());
        }
        Self { relaxation: None, prices, is_random: false, rng: Rng::seed_from_u64(run.options.seed) }
    }

    fn value_for(&mut self, propagation: &Propagation, variable: usize) -> u32 {
        let domains = &propagation.space.domains;
        let mut values = domains.values(variable);
        let guided = self.relaxation.as_ref().and_then(|relaxation| relaxation.value_of(variable, domains));
        let chosen = guided.or_else(|| match self.prices[variable].as_ref().and_then(Factor::as_table) {
            Some((_, prices)) => values.min_by(|&a, &b| prices[a as usize].total_cmp(&prices[b as usize])),
            None if self.is_random => values.nth(self.rng.random_range(0..domains.size(variable)) as usize),
            None => None,
        });
        chosen.unwrap_or_else(|| domains.least(variable))
    }
}

impl Brancher for Adaptive {
    fn branch(&mut self, run: &OptimisationRun, propagation: &mut Propagation, limit: Cost) -> Result<Branching, Halt> {
        if let Some(relaxation) = &mut self.relaxation {
            if !(relaxation.tighten(&mut propagation.space, limit, run.watch)? && propagation.drain(run.watch)?) {
                return Ok(Branching::Pruned);
            }
            if let Some(branching) = relaxation.split(&propagation.space.domains) {
                return Ok(branching);
            }
        }
        let domains = &propagation.space.domains;
        let mut score = |variable: usize| {
            let noise = if self.is_random { 1.0 + 1e-3 * self.rng.random::<f64>() } else { 1.0 };
            noise * f64::from(domains.size(variable)) / propagation.weights[variable]
        };
        let scored = domains.open().map(|variable| (score(variable), variable));
        let Some((_, variable)) = scored.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(Branching::Leaf) };
        let value = self.value_for(propagation, variable);
        Ok(Branching::On(variable, smallvec![Decision::Is(value), Decision::IsNot(value)]))
    }
}
