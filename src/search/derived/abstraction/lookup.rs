//! Looks states up in the pattern databases. Only the databases of the variables that a move changed are read again.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::database::Database;
use super::factors::FactoredTask;
use super::selection::View;
use crate::search::derived::whole_costs::{Fractions, Scale};
use crate::search::{Cost, Word};
use crate::task::{BitField, FactNumbering};

/// The greatest of the sums of some collections, as a function of packed states.
pub struct Tables {
    /// Each with its first lane among all.
    databases: Vec<(Arc<Database>, usize)>,
    lanes: usize,
    /// The lanes before this one count in whole units.
    first_fine_lane: usize,
    fractions: Vec<(usize, Fractions)>,
    /// The bits of each word that any database depends on.
    read: Vec<Word>,
    /// For each of those bits, its variable's field and first fact.
    variable_at: Vec<(BitField, usize)>,
    /// For each fact, what it adds to the ranks in which databases.
    weights: Vec<(u32, u32)>,
    first_weights: Vec<u32>,
    scale: Scale,
}

/// The ranks and sums of one state, the base, from which those of others are worked out.
#[derive(Clone)]
pub struct Lookup {
    tables: Arc<Tables>,
    base: Vec<Word>,
    ranks: Vec<u32>,
    sums: Sums,
    /// The states that have been announced, each as a range of `changes`.
    announced: Vec<Range<usize>>,
    /// Databases with their new ranks.
    changes: Vec<(u32, u32)>,
    /// For each database, one more than its last position in `changes`.
    last_change: Vec<usize>,
    scratch: Sums,
    work: usize,
}

#[derive(Clone)]
struct Sums {
    lanes: Vec<u32>,
    /// The databases in which the state is a dead end, and which add nothing.
    dead: usize,
}

impl Tables {
    pub fn new(factored: &FactoredTask, views: &[View]) -> Self {
        let task = &factored.analysed.task;
        let numbering = FactNumbering::of_basic(task);
        let mut databases = Vec::new();
        let mut lanes = 0;
        let mut fractions = Vec::new();
        let mut inverses = Vec::new();
        for View { collection, symmetry } in views.iter().sorted_by_key(|view| !view.collection.fractions.is_empty()) {
            let inverse = symmetry.as_ref().map(|symmetry| Arc::new(symmetry.inverse()));
            inverses.extend(std::iter::repeat_n(inverse, collection.databases.len()));
            fractions.extend((lanes..).zip(collection.fractions.iter().copied()));
            databases.extend(collection.databases.iter().map(|database| (database.clone(), lanes)));
            lanes += collection.lanes;
        }
        let mut read = vec![0; task.width];
        let mut variable_at = vec![(BitField { offset: 0, bits: 1 }, 0); 64 * task.width];
        let mut by_fact = vec![Vec::new(); numbering.len()];
        let all_facts = FactNumbering::of_all(task);
        for (((database, _), inverse), position) in databases.iter().zip(&inverses).zip(0..) {
            for digit in &database.pattern.digits {
                for (&fact, value) in factored[digit.factor].facts.iter().zip(0..).skip(1) {
                    let fact = inverse.as_ref().map_or(fact, |inverse| inverse.of_fact(&all_facts, fact));
                    by_fact[numbering.number(fact)].push((position, value * digit.weight));
                    let field = task[fact.variable].field;
                    read[field.word()] |= field.mask();
                    variable_at[field.offset..][..field.bits as usize]
                        .fill((field, numbering.range(fact.variable).start));
                }
            }
        }
        let ends =
            by_fact.iter().scan(0, |end, weights| Some(*end + weights.len() as u32).inspect(|&next| *end = next));
        let first_weights = [0].into_iter().chain(ends).collect();
        Self {
            databases,
            lanes,
            first_fine_lane: fractions.first().map_or(lanes, |&(lane, _)| lane),
            fractions,
            read,
            variable_at,
            weights: by_fact.concat(),
            first_weights,
            scale: factored.costs.scale,
        }
    }

    pub fn database_count(&self) -> usize {
        self.databases.len()
    }

    pub fn abstract_states(&self) -> usize {
        self.databases.iter().map(|(database, _)| database.pattern.size).sum()
    }

    pub(super) fn database(&self, position: usize) -> &Database {
        &self.databases[position].0
    }

    /// The positions of the databases of each collection that counts in whole units, the most useful first.
    pub(super) fn whole_collections(&self) -> impl Iterator<Item = Range<usize>> {
        let collections = self.databases.chunk_by(|a, b| a.1 == b.1).filter(|own| own[0].1 < self.first_fine_lane);
        collections.scan(0, |end, own| Some(*end..*end + own.len()).inspect(|range| *end = range.end))
    }

    pub(super) fn fact_count(&self) -> usize {
        self.first_weights.len() - 1
    }

    /// The facts of a state that any database depends on.
    pub(super) fn facts_of(&self, state: &[Word]) -> impl Iterator<Item = usize> {
        let bits = (0..self.variable_at.len()).filter(|bit| self.read[bit / 64] >> (bit % 64) & 1 == 1);
        bits.map(|bit| self.variable_at[bit]).dedup().map(|(field, first_fact)| first_fact + field.get(state) as usize)
    }

