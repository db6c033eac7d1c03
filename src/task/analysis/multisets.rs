//! Finds the variables among which operators only rearrange values. Each value then occurs there as often as at the start,
//! which mutexes can say only of a value that occurs once.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::transfers;
use crate::effort::Effort;
use crate::kernel::Word;
use crate::limits::Limit;
use crate::task::union_find::UnionFind;
use crate::task::{Assignment, Condition, Effect, FactNumbering, Operator, Task, VariableId};

#[derive(Clone, Debug)]
pub struct Multiset {
    /// In ascending order.
    variables: Vec<VariableId>,
    /// For each value, how many of them have it.
    counts: Vec<usize>,
}

/// What a variable holds, as far as an operator says.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Value(u32),
    OldValueOf(VariableId),
}

/// Those with a variable that the goal does not fix. Only disjunctions justify the search in a large task.
pub fn find(task: &Task, effort: &mut Effort) -> Result<Vec<Multiset>, Limit> {
    const LARGE: usize = 10_000;
    let is_open = |variable| Condition::on(&task.goal.conditions, variable).is_none_or(|it| it.single().is_none());
    if !task.variable_ids().any(is_open) || task.goal.disjunctions.is_empty() && task.size() > LARGE {
        return Ok(Vec::new());
    }
    let mut classes = UnionFind::new(task.variables.len());
    for operator in &task.operators {
        let moved = transfers(task, operator);
        effort.spend(100 + 50 * moved.len())?;
        let kept = moved.iter().filter(|it| it.from.value == it.to.value);
        kept.for_each(|it| classes.unite(it.from.variable.index(), it.to.variable.index()));
    }
    let mut found = Vec::new();
    let classes = task.variable_ids().into_group_map_by(|variable| classes.find(variable.index())).into_values();
    for variables in classes.filter(|class| class.len() > 1 && class.iter().copied().any(is_open)).sorted() {
        let counterexample = task.operators.iter().position(|operator| !rearranges(task, operator, &variables));
        effort.spend(150 * counterexample.unwrap_or(task.operators.len()))?;
        if counterexample.is_none() {
            found.push(Multiset { counts: counts(task, &variables, &task.start), variables });
        }
    }
    Ok(found)
}

/// Whether the values that an operator gives to some of the variables are those that it takes from them.
fn rearranges(task: &Task, operator: &Operator, variables: &[VariableId]) -> bool {
    let old =
        |variable| operator.allowed(task, variable).single().map_or(Content::OldValueOf(variable), Content::Value);
    let new = |effect: &Effect| match &effect.assignment {
        Assignment::Constant(value) => effect.conditions.is_empty().then_some(Content::Value(*value)),
        Assignment::Map { source, table } => {
            operator.allowed(task, *source).iter().all(|value| table[value as usize] == value).then(|| old(*source))
        }
        Assignment::Unknown => None,
    };
    let effects = || operator.effects.iter().filter(|effect| variables.binary_search(&effect.variable).is_ok());
    effects().map(new).sorted().eq(effects().map(|effect| Some(old(effect.variable))).sorted())
}

fn counts(task: &Task, variables: &[VariableId], state: &[Word]) -> Vec<usize> {
    let mut counts = vec![0; variables.iter().map(|&variable| task[variable].size as usize).max().unwrap_or(0)];
    variables.iter().for_each(|&variable| counts[task.value(state, variable) as usize] += 1);
    counts
}

impl Multiset {
    pub fn holds(&self, task: &Task, state: &[Word]) -> bool {
        counts(task, &self.variables, state) == self.counts
    }

    /// Whether some facts leave each value enough variables, and force it on none too many.
    pub fn is_possible(&self, numbering: &FactNumbering, facts: &FixedBitSet) -> bool {
        let mut least = vec![0; self.counts.len()];
        let mut most = least.clone();
        for range in self.variables.iter().map(|&variable| numbering.range(variable)) {
            let is_forced = facts.count_ones(range.clone()) == 1;
            for value in range.positions(|fact| facts.contains(fact)) {
                least[value] += usize::from(is_forced);
                most[value] += 1;
            }
        }
        self.counts.iter().enumerate().all(|(value, count)| (least[value]..=most[value]).contains(count))
    }

    /// The work of one call of [`is_possible`](Self::is_possible).
    pub fn work(&self) -> usize {
        60 + self.variables.len() * (10 + 2 * self.counts.len())
    }
}
