//! Finds the operators that can have led to an abstract state. Each of the state's keys has a bit set of those that it
//! allows, and the sets are intersected.

use itertools::Itertools;

use super::digit_groups::DigitGroups;
use super::regression::Regression;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::store::packed::set_bits;

const BITS: usize = u64::BITS as usize;

pub struct Matcher {
    /// A row for each key: first a summary, with a bit for each word of the set that is not zero, and then the set.
    rows: Vec<u64>,
    row_len: usize,
    summary_len: usize,
}

impl Matcher {
    pub fn row_len(operators: usize) -> usize {
        operators.div_ceil(BITS) + operators.div_ceil(BITS * BITS)
    }

    pub fn new(operators: &[Regression], groups: &DigitGroups, effort: &mut Effort) -> Result<Self, Limit> {
        /// A larger one counts as having run out of its allowance.
        const MOST_WORDS: usize = 1 << 22;
        let row_len = Self::row_len(operators.len());
        let words = Some(row_len.saturating_mul(groups.key_count())).filter(|&words| words <= MOST_WORDS);
        effort.spend(3 * words.ok_or(Effort::EXHAUSTED)?)?;
        let mut matcher = Self { rows: Vec::new(), row_len, summary_len: operators.len().div_ceil(BITS * BITS) };
        for digits in groups.digits().filter(|_| !operators.is_empty()) {
            let of_digits = digits.map(|digit| sets_of_digit(operators, digit, groups.radix(digit), effort));
            let sets =
                of_digits.process_results(|sets| sets.reduce(|lower, higher| product(&lower, &higher, operators)))?;
            sets.iter()
                .flat_map(|sets| sets.chunks(operators.len().div_ceil(BITS)))
                .for_each(|set| matcher.add_row(set));
        }
        Ok(matcher)
    }

    fn add_row(&mut self, set: &[u64]) {
        let summary = |words: &[u64]| words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0));
        self.rows.extend(set.chunks(BITS).map(summary).chain(set.iter().copied()));
    }

    /// Gives the work that it did.
    #[inline(always)]
    pub fn for_each(&self, keys: &[u32], mut found: impl FnMut(usize)) -> usize {
        let common =
            |at: usize| keys.iter().fold(u64::MAX, |bits, &key| bits & self.rows[key as usize * self.row_len + at]);
        let mut words = self.summary_len;
        for part in 0..self.summary_len {
            for word in set_bits(common(part)).map(|bit| BITS * part + bit as usize) {
                words += 1;
                for bit in set_bits(common(self.summary_len + word)) {
                    found(BITS * word + bit as usize);
                }
            }
        }
        words * (3 + keys.len())
    }
}

/// For each value of a digit, one after another, the set of the operators that can give it that value.
fn sets_of_digit(operators: &[Regression], digit: usize, radix: usize, effort: &mut Effort) -> Result<Vec<u64>, Limit> {
    let words = operators.len().div_ceil(BITS);
    let mut sets = vec![0; radix * words];
    let mut unrestricted = vec![0; words];
    for (position, operator) in operators.iter().enumerate() {
        let shifts = operator.changes[digit].shifts();
        let count: usize = shifts.iter().map(|shift| shift.results.len()).sum();
        let bit = 1 << (position % BITS);
        if count == radix {
            unrestricted[position / BITS] |= bit;
        } else {
            effort.spend(3 * count)?;
            let results = shifts.iter().flat_map(|shift| shift.results.iter());
            results.for_each(|value| sets[value as usize * words + position / BITS] |= bit);
        }
    }
    sets.iter_mut().zip(unrestricted.iter().cycle()).for_each(|(word, others)| *word |= others);
    Ok(sets)
}

/// The intersection of each of some sets with each of others.
fn product(lower: &[u64], higher: &[u64], operators: &[Regression]) -> Vec<u64> {
    let with_lower = |set| lower.iter().zip(<[u64]>::iter(set).cycle()).map(|(ours, theirs)| ours & theirs);
    higher.chunks(operators.len().div_ceil(BITS)).flat_map(with_lower).collect()
}
