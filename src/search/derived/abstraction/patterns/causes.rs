//! Grows patterns from a goal factor through the causal graph: first what its operators test, such as the trucks that
//! can carry a parcel, and then other goals that depend on the same.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Context, Rng};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::CostPartition;
use crate::search::derived::abstraction::factors::FactorId;

/// Adds patterns to a partition. The first is the largest, since it has most costs to work with.
pub fn partition(
    context: &Context,
    partition: &mut CostPartition,
    largest: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<(), Limit> {
    let base = &partition.clone();
    let mut left = context.graph.goals.clone();
    left.shuffle(rng);
    let mut most = largest;
    while let Some(seed) = left.pop() {
        let pattern = grown(context, [base, partition], seed, &left, most, rng, effort)?;
        context.extend(partition, &pattern, effort)?;
        left.retain(|id| !pattern.contains(id));
        most -= context.size_of(&pattern).min(most) / 2;
    }
    Ok(())
}

fn grown(
    context: &Context,
    partitions: [&CostPartition; 2],
    seed: FactorId,
    goals: &[FactorId],
    most: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<Vec<FactorId>, Limit> {
    let mut pattern = vec![seed];
    // For each factor that could be added, how much the pattern is thought to need it.
    let mut needs = indexmap::IndexMap::<FactorId, f64>::new();
    loop {
        let last = pattern[pattern.len() - 1];
        for &(cause, share) in &context.graph.predecessors[last.0] {
            *needs.entry(cause).or_default() += share * rng.random_range(0.5..1.0);
        }
        for &goal in context.graph.goal_successors[last.0].iter().filter(|goal| goals.contains(goal)) {
            *needs.entry(goal).or_default() += rng.random_range(0.0..0.01);
        }
        effort.spend(100 * needs.len())?;
        let room = most / context.size_of(&pattern);
        let mut candidates = needs
            .iter()
            .filter(|&(id, _)| !pattern.contains(id) && context.factored[*id].size() <= room)
            .sorted_by(|a, b| b.1.total_cmp(a.1));
        match candidates.find(|&(&id, _)| !is_exhausted(context, partitions, id)) {
            Some((&best, _)) => pattern.push(best),
            None => return Ok(pattern),
        }
    }
}

/// Whether earlier patterns have taken nearly all the cost of changing a factor, or its cost terms.
fn is_exhausted(context: &Context, [base, partition]: [&CostPartition; 2], id: FactorId) -> bool {
    let costs =
        context.factored[id].operators.iter().map(|it| (base.remaining[it.index()], partition.remaining[it.index()]));
    let (full, left) = costs.fold((0, 0), |(full, left), (cost, remaining)| {
        (full + u64::from(cost), left + u64::from(remaining.min(cost)))
    });
    10 * left < full || partition.parts.iter().any(|part| part.charged.contains(&id))
}
