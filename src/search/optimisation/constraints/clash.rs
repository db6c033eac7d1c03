//! Finds a few conditions that cannot all be met, by leaving out as many as can be spared.

use indexmap::IndexMap;
use itertools::Itertools;

use super::adaptive::Adaptive;
use super::propagation::{Propagation, Strength};
use super::tree::{Aim, Allowance, Ending, Tree};
use super::{TRANSLATION, network};
use crate::diagnostic::Span;
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::Cost;
use crate::search::optimisation::OptimisationRun;
use crate::translate::network::{Condition, Network};

/// Constraints that no state meets together, each with the names of the variables that matter. They are all the
/// constraints if no fewer were found soon.
pub fn clash(run: &mut OptimisationRun) -> Result<Vec<(Span, Vec<String>)>, Halt> {
    let Some(network) = network(run, TRANSLATION)? else { return Ok(Vec::new()) };
    let mut needed = network.conditions.clone();
    let mut left = 1000 * MILLISECOND;
    let mut size = if is_refuted(run, &network, &needed, &mut left)? { needed.len() } else { 1 };
    while size > 1 {
        size = size.div_ceil(2);
        for start in (0..needed.len()).step_by(size).rev() {
            let spared = start..needed.len().min(start + size);
            let rest = [&needed[..spared.start], &needed[spared.end..]].concat();
            if left > 0 && is_refuted(run, &network, &rest, &mut left)? {
                needed = rest;
            }
        }
    }
    let mut by_span = IndexMap::<Span, Vec<usize>>::new();
    for (span, form) in needed.iter().filter_map(|condition| Some((condition.span?, &condition.form))) {
        by_span.entry(span).or_default().extend(form.factors().iter().flat_map(|factor| &factor.scope));
    }
    let name = |variable: usize| (network.naming)(network.variables[variable].field, 0).0;
    Ok(by_span
        .into_iter()
        .map(|(span, scope)| (span, scope.into_iter().sorted().dedup().map(name).collect()))
        .collect())
}

fn is_refuted(
    run: &mut OptimisationRun,
    network: &Network,
    conditions: &[Condition],
    left: &mut Work,
) -> Result<bool, Halt> {
    let propagation = Propagation::new(&network.variables, conditions, &[], Strength::Counting);
    let mut tree = Tree { network, propagation, aim: Aim::Consistency, limit: Cost::INFINITY };
    let brancher = &mut Adaptive::new(run, network.variables.len(), &[]);
    let ending = tree.search(run, brancher, Allowance { work: *left / 8, ..Allowance::ENDLESS })?;
    *left = left.saturating_sub(tree.propagation.space.work + 500 * conditions.len() as Work);
    Ok(ending == Ending::Exhausted)
}
