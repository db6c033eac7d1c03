//! Saturated cost partitioning (Seipp, Keller and Helmert, 2020). Each abstraction in turn takes only as much of each
//! operator's cost as its distances need, and leaves the rest to the next. So their distances can be added.

use std::sync::Arc;

use itertools::Itertools;

use super::distances::{Distances, INFINITE};
use super::factors::{FactorId, FactoredTask};
use super::pattern::Pattern;
use super::projection::Projection;
use super::surcharges::Surcharges;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::Threads;
use crate::search::derived::whole_costs::{Fractions, WholeCosts};

/// Abstractions whose distances can be added, and the costs that they have left over.
#[derive(Clone)]
pub struct CostPartition {
    pub parts: Vec<Arc<Distances>>,
    pub remaining: Vec<u32>,
    /// None if it counts in whole units.
    pub fractions: Option<Fractions>,
    /// Those that find the distances of each abstraction that is added.
    pub threads: Threads,
}

impl CostPartition {
    const GREATEST_COST: i64 = 1 << 22;

    pub fn new(costs: &WholeCosts) -> Self {
        Self { parts: Vec::new(), remaining: costs.of_operators.clone(), fractions: None, threads: Threads::ONE }
    }

    /// From distances in fine units. None if they need more than an operator costs, or are too large.
    pub fn of_parts(parts: Vec<Distances>, costs: &WholeCosts) -> Option<Self> {
        let mut remaining = costs.fine().into_iter().map(i64::from).collect_vec();
        parts
            .iter()
            .flat_map(Distances::saturated_costs)
            .for_each(|(operator, cost)| remaining[operator.index()] -= cost);
        let remaining =
            remaining.into_iter().map(|cost| cost.min(Self::GREATEST_COST).try_into().ok()).collect::<Option<_>>()?;
        let offset = parts.iter().fold(0, |sum, part| part.offset.saturating_add(sum));
        let fractions = Some(Fractions { bits: costs.fraction_bits, offset });
        (offset < WholeCosts::GREATEST_SUM).then(|| Self {
            parts: parts.into_iter().map(Arc::new).collect(),
            remaining,
            fractions,
            threads: Threads::ONE,
        })
    }

    /// For each label of a projection, the least cost that any of its operators has left.
    pub fn label_costs(&self, projection: &Projection) -> Vec<u32> {
        let mut costs = vec![u32::MAX; projection.loops.len()];
        for &(operator, label) in &projection.labels {
            costs[label as usize] = costs[label as usize].min(self.remaining[operator.index()]);
        }
        costs
    }

    /// The distances of a projection under the remaining costs; None if its operators have no cost left.
    pub fn distances(&self, projection: &Arc<Projection>, effort: &mut Effort) -> Result<Option<Distances>, Limit> {
        self.distances_to(projection, &projection.goals, effort)
    }

    /// The same, to only some of its goal states.
    pub fn distances_to(
        &self,
        projection: &Arc<Projection>,
        goals: &[u32],
        effort: &mut Effort,
    ) -> Result<Option<Distances>, Limit> {
        effort.spend(200 + 2 * projection.labels.len())?;
        let costs = self.label_costs(projection);
        let is_free = |factor| self.parts.iter().all(|part| !part.charged.contains(&factor));
        let surcharges = Surcharges::new(projection, is_free, self.fractions.map_or(0, |it| it.bits), effort)?;
        (costs.iter().any(|&cost| cost > 0) || costs.is_empty() || !surcharges.factors.is_empty())
            .then(|| Distances::new(projection, goals, &costs, &surcharges, self.threads, effort))
            .transpose()
    }

    /// Adds a projection, if it has anything to say under the remaining costs.
    pub fn extend(&mut self, projection: &Arc<Projection>, effort: &mut Effort) -> Result<(), Limit> {
        if let Some(distances) = self
            .distances(projection, effort)?
            .filter(|it| it.values.iter().any(|&value| value != 0 && value != INFINITE))
        {
            self.add(distances);
        }
        Ok(())
    }

    /// Adds a projection that shares a factor with the others. It pays only for the operators that change its own
    /// factors, so that the others are left their costs, and its table is compressed over the shared factor.
    pub fn extend_sharing(
        &mut self,
        factored: &FactoredTask,
        projection: &Arc<Projection>,
        shared: FactorId,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let own = projection.pattern.digits.iter().map(|digit| digit.factor).filter(|&id| id != shared).collect_vec();
        let mut offered = Self { remaining: vec![0; self.remaining.len()], ..self.clone() };
        for operator in own.iter().flat_map(|&id| &factored[id].operators) {
            offered.remaining[operator.index()] = self.remaining[operator.index()];
        }
        if let Some(distances) = offered.distances(projection, effort)? {
            self.add(distances.compressed(Pattern::new(factored, &own), shared, effort)?);
        }
        Ok(())
    }

    pub fn add(&mut self, distances: Distances) {
        for (operator, saturated) in distances.saturated_costs() {
            let remaining = &mut self.remaining[operator.index()];
            *remaining = (i64::from(*remaining) - saturated)
                .min(Self::GREATEST_COST)
                .try_into()
                .expect("no more is taken than remains");
        }
        self.parts.push(Arc::new(distances));
    }

    /// The estimate of a state in whole units, from the values of its factors.
    pub fn estimate(&self, values: &[u32]) -> u32 {
        let sum = self.parts.iter().fold(0_u32, |sum, part| sum.saturating_add(part.of(values)));
        self.fractions.filter(|_| sum != INFINITE).map_or(sum, |fractions| fractions.rounded_up(sum))
    }
}
