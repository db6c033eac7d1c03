//! Removes effects and operators that make no difference.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::facts::outcome;
use crate::pddl::draft::{DraftOperator, condition_on, implies};
use crate::task::{Condition, Effect, Operator};

/// Leaves no effect that is overridden or changes nothing, and puts the effects in the order that a task promises.
pub fn tidy(operator: &mut Operator) {
    let Operator { conditions, effects, .. } = operator;
    for effect in effects.iter_mut() {
        effect.conditions.retain(|condition| !implies(conditions, condition));
    }
    effects.sort_by_key(|effect| effect.variable);
    remove_overridden(effects);
    // Only the first effect on a variable sees its old value; a later one may be undoing the first.
    let mut previous = None;
    effects.retain(|effect| {
        let is_idle = previous != Some(effect.variable) && changes_nothing(effect, conditions);
        previous = if is_idle { previous } else { Some(effect.variable) };
        !is_idle
    });
    effects.sort_by_key(|effect| !effect.conditions.is_empty());
}

/// The effects are in the order of their variables. One without conditions overrides the earlier ones on its variable,
/// and a later one with the same value adds nothing.
fn remove_overridden(effects: &mut Vec<Effect>) {
    effects.reverse();
    effects.dedup_by(|earlier, later| earlier.variable == later.variable && later.conditions.is_empty());
    effects.reverse();
    effects.dedup_by(|later, earlier| {
        later == earlier || outcome(later) == outcome(earlier) && earlier.conditions.is_empty()
    });
}

fn changes_nothing(effect: &Effect, preconditions: &[Condition]) -> bool {
    let requires_outcome =
        |conditions| condition_on(conditions, effect.variable).and_then(Condition::fact) == Some(outcome(effect));
    requires_outcome(preconditions) || requires_outcome(&effect.conditions)
}

/// Of operators with the same conditions and effects, keeps the first of the cheapest.
pub fn remove_duplicates(operators: &mut Vec<DraftOperator>) {
    let behaviour = |position: usize| (&operators[position].operator.conditions, &operators[position].operator.effects);
    let hash = |&position: &usize| FixedState::default().hash_one(behaviour(position));
    let mut cheapest = HashTable::with_capacity(operators.len());
    for position in 0..operators.len() {
        match cheapest.entry(hash(&position), |&other| behaviour(other) == behaviour(position), hash) {
            Entry::Vacant(entry) => drop(entry.insert(position)),
            Entry::Occupied(entry) if operators[*entry.get()].operator.cost <= operators[position].operator.cost => {}
            Entry::Occupied(entry) => *entry.into_mut() = position,
        }
    }
    let mut is_kept = vec![false; operators.len()];
    cheapest.into_iter().for_each(|position| is_kept[position] = true);
    let mut is_kept = is_kept.into_iter();
    operators.retain(|_| is_kept.next() == Some(true));
}
