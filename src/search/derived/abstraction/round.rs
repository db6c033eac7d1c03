//! One round of a way of choosing patterns, and how large its next is to be.

use itertools::Itertools;

use super::pattern::Pattern;
use crate::effort::{MILLISECOND, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Clusters,
    Causes,
    Systematic,
    Optimal,
    /// Causes, on the costs that an optimal partition leaves.
    Residual,
    /// The parts of the state that belong together.
    Scopes,
    /// Single factors, for each way to meet the goal.
    Alternatives,
}

#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub method: Method,
    /// What it is expected to take.
    pub work: Work,
    pub largest_pattern: usize,
    /// The random partitions to make.
    pub attempts: usize,
}

/// How a round has gone.
pub struct Report {
    pub work: Work,
    pub quality: f64,
    pub largest: Option<Pattern>,
    /// How far quality must rise to halve a search.
    pub halving: f64,
    /// Whether symmetries give each collection several uses, so that fewer need be made.
    pub has_images: bool,
    /// Whether the method has no more to give.
    pub is_final: bool,
}

impl Method {
    pub fn has_large_patterns(self) -> bool {
        !matches!(self, Self::Systematic | Self::Optimal | Self::Alternatives)
    }
}

impl Round {
    /// The largest pattern in the first round of scopes. A small part of one says little.
    pub const FIRST_SCOPE: usize = 1 << 15;
    const FIRST_PATTERN: usize = 1 << 10;
    const ATTEMPTS: usize = 4;
    /// How many times larger a round is than the last, as a rule.
    const GROWTH: usize = 4;

    pub fn first(method: Method, work: Work) -> Self {
        let largest_pattern = if method == Method::Scopes { Self::FIRST_SCOPE } else { Self::FIRST_PATTERN };
        Self { method, work: work.max(MILLISECOND), largest_pattern, attempts: Self::ATTEMPTS }
    }

    pub fn next(self, report: &Report) -> Self {
        /// Beyond both of these, one more factor costs a great deal, so more attempts at the same size come first.
        const LARGE_RADIX: usize = 8;
        const LARGE_PATTERN: usize = 1 << 16;
        let is_costly_to_grow = report.next_radix() > LARGE_RADIX && report.size() > LARGE_PATTERN;
        match self.method {
            Method::Systematic | Method::Optimal | Method::Alternatives => {
                Self { work: Self::GROWTH as Work * self.work, ..self }
            }
            Method::Clusters | Method::Causes | Method::Residual
                if is_costly_to_grow && self.attempts == Self::ATTEMPTS && !report.has_images =>
            {
                Self { work: 2 * report.work, attempts: 2 * Self::ATTEMPTS, ..self }
            }
            _ => self.with_larger_patterns(report),
        }
    }

    fn with_larger_patterns(self, report: &Report) -> Self {
        /// A round that takes more work than this for each state of its largest pattern has spent most on other things.
        const WORK_OF_STATE: Work = 700;
        /// The attempts are halved for patterns above the first size and, if there are symmetries, above the second.
        const HALVED_ABOVE: usize = 1 << 21;
        const HALVED_WITH_IMAGES_ABOVE: usize = 1 << 18;
        /// Much of the work on smaller patterns than this does not grow with them.
        const SMALL_PATTERN: usize = 1 << 12;
        const SMALL_WORK_GROWTH: usize = 3;
        const MOST_WORK_GROWTH: usize = 20;
        let radix = report.next_radix();
        let is_small = report.work / self.attempts as Work > WORK_OF_STATE * self.largest_pattern as Work;
        let pattern_growth = if is_small { Self::GROWTH.pow(2) } else { Self::GROWTH };
        let largest_pattern = (pattern_growth * self.largest_pattern).max(report.size() * radix);
        let halvings = u32::from(largest_pattern > HALVED_ABOVE)
            + u32::from(report.has_images && largest_pattern > HALVED_WITH_IMAGES_ABOVE);
        let attempts = Self::ATTEMPTS >> halvings;
        let work_growth = if is_small || report.size() < SMALL_PATTERN {
            SMALL_WORK_GROWTH
        } else {
            radix.clamp(Self::GROWTH, MOST_WORK_GROWTH)
        };
        let work = report.work * (work_growth * attempts) as Work / self.attempts as Work;
        Self { work: work.max(MILLISECOND), largest_pattern, attempts, ..self }
    }
}

impl Report {
    /// The states of its largest pattern.
    pub fn size(&self) -> usize {
        self.largest.as_ref().map_or(1, |pattern| pattern.size)
    }

    /// The size of the next factor of that pattern, which is taken to be the median of those that it has.
    fn next_radix(&self) -> usize {
        /// A pattern of one large factor is more likely to grow by small ones.
        const GREATEST: usize = 128;
        let median =
            |it: &Pattern| it.digits.iter().map(|digit| digit.radix as usize).sorted().nth((it.digits.len() - 1) / 2);
        self.largest.as_ref().and_then(median).unwrap_or(1).min(GREATEST)
    }
}
