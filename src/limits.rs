//! Time, memory and cancellation, which every phase obeys by polling one flag.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostic;

/// What ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    #[error("The time limit was reached")]
    Time = 1,
    #[error("The memory limit was reached")]
    Memory,
    #[error("The node limit was reached")]
    Nodes,
    #[error("The run was interrupted")]
    Cancelled,
}

/// Why work ended early.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Error(#[from] Diagnostic),
}

impl Halt {
    /// Adds to an error; a limit stays as it is.
    pub(crate) fn map_error(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        if let Self::Error(error) = self { Self::Error(change(error)) } else { self }
    }
}

/// The limits of one run. Clones share them, so another thread can [`cancel`](Self::cancel) it.
#[derive(Clone, Debug)]
pub struct Watch(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    /// Zero, or the [`Limit`] that was reached.
    reached: AtomicU8,
    budget: Mutex<Budget>,
    patrol: Once,
}

#[derive(Clone, Copy, Debug)]
struct Budget {
    deadline: Option<Instant>,
    memory: Option<usize>,
}

const PATROL_PERIOD: Duration = Duration::from_millis(2);

impl Watch {
    /// Starts the clock. `memory` bounds the resident bytes of the whole process.
    pub fn new(time: Option<Duration>, memory: Option<usize>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let budget = Mutex::new(Budget { deadline, memory });
        let watch = Self(Arc::new(Shared { reached: AtomicU8::new(0), budget, patrol: Once::new() }));
        if deadline.is_some() || memory.is_some() {
            watch.start_patrol();
        }
        watch
    }

    /// A watch with no limit on time or memory.
    pub fn unlimited() -> Self {
        Self::new(None, None)
    }

    /// Stops whatever is polling this watch, from any thread.
    pub fn cancel(&self) {
        self.0.reached.store(Limit::Cancelled as u8, Relaxed);
    }

    /// One load from memory: cheap enough for any loop.
    #[inline]
    pub fn poll(&self) -> Result<(), Limit> {
        match self.0.reached.load(Relaxed) {
            0 => Ok(()),
            code if code == Limit::Time as u8 => Err(Limit::Time),
            code if code == Limit::Memory as u8 => Err(Limit::Memory),
            _ => Err(Limit::Cancelled),
        }
    }

    /// Asks before a large allocation, which would pass the limit too quickly for the patrol to notice.
    pub fn reserve(&self, bytes: usize) -> Result<(), Limit> {
        const WORTH_ASKING: usize = 1 << 20;
        if bytes >= WORTH_ASKING && self.spare_memory().is_some_and(|spare| bytes > spare) {
            return Err(Limit::Memory);
        }
        self.poll()
    }

    /// Lets work go on after the memory that ran out has been freed.
    pub(crate) fn recover_memory(&self) {
        let _ = self.0.reached.compare_exchange(Limit::Memory as u8, 0, Relaxed, Relaxed);
    }

    /// Gives `work` a little more time and memory than are left, so that the answer found can still be reported.
    pub(crate) fn with_grace<T>(&self, work: impl FnOnce() -> T) -> T {
        const GRACE: Duration = Duration::from_millis(500);
        let budget = *self.budget();
        let deadline = budget.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
        *self.budget() = Budget { deadline, memory: budget.memory.map(|limit| limit.saturating_add(limit / 8)) };
        let reached = self.0.reached.swap(0, Relaxed);
        let result = work();
        *self.budget() = budget;
        self.0.reached.fetch_max(reached, Relaxed);
        result
    }

    /// Gives `work` a time limit of its own. What it runs out of ends only that work, unless it is cancelled.
    pub(crate) fn for_at_most<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let deadline = std::mem::replace(&mut self.budget().deadline, Instant::now().checked_add(time));
        self.start_patrol();
        let result = work();
        self.budget().deadline = deadline;
        let _ = self.0.reached.fetch_update(Relaxed, Relaxed, |code| (code != Limit::Cancelled as u8).then_some(0));
        result
    }

    /// `None` if there is no time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.budget().deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that may still be taken; `None` if there is no memory limit.
    pub fn spare_memory(&self) -> Option<usize> {
        self.budget().memory.map(|limit| limit.saturating_sub(resident_bytes()))
    }

    /// The byte that compiled code polls; it is not zero once a limit is reached.
    pub(crate) fn flag(&self) -> &AtomicU8 {
        &self.0.reached
    }

    fn start_patrol(&self) {
        let patrolled = Arc::downgrade(&self.0);
        self.0.patrol.call_once(|| drop(std::thread::spawn(move || patrol(&patrolled))));
    }

    fn budget(&self) -> MutexGuard<'_, Budget> {
        self.0.budget.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The most states on the line of a compiled depth-first search, which recurses on the machine's stack.
pub const DEEPEST_DIVE: usize = 256;

/// Runs a step of a recursion whose depth the user's file decides, on a new piece of stack if need be.
pub fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}

pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

fn patrol(patrolled: &Weak<Shared>) {
    while let Some(watch) = patrolled.upgrade().map(Watch) {
        // The lock is held until the flag is set, so that a verdict on an old budget never ends a grace period.
        let budget = watch.budget();
        if budget.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            let _ = watch.0.reached.compare_exchange(0, Limit::Time as u8, Relaxed, Relaxed);
        } else if budget.memory.is_some_and(|limit| limit <= resident_bytes()) {
            let _ = watch.0.reached.compare_exchange(0, Limit::Memory as u8, Relaxed, Relaxed);
        }
        drop(budget);
        drop(watch);
        std::thread::sleep(PATROL_PERIOD);
    }
}
