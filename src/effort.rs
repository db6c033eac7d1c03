//! Counted work, by which effort is shared out. Unlike a clock, it is the same on every run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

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
    meter: Option<Arc<Meter>>,
}

/// Lets one thread see how much work another has done, hold it at an allowance, and end it.
#[derive(Debug, Default)]
pub struct Meter {
    spent: AtomicU64,
    allowed: AtomicU64,
    is_closed: AtomicBool,
}

impl Effort {
    /// What ends work that has used up its allowance.
    pub const EXHAUSTED: Limit = Limit::Nodes;

    pub fn new(watch: &Watch) -> Self {
        Self { spent: 0, cap: Work::MAX, watch: watch.clone(), meter: None }
    }

    /// A copy whose work, and that of its forks, is shown on a meter. They must all run on one thread.
    pub fn metered(&self, meter: Arc<Meter>) -> Self {
        Self { meter: Some(meter), ..self.clone() }
    }

    pub fn unmetered(self) -> Self {
        Self { meter: None, ..self }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.spent += work as Work;
        if let Some(meter) = &self.meter {
            meter.add(work as Work)?;
        }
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
        Self { spent: 0, cap: self.cap.saturating_sub(self.spent), ..self.clone() }
    }

    /// Adds what a fork has spent.
    pub fn join(&mut self, fork: &Self) {
        self.spent += fork.spent;
    }
}

impl Meter {
    pub fn spent(&self) -> Work {
        self.spent.load(Relaxed)
    }

    /// The working thread must be unparked afterwards, and so it must after [`close`](Self::close).
    pub fn allow(&self, work: Work) {
        self.allowed.fetch_max(work, Relaxed);
    }

    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    fn add(&self, work: Work) -> Result<(), Limit> {
        let spent = self.spent() + work;
        self.spent.store(spent, Relaxed);
        while !self.is_closed.load(Relaxed) {
            if spent <= self.allowed.load(Relaxed) {
                return Ok(());
            }
            std::thread::park();
        }
        Err(Limit::Cancelled)
    }
}
