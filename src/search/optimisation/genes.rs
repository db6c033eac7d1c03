//! The values of each kind of gene: the first, the next, and one at random.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::search::{BitField, Gene, ItemFields, Word};

pub type Dice = rand_xoshiro::Xoshiro256PlusPlus;

/// Gives each gene its first value: zero or the nearest to it, an empty collection, a sorted permutation.
pub fn reset(genes: &[Gene], state: &mut [Word]) {
    for gene in genes {
        match *gene {
            Gene::Permutation(items) => write(items, state, 0..),
            Gene::Float { word, low, high } => set_float(state, word, 0.0, low, high),
            Gene::Opaque { .. } => {}
            _ => clear(std::slice::from_ref(gene), state),
        }
    }
}

/// Counts like an odometer, the last gene fastest. After the last state it is back at the first, and gives `false`.
pub fn advance(genes: &[Gene], state: &mut [Word]) -> bool {
    genes.iter().rev().any(|gene| match *gene {
        Gene::Choice { field, last, .. } => count_up(field, last, state),
        Gene::Set(items) => (0..items.count).any(|index| count_up(items.at(index), 1, state)),
        Gene::Permutation(items) => next_permutation(items, state),
        Gene::List { length, ref slots } => {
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
        Gene::Int { .. } | Gene::Float { .. } | Gene::Opaque { .. } => false,
    })
}

/// Draws every gene anew. A number without bounds lands near its present value.
pub fn randomise(genes: &[Gene], state: &mut [Word], dice: &mut Dice) {
    for gene in genes {
        match *gene {
            Gene::Choice { field, last, .. } => field.set(state, dice.random_range(0..=last)),
            Gene::Int { word } => {
                let (value, reach) = (state[word] as i64, reach(state[word] as i64 as f64) as i64);
                state[word] = value.saturating_add(dice.random_range(-reach..=reach)) as Word;
            }
            Gene::Float { word, low, high } => {
                let (value, share) = (f64::from_bits(state[word]), dice.random::<f64>());
                let drawn = match high - low {
                    span if span.is_finite() => low + share * span,
                    _ => value + (2.0 * share - 1.0) * reach(value),
                };
                set_float(state, word, drawn, low, high);
            }
            Gene::Permutation(items) => {
                let mut order: Vec<_> = (0..items.count as u64).collect();
                order.shuffle(dice);
                write(items, state, order);
            }
            Gene::Set(items) => {
                // Sets of every size are drawn, because constraints often allow only small or large ones.
                let density = dice.random();
                write(items, state, std::iter::repeat_with(|| dice.random_bool(density).into()));
            }
            Gene::List { length, ref slots } => {
                let used = dice.random_range(0..=slots.len());
                length.set(state, used as u64);
                slots[..used].iter().for_each(|slot| randomise(slot, state, dice));
                slots[used..].iter().for_each(|slot| clear(slot, state));
            }
            Gene::Opaque { .. } => {}
        }
    }
}

/// Whether values can be made from nothing. An opaque word can only be copied, and an empty range has no values.
pub fn can_draw(gene: &Gene) -> bool {
    match gene {
        Gene::Opaque { .. } => false,
        Gene::Float { low, high, .. } => low <= high,
        Gene::List { slots, .. } => slots.iter().flatten().all(can_draw),
        Gene::Choice { .. } | Gene::Int { .. } | Gene::Permutation(_) | Gene::Set(_) => true,
    }
}

/// Roughly how many choices the genes stand for; the effort of a search is fitted to it.
pub fn size(genes: &[Gene]) -> u64 {
    const NUMBER: u64 = 8;
    let size = |gene: &Gene| match gene {
        Gene::Choice { field, .. } => u64::from(field.bits).div_ceil(2),
        Gene::Int { .. } | Gene::Float { .. } | Gene::Opaque { .. } => NUMBER,
        Gene::Permutation(items) | Gene::Set(items) => items.count as u64,
        Gene::List { slots, .. } => slots.iter().map(|slot| 1 + size(slot)).sum(),
    };
    genes.iter().map(size).sum()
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

/// The bits that hold the genes, in order.
pub fn fields(genes: &[Gene]) -> Vec<BitField> {
    let fields = |gene: &Gene| match *gene {
        Gene::Choice { field, .. } => vec![field],
        Gene::Int { word } | Gene::Float { word, .. } | Gene::Opaque { word } => {
            vec![BitField { offset: 64 * word, bits: 64 }]
        }
        Gene::Permutation(items) | Gene::Set(items) => (0..items.count).map(|index| items.at(index)).collect(),
        Gene::List { length, ref slots } => slots.iter().flat_map(|slot| fields(slot)).chain([length]).collect(),
    };
    genes.iter().flat_map(fields).collect()
}

pub fn clear(genes: &[Gene], state: &mut [Word]) {
    fields(genes).into_iter().for_each(|field| field.set(state, 0));
}

pub fn swap(a: BitField, b: BitField, state: &mut [Word]) -> bool {
    let (from_a, from_b) = (a.get(state), b.get(state));
    a.set(state, from_b);
    b.set(state, from_a);
    from_a != from_b
}

pub fn reverse(items: ItemFields, positions: std::ops::Range<usize>, state: &mut [Word]) {
    for (a, b) in positions.clone().zip(positions.rev()).take_while(|(a, b)| a < b) {
        swap(items.at(a), items.at(b), state);
    }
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
