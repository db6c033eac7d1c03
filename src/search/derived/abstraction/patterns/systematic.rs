//! Goes through the small patterns in order of length, and keeps those that add to a saturated cost partition (Sys-SCP:
//! Seipp, "Pattern selection for optimal classical planning with saturated cost partitioning", 2019).

use std::sync::Arc;

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::{Context, Rng};
use crate::collections::FastIndexSet;
use crate::effort::{Effort, Work};
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::CostPartition;
use crate::search::derived::abstraction::distances::INFINITE;
use crate::search::derived::abstraction::factors::FactorId;
use crate::search::derived::abstraction::pattern::Pattern;
use crate::search::derived::abstraction::projection::Projection;

/// The patterns that have been listed, by their length.
#[derive(Default)]
pub struct Systematic(Vec<Vec<Vec<FactorId>>>);

impl Systematic {
    const MOST_OF_A_LENGTH: usize = 40_000;
    const LARGEST: usize = 1 << 19;

    /// A cost partition over patterns that the pool does not have yet, as long as the allowance makes it.
    pub fn partition(
        &mut self,
        context: &Context,
        allowance: Work,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<CostPartition, Limit> {
        let mut partition = CostPartition::new(&context.factored.costs);
        let mut alive = context.samples.0.iter().collect_vec();
        effort.within(allowance, |effort| {
            for length in 1.. {
                let patterns = self.of_length(length, context, effort)?;
                if patterns.is_empty() {
                    break;
                }
                patterns.shuffle(rng);
                for pattern in patterns.iter().map(|factors| Pattern::new(context.factored, factors)) {
                    effort.spend(100)?;
                    if context.pool.contains(&pattern) {
                        continue;
                    }
                    let built = effort.within(allowance / 4, |effort| {
                        let projection = Arc::new(Projection::new(context.factored, pattern, effort)?);
                        partition.distances(&projection, effort)
                    })?;
                    let Some(distances) = built.flatten() else { continue };
                    effort.spend(4 * length * alive.len())?;
                    if alive.iter().any(|values| distances.of(values) > 0) {
                        alive.retain(|values| distances.of(values) != INFINITE);
                        partition.add(distances);
                    }
                }
            }
            Ok(())
        })?;
        Ok(partition)
    }

    fn of_length(
        &mut self,
        length: usize,
        context: &Context,
        effort: &mut Effort,
    ) -> Result<&mut Vec<Vec<FactorId>>, Limit> {
        if self.0.is_empty() {
            self.0.push(context.graph.goals.iter().map(|&goal| vec![goal]).collect());
        }
        if self.0.len() < length {
            let mut longer = FastIndexSet::<_>::default();
            for shorter in self.0.last().into_iter().flatten() {
                let size = context.size_of(shorter);
                let additions =
                    context.graph.neighbours(shorter).filter(|&id| size * context.factored[id].size() <= Self::LARGEST);
                let before = longer.len();
                longer.extend(additions.map(|id| shorter.iter().copied().chain([id]).sorted().collect_vec()));
                effort.spend(200 + 200 * (longer.len() - before))?;
                if longer.len() > Self::MOST_OF_A_LENGTH {
                    break;
                }
            }
            self.0.push(longer.into_iter().collect());
        }
        Ok(&mut self.0[length - 1])
    }
}
