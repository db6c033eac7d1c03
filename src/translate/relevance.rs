//! Finds the variables that make no difference to the moves, their costs or the goal, such as a count of the moves.

use foldhash::HashSet;
use itertools::Itertools;

use super::moves::SymbolicTask;
use super::terms::Terms;
use crate::task::VariableId;

/// Removes the changes to such variables, and gives those that had any.
pub fn drop_irrelevant(task: &mut SymbolicTask, terms: &mut Terms) -> HashSet<VariableId> {
    let mut unread = task.cases().flat_map(|case| case.made.changes.iter().copied()).into_group_map();
    let mut relevant = task.cases().flat_map(|case| &case.conditions).map(|it| it.variable).unique().collect_vec();
    let mut read = task.cases().flat_map(|case| case.made.tests_and_cost()).chain([task.goal]).collect_vec();
    while !(read.is_empty() && relevant.is_empty()) {
        relevant.extend(terms.read_by(read));
        read = relevant.drain(..).filter_map(|variable| unread.remove(&variable)).flatten().collect();
    }
    task.cases_mut().for_each(|case| case.made.changes.retain(|(variable, _)| !unread.contains_key(variable)));
    unread.into_keys().collect()
}
