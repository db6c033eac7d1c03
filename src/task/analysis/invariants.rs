//! Tests what a state may be like against the mutexes and the multisets together.

use fixedbitset::FixedBitSet;

use super::{Multiset, Mutexes};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Condition, Fact};

#[derive(Clone, Copy)]
pub struct Invariants<'a> {
    pub mutexes: &'a Mutexes,
    pub multisets: &'a [Multiset],
}

impl Invariants<'_> {
    /// Those of some facts that may hold where some conditions do; None if those never hold.
    pub fn narrowed(
        self,
        facts: &FixedBitSet,
        conditions: &[Condition],
        effort: &mut Effort,
    ) -> Result<Option<FixedBitSet>, Limit> {
        let numbering = &self.mutexes.numbering;
        let is_left = |fact: Fact| !numbering.includes(fact.variable) || facts[numbering.number(fact)];
        effort.spend(20 + 10 * conditions.len())?;
        if !conditions.iter().all(|condition| condition.facts().any(is_left)) {
            return Ok(None);
        }
        effort.spend(self.mutexes.work_of_query())?;
        let Some(facts) = self.mutexes.among(facts.clone(), conditions) else { return Ok(None) };
        Ok(self.allow_counts(&facts, effort)?.then_some(facts))
    }

    /// Whether some facts leave room for each multiset.
    pub fn allow_counts(self, facts: &FixedBitSet, effort: &mut Effort) -> Result<bool, Limit> {
        effort.spend(self.multisets.iter().map(Multiset::work).sum())?;
        Ok(self.multisets.iter().all(|multiset| multiset.is_possible(&self.mutexes.numbering, facts)))
    }
}
