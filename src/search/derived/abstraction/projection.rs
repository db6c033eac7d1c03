//! The projection of a task onto a pattern, as operators that lead from an abstract state to its predecessors.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::factors::FactoredTask;
use super::goal_states::goal_states;
use super::labels::Labels;
use super::local_labels::Transitions;
use super::pattern::{Digit, Pattern};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::OperatorId;

pub struct Projection {
    pub pattern: Pattern,
    pub goals: Vec<u32>,
    /// The operators that can change the pattern, each with its labels, one after another.
    pub labels: Vec<(OperatorId, u32)>,
    /// For each label, whether it may leave an abstract state as it is.
    pub loops: Vec<bool>,
    /// For each label, what the values of some digits add to its cost.
    pub cost_terms: Vec<Vec<(Digit, Arc<[u32]>)>>,
    digits: Vec<DigitLayout>,
    /// For each key, its bit in a state's mask, if it has one.
    bits: Vec<u128>,
    /// Those that set a digit to a value lie together, so a state need only try the ones that can have led to it.
    operators: Vec<Regression>,
    /// Where the operators of each digit's each value begin; and then those that have no such key.
    firsts: Vec<u32>,
    extras: Vec<Extra>,
}

/// Each value of each digit has a number of its own, its key.
struct DigitLayout {
    radix: u32,
    first_key: usize,
    /// The bit of its first value in a state's mask, if there was room for its values there.
    first_bit: Option<u32>,
}

#[derive(Clone, Copy)]
struct Regression {
    /// The values with which a state cannot be its result.
    forbidden: u128,
    /// What it adds to the rank of a state, with wrapping.
    offset: u32,
    label: u32,
    extra: Option<u32>,
}

/// What few operators need.
#[derive(Clone, Default)]
struct Extra {
    /// The keys that a digit with no bits may have.
    tests: Vec<(usize, FixedBitSet)>,
    /// For each key, a further offset, or else none at all. So a move that permutes all the digits is still one operator.
    offsets: Vec<u32>,
}

