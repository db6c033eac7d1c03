//! Lets the pattern databases grow between the turns of the searches that use them.

use std::sync::Arc;

use rand::SeedableRng;

use super::engine::{Shared, Space};
use crate::limits::Halt;
use crate::search::derived::{Experience, Lookup, Rng, Starts, Tables, random_walks};
use crate::search::{Cost, State};

const SAMPLES: usize = 384;
/// The most of those that a search is to supply.
pub const MET_SAMPLES: usize = SAMPLES * 3 / 4;

impl Shared {
    /// The latest tables, after another round if one is due. A search gives its bound, and some states that it has met.
    pub fn grown_tables(&mut self, bound: Cost, met: impl FnOnce() -> Vec<State>) -> Result<Arc<Tables>, Halt> {
        let knowledge = self.knowledge.clone();
        let tables = knowledge.tables.get(&mut self.effort)?;
        if !knowledge.tables.is_round_due(self.largest_round, self.effort.watch()) {
            return Ok(tables);
        }
        let began = self.effort.spent();
        let estimate = Lookup::new(tables.clone()).rebase(&self.start);
        let starts = if knowledge.tables.will_be_reused() { Starts::Many } else { Starts::One };
        let rise = (starts == Starts::One).then(|| (bound - estimate).max(0.0));
        let expanded = self.stats.expanded - std::mem::replace(&mut self.expanded_at_round, self.stats.expanded);
        let experience = Experience { states: self.samples(met, tables)?, starts, rise, expanded };
        let symmetries = knowledge.symmetries(&mut self.effort)?;
        knowledge.tables.grow(&experience, &symmetries, self.threads, &mut self.effort)?;
        self.table_work += self.effort.spent() - began;
        Ok(knowledge.tables.get(&mut self.effort)?)
    }

    /// The start, states that the search has met, and some from further away. Tables that will serve other starts too are
    /// tuned on states from all over, which walks reach by going on from one another.
    fn samples(&mut self, met: impl FnOnce() -> Vec<State>, tables: Arc<Tables>) -> Result<Vec<State>, Halt> {
        const WALKS_IN_A_ROW: usize = 16;
        let serves_others = self.knowledge.tables.will_be_reused();
        let Space { mut problem, start, .. } = self.space(false)?;
        let mut samples = [vec![self.start.clone()], if serves_others { Vec::new() } else { met() }].concat();
        let wanted = if serves_others { SAMPLES } else { (SAMPLES / 2).max(samples.len() + SAMPLES / 4) };
        let mut lookup = Lookup::new(tables);
        let mut rng = Rng::seed_from_u64(self.effort.spent());
        for walk in 0.. {
            let from = if serves_others && walk % WALKS_IN_A_ROW != 0 { &samples[samples.len() - 1] } else { &start };
            samples.extend(random_walks(&mut *problem, &mut lookup, from, 1, &mut rng, &mut self.effort)?);
            if samples.len() >= wanted {
                break;
            }
        }
        Ok(samples)
    }
}
