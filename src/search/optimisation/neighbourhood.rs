//! The neighbours that a state has by its type. Each kind of small change is described once, as a family of edits
//! numbered by two arguments, which can be listed in order or drawn at random.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::variables::{self, Rng, reach, reverse, set_float, swap};
use crate::search::{BitField, ItemFields, StateVariable, Word};

#[derive(Default)]
pub struct Neighbourhood {
    families: Vec<Family>,
    /// It holds each position in `families` as often as its weight.
    weighted: Vec<usize>,
}

struct Family {
    edit: Edit,
    /// How many values each argument has.
    counts: [usize; 2],
    /// The length of the list that holds the variable, and the variable's slot in it.
    within: Option<(BitField, usize)>,
}

#[derive(Clone)]
enum Edit {
    Assign(BitField),
    /// Steps go up or down, by each power of two.
    StepChoice {
        field: BitField,
        last: u64,
    },
    StepInt {
        word: usize,
    },
    StepFloat {
        word: usize,
        low: f64,
        high: f64,
    },
    Flip(ItemFields),
    Swap(Vec<BitField>),
    Reverse(ItemFields),
    Shift(ItemFields),
    Insert(List),
    Remove(List),
    SwapSlots(List),
}

#[derive(Clone)]
struct List {
    length: BitField,
    slots: Vec<Vec<StateVariable>>,
    fields: Vec<Vec<BitField>>,
}

/// A family with more edits than this is drawn from, but listed only if nothing else changes its variable.
const MOST_LISTED: usize = 1 << 16;
const FLOAT_STEPS: usize = 32;
const NEW_ITEMS: usize = 16;

impl Neighbourhood {
    pub fn new(variables: &[StateVariable]) -> Self {
        let mut edits = Self::default();
        edits.add_variables(variables, None);
        // Like fields trade values, which keeps any count or sum that a constraint fixes.
        let choices = variables.iter().filter_map(|variable| match *variable {
            StateVariable::Choice { field, last, .. } => Some((last, field)),
            _ => None,
        });
        for (_, fields) in choices.into_group_map().into_iter().sorted_by_key(|&(last, _)| last) {
            let count = fields.len();
            edits.add(Edit::Swap(fields), [count, count], count / 2, None);
        }
        edits
    }

    /// Makes an edit at random, which may turn out to change nothing. Now and then it makes several, and those often of
    /// one size, since a constraint may forbid each alone.
    pub fn draw(&self, state: &mut [Word], rng: &mut Rng) -> bool {
        let count = 1 + rng.random::<u32>().trailing_zeros() / 2;
        let are_alike = rng.random::<bool>();
        let mut size = rng.random::<(u32, u64)>();
        let mut changed = false;
        for _ in 0..count {
            let Some(family) = self.weighted.choose(rng).map(|&family| &self.families[family]) else { break };
            let [first, second] = family.counts;
            changed |= family.apply([rng.random_range(0..first), size.0 as usize % second], size.1, state);
            size = if are_alike { size } else { rng.random() };
        }
        changed
    }

    /// Every edit, always in the same order. One that gives `false` leads to no new neighbour.
    pub fn listed(&self) -> impl Iterator<Item = impl Fn(&mut [Word]) -> bool> {
        let families = self.families.iter().filter(|family| family.is_listed());
        families.flat_map(|family| {
            let [first, second] = family.counts;
            (0..first * second)
                .map(move |index| move |state: &mut [Word]| family.apply([index / second, index % second], 0, state))
        })
    }

    fn add_variables(&mut self, variables: &[StateVariable], within: Option<(BitField, usize)>) {
        for variable in variables {
            let size = variables::size(std::slice::from_ref(variable)) as usize;
            let mut add = |edit, counts| self.add(edit, counts, size, within);
            match *variable {
                StateVariable::Choice { field, last: last @ 16.., ordered: true } => {
                    add(Edit::StepChoice { field, last }, [2, field.bits as usize]);
                }
                StateVariable::Choice { field, last, .. } => add(Edit::Assign(field), [1, last as usize + 1]),
                StateVariable::Int { word } => add(Edit::StepInt { word }, [2, 64]),
                StateVariable::Float { word, low, high } => add(Edit::StepFloat { word, low, high }, [2, FLOAT_STEPS]),
                StateVariable::Set(items) => {
                    add(Edit::Flip(items), [1, items.count]);
                    add(Edit::Swap(variables::fields(std::slice::from_ref(variable))), [items.count; 2]);
                }
                StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } => {
                    add(Edit::Swap(variables::fields(std::slice::from_ref(variable))), [items.count; 2]);
                    add(Edit::Reverse(items), [items.count; 2]);
                    add(Edit::Shift(items), [items.count; 2]);
                }
                StateVariable::List { length, ref slots } => {
                    let fields = slots.iter().map(|slot| variables::fields(slot)).collect();
                    let list = List { length, slots: slots.clone(), fields };
                    add(Edit::Insert(list.clone()), [slots.len(), NEW_ITEMS]);
                    add(Edit::Remove(list.clone()), [slots.len(), 1]);
                    add(Edit::SwapSlots(list), [slots.len(); 2]);
                    slots.iter().enumerate().for_each(|(index, slot)| self.add_variables(slot, Some((length, index))));
                }
                StateVariable::Opaque { .. } => {}
            }
        }
    }

    fn add(&mut self, edit: Edit, counts: [usize; 2], weight: usize, within: Option<(BitField, usize)>) {
        if weight > 0 && !counts.contains(&0) {
            self.weighted.extend(std::iter::repeat_n(self.families.len(), weight));
            self.families.push(Family { edit, counts, within });
        }
    }
}

