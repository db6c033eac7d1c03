//! Pairs of moves that cancel, merge or commute (Holte and Burch, "Automatic move pruning for single-agent search",
//! 2014). Skipping them is safe in a depth-first search, but not together with duplicate detection.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use crate::effort::{Effort, Work};
use crate::limits::Limit;
use crate::task::{Assignment, Effect, Operator, OperatorId, Task, ValueSet};

/// A pair is redundant if a shorter sequence, or an earlier pair, does the same wherever it applies and costs no more.
#[derive(Clone, Debug)]
pub struct RedundantPairs {
    /// For each operator, those that need not follow it.
    followers: Vec<FixedBitSet>,
}

impl RedundantPairs {
    /// The task must be exact, and have no conditional effects, cost terms or axioms; and the work is limited.
    pub fn can_be_found(task: &Task, most: Work) -> bool {
        let work: usize = task.operators.iter().map(|first| work_after(task, first)).sum();
        let is_plain = !task.has_conditional_effects() && !task.has_cost_terms() && task.axioms.is_empty();
        task.is_exact() && is_plain && work as Work <= most
    }

    pub fn new(task: &Task, effort: &mut Effort) -> Result<Self, Limit> {
        let nothing = Operator::default();
        let mut by_effects = HashMap::<Vec<Effect>, Vec<Operator>>::default();
        let mut is_redundant = |mut sequence: Operator| {
            let alike = by_effects.entry(std::mem::take(&mut sequence.effects)).or_default();
            let is_redundant = alike.iter().any(|earlier| subsumes(task, earlier, &sequence));
            alike.extend((!is_redundant).then_some(sequence));
            is_redundant
        };
        for single in [&nothing].into_iter().chain(&task.operators).filter_map(|it| composed(task, &nothing, it)) {
            is_redundant(single);
        }
        let mut followers = Vec::new();
        for first in &task.operators {
            effort.spend(work_after(task, first))?;
            let redundant = task
                .operator_ids()
                .filter(|&second| composed(task, first, &task[second]).is_some_and(&mut is_redundant));
            let mut own = FixedBitSet::with_capacity(task.operators.len());
            own.extend(redundant.map(OperatorId::index));
            followers.push(own);
        }
        Ok(Self { followers })
    }

    /// The operators that need not follow one.
    #[inline]
    pub fn after(&self, first: OperatorId) -> &FixedBitSet {
        &self.followers[first.index()]
    }
}

fn work_after(task: &Task, first: &Operator) -> usize {
    task.operators.len() * 200 * (first.effects.len() + 2)
}

fn subsumes(task: &Task, general: &Operator, special: &Operator) -> bool {
    let is_implied = |condition: &crate::task::Condition| {
        special.allowed(task, condition.variable).iter().all(|it| condition.values.contains(it))
    };
    general.cost <= special.cost && general.conditions.iter().all(is_implied)
}

/// The operator that does what two do in turn, with its effects in a normal form. None if they never apply in turn.
fn composed(task: &Task, first: &Operator, second: &Operator) -> Option<Operator> {
    let after_first = |variable| match first.effects.iter().find(|effect| effect.variable == variable) {
        Some(effect) => effect.assignment.clone(),
        None => Assignment::Map { source: variable, table: (0..task[variable].size).collect() },
    };
    let kept = first.effects.iter().filter(|effect| !second.writes(effect.variable)).cloned();
    let later = second.effects.iter().map(|effect| {
        let assignment = match effect.map().map(|(source, outer)| (after_first(source), outer)) {
            Some((Assignment::Constant(value), outer)) => Assignment::Constant(outer[value as usize]),
            Some((Assignment::Map { source, table }, outer)) => {
                Assignment::Map { source, table: table.iter().map(|&it| outer[it as usize]).collect() }
            }
            _ => effect.assignment.clone(),
        };
        Effect::unconditional(effect.variable, assignment)
    });
    let mut both = Operator {
        conditions: first.conditions.clone(),
        effects: kept.chain(later).collect(),
        cost: first.cost + second.cost,
        cost_terms: Vec::new(),
    };
    for condition in &second.conditions {
        match after_first(condition.variable) {
            Assignment::Map { source, table } => {
                let values =
                    both.allowed(task, source).filter(|value| condition.values.contains(table[value as usize]));
                both.restrict(source, Some(values).filter(|values: &ValueSet| !values.is_empty())?);
            }
            Assignment::Constant(value) if condition.values.contains(value) => {}
            _ => return None,
        }
    }
    both.conditions.clone().into_iter().for_each(|condition| both.restrict(condition.variable, condition.values));
    let is_identity = |effect: &Effect| {
        effect.map().is_some_and(|(source, table)| {
            source == effect.variable && both.allowed(task, source).iter().all(|it| table[it as usize] == it)
        })
    };
    let mut effects: Vec<_> = both.effects.iter().filter(|effect| !is_identity(effect)).cloned().collect();
    effects.sort();
    Some(Operator { effects, ..both })
}
