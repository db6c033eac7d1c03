//! The terms of costs that depend on the state. Those of a variable go whole to the first abstraction in a cost partition
//! that keeps it, which is the simplest form of state-dependent cost partitioning (Keller and others, 2016).

use std::sync::Arc;

use itertools::Itertools;

use super::factors::FactorId;
use super::pattern::Digit;
use super::projection::Projection;

/// For each label of a projection, what the values of some digits add to its cost. It is empty if none does.
#[derive(Default)]
pub struct Surcharges(Vec<Vec<(Digit, Arc<[u32]>)>>);

impl Surcharges {
    /// Those of the factors that are still to be had, with each entry shifted left by some bits.
    pub fn new(projection: &Projection, is_free: impl Fn(FactorId) -> bool, bits: u32) -> Self {
        let shifted =
            |(digit, table): &(Digit, Arc<[u32]>)| (*digit, table.iter().map(|entry| entry << bits).collect());
        let own = |terms: &Vec<(Digit, _)>| {
            terms.iter().filter(|(digit, _)| is_free(digit.factor)).map(shifted).collect_vec()
        };
        let all = projection.cost_terms.iter().map(own).collect_vec();
        Self(if all.iter().all(Vec::is_empty) { Vec::new() } else { all })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn factors(&self) -> Vec<FactorId> {
        self.0.iter().flatten().map(|(digit, _)| digit.factor).unique().collect()
    }

    /// What a label costs from an abstract state, beyond its own cost.
    #[inline(always)]
    pub fn of(&self, label: u32, rank: u32) -> u32 {
        let terms = self.0.get(label as usize).into_iter().flatten();
        terms.map(|(digit, table)| table[(rank / digit.weight % digit.radix) as usize]).sum()
    }
}