/// What an abstract operator does to one digit.
#[derive(Clone, Copy)]
enum Change<'t> {
    Stay(&'t FixedBitSet),
    Move { from: u32, to: u32 },
    Permute(&'t Transitions),
}

impl Projection {
    const MOST_DIGITS: usize = Pattern::LARGEST.ilog2() as usize;
    /// A projection with more counts as one that has run out of its allowance.
    const MOST_OPERATORS: usize = 1 << 21;

    pub fn new(factored: &FactoredTask, pattern: Pattern, effort: &mut Effort) -> Result<Self, Limit> {
        let labels = Labels::new(factored, &pattern, effort)?;
        let goals = goal_states(factored, &pattern, effort)?;
        let digits = layout(&pattern);
        let bits = digits
            .iter()
            .flat_map(|digit| (0..digit.radix).map(|value| digit.first_bit.map_or(0, |first| 1 << (first + value))))
            .collect();
        let mut projection = Self {
            bits,
            pattern,
            goals,
            labels: Vec::new(),
            loops: Vec::new(),
            cost_terms: Vec::new(),
            digits,
            operators: Vec::new(),
            firsts: Vec::new(),
            extras: Vec::new(),
        };
        let mut keyed = Vec::new();
        for label in 0..labels.len() {
            let transitions = labels.transitions(label).collect_vec();
            projection.loops.push(transitions.iter().all(|it| !it.stays.is_clear()));
            let terms = projection
                .pattern
                .digits
                .iter()
                .zip(&transitions)
                .filter_map(|(&digit, it)| Some((digit, it.cost_term.clone()?)));
            projection.cost_terms.push(terms.collect());
            let choices = changes(&transitions);
            let count = choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
            if count.saturating_add(keyed.len()) > Self::MOST_OPERATORS {
                return Err(Effort::EXHAUSTED);
            }
            effort.spend((2 + count) * (40 + 25 * transitions.len()))?;
            let combinations = choices.into_iter().multi_cartesian_product();
            keyed.extend(combinations.filter_map(|changes| projection.regression(&changes, label as u32)));
        }
        keyed.sort_by_key(|&(key, _)| key);
        projection.firsts =
            (0..projection.unkeyed() + 2).map(|key| keyed.partition_point(|&(own, _)| own < key) as u32).collect();
        projection.operators = keyed.into_iter().map(|(_, operator)| operator).collect();
        projection.labels = labels.of_operators;
        Ok(projection)
    }

    fn unkeyed(&self) -> usize {
        self.digits.last().map_or(0, |last| last.first_key + last.radix as usize)
    }

    /// An operator with its key; None if it changes nothing.
    fn regression(&mut self, changes: &[Change], label: u32) -> Option<(usize, Regression)> {
        if changes.iter().all(|change| matches!(change, Change::Stay(_))) {
            return None;
        }
        let moved = changes.iter().positions(|change| matches!(change, Change::Move { .. }));
        let keyed_digit = moved.max_by_key(|&position| self.digits[position].radix);
        let mut key = self.unkeyed();
        let mut operator = Regression { forbidden: 0, offset: 0, label, extra: None };
        let mut extra = Extra::default();
        for (position, (change, digit)) in changes.iter().zip(&self.digits).enumerate() {
            let offset = |from: u32, to: u32| from.wrapping_sub(to).wrapping_mul(self.pattern.digits[position].weight);
            let mut restrict = |results: &mut dyn Iterator<Item = usize>| match digit.first_bit {
                Some(first) => {
                    operator.forbidden |=
                        results.fold(u128::MAX >> (128 - digit.radix), |bits, value| bits & !(1 << value)) << first
                }
                None => extra.tests.push((position, results.map(|value| digit.first_key + value).collect())),
            };
            match *change {
                Change::Stay(values) if values.is_full() => {}
                Change::Stay(values) => restrict(&mut values.ones()),
                Change::Move { from, to } => {
                    if keyed_digit == Some(position) {
                        key = digit.first_key + to as usize
                    } else {
                        restrict(&mut [to as usize].into_iter())
                    }
                    operator.offset = operator.offset.wrapping_add(offset(from, to));
                }
                Change::Permute(Transitions { stays, moves, .. }) => {
                    restrict(&mut stays.ones().chain(moves.iter().map(|&(_, to)| to as usize)));
                    extra.offsets.resize(self.unkeyed(), 0);
                    moves
                        .iter()
                        .for_each(|&(from, to)| extra.offsets[digit.first_key + to as usize] = offset(from, to));
                }
            }
        }
        if !(extra.tests.is_empty() && extra.offsets.is_empty()) {
            operator.extra = Some(self.extras.len() as u32);
            self.extras.push(extra);
        }
        Some((key, operator))
    }

    /// Calls `found` with each state from which a label leads to this one, and gives the work that it did.
    #[inline(always)]
    pub fn for_each_predecessor(&self, state: u32, mut found: impl FnMut(u32, u32)) -> usize {
        let mut keys = [0; Self::MOST_DIGITS + 1];
        let mut mask = 0;
        let mut rest = state;
        for (key, digit) in keys.iter_mut().zip(&self.digits) {
            let value = rest % digit.radix;
            rest /= digit.radix;
            *key = digit.first_key + value as usize;
            mask |= self.bits[*key];
        }
        keys[self.digits.len()] = self.unkeyed();
        let mut work = 10 + 5 * self.digits.len();
        for &key in &keys[..=self.digits.len()] {
            let operators = &self.operators[self.firsts[key] as usize..self.firsts[key + 1] as usize];
            work += 5 * operators.len();
            for operator in operators.iter().filter(|operator| operator.forbidden & mask == 0) {
                let mut predecessor = state.wrapping_add(operator.offset);
                if let Some(Extra { tests, offsets }) = operator.extra.map(|extra| &self.extras[extra as usize]) {
                    if !tests.iter().all(|(digit, allowed)| allowed.contains(keys[*digit])) {
                        continue;
                    }
                    if !offsets.is_empty() {
                        work += self.digits.len();
                        predecessor = keys[..self.digits.len()]
                            .iter()
                            .fold(predecessor, |rank, &key| rank.wrapping_add(offsets[key]));
                    }
                }
                found(predecessor, operator.label);
            }
        }
        work
    }
}

/// The smallest digits get bits first, since the largest is most often the key.
fn layout(pattern: &Pattern) -> Vec<DigitLayout> {
    let mut digits: Vec<DigitLayout> = Vec::new();
    for digit in &pattern.digits {
        let first_key = digits.last().map_or(0, |last| last.first_key + last.radix as usize);
        digits.push(DigitLayout { radix: digit.radix, first_key, first_bit: None });
    }
    let mut bits = 0;
    for digit in digits.iter_mut().sorted_by_key(|digit| digit.radix) {
        digit.first_bit = (bits + digit.radix <= u128::BITS).then_some(bits);
        bits += digit.radix;
    }
    digits
}

/// For each digit, the changes to choose from. Where several digits have many, a permutation stands for them all.
fn changes<'t>(transitions: &[&'t Transitions]) -> Vec<Vec<Change<'t>>> {
    let varied = transitions.iter().filter(|it| it.len() > 1).count();
    let of_digit = |it: &&'t Transitions| {
        if varied > 1 && it.len() > 1 && it.is_injective() {
            return vec![Change::Permute(it)];
        }
        let stay = (!it.stays.is_clear()).then_some(Change::Stay(&it.stays));
        it.moves.iter().map(|&(from, to)| Change::Move { from, to }).chain(stay).collect()
    };
    transitions.iter().map(of_digit).collect()
}
