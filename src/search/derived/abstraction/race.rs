//! Decides which way of choosing patterns gets the next round, by how good its estimates are for their work.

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

pub struct Race {
    halving: f64,
    contestants: Vec<Contestant>,
    /// The best quality of a method whose next round would have been too large. The others go on only to beat it.
    record: f64,
}

struct Contestant {
    next: Round,
    /// After each round, all its work and its best quality so far.
    course: Vec<(Work, f64)>,
    /// Whether its last round came near the size that it was allowed.
    is_growing: bool,
}

impl Method {
    fn has_large_patterns(self) -> bool {
        !matches!(self, Self::Systematic | Self::Optimal | Self::Alternatives)
    }
}

impl Race {
    /// The largest pattern in the first round of scopes. A small part of one says little.
    pub const FIRST_SCOPE: usize = 1 << 15;
    const ATTEMPTS: usize = 4;
    /// A pattern of one large factor is more likely to grow by small ones.
    const GREATEST_GROWTH: usize = 128;
    /// How many times more work the leader gets than another method.
    const HANDICAP: Work = 6;
    const HANDICAP_OF_LARGE: Work = 3;
    const HANDICAP_FAR_BEHIND: Work = 24;
    /// A round that takes more work than this for each state of its largest pattern has spent most on other things.
    const WORK_OF_STATE: Work = 700;
    /// A method still grows while its largest pattern is at least this share of what it was allowed.
    const GROWING_SHARE: usize = 64;

    pub fn new() -> Self {
        let mut race = Self { contestants: Vec::new(), record: 0.0, halving: 0.0 };
        [Method::Clusters, Method::Causes, Method::Systematic].into_iter().for_each(|method| race.enter(method, 0));
        race
    }

    /// Lets a method take part, whose first round needs at least some work.
    pub fn enter(&mut self, method: Method, work: Work) {
        let largest_pattern = if method == Method::Scopes { Self::FIRST_SCOPE } else { 1 << 10 };
        let next = Round { method, work: work.max(MILLISECOND), largest_pattern, attempts: Self::ATTEMPTS };
        self.contestants.push(Contestant { next, course: Vec::new(), is_growing: true });
    }

    /// The most promising method goes on. The others get a small share, and so a chance to overtake it.
    pub fn next(&self) -> Option<Round> {
        let horizon = 4 * self.contestants.iter().map(Contestant::work).max()?;
        let leader =
            self.contestants.iter().rev().max_by(|a, b| a.quality_at(horizon).total_cmp(&b.quality_at(horizon)))?;
        // Large patterns say little until they hold all the causes of a goal, and then go on gaining for longest.
        let large = self.contestants.iter().filter(|it| it.next.method.has_large_patterns() && it.is_growing);
        let best_large = large.max_by(|a, b| a.quality_at(horizon).total_cmp(&b.quality_at(horizon)));
        let is_due = |it: &&Contestant| {
            let handicap = match best_large {
                Some(large) if large.next.method == it.next.method => Self::HANDICAP_OF_LARGE,
                _ if it.quality_at(horizon) + 3.0 * self.halving < leader.quality() => Self::HANDICAP_FAR_BEHIND,
                _ => Self::HANDICAP,
            };
            it.course.len() < 2 || handicap * (it.work() + it.next.work) <= leader.work() + leader.next.work / 2
        };
        let next = self.contestants.iter().filter(is_due).chain([leader]).min_by_key(|it| it.work() + it.next.work)?;
        (leader.quality_at(horizon) >= self.record).then_some(next.next)
    }

    /// Notes how a round went, and plans the method's next.
    pub fn record(&mut self, round: Round, Report { work, quality, largest, halving, has_images, is_final }: Report) {
        const MOST_WORK: Work = 60_000 * MILLISECOND;
        self.halving = halving;
        let largest = largest.as_ref();
        let position =
            self.contestants.iter().position(|it| it.next.method == round.method).expect("the method takes part");
        let contestant = &mut self.contestants[position];
        contestant.course.push((contestant.work() + work.max(1), contestant.quality().max(quality)));
        let size = largest.map_or(1, |pattern| pattern.size);
        contestant.is_growing = Self::GROWING_SHARE * size >= round.largest_pattern;
        // The next factor is taken to be as large as the median of those that the pattern has.
        let radix = largest
            .and_then(|it| it.digits.iter().map(|digit| digit.radix as usize).sorted().nth((it.digits.len() - 1) / 2))
            .unwrap_or(1)
            .min(Self::GREATEST_GROWTH);
        contestant.next = match round.method {
            Method::Systematic | Method::Optimal | Method::Alternatives => Round { work: 4 * round.work, ..round },
            // Where one more factor costs a great deal, more attempts at this size come first.
            Method::Clusters | Method::Causes | Method::Residual
                if radix > 8 && size > 1 << 16 && round.attempts == Self::ATTEMPTS && !has_images =>
            {
                Round { work: 2 * work, attempts: 2 * Self::ATTEMPTS, ..round }
            }
            _ => {
                // Much of a small round's work does not grow with the patterns.
                let is_small = work / round.attempts as Work > Self::WORK_OF_STATE * round.largest_pattern as Work;
                let largest_pattern = (if is_small { 16 } else { 4 } * round.largest_pattern).max(size * radix);
                let attempts = Self::ATTEMPTS
                    >> (u32::from(largest_pattern > 1 << 21) + u32::from(has_images && largest_pattern > 1 << 18));
                let growth = if is_small || size < 1 << 12 { 3 } else { radix.clamp(4, 20) };
                Round {
                    work: (work * (growth * attempts) as Work / round.attempts as Work).max(MILLISECOND),
                    largest_pattern,
                    attempts,
                    ..round
                }
            }
        };
        let has_stalled = round.method.has_large_patterns() && size.saturating_mul(1 << 12) < round.largest_pattern;
        if has_stalled || is_final {
            self.contestants.remove(position);
        } else if contestant.next.work > MOST_WORK || contestant.next.largest_pattern > Pattern::LARGEST {
            self.retire(round.method);
        }
    }

    /// Ends a method whose next round is too large.
    pub fn retire(&mut self, method: Method) {
        let own = self.contestants.iter().filter(|contestant| contestant.next.method == method);
        self.record = own.map(Contestant::quality).fold(self.record, f64::max);
        self.contestants.retain(|contestant| contestant.next.method != method);
    }
}

impl Contestant {
    fn work(&self) -> Work {
        self.course.last().map_or(0, |&(work, _)| work)
    }

    fn quality(&self) -> f64 {
        self.course.last().map_or(0.0, |&(_, quality)| quality)
    }

    /// Its quality after some work, if each doubling gains somewhat less than those of its last two rounds did.
    fn quality_at(&self, work: Work) -> f64 {
        const DECAY: f64 = 0.85;
        let Some(&(earlier_work, earlier)) = self.course.get(self.course.len().saturating_sub(3)) else { return 0.0 };
        // A linear program gains as it converges, which says nothing of what more work will bring.
        if self.next.method == Method::Optimal {
            return self.quality();
        }
        let doublings = |from: Work, to: Work| (to as f64 / from as f64).log2();
        let gain = (self.quality() - earlier) / doublings(earlier_work, self.work()).max(1.0);
        self.quality() + gain * DECAY * (1.0 - DECAY.powf(doublings(self.work(), work))) / (1.0 - DECAY)
    }
}
