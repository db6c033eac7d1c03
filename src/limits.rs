//! Time, memory and cancellation, which every phase obeys by polling one flag.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, Weak};
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::platform::{self, HAS_THREADS, Instant, lock, resident_bytes};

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
///
/// ```
/// use std::time::Duration;
///
/// use spacec::{Limit, Watch};
///
/// let watch = Watch::new(Some(Duration::from_secs(3600)), None);
/// let child = watch.child(Some(10_000));
/// watch.cancel();
/// assert_eq!(child.poll(), Err(Limit::Cancelled));
/// ```
#[derive(Clone, Debug)]
pub struct Watch {
    shared: Arc<Shared>,
    /// Only a [`child`](Self::child) has one.
    scope: Option<Arc<Scope>>,
    /// How many threads grow their tables at the same moment, and so must not each count on all the spare memory.
    sharers: usize,
}

/// What a child does not share with its parent.
#[derive(Debug)]
struct Scope {
    is_cancelled: AtomicBool,
    node_budget: Option<u64>,
    parent: Option<Arc<Scope>>,
}

impl Scope {
    #[inline(never)]
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }
}

#[derive(Debug)]
struct Shared {
    /// Zero, or the [`Limit`] that was reached.
    reached: AtomicU8,
    budget: Mutex<Budget>,
    monitor: Once,
    /// What the work is doing, for a progress line.
    status: Mutex<String>,
    /// The polls so far, where no thread monitors the limits.
    polls: AtomicU32,
}

#[derive(Clone, Copy, Debug)]
struct Budget {
    deadline: Option<Instant>,
    memory: Option<usize>,
}

const MONITOR_PERIOD: Duration = Duration::from_millis(2);

impl Watch {
    /// Starts the clock. `memory` bounds the resident bytes of the whole process.
    pub fn new(time: Option<Duration>, memory: Option<usize>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let budget = Mutex::new(Budget { deadline, memory });
        let shared = Arc::new(Shared {
            reached: AtomicU8::new(0),
            budget,
            monitor: Once::new(),
            status: Mutex::default(),
            polls: AtomicU32::new(0),
        });
        let watch = Self { shared, scope: None, sharers: 1 };
        if deadline.is_some() || memory.is_some() {
            watch.start_monitor();
        }
        watch
    }

    /// A watch with no limit on time or memory.
    pub fn unlimited() -> Self {
        Self::new(None, None)
    }

    /// A watch that stops whenever this one does, and that can also be cancelled alone.
    ///
    /// A search under it ends with [`Limit::Nodes`] once it has expanded `node_budget` states. The count is the same on
    /// every run, but a long `idastar` may pass it, because it finishes the subtree that it is in.
    pub fn child(&self, node_budget: Option<u64>) -> Self {
        let node_budget = node_budget.into_iter().chain(self.node_budget()).min();
        let scope = Scope { is_cancelled: AtomicBool::new(false), node_budget, parent: self.scope.clone() };
        Self { scope: Some(Arc::new(scope)), ..self.clone() }
    }

    /// The same watch, for one of several threads that each have an equal part of a table.
    pub(crate) fn shared_among(&self, sharers: usize) -> Self {
        Self { sharers, ..self.clone() }
    }

    pub(crate) fn node_budget(&self) -> Option<u64> {
        self.scope.as_ref()?.node_budget
    }

    /// Stops whatever is polling this watch or its children, from any thread. A model's code does not see a child's
    /// cancellation, so its search stops when the call that is under way returns.
    pub fn cancel(&self) {
        match &self.scope {
            Some(scope) => scope.is_cancelled.store(true, Relaxed),
            None => self.shared.reached.store(Limit::Cancelled as u8, Relaxed),
        }
    }

    /// Says what the work is doing now.
    pub(crate) fn report(&self, status: String) {
        *lock(&self.shared.status) = status;
    }

    /// What the work last said that it was doing, such as its phase, its bound and its best plan; perhaps nothing.
    pub fn status(&self) -> String {
        lock(&self.shared.status).clone()
    }

    /// Tells which limit has been reached, if any. It is cheap enough for any loop.
    #[inline]
    pub fn poll(&self) -> Result<(), Limit> {
        self.tick();
        match self.shared.reached.load(Relaxed) {
            0 if !self.scope.as_ref().is_some_and(|scope| scope.is_cancelled()) => Ok(()),
            code if code == Limit::Time as u8 => Err(Limit::Time),
            code if code == Limit::Memory as u8 => Err(Limit::Memory),
            _ => Err(Limit::Cancelled),
        }
    }

