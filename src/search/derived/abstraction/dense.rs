//! A look-up for depth-first search, where the ranks in a few databases travel with each state as one vector.

use std::sync::Arc;

use itertools::Itertools;

use super::tables::Tables;
use crate::search::Word;
use crate::search::store::prefetch;

const MOST_DATABASES: usize = 16;

pub type Ranks = [u32; MOST_DATABASES];

/// The first collections of some tables that have a byte for each entry.
pub struct DenseTables {
    pub tables: Arc<Tables>,
    /// Positions among the tables' databases.
    databases: Vec<usize>,
    /// For each, all ones if it is added to the one before, and 0 if it begins another sum.
    continues: Ranks,
    /// For each fact, what it adds to the ranks.
    weights: Vec<Ranks>,
}

pub struct DenseLookup<'t> {
    dense: &'t DenseTables,
    entries: Vec<&'t [u8]>,
}

impl DenseTables {
    pub fn new(tables: Arc<Tables>) -> Self {
        let mut databases = Vec::new();
        let mut continues = [u32::MAX; MOST_DATABASES];
        for collection in
            tables.whole_collections().filter(|own| own.clone().all(|it| tables.database(it).bytes().is_some()))
        {
            if databases.len() + collection.len() <= MOST_DATABASES {
                continues[databases.len()] = 0;
                databases.extend(collection);
            }
        }
        let weight =
            |fact, database| tables.weights_of(fact).iter().filter(|it| it.0 as usize == database).map(|it| it.1).sum();
        let row = |fact| std::array::from_fn(|at| databases.get(at).map_or(0, |&database| weight(fact, database)));
        Self { weights: (0..tables.fact_count()).map(row).collect(), tables, databases, continues }
    }

    pub fn len(&self) -> usize {
        self.databases.len()
    }

    pub fn lookup(&self) -> DenseLookup<'_> {
        let entries =
            self.databases.iter().filter_map(|&database| self.tables.database(database).bytes()).collect_vec();
        DenseLookup { dense: self, entries }
    }
}

impl DenseLookup<'_> {
    pub fn ranks(&self, state: &[Word]) -> Ranks {
        let rows = self.dense.tables.facts_of(state).map(|fact| &self.dense.weights[fact]);
        rows.fold([0; MOST_DATABASES], |ranks, row| std::array::from_fn(|at| ranks[at].wrapping_add(row[at])))
    }

    /// Works out the ranks of a state from those of another, and starts to fetch its entries.
    #[inline(always)]
    pub fn ranks_after(&self, before: &[Word], mut ranks: Ranks, after: &[Word]) -> Ranks {
        self.dense.tables.for_each_change(
            before,
            after,
            #[inline(always)]
            |old, new| {
                let [old, new] = [old, new].map(|fact| &self.dense.weights[fact]);
                ranks = std::array::from_fn(|at| ranks[at].wrapping_add(new[at]).wrapping_sub(old[at]));
            },
        );
        self.entries.iter().zip(&ranks).for_each(|(entries, &rank)| prefetch(entries, rank as usize));
        ranks
    }

    /// The estimate in whole units. A dead end gets some large number.
    #[inline(always)]
    pub fn estimate(&self, ranks: &Ranks) -> u32 {
        let mut sum = 0;
        let mut greatest = 0;
        for ((entries, &rank), &continues) in self.entries.iter().zip(ranks).zip(&self.dense.continues) {
            sum = (sum & continues) + u32::from(*entries.get(rank as usize).unwrap_or(&u8::MAX));
            greatest = greatest.max(sum);
        }
        greatest
    }
}
