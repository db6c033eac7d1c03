//! Permutations of facts, and the same as table look-ups on packed states.

use itertools::Itertools;

use crate::kernel::Word;
use crate::task::{BitField, Fact, FactNumbering, Task};

/// The image of each fact. One that never holds is its own image, even where its variable is mapped to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FactPermutation(pub Vec<usize>);

#[derive(Clone, Debug)]
pub struct StatePermutation {
    /// The bits of each word that stay.
    kept: Vec<Word>,
    lookups: Vec<Lookup>,
}

/// What some neighbouring variables contribute to one word of the image.
#[derive(Clone, Debug)]
struct Lookup {
    key: BitField,
    word: usize,
    table: Vec<Word>,
}

impl FactPermutation {
    pub fn identity(len: usize) -> Self {
        Self((0..len).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The facts that are not their own images.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&fact| self.0[fact] != fact)
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&image| next.0[image]).collect())
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = Self::identity(self.len());
        self.0.iter().enumerate().for_each(|(fact, &image)| inverse.0[image] = fact);
        inverse
    }

    pub fn of_fact(&self, numbering: &FactNumbering, fact: Fact) -> Fact {
        numbering.fact(self.0[numbering.number(fact)])
    }

    pub fn of_state(&self, task: &Task, numbering: &FactNumbering, state: &[Word]) -> Box<[Word]> {
        let mut image = Box::<[Word]>::from(state);
        for fact in numbering.of_state(task, state).map(|fact| numbering.fact(self.0[fact])) {
            task[fact.variable].field.set(&mut image, fact.value.into());
        }
        image
    }
}

impl StatePermutation {
    pub fn new(task: &Task, numbering: &FactNumbering, permutation: &FactPermutation) -> Self {
        let mut built = Self { kept: vec![Word::MAX; task.width], lookups: Vec::new() };
        let moved = permutation
            .moved()
            .map(|fact| (numbering.fact(fact).variable, numbering.fact(permutation.0[fact]).variable));
        for (source, target) in moved.dedup().sorted_by_key(|&(source, _)| task[source].field.offset) {
            let [from, to] = [source, target].map(|variable| task[variable].field);
            let image = |value| {
                Some(permutation.of_fact(numbering, Fact { variable: source, value }))
                    .filter(|it| it.variable == target)
            };
            let entry = |value| image(value).map_or(0, |fact| Word::from(fact.value) << to.shift());
            built.kept[to.word()] &= !to.mask();
            built.add(Lookup {
                key: from,
                word: to.word(),
                table: (0..task[source].size).map(entry).pad_using(1 << from.bits, |_| 0).collect(),
            });
        }
        built
    }

    /// Merges a look-up with the last if one small key covers both.
    fn add(&mut self, next: Lookup) {
        const KEY_BITS: usize = 8;
        let end = next.key.offset + next.key.bits as usize;
        match self.lookups.last_mut() {
            Some(last)
                if last.word == next.word
                    && last.key.word() == next.key.word()
                    && end - last.key.offset <= KEY_BITS =>
            {
                let shift = next.key.offset - last.key.offset;
                last.key.bits = (end - last.key.offset) as u32;
                last.table = (0..1 << last.key.bits)
                    .map(|code| last.table[code % last.table.len()] | next.table[code >> shift])
                    .collect();
            }
            _ => self.lookups.push(next),
        }
    }

    #[inline(always)]
    pub fn apply(&self, state: &[Word], image: &mut [Word]) {
        for ((image, word), kept) in image.iter_mut().zip(state).zip(&self.kept) {
            *image = word & kept;
        }
        for Lookup { key, word, table } in &self.lookups {
            image[*word] |= table[key.get(state) as usize];
        }
    }

    /// The image of a state of one word.
    #[inline(always)]
    pub fn of_word(&self, word: Word) -> Word {
        self.lookups.iter().fold(word & self.kept[0], |image, it| {
            image | it.table[(word >> it.key.offset) as usize & (it.table.len() - 1)]
        })
    }

    pub fn work(&self) -> usize {
        4 + self.kept.len() + 2 * self.lookups.len()
    }
}