    /// Where there are no threads, looks at the clock and the memory now and then. Elsewhere it is no code at all.
    #[inline(always)]
    pub(crate) fn tick(&self) {
        if !HAS_THREADS {
            self.shared.count_poll();
        }
    }

    /// Asks before a large allocation, which would pass the limit too quickly for the monitor to notice.
    pub fn reserve(&self, bytes: usize) -> Result<(), Limit> {
        const WORTH_ASKING: usize = 1 << 20;
        if bytes >= WORTH_ASKING && self.spare_memory().is_some_and(|spare| bytes > spare) {
            return Err(Limit::Memory);
        }
        self.poll()
    }

    /// Lets work go on after the memory that ran out has been freed.
    pub(crate) fn recover_memory(&self) {
        crate::platform::release_freed_memory();
        // The lock keeps a measurement from before the release from setting the flag again.
        let _budget = lock(&self.shared.budget);
        let _ = self.shared.reached.compare_exchange(Limit::Memory as u8, 0, Relaxed, Relaxed);
    }

    /// Gives `work` a little more time and memory than are left, so that the answer found can still be reported.
    pub(crate) fn with_grace<T>(&self, work: impl FnOnce() -> T) -> T {
        const GRACE: Duration = Duration::from_millis(500);
        let budget = *self.budget();
        let deadline = budget.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
        *self.budget() = Budget { deadline, memory: budget.memory.map(|limit| limit.saturating_add(limit / 8)) };
        let reached = self.shared.reached.swap(0, Relaxed);
        let result = work();
        *self.budget() = budget;
        self.shared.reached.fetch_max(reached, Relaxed);
        result
    }

    /// Gives `work` a time limit of its own. What it runs out of ends only that work, unless it is cancelled.
    pub(crate) fn for_at_most<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let deadline = std::mem::replace(&mut self.budget().deadline, Instant::now().checked_add(time));
        self.start_monitor();
        let result = work();
        self.budget().deadline = deadline;
        let _ =
            self.shared.reached.fetch_update(Relaxed, Relaxed, |code| (code != Limit::Cancelled as u8).then_some(0));
        result
    }

    /// `None` if there is no time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.budget().deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that may still be taken; `None` if there is no memory limit.
    pub fn spare_memory(&self) -> Option<usize> {
        self.budget().memory.map(|limit| limit.saturating_sub(resident_bytes()) / self.sharers)
    }

    /// The byte that compiled code polls; it is not zero once a limit is reached.
    pub(crate) fn flag(&self) -> &AtomicU8 {
        &self.shared.reached
    }

    fn start_monitor(&self) {
        let monitored = Arc::downgrade(&self.shared);
        self.shared.monitor.call_once(|| {
            let is_started = platform::spawn(move || monitor(&monitored));
            assert!(is_started || !HAS_THREADS, "the system refused the thread that watches the limits");
        });
    }

    fn budget(&self) -> MutexGuard<'_, Budget> {
        lock(&self.shared.budget)
    }
}

/// The most states on the line of a compiled depth-first search, which recurses on the machine's stack.
pub const DEEPEST_DIVE: usize = 256;

/// Runs a step of a recursion whose depth the user's file decides, on a new piece of stack if need be.
pub fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}

impl Shared {
    fn count_poll(&self) {
        const POLLS_A_LOOK: u32 = 256;
        if self.polls.fetch_add(1, Relaxed).is_multiple_of(POLLS_A_LOOK) {
            platform::poll_host();
            self.compare_with_budget();
        }
    }

    fn compare_with_budget(&self) {
        // The lock is held until the flag is set, so that a verdict on an old budget never ends a grace period.
        let budget = lock(&self.budget);
        if budget.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            let _ = self.reached.compare_exchange(0, Limit::Time as u8, Relaxed, Relaxed);
        } else if budget.memory.is_some_and(|limit| limit <= resident_bytes()) {
            let _ = self.reached.compare_exchange(0, Limit::Memory as u8, Relaxed, Relaxed);
        }
    }
}

fn monitor(monitored: &Weak<Shared>) {
    while monitored.upgrade().map(|shared| shared.compare_with_budget()).is_some() {
        std::thread::sleep(MONITOR_PERIOD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polls_alone_notice_a_limit() {
        let past = Budget { deadline: Some(Instant::now()), memory: None };
        for (budget, limit) in [(past, Limit::Time), (Budget { deadline: None, memory: Some(1) }, Limit::Memory)] {
            // No thread monitors a watch that began without limits.
            let watch = Watch::unlimited();
            watch.shared.count_poll();
            *watch.budget() = budget;
            assert_eq!(watch.poll(), Ok(()));
            (0..256).for_each(|_| watch.shared.count_poll());
            assert_eq!(watch.poll(), Err(limit));
        }
    }
}
