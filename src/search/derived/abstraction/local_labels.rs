//! What each operator does to one factor. Operators that do the same there share a local label.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use indexmap::IndexSet;
use itertools::Itertools;

use super::factors::{Factor, FactoredTask, Origin};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Assignment, Condition, CostTerm, Effect, Fact, OperatorId, Task, VariableId};

/// The transitions of an operator between the values of a factor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transitions {
    /// The values that it may leave as they are.
    pub stays: FixedBitSet,
    /// The others, each from one value to another.
    pub moves: Vec<(u32, u32)>,
    /// What each value adds to the cost of the operator, if any does.
    pub cost_term: Option<Arc<[u32]>>,
}

pub struct LocalLabels {
    pub transitions: IndexSet<Transitions, foldhash::fast::RandomState>,
    /// For each operator, a position among the transitions.
    pub of_operators: Vec<u32>,
    /// The other variables that an operator's effects on the factor read, where there are any.
    pub contexts: HashMap<OperatorId, Vec<VariableId>>,
}

impl LocalLabels {
    pub fn new(factored: &FactoredTask, factor: &Factor, effort: &mut Effort) -> Result<Self, Limit> {
        let task = &factored.analysed.task;
        let mut labels =
            Self { transitions: IndexSet::default(), of_operators: Vec::new(), contexts: HashMap::default() };
        labels.transitions.insert(Transitions {
            stays: factor.values_where(|_| true),
            moves: Vec::new(),
            cost_term: None,
        });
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
                let read = effects.flat_map(|it| {
                    it.conditions.iter().map(|it| it.variable).chain(it.map().map(|(source, _)| source))
                });
                let context = read.filter(|&variable| variable != own).unique().collect_vec();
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
        // An unknown result leads from each value to every other, so the work may be the square of a domain's size.
        let scanned = effects.iter().flat_map(|effect| {
            let unknown = matches!(effect.assignment, Assignment::Unknown).then_some(effect.variable);
            let source = effect.map().map(|(source, _)| source).filter(|&source| source != effect.variable);
            effect.conditions.iter().map(|it| it.variable).chain(source).chain(unknown)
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
        let mut transitions = Self { stays: FixedBitSet::with_capacity(factor.size()), moves: Vec::new(), cost_term };
        for (from, &fact) in factor.facts.iter().enumerate().filter(|&(_, &fact)| allows(fact)) {
            effort.spend(work)?;
            let mut add = |to: u32| {
                if to as usize == from {
                    transitions.stays.insert(from)
                } else {
                    transitions.moves.push((from as u32, to))
                }
            };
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
        }
        Ok(transitions)
    }

    pub fn len(&self) -> usize {
        self.moves.len() + usize::from(!self.stays.is_clear())
    }

    /// Whether no value is reached from two.
    pub fn is_injective(&self) -> bool {
        self.moves.iter().map(|&(_, to)| to as usize).chain(self.stays.ones()).all_unique()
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
