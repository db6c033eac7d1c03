//! The pattern databases of a task, which grow for as long as the searches that use them cost more than they do.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::Threads;
use super::abstraction::{Experience, TableBuilder, Tables};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::{Limit, Watch};
use crate::platform::lock;
use crate::task::analysis::Analysed;
use crate::task::symmetry::Symmetries;

pub struct SharedTables {
    analysed: Arc<Analysed>,
    /// While one search builds, the others go on with the tables that there are.
    builder: Mutex<Option<TableBuilder>>,
    account: Mutex<Account>,
}

struct Account {
    tables: Option<Arc<Tables>>,
    searched: Work,
    built: Work,
    /// The mean gain of the rounds, weighted by their work.
    gain: f64,
    reuse: f64,
}

impl SharedTables {
    pub fn new(analysed: &Arc<Analysed>) -> Self {
        let account = Account { tables: None, searched: 0, built: 0, gain: 1.0, reuse: 1.0 };
        Self { analysed: analysed.clone(), builder: Mutex::new(None), account: Mutex::new(account) }
    }

    /// The best tables so far; None before any have been asked for.
    pub fn latest(&self) -> Option<Arc<Tables>> {
        self.account().tables.clone()
    }

    pub fn get(&self, effort: &mut Effort) -> Result<Arc<Tables>, Limit> {
        if let Some(tables) = self.latest() {
            return Ok(tables);
        }
        let mut builder = lock(&self.builder);
        let tables = match &mut *builder {
            Some(builder) => builder.tables(),
            None => builder.insert(TableBuilder::new(&self.analysed, effort)?).tables(),
        };
        Ok(self.account().tables.get_or_insert(tables).clone())
    }

    /// Makes searching count for this many times its work.
    pub fn expect_reuse(&self, factor: f64) {
        self.account().reuse = factor.max(1.0);
    }

    pub fn will_be_reused(&self) -> bool {
        self.account().reuse > 1.0
    }

    /// How many times the latest rounds have halved a search, up to a few. The next are likely to do the same.
    pub fn gain(&self) -> f64 {
        self.account().gain
    }

    pub fn note_search(&self, work: Work) {
        self.account().searched += work;
    }

    /// Whether the searches so far have made another round worth while, and none is under way. It may take `most` work.
    pub fn is_round_due(&self, most: Work, watch: &Watch) -> bool {
        let leaves_time = |work| watch.time_left().is_none_or(|left| Duration::from_nanos(work) < left / 2);
        let work = self.builder.try_lock().ok().and_then(|builder| builder.as_ref()?.next_work());
        work.is_some_and(|work| work <= most && self.account().affords(work) && leaves_time(work))
    }

    /// Makes another round of tables, unless one is under way.
    pub fn grow(
        &self,
        experience: &Experience,
        symmetries: &Symmetries,
        threads: Threads,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let Ok(mut guard) = self.builder.try_lock() else { return Ok(()) };
        let Some(builder) = guard.as_mut() else { return Ok(()) };
        let mut own = effort.fork();
        let gain = builder.improve(experience, &symmetries.a_few(), threads, &mut own);
        let tables = builder.tables();
        let mut account = self.account();
        // Work for the instances to come is not held against the search that happens to do it.
        if account.reuse == 1.0 {
            effort.join(&own);
        }
        let (gain, work) = (gain?, own.spent());
        account.gain =
            (gain * work as f64 + account.gain * account.built as f64) / (account.built + work).max(1) as f64;
        account.built += work;
        account.tables = Some(tables);
        Ok(())
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        lock(&self.account)
    }
}

impl Account {
    /// Searching with tables that are about to be bettered is wasted, so while they gain much they get most of the work.
    /// A large round needs more searching before it, since it often takes twice what was expected.
    fn affords(&self, work: Work) -> bool {
        const LARGE_ROUND: Work = 200 * MILLISECOND;
        let appetite = (3.0 * self.gain).clamp(0.5, if work > LARGE_ROUND { 2.0 } else { 6.0 });
        (self.built + work) as f64 <= self.searched as f64 * appetite * self.reuse
    }
}
