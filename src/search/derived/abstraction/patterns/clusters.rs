//! Divides the goal factors into disjoint patterns, keeping together those that get in each other's way. This finds the
//! additive databases of sliding tiles (Korf and Felner, 2002), of agents on a map and of towers.

use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Context, Rng};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::{CostPartition, INFINITE};
use crate::search::derived::abstraction::factors::FactorId;
use crate::search::derived::abstraction::pattern::Pattern;
use crate::search::derived::abstraction::projection::Projection;

pub struct Clusters {
    factors: Vec<FactorId>,
    /// A factor that most operators change, such as the blank of a sliding puzzle. Every pattern shares it.
    hub: Option<FactorId>,
    /// For each two of the factors, how much more their joint distances say than the sum of their own.
    synergy: Vec<Vec<f64>>,
}

impl Clusters {
    /// Nothing is known of synergy yet.
    pub fn new(context: &Context) -> Self {
        let operators = |id: &FactorId| context.factored[*id].operators.len();
        let goals = &context.graph.goals;
        let median = goals.iter().map(operators).sorted().nth(goals.len() / 2).unwrap_or(0);
        let is_hub =
            |id: &FactorId| 2 * operators(id) > context.factored.costs.of_operators.len() && operators(id) > 3 * median;
        let (hubs, factors): (Vec<_>, _) = goals.iter().copied().partition(is_hub);
        Self { factors, hub: hubs.first().copied(), synergy: Vec::new() }
    }

    /// Measures the synergy of the pairs that are still unknown. What it has measured stays if the effort ends.
    pub fn measure(&mut self, context: &Context, effort: &mut Effort) -> Result<(), Limit> {
        const LARGEST_PAIR: usize = 1 << 18;
        let project = |factors: &[FactorId], effort: &mut Effort| {
            Projection::new(context.factored, Pattern::new(context.factored, factors), effort).map(Arc::new)
        };
        let singles: Vec<_> = self.factors.iter().map(|&id| project(&[id], effort)).try_collect()?;
        for later in self.synergy.len()..self.factors.len() {
            let mut row = Vec::new();
            for earlier in 0..later {
                let pair = [self.factors[earlier], self.factors[later]];
                let mut partitions = [(); 2].map(|()| CostPartition::new(&context.factored.costs));
                if context.size_of(&pair) <= LARGEST_PAIR {
                    partitions[0].extend(&project(&pair, effort)?, effort)?;
                    [earlier, later].iter().try_for_each(|&single| partitions[1].extend(&singles[single], effort))?;
                }
                effort.spend(30 * context.samples.0.len())?;
                row.push(synergy(context, &partitions));
            }
            self.synergy.push(row);
        }
        Ok(())
    }

    /// Grows each pattern from a random factor, by the synergy with what it has.
    pub fn partition(
        &self,
        context: &Context,
        largest: usize,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<CostPartition, Limit> {
        let mut partition = CostPartition::new(&context.factored.costs);
        let hub_size = context.size_of(self.hub.as_slice());
        let mut left = (0..self.factors.len()).collect_vec();
        left.shuffle(rng);
        while let Some(seed) = left.pop() {
            let mut members = vec![seed];
            let mut size = hub_size * context.size_of(&[self.factors[seed]]);
            loop {
                effort.spend(20 * left.len() * members.len())?;
                let fitting =
                    (0..left.len()).filter(|&at| size * context.size_of(&[self.factors[left[at]]]) <= largest);
                let scores = fitting.map(|at| (at, self.affinity(left[at], &members) * rng.random_range(0.8..1.25)));
                let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
                size *= context.size_of(&[self.factors[left[best]]]);
                members.push(left.remove(best));
            }
            let mut factors = members.iter().map(|&member| self.factors[member]).collect_vec();
            let hub = self.hub.filter(|_| size <= largest);
            factors.extend(hub);
            match (context.project(&factors, effort)?, hub) {
                (Some(projection), Some(hub)) => {
                    partition.extend_sharing(context.factored, &projection, hub, effort)?
                }
                (Some(projection), None) => partition.extend(&projection, effort)?,
                (None, _) => {}
            }
        }
        Ok(partition)
    }

    /// Where no synergy shows, factors that are declared near each other go together.
    fn affinity(&self, candidate: usize, members: &[usize]) -> f64 {
        let measured =
            |member: usize| self.synergy.get(candidate.max(member)).map_or(0.0, |row| row[candidate.min(member)]);
        members.iter().map(|&member| measured(member) + 1e-6 / candidate.abs_diff(member) as f64).sum()
    }
}

/// The mean gain of the joint distances, on the samples and on all the abstract states alike.
fn synergy(context: &Context, [joint, apart]: &[CostPartition; 2]) -> f64 {
    let Some(pair) = joint.parts.first() else { return 0.0 };
    let gain = |values: &[u32]| match pair.of(values) {
        INFINITE => 0.0,
        distance => f64::from(distance.saturating_sub(apart.estimate(values))),
    };
    let on_samples =
        context.samples.0.iter().map(|values| gain(values)).sum::<f64>() / context.samples.0.len().max(1) as f64;
    let pattern = &pair.projection.pattern;
    let mut values = vec![0; context.factored.factors.len()];
    let on_state = |rank: u32| {
        pattern.digits.iter().for_each(|digit| values[digit.factor.0] = rank / digit.weight % digit.radix);
        gain(&values)
    };
    on_samples + (0..pattern.size as u32).map(on_state).sum::<f64>() / pattern.size as f64
}
