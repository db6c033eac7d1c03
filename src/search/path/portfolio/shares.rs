//! How much of the effort each component of a portfolio deserves.

use itertools::Itertools;

use super::components::{Component, Method};
use super::lazy_astar::Extra;
use super::schedule::{BoundHistory, MOST_HANDICAP, handicaps};
use super::turns::Portfolio;
use crate::effort::{MILLISECOND, Work};
use crate::search::derived::Precedent;

impl Portfolio {
    /// Whether the plain search would take too long to be worth waiting for: it is far from the bound that the others
    /// have proved, and the space is too large for it to run out of states first. Or it is blind, and a search from both
    /// ends is well ahead.
    pub fn is_plain_far_behind(&self, plain: &BoundHistory) -> bool {
        const TOO_LONG: f64 = (8000 * MILLISECOND) as f64;
        let states: f64 = self.shared.knowledge.task().variables.iter().map(|it| f64::from(it.size)).product();
        let exhausting = states * plain.work as f64 / self.plain_stored.max(1) as f64;
        let is_overtaken = |it: &Component| it.method == Method::Bidirectional && it.bound() > 1.25 * plain.bound();
        exhausting.min(plain.forecast(self.proved_bound, self.step).exp2()) > TOO_LONG
            || !self.plain_trusts_file && self.components.iter().any(is_overtaken)
    }

    /// A round of tables cannot be paused. While a search that needs none is as far as any, that may end at any time, so
    /// no round is to take much longer than it has.
    pub(super) fn largest_round(&self) -> Work {
        let provers = self.components.iter().filter(|it| it.method.proves());
        let foremost = provers.max_set_by(|a, b| a.bound().total_cmp(&b.bound()));
        let rival = foremost.into_iter().filter(|it| !it.method.grows_tables()).map(|it| it.history.work).max();
        let is_held = !self.shared.knowledge.tables.will_be_reused();
        rival.filter(|_| is_held).map_or(Work::MAX, |work| (2 * work).max(100 * MILLISECOND))
    }

    /// Notes for later instances which component has proved this one.
    pub(super) fn set_precedent(&self) {
        let prover = self.components.iter().find(|component| !self.shared.would_improve(component.bound()));
        if let Some(component) = prover
            && let Some(search) = Method::PROVERS.iter().position(|&method| method == component.method)
        {
            self.shared.knowledge.precedents.record(Precedent { search, work: component.searched });
        }
    }

    /// The component that has proved the hardest earlier instance, until this one turns out to be harder still.
    fn tried_and_tested(&self) -> Option<usize> {
        let Precedent { search, work } = self.shared.knowledge.precedents.hardest()?;
        self.components
            .iter()
            .position(|component| component.method == Method::PROVERS[search] && component.searched < work)
    }

    /// For each component, how many times its work counts when turns are given. None if none seeks the cheapest path.
    pub(super) fn handicaps(&self) -> Option<Vec<f64>> {
        let seekers = self.components.iter().positions(|component| component.method.proves()).collect_vec();
        let histories = seekers.iter().map(|&position| &self.components[position].history).collect_vec();
        // What the plain search solves best must not take much longer than without the others.
        let least =
            |favourite: usize| if self.components[seekers[favourite]].method == Method::Plain { 10.0 } else { 3.0 };
        seekers.first()?;
        if let Some(tried) = self.tried_and_tested() {
            return Some((0..self.components.len()).map(|it| if it == tried { 1.0 } else { MOST_HANDICAP }).collect());
        }
        let mut all = vec![1.0; self.components.len()];
        seekers
            .iter()
            .zip(handicaps(&histories, self.step, self.shared.best_cost(), least))
            .for_each(|(&position, it)| all[position] = it);
        let favourite =
            seekers.iter().find(|&&position| all[position] == 1.0).map(|&position| self.components[position].method);
        let is_plain_ahead = favourite == Some(Method::Plain);
        let gain = self.shared.knowledge.tables.gain();
        for (component, handicap) in self.components.iter().zip(&mut all) {
            // What has not paid off in a few tenths of a second gets less and less.
            let patient =
                if is_plain_ahead { 8.0 } else { 2.0 } + component.history.work as f64 / (100 * MILLISECOND) as f64;
            match component.method {
                Method::Greedy { .. } if self.shared.best.is_none() => *handicap = (2.0 * patient).min(25.0),
                Method::Weighted(_) | Method::Beam if self.shared.best.is_none() => {
                    *handicap = (4.0 * patient).min(25.0)
                }
                // One that has lately found a better plan is likely to find another.
                Method::Greedy { .. } | Method::Weighted(_) | Method::Beam => {
                    *handicap =
                        (6.0 * component.history.work.max(1) as f64 / component.last_success as f64).min(MOST_HANDICAP);
                }
                // Its bound says little while its tables are small, and growing them may change everything.
                Method::Astar(Extra::Nothing | Extra::FileHeuristic)
                    if gain > 0.25 && !favourite.is_some_and(Method::grows_tables) =>
                {
                    *handicap = handicap.min(if gain > 2.0 && self.shared.table_work < 1000 * MILLISECOND {
                        2.0
                    } else {
                        patient.min(10.0)
                    });
                }
                _ => {}
            }
        }
        Some(all)
    }
}
