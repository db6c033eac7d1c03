//! Ways to choose patterns. None suits every task, so each is tried small, and the best is given more.

mod abstract_plans;
mod causal_graph;
mod causes;
mod clusters;
mod detours;
mod replay;
mod scopes;
mod systematic;
mod values;

use std::sync::Arc;

pub use causal_graph::CausalGraph;
pub use causes::{Causes, Guide};
pub use clusters::Clusters;
pub use scopes::Scopes;
pub use systematic::Systematic;

use super::cost_partitioning::CostPartition;
use super::factors::{FactorId, FactoredTask};
use super::pattern::Pattern;
use super::pool::Pool;
use super::projection::Projection;
use super::samples::Samples;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::Rng;

/// What patterns are chosen by.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub factored: &'a FactoredTask,
    pub graph: &'a CausalGraph,
    pub pool: &'a Pool,
    pub samples: &'a Samples,
}

impl Context<'_> {
    pub fn size_of(&self, factors: &[FactorId]) -> usize {
        factors.iter().map(|&id| self.factored[id].size()).product()
    }

    /// Adds a pattern to a partition, if it can be projected.
    pub fn extend(
        &self,
        partition: &mut CostPartition,
        factors: &[FactorId],
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        self.project(factors, effort)?.map_or(Ok(()), |projection| partition.extend(&projection, effort))
    }

    /// None if the projection would have far more operators than states.
    pub fn project(&self, factors: &[FactorId], effort: &mut Effort) -> Result<Option<Arc<Projection>>, Limit> {
        let pattern = Pattern::new(self.factored, factors);
        let allowance = 1000 * (pattern.size + self.factored.costs.of_operators.len() + 1000);
        effort.within(allowance as u64, |effort| Projection::new(self.factored, pattern, effort).map(Arc::new))
    }
}