    /// Calls `changed` with the old and the new fact of each variable that differs, and that any database depends on.
    #[inline(always)]
    pub(super) fn for_each_change(&self, old: &[Word], new: &[Word], mut changed: impl FnMut(usize, usize)) {
        for (word, ((new_word, old_word), read)) in new.iter().zip(old).zip(&self.read).enumerate() {
            let mut differing = (new_word ^ old_word) & read;
            while differing != 0 {
                let (field, first_fact) = self.variable_at[64 * word + differing.trailing_zeros() as usize];
                differing &= !field.mask();
                let fact = |word: &Word| first_fact + ((word & field.mask()) >> field.shift()) as usize;
                changed(fact(old_word), fact(new_word));
            }
        }
    }

    #[inline(always)]
    pub(super) fn weights_of(&self, fact: usize) -> &[(u32, u32)] {
        &self.weights[self.first_weights[fact] as usize..self.first_weights[fact + 1] as usize]
    }

    /// Replaces a database's row in some sums, and gives the work.
    #[inline(always)]
    fn replace_row(&self, database: u32, old: u32, new: u32, sums: &mut Sums) -> usize {
        let (database, first_lane) = &self.databases[database as usize];
        let lanes = &mut sums.lanes[*first_lane..];
        sums.dead += usize::from(!database.add_row::<false>(new, lanes));
        sums.dead -= usize::from(!database.add_row::<true>(old, lanes));
        12 + database.lanes() / 2
    }

    #[inline(always)]
    fn estimate(&self, sums: &Sums) -> Cost {
        let fine = self.fractions.iter().map(|&(lane, fractions)| fractions.rounded_up(sums.lanes[lane]));
        if sums.dead > 0 { Cost::INFINITY } else { self.scale.cost(fine.fold(self.greatest_whole(sums), u32::max)) }
    }

    #[inline(always)]
    fn greatest_whole(&self, sums: &Sums) -> u32 {
        sums.lanes[..self.first_fine_lane].iter().copied().fold(0, u32::max)
    }
}

impl Lookup {
    /// Its base is the state of zeros.
    pub fn new(tables: Arc<Tables>) -> Self {
        let mut ranks = vec![0; tables.databases.len()];
        let base = vec![0; tables.read.len()];
        for &(database, weight) in tables.facts_of(&base).flat_map(|fact| tables.weights_of(fact)) {
            ranks[database as usize] += weight;
        }
        let mut sums = Sums { lanes: vec![0; tables.lanes], dead: 0 };
        for ((database, first_lane), &rank) in tables.databases.iter().zip(&ranks) {
            sums.dead += usize::from(!database.add_row::<false>(rank, &mut sums.lanes[*first_lane..]));
        }
        let last_change = vec![0; ranks.len()];
        Self {
            tables,
            base,
            ranks,
            scratch: sums.clone(),
            sums,
            announced: Vec::new(),
            changes: Vec::new(),
            last_change,
            work: 0,
        }
    }

    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// The work done since it was last asked for.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Makes a state the base, forgets the states that were announced, and gives its estimate.
    #[inline]
    pub fn rebase(&mut self, state: &[Word]) -> Cost {
        self.announced.clear();
        self.forget_changes();
        self.announce(state);
        for &(database, rank) in &self.changes {
            let old = std::mem::replace(&mut self.ranks[database as usize], rank);
            self.work += self.tables.replace_row(database, old, rank, &mut self.sums);
        }
        self.base.iter_mut().zip(state).for_each(|(base, &word)| *base = word);
        self.announced.clear();
        self.forget_changes();
        self.tables.estimate(&self.sums)
    }

    fn forget_changes(&mut self) {
        self.changes.drain(..).for_each(|(database, _)| self.last_change[database as usize] = 0);
    }

    /// Works out the ranks of a state, and starts to fetch their rows. The waits for several states then overlap.
    #[inline]
    pub fn announce(&mut self, state: &[Word]) {
        let tables = &*self.tables;
        let first = self.changes.len();
        tables.for_each_change(&self.base, state, |old, new| {
            for (fact, sign) in [(new, 1), (old, u32::MAX)] {
                let weights = tables.weights_of(fact);
                self.work += 3 + 3 * weights.len();
                for &(database, weight) in weights {
                    let last = &mut self.last_change[database as usize];
                    if *last <= first {
                        self.changes.push((database, self.ranks[database as usize]));
                        *last = self.changes.len();
                    }
                    let rank = &mut self.changes[*last - 1].1;
                    *rank = rank.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        });
        self.changes[first..].iter().for_each(|&(database, rank)| tables.databases[database as usize].0.prefetch(rank));
        self.announced.push(first..self.changes.len());
    }

    /// The estimate of one of the states that have been announced, by its position among them.
    #[inline]
    pub fn estimate_announced(&mut self, position: usize) -> Cost {
        self.scratch.lanes.copy_from_slice(&self.sums.lanes);
        self.scratch.dead = self.sums.dead;
        self.work += 10 + self.sums.lanes.len() / 2;
        for &(database, rank) in &self.changes[self.announced[position].clone()] {
            self.work += self.tables.replace_row(database, self.ranks[database as usize], rank, &mut self.scratch);
        }
        self.tables.estimate(&self.scratch)
    }

    /// The last such estimate as it was before it was rounded up, which tells more states apart.
    pub fn unrounded(&self) -> Cost {
        let Self { tables, scratch, .. } = self;
        let fine = tables.fractions.iter().map(|&(lane, fractions)| fractions.unrounded(scratch.lanes[lane]));
        tables.scale.cost(fine.fold(tables.greatest_whole(scratch).into(), Cost::max))
    }
}