impl Family {
    fn is_listed(&self) -> bool {
        self.counts[0] * self.counts[1] <= MOST_LISTED || !matches!(self.edit, Edit::Swap(_) | Edit::Shift(_))
    }

    /// Whether the state changed. `noise` varies what the arguments leave open; a listing has none.
    fn apply(&self, [a, b]: [usize; 2], noise: u64, state: &mut [Word]) -> bool {
        if self.within.is_some_and(|(length, slot)| length.get(state) <= slot as u64) {
            return false;
        }
        let sign = 1 - 2 * a as i128;
        let jitter = 1.0 - noise as f64 / u64::MAX as f64 / 2.0;
        let low = a.min(b);
        let high = a.max(b);
        // A listing takes each pair once.
        let is_pair = a < b || a > b && noise != 0;
        match self.edit {
            Edit::Assign(field) => assign(field, b as u64, state),
            Edit::StepChoice { field, last } => {
                let step = (jitter * (b as f64).exp2()).ceil() as i128;
                assign(field, (i128::from(field.get(state)) + sign * step).clamp(0, last.into()) as u64, state)
            }
            Edit::StepInt { word } => {
                let value = state[word] as i64;
                let powers = reach(value as f64).log2() as usize + 1;
                let step = (jitter * ((b % powers) as f64).exp2()).ceil() as i64;
                state[word] = value.saturating_add(sign as i64 * step) as Word;
                (b < powers || noise != 0) && state[word] as i64 != value
            }
            Edit::StepFloat { word, low, high } => {
                let bits = state[word];
                let value = f64::from_bits(state[word]);
                let span = Some(high - low).filter(|span| span.is_finite()).unwrap_or(reach(value));
                set_float(state, word, value + sign as f64 * jitter * span / (2_u64 << b) as f64, low, high);
                state[word] != bits
            }
            Edit::Flip(items) => assign(items.at(b), 1 - items.at(b).get(state), state),
            Edit::Swap(ref fields) => is_pair && swap(fields[a], fields[b], state),
            Edit::Reverse(items) => {
                reverse(items, low..if is_pair { high + 1 } else { low }, state);
                is_pair
            }
            Edit::Shift(items) => {
                rotate(a, b, |at| _ = swap(items.at(at), items.at(at + 1), state));
                a != b
            }
            Edit::Insert(ref list) => list.insert(a, noise ^ b as u64, state),
            Edit::Remove(ref list) => list.remove(a, state),
            Edit::SwapSlots(ref list) => is_pair && high < list.len(state) && list.swap(a, b, state),
        }
    }
}

impl List {
    fn len(&self, state: &[Word]) -> usize {
        self.length.get(state) as usize
    }

    fn insert(&self, position: usize, seed: u64, state: &mut [Word]) -> bool {
        let len = self.len(state);
        let Some(slot) = self.slots.get(len).filter(|_| position <= len) else { return false };
        variables::randomise(slot, state, &mut Rng::seed_from_u64(seed));
        rotate(len, position, |at| _ = self.swap(at, at + 1, state));
        assign(self.length, len as u64 + 1, state)
    }

    fn remove(&self, position: usize, state: &mut [Word]) -> bool {
        let Some(last) = self.len(state).checked_sub(1).filter(|&last| position <= last) else { return false };
        rotate(position, last, |at| _ = self.swap(at, at + 1, state));
        self.fields[last].iter().for_each(|field| field.set(state, 0));
        assign(self.length, last as u64, state)
    }

    fn swap(&self, a: usize, b: usize, state: &mut [Word]) -> bool {
        self.fields[a].iter().zip(&self.fields[b]).fold(false, |changed, (&a, &b)| swap(a, b, state) | changed)
    }
}

fn assign(field: BitField, value: u64, state: &mut [Word]) -> bool {
    let changes = field.get(state) != value;
    field.set(state, value);
    changes
}

/// Carries an item from one position to another.
fn rotate(from: usize, to: usize, mut swap_with_next: impl FnMut(usize)) {
    (from..to).for_each(&mut swap_with_next);
    (to..from).rev().for_each(swap_with_next);
}
