//! Finds the values that no path reaches, and those that nothing tells apart, such as the parcels that nobody has ordered.

use std::hash::Hash;

use itertools::Itertools;

use super::renaming::Classes;
use crate::collections::FastIndexSet;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Condition, Task, VariableId};

/// For each variable, the number of the class of each value.
struct Partition(Vec<Vec<usize>>);

/// The coarsest classes of the values that can be reached. States that agree in their classes are bisimilar.
pub fn classes(task: &Task, effort: &mut Effort) -> Result<Classes, Limit> {
    let Partition(numbers) = Partition::new(task, effort)?;
    let of_variable = |(values, numbers): (Vec<u32>, &Vec<usize>)| {
        values.into_iter().into_group_map_by(|&value| numbers[value as usize]).into_values().sorted().collect()
    };
    Ok(reachable_values(task, effort)?.into_iter().zip(&numbers).map(of_variable).collect())
}

impl Partition {
    fn new(task: &Task, effort: &mut Effort) -> Result<Self, Limit> {
        effort.spend(30 * task.size())?;
        let mut partition = Self(task.variables.iter().map(|variable| vec![0; variable.size as usize]).collect());
        let effects = task.operators.iter().flat_map(|operator| &operator.effects);
        let conjunctions = (task.operators.iter().map(|operator| &operator.conditions))
            .chain(effects.clone().map(|effect| &effect.conditions))
            .chain(task.goal.disjunctions.iter().flatten())
            .chain([&task.goal.conditions]);
        for Condition { variable, values } in conjunctions.flatten().unique() {
            partition.refine(*variable, |_, value| values.contains(value as u32), effort)?;
        }
        for term in task.operators.iter().flat_map(|operator| &operator.cost_terms) {
            partition.refine(term.variable, |_, value| term.table[value].to_bits(), effort)?;
        }
        let maps = effects.filter_map(|effect| Some((effect.variable, effect.map()?))).unique().collect_vec();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(target, (source, table)) in &maps {
                has_changed |=
                    partition.refine(source, |it, value| it.0[target.index()][table[value] as usize], effort)?;
            }
        }
        Ok(partition)
    }

    /// Separates the values of a variable that have different keys, and says whether any class had such.
    fn refine<K: Hash + Eq>(
        &mut self,
        variable: VariableId,
        key: impl Fn(&Self, usize) -> K,
        effort: &mut Effort,
    ) -> Result<bool, Limit> {
        let old = &self.0[variable.index()];
        // Classes are numbered in the order of their first values, so this means that each value has its own.
        if old.last() == Some(&(old.len() - 1)) {
            return Ok(false);
        }
        effort.spend(100 + 20 * old.len())?;
        let mut classes = FastIndexSet::<_>::default();
        let new =
            old.iter().enumerate().map(|(value, &class)| classes.insert_full((class, key(self, value))).0).collect();
        Ok(std::mem::replace(&mut self.0[variable.index()], new) != self.0[variable.index()])
    }
}

/// The values that the variables can have if none is ever lost.
fn reachable_values(task: &Task, effort: &mut Effort) -> Result<Vec<Vec<u32>>, Limit> {
    let at_start = |variable: VariableId| {
        (0..task[variable].size).map(|value| value == task.value(&task.start, variable)).collect_vec()
    };
    let mut reached = task.variable_ids().map(at_start).collect_vec();
    loop {
        effort.spend(10 * task.ground_size())?;
        let mut has_grown = false;
        for operator in &task.operators {
            let can_hold = |reached: &[Vec<bool>], conditions: &[Condition]| {
                conditions.iter().all(|it| it.values.iter().any(|value| reached[it.variable.index()][value as usize]))
            };
            if !can_hold(&reached, &operator.conditions) {
                continue;
            }
            for (conditions, fact) in operator.effects.iter().flat_map(|effect| effect.outcomes(task, operator)) {
                if can_hold(&reached, &conditions) {
                    has_grown |= !std::mem::replace(&mut reached[fact.variable.index()][fact.value as usize], true);
                }
            }
        }
        if !has_grown {
            return Ok(reached
                .iter()
                .map(|values| values.iter().positions(|&it| it).map(|it| it as u32).collect())
                .collect());
        }
    }
}
