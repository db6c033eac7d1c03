//! The goal distances of a projection, and the least costs that keep them.

use std::sync::Arc;

use super::dijkstra::Dijkstra;
use super::factors::FactorId;
use super::pattern::Pattern;
use super::projection::Projection;
use super::surcharges::Surcharges;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::Threads;
use crate::search::derived::whole_costs::WholeCosts;
use crate::search::store::ZeroedArray;
use crate::task::OperatorId;

/// The distance of a dead end.
pub const INFINITE: u32 = u32::MAX;

/// The goal distances of a projection under some costs.
pub struct Distances {
    pub projection: Arc<Projection>,
    /// What `values` is indexed by: the projection's pattern, unless it has been compressed.
    pub pattern: Pattern,
    pub values: ZeroedArray<u32>,
    /// What has been added to each distance, so that none is negative.
    pub offset: u32,
    /// The factors whose cost terms it has used.
    pub charged: Vec<FactorId>,
    /// For each label, the least cost that keeps these distances. It may be negative.
    saturated: Vec<i64>,
}

impl Distances {
    pub fn new(
        projection: &Arc<Projection>,
        goals: &[u32],
        costs: &[u32],
        surcharges: &Surcharges,
        threads: Threads,
        effort: &mut Effort,
    ) -> Result<Self, Limit> {
        /// Below this size, a second pass for the exact saturated costs is worth its time even if costs are 0 or 1.
        const SMALL: usize = 1 << 16;
        let size = projection.pattern.size;
        effort.spend(500 + size)?;
        let mut values = ZeroedArray::zeroed(size, effort.watch())?;
        values.fill(INFINITE);
        let dijkstra = Dijkstra { projection, costs, surcharges, values: values.as_atomics(), threads };
        let mut saturated = dijkstra.run(goals, effort)?;
        let is_loose = |&cost: &u32| cost > 1 || size <= SMALL && cost != costs[0];
        if costs.iter().any(is_loose) || !surcharges.factors.is_empty() {
            saturated = saturated_costs(projection, &values, surcharges, effort)?;
        }
        Ok(Self {
            projection: projection.clone(),
            pattern: projection.pattern.clone(),
            values,
            offset: 0,
            charged: surcharges.factors.clone(),
            saturated,
        })
    }

    /// From the distance of each rank that is no dead end. None if they are too large.
    pub fn given(
        projection: &Arc<Projection>,
        distances: &[(u32, i64)],
        effort: &mut Effort,
    ) -> Result<Option<Self>, Limit> {
        if distances.iter().any(|&(_, distance)| distance.abs() > i64::from(WholeCosts::GREATEST_SUM / 2)) {
            return Ok(None);
        }
        let offset = distances.iter().map(|&(_, distance)| -distance).fold(0, i64::max);
        let mut values = ZeroedArray::zeroed(projection.pattern.size, effort.watch())?;
        values.fill(INFINITE);
        distances.iter().for_each(|&(rank, distance)| values[rank as usize] = (distance + offset) as u32);
        let saturated = saturated_costs(projection, &values, &Surcharges::default(), effort)?;
        Ok(Some(Self {
            projection: projection.clone(),
            pattern: projection.pattern.clone(),
            values,
            offset: offset as u32,
            charged: Vec::new(),
            saturated,
        }))
    }

    /// Keeps the least distance over the values of one factor. `rest` is the pattern without that factor. The result is
    /// still admissible, but may be inconsistent.
    pub fn compressed(self, rest: Pattern, factor: FactorId, effort: &mut Effort) -> Result<Self, Limit> {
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

    /// A dead end gets the greatest of the other distances, for a table that must not rule a state out by itself.
    pub fn without_dead_ends(mut self) -> Self {
        let greatest = self.values.iter().copied().filter(|&value| value != INFINITE).max().unwrap_or(0);
        self.values.iter_mut().for_each(|value| *value = greatest.min(*value));
        self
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

/// What each label needs if it has no transition that leads towards a goal.
pub fn least_costs(projection: &Projection) -> Vec<i64> {
    projection.loops.iter().map(|&loops| if loops { 0 } else { i64::from(i32::MIN) }).collect()
}

fn saturated_costs(
    projection: &Projection,
    values: &[u32],
    surcharges: &Surcharges,
    effort: &mut Effort,
) -> Result<Vec<i64>, Limit> {
    let mut saturated = least_costs(projection);
    for (state, &distance) in values.iter().enumerate().filter(|&(_, &distance)| distance != INFINITE) {
        effort.spend(
            surcharges.slowdown()
                * projection.for_each_predecessor(
                    state as u32,
                    #[inline(always)]
                    |predecessor, label| {
                        let needed = i64::from(values[predecessor as usize])
                            - i64::from(distance + surcharges.of(label, predecessor));
                        saturated[label as usize] = saturated[label as usize].max(needed);
                    },
                ),
        )?;
    }
    Ok(saturated)
}
