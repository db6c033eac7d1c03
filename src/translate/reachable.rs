//! Finds the values that each variable can come to, such as the four turns of a tile that is one of several kinds.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::execute::{Executor, Flow};
use super::moves::SymbolicTask;
use super::terms::Term;
use crate::task::VariableId;

/// Restricts the domains, given the value of each variable at the start. No guard is heeded.
pub fn assume_reachable(executor: &mut Executor, task: &SymbolicTask, starts: &[u32]) -> Flow<()> {
    let changes = task.cases().flat_map(|case| case.made.changes.iter().copied()).unique().collect_vec();
    let mut reached = starts.iter().map(|&value| FixedBitSet::from_iter([value as usize])).collect_vec();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &(variable, new) in &changes {
            let results = match (new, executor.terms.as_table(new)) {
                (Term::Constant(value), _) => vec![value as usize],
                (_, Some((source, entries))) => {
                    reached[source.index()].ones().filter_map(|value| entries[value]).map(|it| it as usize).collect()
                }
                _ => executor.terms.domain(variable).iter().map(|value| value as usize).collect(),
            };
            executor.spend(30 + 5 * results.len())?;
            let own = &mut reached[variable.index()];
            for value in results.into_iter().filter(|&it| executor.terms.domain(variable).contains(it as u32)) {
                has_grown |= !own.contains(value);
                own.grow_and_insert(value);
            }
        }
    }
    for (values, variable) in reached.iter().zip((0..).map(VariableId)) {
        executor.terms.restrict(variable, values.ones().map(|value| value as u32).collect());
    }
    Ok(())
}
