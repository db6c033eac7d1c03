//! Divides the goal factors into disjoint patterns, keeping together those that get in each other's way. This finds the
//! additive databases of sliding tiles (Korf and Felner, 2002), of agents on a map and of towers.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Context, Rng};
use crate::effort::{Effort, Work};
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::CostPartition;
use crate::search::derived::abstraction::distances::INFINITE;
use crate::search::derived::abstraction::factors::FactorId;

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
        const LARGEST_WITH_HUB: usize = 1 << 13;
        let singles: Vec<_> = self.factors.iter().map(|&id| context.project(&[id], effort)).try_collect()?;
        for later in self.synergy.len()..self.factors.len() {
            let mut row = Vec::new();
            for earlier in 0..later {
                let mut partitions = [(); 2].map(|()| CostPartition::new(&context.factored.costs));
                if context.size_of(&[self.factors[earlier], self.factors[later]]) <= LARGEST_PAIR {
                    self.extend(context, &mut partitions[0], &[earlier, later], LARGEST_WITH_HUB, effort)?;
                    [earlier, later]
                        .iter()
                        .flat_map(|&single| &singles[single])
                        .try_for_each(|single| partitions[1].extend(single, effort))?;
                }
                effort.spend(30 * context.samples.0.len())?;
                row.push(synergy(context, &partitions));
            }
            self.synergy.push(row);
        }
        Ok(())
    }

    /// Grows each cluster from a random factor, by the synergy with what it has. Its members are positions among those.
    pub fn grown(
        &self,
        context: &Context,
        largest: usize,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Vec<Vec<usize>>, Limit> {
        let mut clusters = Vec::new();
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
            clusters.push(members);
        }
        Ok(clusters)
    }

    /// The clusters with most synergy within them, of as many attempts as begin within an allowance.
    pub fn best(
        &self,
        context: &Context,
        largest: usize,
        allowance: Work,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Vec<Vec<usize>>, Limit> {
        let until = effort.spent() + allowance;
        let mut attempts = Vec::new();
        while attempts.is_empty() || effort.spent() < until {
            let mut clusters = self.grown(context, largest, rng, effort)?;
            self.improve(context, &mut clusters, effort)?;
            effort.spend(1000)?;
            attempts.push(clusters);
        }
        let within = |own: &Vec<usize>| (0..own.len()).map(|at| self.affinity(own[at], &own[..at])).sum::<f64>();
        let total = |clusters: &Vec<Vec<usize>>| clusters.iter().map(within).sum::<f64>();
        Ok(attempts.into_iter().max_by(|a, b| total(a).total_cmp(&total(b))).expect("there has been an attempt"))
    }

    /// Exchanges members of one size between clusters for as long as that adds to the synergy within them.
    fn improve(&self, context: &Context, clusters: &mut [Vec<usize>], effort: &mut Effort) -> Result<(), Limit> {
        let places = clusters
            .iter()
            .enumerate()
            .flat_map(|(cluster, own)| (0..own.len()).map(move |at| (cluster, at)))
            .collect_vec();
        loop {
            effort.spend(40 * places.len().pow(2) * clusters.first().map_or(0, Vec::len))?;
            let mut has_changed = false;
            for [&(a, i), &(b, j)] in places.iter().array_combinations().filter(|[a, b]| a.0 != b.0) {
                let [ours, theirs] = [clusters[a][i], clusters[b][j]];
                let in_place_of = |new, old, cluster: usize| {
                    let others = clusters[cluster].iter().copied().filter(|&it| it != old).collect_vec();
                    self.affinity(new, &others) - self.affinity(old, &others)
                };
                let fits = context.size_of(&[self.factors[ours]]) == context.size_of(&[self.factors[theirs]]);
                if fits && in_place_of(theirs, ours, a) + in_place_of(ours, theirs, b) > 1e-4 {
                    clusters[a][i] = theirs;
                    clusters[b][j] = ours;
                    has_changed = true;
                }
            }
            if !has_changed {
                return Ok(());
            }
        }
    }

    /// Adds the pattern of a cluster, with the hub if there is room for that.
    pub fn extend(
        &self,
        context: &Context,
        partition: &mut CostPartition,
        members: &[usize],
        largest: usize,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let mut factors = members.iter().map(|&member| self.factors[member]).collect_vec();
        let hub = self.hub.filter(|&hub| context.size_of(&factors) * context.size_of(&[hub]) <= largest);
        factors.extend(hub);
        match (context.project(&factors, effort)?, hub) {
            (Some(projection), Some(hub)) => partition.extend_sharing(context.factored, &projection, hub, effort),
            (Some(projection), None) => partition.extend(&projection, effort),
            (None, _) => Ok(()),
        }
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
    let pattern = &pair.pattern;
    let mut values = vec![0; context.factored.factors.len()];
    let on_state = |rank: u32| {
        pattern.digits.iter().for_each(|digit| values[digit.factor.0] = rank / digit.weight % digit.radix);
        gain(&values)
    };
    on_samples + (0..pattern.size as u32).map(on_state).sum::<f64>() / pattern.size as f64
}
