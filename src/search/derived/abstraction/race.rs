//! Decides which way of choosing patterns gets the next round, by how good its estimates are for their work.

use super::pattern::Pattern;
use super::round::{Method, Report, Round};
use crate::effort::{MILLISECOND, Work};

pub struct Race {
    halving: f64,
    contestants: Vec<Contestant>,
    /// The best quality of a method whose next round would have been too large. The others go on only to beat it.
    record: f64,
}

struct Contestant {
    next: Round,
    /// After each round, all its work and its best quality so far.
    history: Vec<(Work, f64)>,
    /// Whether its last round came near the size that it was allowed.
    is_growing: bool,
}

impl Race {
    /// How many times more work the leader gets than another method.
    const HANDICAP: Work = 6;
    const HANDICAP_OF_LARGE: Work = 3;
    const HANDICAP_FAR_BEHIND: Work = 24;
    /// A method is far behind if the leader's estimates would halve a search this many times more than its own.
    const FAR_BEHIND: f64 = 3.0;
    /// Methods are compared by the quality that they are expected to have at this many times the most work so far.
    const HORIZON: Work = 4;
    /// A method still grows while its largest pattern is at least this share of what it was allowed.
    const GROWING_SHARE: usize = 64;
    /// One whose largest pattern is less than this share has stalled, and leaves the race.
    const STALLED_SHARE: usize = 1 << 12;

    pub fn new() -> Self {
        let mut race = Self { contestants: Vec::new(), record: 0.0, halving: 0.0 };
        [Method::Clusters, Method::Causes, Method::Systematic].into_iter().for_each(|method| race.enter(method, 0));
        race
    }

    /// Lets a method take part, whose first round needs at least some work.
    pub fn enter(&mut self, method: Method, work: Work) {
        self.contestants.push(Contestant { next: Round::first(method, work), history: Vec::new(), is_growing: true });
    }

    /// The most promising method goes on. The others get a small share, and so a chance to overtake it.
    pub fn next(&self) -> Option<Round> {
        let horizon = Self::HORIZON * self.contestants.iter().map(Contestant::work).max()?;
        let leader =
            self.contestants.iter().rev().max_by(|a, b| a.quality_at(horizon).total_cmp(&b.quality_at(horizon)))?;
        // Large patterns say little until they hold all the causes of a goal, and then go on gaining for longest.
        let large = self.contestants.iter().filter(|it| it.next.method.has_large_patterns() && it.is_growing);
        let best_large = large.max_by(|a, b| a.quality_at(horizon).total_cmp(&b.quality_at(horizon)));
        let is_due = |it: &&Contestant| {
            let handicap = match best_large {
                Some(large) if large.next.method == it.next.method => Self::HANDICAP_OF_LARGE,
                _ if it.quality_at(horizon) + Self::FAR_BEHIND * self.halving < leader.quality() => {
                    Self::HANDICAP_FAR_BEHIND
                }
                _ => Self::HANDICAP,
            };
            it.history.len() < 2 || handicap * (it.work() + it.next.work) <= leader.work() + leader.next.work / 2
        };
        let next = self.contestants.iter().filter(is_due).chain([leader]).min_by_key(|it| it.work() + it.next.work)?;
        (leader.quality_at(horizon) >= self.record).then_some(next.next)
    }

    /// Notes how a round went, and plans the method's next.
    pub fn record(&mut self, round: Round, report: &Report) {
        const MOST_WORK: Work = 60_000 * MILLISECOND;
        self.halving = report.halving;
        let position =
            self.contestants.iter().position(|it| it.next.method == round.method).expect("the method takes part");
        let contestant = &mut self.contestants[position];
        contestant.history.push((contestant.work() + report.work.max(1), contestant.quality().max(report.quality)));
        let size = report.size();
        contestant.is_growing = Self::GROWING_SHARE * size >= round.largest_pattern;
        contestant.next = round.next(report);
        let has_stalled =
            round.method.has_large_patterns() && size.saturating_mul(Self::STALLED_SHARE) < round.largest_pattern;
        if has_stalled || report.is_final {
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
        self.history.last().map_or(0, |&(work, _)| work)
    }

    fn quality(&self) -> f64 {
        self.history.last().map_or(0.0, |&(_, quality)| quality)
    }

    /// Its quality after some work, if each doubling gains somewhat less than those of its last two rounds did.
    fn quality_at(&self, work: Work) -> f64 {
        const DECAY: f64 = 0.85;
        let Some(&(earlier_work, earlier)) = self.history.get(self.history.len().saturating_sub(3)) else { return 0.0 };
        // A linear program gains as it converges, which says nothing of what more work will bring.
        if self.next.method == Method::Optimal {
            return self.quality();
        }
        let doublings = |from: Work, to: Work| (to as f64 / from as f64).log2();
        let gain = (self.quality() - earlier) / doublings(earlier_work, self.work()).max(1.0);
        self.quality() + gain * DECAY * (1.0 - DECAY.powf(doublings(self.work(), work))) / (1.0 - DECAY)
    }
}
