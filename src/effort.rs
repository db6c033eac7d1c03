//! Counted work, by which effort is shared out. Unlike a clock, it is the same on every run.

use crate::limits::{Limit, Watch};

/// An amount of work. Each algorithm weighs its steps so that a unit takes roughly a nanosecond.
pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;

/// Counts work, and ends it at a limit of the watch or when its allowance runs out.
#[derive(Clone, Debug)]
pub struct Effort {
    spent: Work,
    cap: Work,
    watch: Watch,
}

impl Effort {
    /// What ends work that has used up its allowance.
    pub const EXHAUSTED: Limit = Limit::Nodes;

    pub fn new(watch: &Watch) -> Self {
        Self { spent: 0, cap: Work::MAX, watch: watch.clone() }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.spent += work as Work;
        if self.spent > self.cap { Err(Self::EXHAUSTED) } else { self.watch.poll() }
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// Runs `work` on an allowance. It gives `None` if that ran out, and a limit only if this effort itself must end.
    pub fn within<T>(
        &mut self,
        allowance: Work,
        work: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<Option<T>, Limit> {
        let outer = self.cap;
        self.cap = outer.min(self.spent.saturating_add(allowance));
        let result = work(self);
        self.cap = outer;
        match result {
            Err(Self::EXHAUSTED) if self.spent <= outer => Ok(None),
            other => other.map(Some),
        }
    }

    /// A count of its own for another thread, with the allowance that is left here.
    pub fn fork(&self) -> Self {
        Self { spent: 0, cap: self.cap.saturating_sub(self.spent), watch: self.watch.clone() }
    }

    /// Adds what a fork has spent.
    pub fn join(&mut self, fork: &Self) {
        self.spent += fork.spent;
    }
}
