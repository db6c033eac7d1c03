//! A conjunction as comparisons of whole words.

use smallvec::SmallVec;

use crate::kernel::Word;
use crate::task::{BitField, Condition, Task, ValueSet};

#[derive(Debug)]
pub struct Test {
    equalities: WordPatterns,
    memberships: Box<[(BitField, ValueSet)]>,
}

/// The values of some fields, gathered by the words in which they lie.
#[derive(Debug, Default)]
pub struct WordPatterns(SmallVec<[WordPattern; 1]>);

#[derive(Clone, Copy, Debug)]
struct WordPattern {
    word: usize,
    mask: Word,
    bits: Word,
}

impl Test {
    pub fn new<'c>(task: &Task, conditions: impl IntoIterator<Item = &'c Condition>) -> Self {
        let mut equalities = WordPatterns::default();
        let mut memberships = Vec::new();
        for Condition { variable, values } in conditions {
            match values.single() {
                Some(value) => equalities.add(task[*variable].field, value),
                None => memberships.push((task[*variable].field, values.clone())),
            }
        }
        Self { equalities, memberships: memberships.into() }
    }

    #[inline(always)]
    pub fn holds(&self, state: &[Word]) -> bool {
        self.equalities.matches(state)
            && self.memberships.iter().all(|(field, values)| values.contains(field.get(state) as u32))
    }
}

impl WordPatterns {
    /// The field must not have a value yet.
    pub fn add(&mut self, field: BitField, value: u32) {
        let position = self.0.iter().position(|pattern| pattern.word == field.word()).unwrap_or_else(|| {
            self.0.push(WordPattern { word: field.word(), mask: 0, bits: 0 });
            self.0.len() - 1
        });
        self.0[position].mask |= field.mask();
        self.0[position].bits |= Word::from(value) << field.shift();
    }

    #[inline(always)]
    fn matches(&self, state: &[Word]) -> bool {
        self.0.iter().all(|pattern| state[pattern.word] & pattern.mask == pattern.bits)
    }

    #[inline(always)]
    pub fn write(&self, state: &mut [Word]) {
        for pattern in &self.0 {
            state[pattern.word] = state[pattern.word] & !pattern.mask | pattern.bits;
        }
    }
}
