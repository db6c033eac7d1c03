//! How two states make a child, for each kind of variable.

use foldhash::HashSet;
use rand::RngExt;

use super::variables::{Rng, fields, set_float};
use crate::search::{BitField, Crossing, ItemFields, StateVariable, Word};

/// Gives `child`, which begins as one parent, some variables of the other. A one-point crossover says where it cut.
pub fn cross(
    variables: &[StateVariable],
    crossing: Crossing,
    child: &mut [Word],
    other: &[Word],
    rng: &mut Rng,
) -> Option<usize> {
    match crossing {
        Crossing::Mixed => {
            mix(variables, child, other, rng);
            None
        }
        Crossing::OnePoint => {
            let cut = rng.random_range(1..variables.iter().map(loci).sum::<usize>().max(2));
            variables.iter().fold(cut, |kept, variable| {
                splice(variable, kept.min(loci(variable)), child, other);
                kept.saturating_sub(loci(variable))
            });
            Some(cut)
        }
    }
}

/// Each variable in the way that suits it.
fn mix(variables: &[StateVariable], child: &mut [Word], other: &[Word], rng: &mut Rng) {
    // One share for all floats puts the child on the line through its parents, which tends to follow a valley.
    let share = rng.random_range(-0.5..1.5);
    for variable in variables {
        match *variable {
            StateVariable::Float { word, low, high } => {
                let ours = f64::from_bits(child[word]);
                let theirs = f64::from_bits(other[word]);
                set_float(child, word, ours + share * (theirs - ours), low, high);
            }
            StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } => {
                let [a, b] = [(); 2].map(|()| rng.random_range(0..=items.count));
                reorder(items, a.min(b)..a.max(b), child, other);
            }
            StateVariable::Set(items) => {
                (0..items.count).filter(|_| rng.random()).for_each(|at| copy(items.at(at), child, other))
            }
            StateVariable::List { .. } => splice(variable, rng.random_range(0..=loci(variable)), child, other),
            _ => splice(variable, if rng.random() { loci(variable) } else { 0 }, child, other),
        }
    }
}

/// How many places a variable has in the textbook's string.
fn loci(variable: &StateVariable) -> usize {
    match variable {
        StateVariable::Choice { field, ordered: true, .. } => field.bits as usize,
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } | StateVariable::Set(items) => {
            items.count
        }
        StateVariable::List { slots, .. } => slots.len(),
        _ => 1,
    }
}

/// Keeps the first loci of a variable, and takes the rest from the other parent as far as the value stays valid.
fn splice(variable: &StateVariable, kept: usize, child: &mut [Word], other: &[Word]) {
    match *variable {
        _ if kept == loci(variable) => {}
        StateVariable::Choice { field, last, .. } if kept > 0 => {
            let low_bits = (1 << (loci(variable) - kept)) - 1;
            field.set(child, last.min(field.get(child) & !low_bits | field.get(other) & low_bits));
        }
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } => {
            reorder(items, 0..kept, child, other)
        }
        StateVariable::Set(items) => (kept..items.count).for_each(|at| copy(items.at(at), child, other)),
        StateVariable::List { length, ref slots } => {
            let kept = kept.min(length.get(child).min(length.get(other)) as usize);
            slots[kept..]
                .iter()
                .flat_map(|slot| fields(slot))
                .chain([length])
                .for_each(|field| copy(field, child, other));
        }
        _ => fields(std::slice::from_ref(variable)).into_iter().for_each(|field| copy(field, child, other)),
    }
}

/// Order crossover: the items outside `kept` take the order that they have in the other parent.
fn reorder(items: ItemFields, kept: std::ops::Range<usize>, child: &mut [Word], other: &[Word]) {
    let taken: HashSet<_> = kept.clone().map(|at| items.at(at).get(child)).collect();
    let rest = (0..items.count).map(|at| items.at(at).get(other)).filter(|item| !taken.contains(item));
    (0..kept.start).chain(kept.end..items.count).zip(rest).for_each(|(at, item)| items.at(at).set(child, item));
}

fn copy(field: BitField, child: &mut [Word], other: &[Word]) {
    field.set(child, field.get(other));
}
