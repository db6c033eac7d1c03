//! The subtrees of a round, which threads and ranks claim in order.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::subtree::Report;
use crate::platform::lock;

pub struct WorkList {
    reports: Vec<Mutex<Option<Report>>>,
    next: AtomicUsize,
    /// How many of the subtrees can still matter.
    needed: AtomicUsize,
    /// How many nodes may be expanded.
    budget: u64,
    spent: AtomicU64,
}

impl WorkList {
    pub fn new(subtrees: usize, budget: Option<u64>) -> Self {
        Self {
            reports: (0..subtrees).map(|_| Mutex::default()).collect(),
            next: AtomicUsize::new(0),
            needed: AtomicUsize::new(subtrees),
            budget: budget.unwrap_or(u64::MAX),
            spent: AtomicU64::new(0),
        }
    }

    pub fn is_needed(&self, index: usize) -> bool {
        index < self.needed.load(Relaxed)
    }

    pub fn claims(&self) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(|| self.next.fetch_add(1, Relaxed)).take_while(|&index| self.is_needed(index))
    }

    /// There is no report where another rank has met a goal or a halt.
    pub fn record(&self, index: usize, report: Option<Report>) {
        let expanded = report.as_ref().map_or(0, |report| report.counts.expanded);
        // Subtrees are claimed in order, so those that were searched when the budget ran out have spent it between them.
        if self.spent.fetch_add(expanded, Relaxed) + expanded >= self.budget {
            self.needed.fetch_min(self.next.load(Relaxed), Relaxed);
        }
        if !matches!(report, Some(Report { goal: Ok(None), .. })) {
            self.needed.fetch_min(index + 1, Relaxed);
        }
        *self.slot(index) = report;
    }

    pub fn take_report(&self, index: usize) -> Option<Report> {
        self.slot(index).take()
    }

    fn slot(&self, index: usize) -> MutexGuard<'_, Option<Report>> {
        lock(&self.reports[index])
    }
}
