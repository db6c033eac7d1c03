//! How long a part of a search may go on: some moves, until some time.

use super::OptimisationRun;
use crate::platform::Instant;

#[derive(Clone, Copy)]
pub struct Budget {
    /// The count of expansions at which it is spent.
    until: u64,
    deadline: Option<Instant>,
}

impl Budget {
    /// Allows at most this many moves, and no more than the limits leave.
    pub fn new(run: &OptimisationRun, moves: u64) -> Self {
        let until = run.stats.expanded.saturating_add(moves.min(run.nodes_left().unwrap_or(u64::MAX)));
        Self { until, deadline: run.watch.time_left().map(|left| Instant::now() + left) }
    }

    /// One of so many equal parts of what is left.
    pub fn part(self, run: &OptimisationRun, parts: u32) -> Self {
        let moves = self.until.saturating_sub(run.stats.expanded) / u64::from(parts);
        Self { until: run.stats.expanded + moves, ..self.share_of_time(1.0 / f64::from(parts)) }
    }

    pub fn share_of_time(self, share: f64) -> Self {
        let now = Instant::now();
        let deadline = self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share));
        Self { deadline, ..self }
    }

    /// How many moves to make before asking again.
    pub fn batch(self, run: &OptimisationRun) -> u64 {
        const BETWEEN_CLOCK_READINGS: u64 = 256;
        let is_late = self.deadline.is_some_and(|deadline| deadline <= Instant::now());
        if is_late { 0 } else { self.until.saturating_sub(run.stats.expanded).min(BETWEEN_CLOCK_READINGS) }
    }
}
