//! A perfect hash of a small space: each state's number in a mixed radix.

use std::sync::OnceLock;

use super::permutation_rank::PermutationRanker;
use crate::search::{BitField, Facts, ItemFields, StateVariable, Word};

/// It ranks states of one word.
#[derive(Clone, Debug)]
pub struct PerfectHash {
    /// The least significant first. With none, the word is its own rank.
    digits: Vec<Digit>,
    /// Every rank is below this.
    pub size: usize,
    /// How many of the word's low bits may be set.
    pub bits: usize,
    /// See [`share`](Self::share).
    divisor: u32,
}

#[derive(Clone, Debug)]
enum Digit {
    Field {
        field: BitField,
        radix: u64,
    },
    /// Its tables are made when they are first needed.
    Permutation(ItemFields, OnceLock<PermutationRanker>),
}

impl PerfectHash {
    /// A table of up to twice the size must be countable also where a `usize` has 32 bits, as in a browser.
    const MOST_BITS: usize = if usize::BITS > 32 { 32 } else { 30 };

    /// Gives `None` if the space is too large or its shape is not known.
    pub fn new(facts: &Facts) -> Option<Self> {
        if facts.width > 1 {
            return None;
        }
        if let Some(size) = facts.named_states {
            return Some(Self {
                digits: Vec::new(),
                size,
                bits: (usize::BITS - size.leading_zeros()) as usize,
                divisor: 1,
            });
        }
        let mut digits = Vec::new();
        facts.variables.iter().try_for_each(|variable| add_digits(variable, true, &mut digits))?;
        let bits = digits.iter().map(Digit::end).max()?;
        let size = digits.iter().try_fold(1u64, |size, digit| size.checked_mul(digit.radix()?));
        let size = size.filter(|&size| size <= 1 << Self::MOST_BITS)? as usize;
        // Where few words are no state, a larger table is worth the arithmetic that it saves.
        let is_dense = bits <= u32::BITS as usize && 1u64 << bits <= (2 * size as u64).max(1 << 20);
        let whole = Self { digits, size, bits, divisor: 1 };
        Some(if is_dense { Self { digits: Vec::new(), size: 1 << bits, ..whole } } else { whole })
    }

    /// For words that are their own ranks, with room for one bit more than `most` has. `None` if they are too large.
    pub fn of_words_up_to(most: Word) -> Option<Self> {
        let bits = (Word::BITS - most.leading_zeros() + 1) as usize;
        (bits <= Self::MOST_BITS).then(|| Self { digits: Vec::new(), size: 1 << bits, bits, divisor: 1 })
    }

    /// A perfect hash of any states whose ranks have different quotients by this divisor.
    pub fn share(mut self, divisor: u32) -> Self {
        if self.is_identity() {
            add_field(BitField { offset: 0, bits: self.bits as u32 }, self.size as u64, &mut self.digits);
        }
        Self { size: self.size.div_ceil(divisor as usize), divisor, ..self }
    }

    /// Whether a state's word is its rank.
    #[inline]
    pub fn is_identity(&self) -> bool {
        self.digits.is_empty()
    }

    /// Whether ranking one state is as quick as hashing it.
    pub fn is_quick(&self) -> bool {
        self.digits.len() <= 4 && self.digits.iter().all(|digit| matches!(digit, Digit::Field { .. }))
    }

    #[inline(always)]
    pub fn rank(&self, state: Word) -> usize {
        if self.is_identity() { state as usize } else { self.rank_by_digits(state) }
    }

    /// The same, for one that [is quick](Self::is_quick) and no share.
    #[inline(always)]
    pub fn rank_quickly(&self, state: Word) -> usize {
        let append = |rank, digit: &Digit| match digit {
            Digit::Field { field, radix } => rank * radix + (state >> field.offset & !(Word::MAX << field.bits)),
            Digit::Permutation(..) => rank,
        };
        if self.is_identity() { state as usize } else { self.digits.iter().rev().fold(0, append) as usize }
    }

