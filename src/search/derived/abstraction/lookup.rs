//! Looks states up in the pattern databases. Only the databases of the variables that a move changed are read again.

use std::ops::Range;
use std::sync::Arc;

use super::tables::{Sums, Tables};
use crate::search::{Cost, Word};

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

impl Lookup {
    /// Its base is the state of zeros.
    pub fn new(tables: Arc<Tables>) -> Self {
        let base = vec![0; tables.width()];
        let (ranks, sums) = tables.look_up(&base);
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
        self.changes[first..].iter().for_each(|&(database, rank)| tables.database(database as usize).prefetch(rank));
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
        self.tables.unrounded(&self.scratch)
    }
}
