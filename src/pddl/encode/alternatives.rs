//! The algebra of disjunctions of conjunctions.

use itertools::Itertools;

use super::variables::Variables;
use crate::pddl::draft::{conjunction, implies};
use crate::task::{Condition, Conjunction};

/// Comparing every pair of more alternatives than this takes too long.
const MOST_COMPARED: usize = 256;

/// The conjunction of two disjunctions.
pub fn product(left: &[Conjunction], right: &[Conjunction]) -> Vec<Conjunction> {
    let mut product = Vec::new();
    for own in left {
        if right.iter().any(|other| entails(own, other)) {
            product.push(own.clone());
        } else {
            product.extend(right.iter().filter_map(|other| conjunction([&own[..], other].concat())));
        }
    }
    product
}

/// The same disjunction, without the alternatives that others cover.
pub fn simplified(alternatives: Vec<Conjunction>, variables: &Variables) -> Vec<Conjunction> {
    let (single, mut all): (Vec<_>, Vec<_>) = alternatives.into_iter().partition(|it| it.len() == 1);
    let single = single.into_iter().flatten().sorted().collect_vec();
    all.extend(single.chunk_by(|a, b| a.variable == b.variable).map(|conditions| union(conditions, variables)));
    all.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    all.dedup();
    let mut kept: Vec<Conjunction> = Vec::with_capacity(all.len());
    for alternative in all {
        if !kept.iter().take(MOST_COMPARED).any(|shorter| entails(&alternative, shorter)) {
            kept.push(alternative);
        }
    }
    kept
}

/// Alternative conditions on one variable make one condition, or none if any value will do.
fn union(conditions: &[Condition], variables: &Variables) -> Conjunction {
    let variable = conditions[0].variable;
    let union = Condition { variable, values: conditions.iter().flat_map(|it| it.values.iter()).collect() };
    if union.values.len() == variables.values(variable).len() { Vec::new() } else { vec![union] }
}

pub fn entails(premise: &[Condition], conclusion: &[Condition]) -> bool {
    conclusion.iter().all(|condition| implies(premise, condition))
}
