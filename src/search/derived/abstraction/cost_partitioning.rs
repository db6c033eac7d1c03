//! Saturated cost partitioning (Seipp, Keller and Helmert, 2020). Each abstraction in turn takes only as much of each
//! operator's cost as its distances need, and leaves the rest to the next. So their distances can be added.

use std::sync::Arc;

use itertools::Itertools;

use super::factors::{FactorId, FactoredTask};
use super::pattern::Pattern;
use super::projection::Projection;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::monotone_queue::MonotoneQueue;
use crate::search::derived::whole_costs::WholeCosts;
use crate::search::store::{ZeroedArray, prefetch};
use crate::task::OperatorId;

/// The distance of a dead end.
pub const INFINITE: u32 = u32::MAX;

/// The goal distances of a projection under some costs.
pub struct Distances {
    pub projection: Arc<Projection>,
    /// What `values` is indexed by: the projection's pattern, unless it has been compressed.
    pub pattern: Pattern,
    pub values: ZeroedArray<u32>,
    /// For each label, the least cost that keeps these distances. It may be negative.
    saturated: Vec<i64>,
}

/// Abstractions whose distances can be added, and the costs that they have left over.
pub struct CostPartition {
    pub parts: Vec<Distances>,
    pub remaining: Vec<u32>,
}

impl CostPartition {
    pub fn new(costs: &WholeCosts) -> Self {
        Self { parts: Vec::new(), remaining: costs.of_operators.clone() }
    }

    /// The distances of a projection under the remaining costs; None if its operators have no cost left.
    pub fn distances(&self, projection: &Arc<Projection>, effort: &mut Effort) -> Result<Option<Distances>, Limit> {
        effort.spend(200 + 2 * projection.labels.len())?;
        let mut costs = vec![u32::MAX; projection.loops.len()];
        for &(operator, label) in &projection.labels {
            costs[label as usize] = costs[label as usize].min(self.remaining[operator.index()]);
        }
        (costs.iter().any(|&cost| cost > 0) || costs.is_empty())
            .then(|| Distances::new(projection, &costs, effort))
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
        let mut offered = Self { parts: Vec::new(), remaining: vec![0; self.remaining.len()] };
        for operator in own.iter().flat_map(|&id| &factored[id].operators) {
            offered.remaining[operator.index()] = self.remaining[operator.index()];
        }
        if let Some(distances) = offered.distances(projection, effort)? {
            self.add(distances.compressed(Pattern::new(factored, &own), shared, effort)?);
        }
        Ok(())
    }

    pub fn add(&mut self, distances: Distances) {
        const GREATEST_COST: i64 = 1 << 22;
        for (operator, saturated) in distances.saturated_costs() {
            let remaining = &mut self.remaining[operator.index()];
            *remaining = (i64::from(*remaining) - saturated)
                .min(GREATEST_COST)
                .try_into()
                .expect("no more is taken than remains");
        }
        self.parts.push(distances);
    }

    /// The estimate of a state, from the values of its factors.
    pub fn estimate(&self, values: &[u32]) -> u32 {
        self.parts.iter().fold(0, |sum, part| sum.saturating_add(part.of(values)))
    }
}

impl Distances {
    /// Dijkstra's algorithm, backwards from the goal states.
    fn new(projection: &Arc<Projection>, costs: &[u32], effort: &mut Effort) -> Result<Self, Limit> {
        /// Below this size, a second pass for the exact saturated costs is worth its time.
        const SMALL: usize = 1 << 16;
        const AHEAD: usize = 8;
        let size = projection.pattern.size;
        effort.spend(500 + size)?;
        let mut values = ZeroedArray::zeroed(size, effort.watch())?;
        values.fill(INFINITE);
        let unused = |&loops: &bool| if loops { 0 } else { i64::from(i32::MIN) };
        let mut saturated: Vec<i64> = projection.loops.iter().map(unused).collect();
        let mut queue = MonotoneQueue::default();
        for &goal in &projection.goals {
            values[goal as usize] = 0;
            queue.push(0, goal);
        }
        let mut states = Vec::new();
        while let Some(distance) = queue.pop_all(&mut states) {
            // In order of rank, neighbours in the list have their predecessors in the same lines of the cache.
            if size > 4 * SMALL {
                states.sort_unstable();
            }
            let values = &mut *values;
            for (position, &state) in states.iter().enumerate() {
                states.get(position + AHEAD).inspect(|&&later| prefetch(values, later as usize));
                if values[state as usize] == distance {
                    effort.spend(projection.for_each_predecessor(state, |predecessor, label| {
                        let through = (distance + costs[label as usize]).min(WholeCosts::GREATEST_SUM);
                        let known = &mut values[predecessor as usize];
                        if through < *known {
                            *known = through;
                            queue.push(through, predecessor);
                        }
                        // The predecessor's distance can only fall, so this bounds what the label needs.
                        saturated[label as usize] =
                            saturated[label as usize].max(i64::from(*known) - i64::from(distance));
                    }))?;
                }
            }
        }
        if size <= SMALL && !costs.iter().all(|&cost| cost <= 1 && cost == costs[0]) {
            saturated = projection.loops.iter().map(unused).collect();
            for (state, &distance) in values.iter().enumerate().filter(|&(_, &distance)| distance != INFINITE) {
                effort.spend(projection.for_each_predecessor(state as u32, |predecessor, label| {
                    let needed = i64::from(values[predecessor as usize]) - i64::from(distance);
                    saturated[label as usize] = saturated[label as usize].max(needed);
                }))?;
            }
        }
        Ok(Self { projection: projection.clone(), pattern: projection.pattern.clone(), values, saturated })
    }

    /// Keeps the least distance over the values of one factor. `rest` is the pattern without that factor. The result is
    /// still admissible, but may be inconsistent.
    fn compressed(self, rest: Pattern, factor: FactorId, effort: &mut Effort) -> Result<Self, Limit> {
        effort.spend(self.pattern.size)?;
        let digit = self.pattern.digits.iter().find(|digit| digit.factor == factor).expect("it is in the pattern");
        let (weight, radix) = (digit.weight as usize, digit.radix as usize);
        let mut values = ZeroedArray::zeroed(rest.size, effort.watch())?;
        values.fill(INFINITE);
        for (least, block) in values.chunks_exact_mut(weight).zip(self.values.chunks_exact(weight * radix)) {
            for run in block.chunks_exact(weight) {
                least.iter_mut().zip(run).for_each(|(least, &value)| *least = value.min(*least));
            }
        }
        Ok(Self { pattern: rest, values, ..self })
    }

    pub fn of(&self, values: &[u32]) -> u32 {
        self.values[self.pattern.rank(values)]
    }

    /// What each operator that can change the pattern must cost for these distances. The others need nothing.
    pub fn saturated_costs(&self) -> impl Iterator<Item = (OperatorId, i64)> {
        let needed = |labels: &[(OperatorId, u32)]| {
            labels.iter().map(|&(_, label)| self.saturated[label as usize]).fold(i64::MIN, i64::max)
        };
        self.projection.labels.chunk_by(|a, b| a.0 == b.0).map(move |labels| (labels[0].0, needed(labels)))
    }
}
