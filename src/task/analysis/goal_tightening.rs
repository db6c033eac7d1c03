//! Narrows a goal to the states that the invariants allow. One that only relates variables, as "each item is at most the
//! next" does, may then say what each must be, and that is what patterns grow from.
//!
//! This is constraint propagation: arc consistency, and then singleton arc consistency (Debruyne and Bessière, 1997).

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::invariants::Invariants;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::task::{Condition, Conjunction, Goal, Task, VariableId};

const ALLOWANCE: Work = 20 * MILLISECOND;

struct Propagator<'a> {
    disjunctions: &'a [Vec<Conjunction>],
    invariants: Invariants<'a>,
}

/// The mutexes must hold in every reachable state. The goal stays the same in those.
pub fn tighten_goal(task: &mut Task, invariants: Invariants, effort: &mut Effort) -> Result<(), Limit> {
    if task.goal.disjunctions.is_empty() {
        return Ok(());
    }
    let propagator = Propagator { disjunctions: &task.goal.disjunctions, invariants };
    if let Some(goal) = effort.within(ALLOWANCE, |effort| propagator.tightened(&task.goal.conditions, effort))? {
        task.goal = goal;
    }
    Ok(())
}

impl Propagator<'_> {
    fn tightened(&self, conditions: &[Condition], effort: &mut Effort) -> Result<Goal, Limit> {
        let Some(mut facts) = self.assuming(&self.invariants.mutexes.possible, conditions, effort)? else {
            return Ok(Goal::impossible());
        };
        if !self.invariants.multisets.is_empty() {
            effort.within(ALLOWANCE / 2, |effort| self.drop_refuted(&mut facts, effort))?;
        }
        let only_value =
            |variable| Condition { variable, values: self.invariants.mutexes.values(&facts, variable) }.fact();
        let fixed: Conjunction = self.variables().filter_map(only_value).map_into().collect();
        let is_open = |condition: &&Condition| Condition::on(&fixed, condition.variable).is_none();
        let mut disjunctions = Vec::new();
        for alternatives in self.disjunctions {
            let mut left: Vec<Conjunction> = Vec::new();
            for alternative in alternatives {
                let is_possible = self.invariants.narrowed(&facts, alternative, effort)?.is_some();
                left.extend(is_possible.then(|| alternative.iter().filter(is_open).cloned().collect()));
            }
            disjunctions.extend((!left.iter().any(Vec::is_empty)).then_some(left));
        }
        Ok(Goal {
            conditions: conditions.iter().filter(is_open).chain(&fixed).cloned().sorted().collect(),
            disjunctions,
        })
    }

    /// The basic variables of the disjunctions, in ascending order.
    fn variables(&self) -> impl Iterator<Item = VariableId> {
        let variables = self.disjunctions.iter().flatten().flatten().map(|condition| condition.variable);
        variables.unique().filter(|&variable| self.invariants.mutexes.numbering.includes(variable)).sorted()
    }

    /// Drops each fact from which a contradiction follows. The rest hold all that a goal state can have, whenever it stops.
    fn drop_refuted(&self, facts: &mut FixedBitSet, effort: &mut Effort) -> Result<(), Limit> {
        let numbering = &self.invariants.mutexes.numbering;
        for fact in self.variables().flat_map(|variable| numbering.range(variable)) {
            if facts.contains(fact) && self.assuming(facts, &[numbering.fact(fact).into()], effort)?.is_none() {
                facts.remove(fact);
            }
        }
        Ok(())
    }

    /// Those of some facts that a goal state with some conditions may have; None if there is no such state.
    fn assuming(
        &self,
        facts: &FixedBitSet,
        conditions: &[Condition],
        effort: &mut Effort,
    ) -> Result<Option<FixedBitSet>, Limit> {
        let Some(mut facts) = self.invariants.narrowed(facts, conditions, effort)? else { return Ok(None) };
        // Going there and back settles a chain of disjunctions in one round.
        let mut order = self.disjunctions.iter().collect_vec();
        loop {
            let before = facts.count_ones(..);
            for alternatives in &order {
                let supports: Vec<_> =
                    alternatives.iter().map(|it| self.invariants.narrowed(&facts, it, effort)).try_collect()?;
                let Some(supported) = supports.into_iter().flatten().reduce(|a, b| &a | &b) else { return Ok(None) };
                facts = supported;
            }
            if facts.count_ones(..) == before {
                return Ok(Some(facts));
            }
            order.reverse();
        }
    }
}
