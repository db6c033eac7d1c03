//! What each operator does to one factor. Operators that do the same there share a local label.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::factors::{Factor, FactoredTask, Origin};
use crate::collections::FastIndexSet;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Assignment, Condition, CostTerm, Effect, Fact, OperatorId, Task, ValueSet, VariableId};

/// The transitions of an operator between the values of a factor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transitions {
    /// Each has a step of its own.
    pub shifts: Vec<Shift>,
    /// Whether no value is reached from two.
    pub is_injective: bool,
    /// What each value adds to the cost of the operator, if any does.
    pub cost_term: Option<Arc<[u32]>>,
}

/// The transitions that add one number to a value. Those of a counter are all alike in that.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    pub step: i32,
    pub results: ValueSet,
}

pub struct LocalLabels {
    pub transitions: FastIndexSet<Transitions>,
    /// For each operator, a position among the transitions.
    pub of_operators: Vec<u32>,
    /// The other variables that an operator's effects on the factor read, where there are any.
    pub contexts: HashMap<OperatorId, Vec<VariableId>>,
}

impl LocalLabels {
    pub fn new(factored: &FactoredTask, factor: &Factor, effort: &mut Effort) -> Result<Self, Limit> {
        let task = &factored.analysed.task;
        let mut labels =
            Self { transitions: FastIndexSet::default(), of_operators: Vec::new(), contexts: HashMap::default() };
        labels.transitions.insert(Transitions::of_pairs((0..factor.size() as u32).map(|it| (it, it)).collect(), None));
        let mut writers = factor.operators.iter().peekable();
        for id in task.operator_ids() {
            let allows = |fact| factored.allows(id, fact);
            let may_change = writers.next_if_eq(&&id).is_some() || matches!(factor.origin, Origin::Token(_));
            let label = match may_change
                || factor.cost_term(&task[id]).is_some()
                || !factor.facts.iter().all(|&fact| allows(fact))
            {
                true => labels.transitions.insert_full(Transitions::new(factored, factor, id, &allows, effort)?).0,
                false => 0,
            };
            labels.of_operators.push(label as u32);
            if let (Origin::Variable(own), true) = (factor.origin, may_change) {
                let effects = task[id].effects.iter().filter(|effect| effect.variable == own);
                let context =
                    effects.flat_map(Effect::reads).filter(|&variable| variable != own).unique().collect_vec();
                labels.contexts.extend((!context.is_empty()).then_some((id, context)));
            }
        }
        Ok(labels)
    }

    pub fn of(&self, operator: OperatorId) -> &Transitions {
        &self.transitions[self.of_operators[operator.index()] as usize]
    }
}

impl Transitions {
    /// `allows` tells the facts that can hold before the operator.
    pub fn new(
        factored: &FactoredTask,
        factor: &Factor,
        operator: OperatorId,
        allows: &dyn Fn(Fact) -> bool,
        effort: &mut Effort,
    ) -> Result<Self, Limit> {
        let task = &factored.analysed.task;
        let operator = &task[operator];
        let effects =
            operator.effects.iter().filter(|effect| factor.origin == Origin::Variable(effect.variable)).collect_vec();
        let scanned = effects.iter().flat_map(|effect| {
            let source = effect.map().map(|(source, _)| source).filter(|&source| source != effect.variable);
            effect.conditions.iter().map(|it| it.variable).chain(source)
        });
        let work: usize = scanned.map(|variable| task[variable].size as usize).sum();
        let destination = match factor.origin {
            Origin::Token(token) => Some(factored.analysed.tokens[token].destinations(operator)),
            Origin::Variable(_) => None,
        };
        let units = |term: &CostTerm| {
            factor.facts.iter().map(|it| factored.costs.scale.units(term.table[it.value as usize])).collect()
        };
        let cost_term = factor.cost_term(operator).map(units);
        let mut pairs = Vec::new();
        for (from, &fact) in factor.facts.iter().enumerate().filter(|&(_, &fact)| allows(fact)) {
            let known = pairs.len();
            let mut add = |to: u32| pairs.push((from as u32, to));
            match factor.origin {
                Origin::Token(_) => destination.iter().filter_map(|it| it(from)).for_each(|to| add(to as u32)),
                Origin::Variable(_) if effects.is_empty() => add(from as u32),
                Origin::Variable(variable) => {
                    let allows = |other: Fact| if other.variable == variable { other == fact } else { allows(other) };
                    results(task, &effects, fact.value, &allows)
                        .filter_map(|value| factor.value_of(Fact { variable, value }))
                        .for_each(add);
                }
            }
            // An unknown result leads from each value to every other, so the pairs may be the square of a domain's size.
            effort.spend(work + 50 * (pairs.len() - known).saturating_sub(1))?;
        }
        Ok(Self::of_pairs(pairs, cost_term))
    }

    /// Each pair is a value before and a value after.
    fn of_pairs(mut pairs: Vec<(u32, u32)>, cost_term: Option<Arc<[u32]>>) -> Self {
        let step = |&(from, to): &(u32, u32)| to as i32 - from as i32;
        pairs.sort_unstable_by_key(|pair| (step(pair), pair.1));
        let shift =
            |alike: &[(u32, u32)]| Shift { step: step(&alike[0]), results: alike.iter().map(|it| it.1).collect() };
        let shifts = pairs.chunk_by(|a, b| step(a) == step(b)).map(shift).collect_vec();
        Self { is_injective: shifts.len() < 2 || pairs.iter().map(|&(_, to)| to).all_unique(), shifts, cost_term }
    }

    pub fn may_stay(&self) -> bool {
        self.shifts.iter().any(|shift| shift.step == 0)
    }

    pub fn may_move(&self) -> bool {
        self.shifts.iter().any(|shift| shift.step != 0)
    }
}

impl Shift {
    /// What undoing it adds to a rank in which the value has this weight, with wrapping.
    pub fn offset(&self, weight: u32) -> u32 {
        self.step.cast_unsigned().wrapping_neg().wrapping_mul(weight)
    }
}

/// The values that some effects may give to a variable, where only some facts can hold.
fn results(
    task: &Task,
    effects: &[&Effect],
    old: u32,
    allows: &dyn Fn(Fact) -> bool,
) -> impl Iterator<Item = u32> + use<> {
    let possible =
        |variable: VariableId| (0..task[variable].size).filter(move |&value| allows(Fact { variable, value }));
    let mut results = vec![old];
    for effect in effects {
        let may_hold = |condition: &Condition| condition.facts().any(allows);
        let must_hold =
            |condition: &Condition| possible(condition.variable).all(|value| condition.values.contains(value));
        if !effect.conditions.iter().all(may_hold) {
            continue;
        }
        if effect.conditions.iter().all(must_hold) {
            results.clear();
        }
        match &effect.assignment {
            Assignment::Constant(value) => results.push(*value),
            Assignment::Map { source, table } if *source == effect.variable => results.push(table[old as usize]),
            Assignment::Map { source, table } => results.extend(possible(*source).map(|value| table[value as usize])),
            Assignment::Unknown => results.extend(0..task[effect.variable].size),
        }
    }
    results.into_iter().sorted().dedup()
}
