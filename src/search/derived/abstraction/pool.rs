//! Small projections that are kept, so that their costs can be partitioned in orders that suit particular states.

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use super::cost_partitioning::CostPartition;
use super::distances::Distances;
use super::factors::FactoredTask;
use super::pattern::Pattern;
use super::projection::Projection;
use crate::effort::Effort;
use crate::limits::Limit;

#[derive(Default)]
pub struct Pool {
    /// Under the full costs.
    members: Vec<Distances>,
    patterns: HashSet<Pattern>,
    /// For each member, how much of the cost that it wants the others want too.
    stolen: Vec<f64>,
}

impl Pool {
    pub fn contains(&self, pattern: &Pattern) -> bool {
        self.patterns.contains(pattern)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.members.iter().map(|member| &member.pattern)
    }

    pub fn abstract_states(&self) -> usize {
        self.patterns.iter().map(|pattern| pattern.size).sum()
    }

    pub fn add(
        &mut self,
        factored: &FactoredTask,
        projections: &[Arc<Projection>],
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let full = CostPartition::new(&factored.costs);
        let mut members = Vec::new();
        for projection in projections.iter().filter(|it| !self.contains(&it.pattern)) {
            members.extend(full.distances(projection, effort)?);
        }
        self.patterns.extend(members.iter().map(|member| member.projection.pattern.clone()));
        self.members.extend(members);
        let mut surplus = full.remaining.iter().map(|&cost| i64::from(cost)).collect_vec();
        let wanted = |member| Distances::saturated_costs(member).filter(|&(_, cost)| cost > 0);
        self.members.iter().flat_map(wanted).for_each(|(operator, cost)| surplus[operator.index()] -= cost);
        let stolen =
            |member| wanted(member).map(|(operator, cost)| (-surplus[operator.index()]).clamp(0, cost) as f64).sum();
        self.stolen = self.members.iter().map(stolen).collect();
        Ok(())
    }

    /// The greedy order for a state: first the members that tell most of it, and take least from the others.
    pub fn order_for(&self, values: &[u32]) -> impl Iterator<Item = &Arc<Projection>> {
        let score = |(member, stolen): (&Distances, &f64)| f64::from(member.of(values)) / stolen.max(1.0);
        let scores = self.members.iter().zip(&self.stolen).map(score).collect_vec();
        (0..scores.len())
            .sorted_by(|&a, &b| scores[b].total_cmp(&scores[a]))
            .map(|position| &self.members[position].projection)
    }
}
