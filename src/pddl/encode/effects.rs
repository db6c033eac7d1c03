//! Turns adds and deletes into assignments. A delete assigns "none of those" where its atom was true. Deletes come before
//! adds, so that an add wins.

use itertools::Itertools;

use super::alternatives::entails;
use super::context::Context;
use super::normal_form::Alternatives;
use super::variables::{Meaning, NONE, Variables};
use crate::pddl::draft::{condition_on, conjunction, sole_variable};
use crate::pddl::ground::GroundAction;
use crate::pddl::lifted::Sign;
use crate::task::{Assignment, Condition, Conjunction, Effect, Fact, ValueSet};

/// Where the conditions hold, the fact's atom is added, or with a negative sign deleted.
pub struct Change<'a> {
    fact: Fact,
    sign: Sign,
    conditions: &'a [Condition],
}

/// The changes of an action in the order of their variables. `triggers` has the condition of each of its effects.
pub fn changes<'a>(action: &GroundAction, triggers: &'a [Alternatives], variables: &Variables) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for (effect, alternatives) in action.effects.iter().zip(triggers) {
        for literal in &effect.literals {
            if let Meaning::Fact(fact) = variables.meaning(literal.atom) {
                changes.extend(alternatives.iter().map(|conditions| Change { fact, sign: literal.sign, conditions }));
            }
        }
    }
    changes.sort_by_key(|change| change.fact);
    changes
}

/// The effects in the order of their variables.
pub fn effects(changes: &[Change], context: &Context) -> Vec<Effect> {
    let by_variable = || changes.chunk_by(|a, b| a.fact.variable == b.fact.variable);
    let mut effects = Vec::with_capacity(by_variable().count());
    by_variable().for_each(|changes| add_effects(changes, context, &mut effects));
    effects
}

/// The changes are all to one variable. Its atoms are mutex, so no two different ones are added at once.
fn add_effects(changes: &[Change], context: &Context, out: &mut Vec<Effect>) {
    let of_sign = |sign| changes.iter().filter(move |change| change.sign == sign);
    let mut adds = Vec::new();
    for change in of_sign(Sign::Positive) {
        match context.undecided(change.conditions) {
            Some(conditions) if conditions.is_empty() => return out.push(assignment(change.fact, conditions)),
            conditions => adds.extend(conditions.map(|conditions| (conditions, change.fact))),
        }
    }
    let deletes = of_sign(Sign::Negative).filter_map(|change| delete(change, &adds, context)).sorted().collect_vec();
    let clearings = deletes.chunk_by(|a, b| a.0 == b.0).map(|deletes| clearing(deletes, context));
    out.extend(clearings.filter_map(|clearing| unless_overridden(clearing, &adds, context)));
    if deletes.is_empty() && adds.iter().map(|(_, fact)| fact).all_equal() {
        adds.iter_mut().for_each(|(conditions, fact)| drop_test_for_change(conditions, *fact, context));
    }
    out.extend(adds.into_iter().map(|(conditions, fact)| assignment(fact, conditions)));
}

/// A delete with its conditions on other variables. None if its atom is never true when it fires, or if an add then
/// overrides it.
fn delete(change: &Change, adds: &[(Conjunction, Fact)], context: &Context) -> Option<(Conjunction, Fact)> {
    let conditions = conjunction([change.conditions, &[change.fact.into()]].concat())?;
    let mut open = context.undecided(&conditions)?;
    open.retain(|condition| condition.variable != change.fact.variable);
    (!adds.iter().any(|(add, _)| entails(&conditions, add))).then_some((open, change.fact))
}

/// One effect for the deletes that have the same conditions.
fn clearing(deletes: &[(Conjunction, Fact)], context: &Context) -> Effect {
    let (others, Fact { variable, .. }) = deletes[0].clone();
    let deleted = Condition { variable, values: deletes.iter().map(|(_, fact)| fact.value).collect() };
    let mut conditions = others;
    conditions.insert(conditions.partition_point(|other| other.variable < variable), deleted);
    let none = Fact { variable, value: NONE };
    drop_test_for_change(&mut conditions, none, context);
    assignment(none, conditions)
}

/// Where several adds are chosen by one variable, a clearing counts only for its other values. Saying so shows when "none
/// of those" cannot be reached.
fn unless_overridden(clearing: Effect, adds: &[(Conjunction, Fact)], context: &Context) -> Option<Effect> {
    let source = sole_variable(adds.iter().map(|(conditions, _)| conditions));
    let Some(variable) = source.filter(|_| clearing.conditions.is_empty() && adds.len() > 1) else {
        return Some(clearing);
    };
    let covered: ValueSet = adds.iter().flat_map(|(conditions, _)| conditions[0].values.iter()).collect();
    let values: ValueSet = context.values(variable).filter(|&value| !covered.contains(value)).collect();
    (!values.is_empty()).then(|| Effect { conditions: vec![Condition { variable, values }], ..clearing })
}

/// An effect need not test its own variable if the test fails only where the variable has the new value already.
fn drop_test_for_change(conditions: &mut Conjunction, Fact { variable, value: new }: Fact, context: &Context) {
    let is_needless = |test: &Condition| context.ensures(variable, |value| value == new || test.values.contains(value));
    if condition_on(conditions, variable).is_some_and(is_needless) {
        conditions.retain(|condition| condition.variable != variable);
    }
}

fn assignment(fact: Fact, conditions: Conjunction) -> Effect {
    Effect { conditions, variable: fact.variable, assignment: Assignment::Constant(fact.value) }
}