    #[inline(never)]
    fn rank_by_digits(&self, state: Word) -> usize {
        let mut rank = [0];
        self.digits.iter().rev().for_each(|digit| digit.append_to(rank.iter_mut().zip([state])));
        (if self.divisor > 1 { rank[0] / u64::from(self.divisor) } else { rank[0] }) as usize
    }

    /// Ranks many states, a digit at a time. Each record ends in a place for the rank, and the state.
    pub fn rank_all<const N: usize>(&self, records: &mut [[Word; N]]) {
        records.iter_mut().for_each(|record| record[N - 2] = if self.digits.is_empty() { record[N - 1] } else { 0 });
        for digit in self.digits.iter().rev() {
            digit.append_to(
                records
                    .iter_mut()
                    .map(|record| (record[N - 1], record))
                    .map(|(state, record)| (&mut record[N - 2], state)),
            );
        }
        if self.divisor > 1 {
            records.iter_mut().for_each(|record| record[N - 2] /= u64::from(self.divisor));
        }
    }
}

/// A permutation in a list's slot is all zeros while the slot is empty, so it is not `whole`.
fn add_digits(variable: &StateVariable, whole: bool, digits: &mut Vec<Digit>) -> Option<()> {
    let mut add_items =
        |items: &ItemFields, radix| (0..items.count).for_each(|i| add_field(items.at(i), radix, digits));
    match variable {
        StateVariable::Choice { field, last, .. } => add_field(*field, last.checked_add(1)?, digits),
        StateVariable::Set(items) => add_items(items, 2),
        StateVariable::Permutation(items) if whole => digits.push(Digit::Permutation(*items, OnceLock::new())),
        StateVariable::Permutation(items) => add_items(items, items.count as u64),
        StateVariable::Arrangement { items, values } => add_items(items, values.last()?.checked_add(1)?),
        StateVariable::List { length, slots } => {
            add_field(*length, slots.len() as u64 + 1, digits);
            slots.iter().flatten().try_for_each(|variable| add_digits(variable, false, digits))?;
        }
        StateVariable::Int { .. } | StateVariable::Float { .. } | StateVariable::Opaque { .. } => return None,
    }
    Some(())
}

/// A field that follows a full one is read with it, as one digit.
fn add_field(field: BitField, radix: u64, digits: &mut Vec<Digit>) {
    if let Some(Digit::Field { field: last, radix: last_radix }) = digits.last_mut()
        && last.offset + last.bits as usize == field.offset
        && *last_radix == 1 << last.bits
    {
        (last.bits, *last_radix) = (last.bits + field.bits, last_radix.saturating_mul(radix));
    } else {
        digits.push(Digit::Field { field, radix });
    }
}

impl Digit {
    #[inline(always)]
    fn append_to<'a>(&self, ranks: impl Iterator<Item = (&'a mut u64, Word)>) {
        match self {
            Self::Field { field, radix } => ranks.for_each(|(rank, state)| *rank = *rank * radix + field.get(&[state])),
            Self::Permutation(items, orders) => {
                let orders = orders.get_or_init(|| PermutationRanker::new(*items));
                let radix = self.radix().expect("a perfect hash is made only of digits that have a radix");
                ranks.for_each(|(rank, state)| *rank = *rank * radix + orders.rank(state));
            }
        }
    }

    fn radix(&self) -> Option<u64> {
        match self {
            Self::Field { radix, .. } => Some(*radix),
            Self::Permutation(items, _) => {
                (items.count <= PermutationRanker::MOST_ITEMS).then(|| (1..=items.count as u64).product())
            }
        }
    }

    fn end(&self) -> usize {
        match self {
            Self::Field { field, .. } => field.offset + field.bits as usize,
            Self::Permutation(items, _) => items.at(items.count).offset,
        }
    }
}
