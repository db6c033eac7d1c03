//! Restarting weighted A* (Richter, Thayer and Ruml, 2010) on the pattern databases. Their look-ups are far cheaper than
//! relaxed plans, so where they say much it soon has a good plan for a limit to fall back on.

use super::engine::{Engine, Shared};
use super::lazy_astar::{Extra, LazyAstar};
use crate::effort::Work;
use crate::limits::Halt;
use crate::search::Cost;

pub struct Weighted(LazyAstar);

impl Weighted {
    const FIRST_WEIGHT: Cost = 5.0;

    pub fn new(extra: Extra, shared: &mut Shared) -> Result<Self, Halt> {
        LazyAstar::weighted(extra, Self::FIRST_WEIGHT, shared).map(Self)
    }
}

impl Engine for Weighted {
    /// After each better plan that it finds, it begins again with a weight that is half as far from 1.
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        let to_beat = shared.best_cost();
        self.0.advance(until, shared)?;
        let weight = self.0.weight();
        if self.0.trusts_file() && self.0.bound().is_infinite() {
            // The file's heuristic may have hidden a better plan.
            self.0 = LazyAstar::weighted(Extra::Nothing, weight, shared)?;
        } else if shared.best_cost() < to_beat && shared.would_improve(self.bound()) {
            let extra = if self.0.trusts_file() { Extra::FileHeuristic } else { Extra::Nothing };
            self.0 = LazyAstar::weighted(extra, weight.midpoint(1.0), shared)?;
        }
        Ok(())
    }

    fn bound(&self) -> Cost {
        if self.0.trusts_file() { 0.0 } else { self.0.bound() }
    }

    fn stored(&self) -> usize {
        self.0.stored()
    }
}
