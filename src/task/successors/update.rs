//! The effects of an operator as operations on whole words.

use std::sync::Arc;

use super::test::{Test, WordPatterns};
use crate::kernel::Word;
use crate::task::field::FieldCopies;
use crate::task::{Assignment, BitField, Effect, Operator, Task};

#[derive(Debug, Default)]
pub struct Update {
    cost: f64,
    /// Sets the constants, and clears the fields that the copies and maps then fill.
    constants: WordPatterns,
    /// The same for the first two words, as the bits that stay and the bits that are set.
    narrow: [(Word, Word); 2],
    /// Most operators have nothing else.
    others: Option<Box<Others>>,
}

#[derive(Debug, Default)]
struct Others {
    copies: FieldCopies,
    maps: Vec<FieldMap>,
    conditional: Vec<(Test, BitField, u32)>,
    cost_terms: Vec<(BitField, Arc<[f64]>)>,
}

#[derive(Debug)]
struct FieldMap {
    source: BitField,
    table: Arc<[u32]>,
    target: BitField,
}

impl Update {
    pub fn new(task: &Task, operator: &Operator) -> Self {
        let mut update = Self { cost: operator.cost, ..Self::default() };
        operator.effects.iter().for_each(|effect| update.add(task, effect));
        for term in &operator.cost_terms {
            update.others.get_or_insert_default().cost_terms.push((task[term.variable].field, term.table.clone()));
        }
        let [mut zeros, mut ones] = [0, Word::MAX].map(|word| vec![word; task.width.max(2)]);
        [&mut zeros, &mut ones].into_iter().for_each(|state| update.constants.write(state));
        Self { narrow: [0, 1].map(|word| (ones[word] ^ zeros[word], zeros[word])), ..update }
    }

    fn add(&mut self, task: &Task, Effect { conditions, variable, assignment }: &Effect) {
        let target = task[*variable].field;
        match assignment {
            Assignment::Constant(value) if conditions.is_empty() => self.constants.add(target, *value),
            Assignment::Constant(value) => {
                self.others.get_or_insert_default().conditional.push((Test::new(task, conditions), target, *value));
            }
            Assignment::Map { source, table } => {
                self.constants.add(target, 0);
                self.others.get_or_insert_default().add_map(task[*source].field, table, target);
            }
            Assignment::Unknown => unreachable!("only an exact task is run"),
        }
    }

    #[inline(always)]
    pub fn cost(&self, state: &[Word]) -> f64 {
        let Some(others) = &self.others else { return self.cost };
        others.cost_terms.iter().fold(self.cost, |sum, (field, table)| sum + table[field.get(state) as usize])
    }

    #[inline(always)]
    pub fn applied<const WIDTH: usize>(&self, state: [Word; WIDTH]) -> [Word; WIDTH] {
        let mut successor = state;
        if WIDTH <= self.narrow.len() {
            successor.iter_mut().zip(self.narrow).for_each(|(word, (stays, set))| *word = *word & stays | set);
        } else {
            self.constants.write(&mut successor);
        }
        if let Some(others) = &self.others {
            others.apply(&state, &mut successor);
        }
        successor
    }

    #[inline(always)]
    pub fn apply(&self, state: &[Word], successor: &mut [Word]) {
        self.constants.write(successor);
        if let Some(others) = &self.others {
            others.apply(state, successor);
        }
    }
}

impl Others {
    fn add_map(&mut self, source: BitField, table: &Arc<[u32]>, target: BitField) {
        if source.bits != target.bits || !table.iter().copied().eq(0..table.len() as u32) {
            return self.maps.push(FieldMap { source, table: table.clone(), target });
        }
        self.copies.add(source, target);
    }

    #[inline(always)]
    fn apply(&self, state: &[Word], successor: &mut [Word]) {
        self.copies.apply(state, successor);
        for FieldMap { source, table, target } in &self.maps {
            target.fill(successor, table[source.get(state) as usize].into());
        }
        for (test, field, value) in &self.conditional {
            if test.holds(state) {
                field.set(successor, Word::from(*value));
            }
        }
    }
}
