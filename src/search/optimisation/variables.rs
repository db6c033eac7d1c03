//! The values of each kind of variable: the first, the next, and one at random.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::search::{BitField, ItemFields, StateVariable, Word};

pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// Gives each variable its first value: zero or the nearest to it, an empty collection, a sorted permutation.
pub fn reset(variables: &[StateVariable], state: &mut [Word]) {
    for variable in variables {
        match *variable {
            StateVariable::Permutation(items) => write(items, state, 0..),
            StateVariable::Arrangement { items, ref values } => write(items, state, values.iter().copied()),
            StateVariable::Float { word, low, high } => set_float(state, word, 0.0, low, high),
            StateVariable::Opaque { .. } => {}
            _ => clear(std::slice::from_ref(variable), state),
        }
    }
}

/// Counts like an odometer, the last variable fastest. After the last state it is back at the first, and gives `false`.
pub fn advance(variables: &[StateVariable], state: &mut [Word]) -> bool {
    variables.iter().rev().any(|variable| match *variable {
        StateVariable::Choice { field, last, .. } => count_up(field, last, state),
        StateVariable::Set(items) => (0..items.count).any(|index| count_up(items.at(index), 1, state)),
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } => next_permutation(items, state),
        StateVariable::List { length, ref slots } => {
            let used = length.get(state) as usize;
            if slots[..used].iter().rev().any(|slot| advance(slot, state)) {
                return true;
            }
            match slots.get(used) {
                Some(slot) => reset(slot, state),
                None => slots.iter().for_each(|slot| clear(slot, state)),
            }
            count_up(length, slots.len() as u64, state)
        }
        StateVariable::Int { .. } | StateVariable::Float { .. } | StateVariable::Opaque { .. } => false,
    })
}

/// Draws every variable anew. A number without bounds lands near its present value.
pub fn randomise(variables: &[StateVariable], state: &mut [Word], rng: &mut Rng) {
    for variable in variables {
        match *variable {
            StateVariable::Choice { field, last, .. } => field.set(state, rng.random_range(0..=last)),
            StateVariable::Int { word } => {
                let value = state[word] as i64;
                let reach = reach(state[word] as i64 as f64) as i64;
                state[word] = value.saturating_add(rng.random_range(-reach..=reach)) as Word;
            }
            StateVariable::Float { word, low, high } => {
                let value = f64::from_bits(state[word]);
                let share = rng.random::<f64>();
                let drawn = match high - low {
                    span if span.is_finite() => low + share * span,
                    _ => value + (2.0 * share - 1.0) * reach(value),
                };
                set_float(state, word, drawn, low, high);
            }
            StateVariable::Permutation(items) => shuffle(items, (0..items.count as u64).collect(), state, rng),
            StateVariable::Arrangement { items, ref values } => shuffle(items, values.clone(), state, rng),
            StateVariable::Set(items) => {
                // Sets of every size are drawn, because constraints often allow only small or large ones.
                let density = rng.random();
                write(items, state, std::iter::repeat_with(|| rng.random_bool(density).into()));
            }
            StateVariable::List { length, ref slots } => {
                let used = rng.random_range(0..=slots.len());
                length.set(state, used as u64);
                slots[..used].iter().for_each(|slot| randomise(slot, state, rng));
                slots[used..].iter().for_each(|slot| clear(slot, state));
            }
            StateVariable::Opaque { .. } => {}
        }
    }
}

/// Whether values can be made from nothing. An opaque word can only be copied, and an empty range has no values.
pub fn can_draw(variable: &StateVariable) -> bool {
    match variable {
        StateVariable::Opaque { .. } => false,
        StateVariable::Float { low, high, .. } => low <= high,
        StateVariable::List { slots, .. } => slots.iter().flatten().all(can_draw),
        StateVariable::Choice { .. }
        | StateVariable::Int { .. }
        | StateVariable::Permutation(_)
        | StateVariable::Arrangement { .. }
        | StateVariable::Set(_) => true,
    }
}

/// Roughly how many choices the variables stand for; the effort of a search is fitted to it.
pub fn size(variables: &[StateVariable]) -> u64 {
    const NUMBER: u64 = 8;
    let size = |variable: &StateVariable| match variable {
        StateVariable::Choice { field, .. } => u64::from(field.bits).div_ceil(2),
        StateVariable::Int { .. } | StateVariable::Float { .. } | StateVariable::Opaque { .. } => NUMBER,
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } | StateVariable::Set(items) => {
            items.count as u64
        }
        StateVariable::List { slots, .. } => slots.iter().map(|slot| 1 + size(slot)).sum(),
    };
    variables.iter().map(size).sum()
}

/// How far an unbounded number may jump: far enough to cross zero, not so far that formulas overflow.
pub fn reach(value: f64) -> f64 {
    2.0 * value.abs().max(8.0)
}

/// Leaves the float as it is if the value is not finite.
pub fn set_float(state: &mut [Word], word: usize, value: f64, low: f64, high: f64) {
    if value.is_finite() {
        state[word] = (value.clamp(low, high) + 0.0).to_bits();
    }
}

/// The bits that hold the variables, in order.
pub fn fields(variables: &[StateVariable]) -> Vec<BitField> {
    let fields = |variable: &StateVariable| match *variable {
        StateVariable::Choice { field, .. } => vec![field],
        StateVariable::Int { word } | StateVariable::Float { word, .. } | StateVariable::Opaque { word } => {
            vec![BitField { offset: 64 * word, bits: 64 }]
        }
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } | StateVariable::Set(items) => {
            (0..items.count).map(|index| items.at(index)).collect()
        }
        StateVariable::List { length, ref slots } => {
            slots.iter().flat_map(|slot| fields(slot)).chain([length]).collect()
        }
    };
    variables.iter().flat_map(fields).collect()
}

pub fn clear(variables: &[StateVariable], state: &mut [Word]) {
    fields(variables).into_iter().for_each(|field| field.set(state, 0));
}

pub fn swap(a: BitField, b: BitField, state: &mut [Word]) -> bool {
    let from_a = a.get(state);
    let from_b = b.get(state);
    a.set(state, from_b);
    b.set(state, from_a);
    from_a != from_b
}

pub fn reverse(items: ItemFields, positions: std::ops::Range<usize>, state: &mut [Word]) {
    for (a, b) in positions.clone().zip(positions.rev()).take_while(|(a, b)| a < b) {
        swap(items.at(a), items.at(b), state);
    }
}

fn shuffle(items: ItemFields, mut values: Vec<u64>, state: &mut [Word], rng: &mut Rng) {
    values.shuffle(rng);
    write(items, state, values);
}

fn write(items: ItemFields, state: &mut [Word], values: impl IntoIterator<Item = u64>) {
    (0..items.count).zip(values).for_each(|(index, value)| items.at(index).set(state, value));
}

fn count_up(field: BitField, last: u64, state: &mut [Word]) -> bool {
    let next = Some(field.get(state)).filter(|&value| value < last).map_or(0, |value| value + 1);
    field.set(state, next);
    next != 0
}

fn next_permutation(items: ItemFields, state: &mut [Word]) -> bool {
    let item = |index: usize| items.at(index).get(state);
    let tail = (1..items.count).rfind(|&index| item(index - 1) < item(index));
    if let Some(tail) = tail {
        let larger = (tail..items.count).rfind(|&index| item(index) > item(tail - 1)).unwrap_or(tail);
        swap(items.at(tail - 1), items.at(larger), state);
    }
    reverse(items, tail.unwrap_or(0)..items.count, state);
    tail.is_some()
}
