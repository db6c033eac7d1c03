//! Gives the members of a portfolio their turns, until one has proved that the best path so far is the cheapest.

use itertools::Itertools;

use super::bidirectional::Perimeter;
use super::engine::Shared;
use super::lazy_astar::Extra;
use super::members::{Member, Method};
use super::schedule::{Course, Handicaps, handicaps};
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit};
use crate::platform::resident_bytes;
use crate::search::{Cost, Optimal, is_cheaper};

pub struct Portfolio {
    pub shared: Shared,
    pub members: Vec<Member>,
    /// Whether the plain search uses the file's heuristic.
    plain_trusts_file: bool,
    pub plain_stored: usize,
    /// Whether a path has been found that costs less than the file's heuristic allows.
    pub is_file_refuted: bool,
    /// The highest bound that a member has proved, also one that has since been dropped.
    pub proved_bound: Cost,
    /// Whether the file's heuristic says more than the derived one, as far as is known.
    pub file_helps: bool,
    pub perimeter: Option<Perimeter>,
    /// The least that a bound can rise by, roughly.
    step: Cost,
}

/// Why the turns have stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    /// There is no better path than the best so far, or none at all.
    Decided(Optimal),
    /// The plain search is to go on for this much work.
    PlainsTurn(Work),
    /// The plain search is to end, and free its memory.
    PlainDropped,
    AllowanceSpent,
    /// Every search for the cheapest path has run out of memory.
    OutOfMemory,
}

impl Portfolio {
    pub fn new(shared: Shared, uses_file: bool) -> Self {
        let extra = if uses_file { Extra::FileHeuristic } else { Extra::Nothing };
        let methods = [
            Method::Plain,
            Method::Astar(extra),
            Method::Bidirectional,
            Method::Astar(Extra::LandmarkCut),
            Method::Greedy { uses_file },
            Method::Weighted(extra),
        ];
        let costs = shared.knowledge.task().operators.iter().map(|operator| operator.cost);
        let step = costs.filter(|&cost| cost > 0.0).reduce(Cost::min).unwrap_or(1.0);
        let members = methods.map(Member::new).into();
        Self {
            shared,
            members,
            plain_trusts_file: uses_file,
            plain_stored: 0,
            is_file_refuted: false,
            proved_bound: 0.0,
            file_helps: uses_file,
            perimeter: None,
            step,
        }
    }

    pub fn plain(&mut self) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.method == Method::Plain)
    }

    /// Whether the plain search would take too long to be worth waiting for: it is far from the bound that the others
    /// have proved, and the space is too large for it to run out of states first.
    pub fn is_plain_hopeless(&self, plain: &Course) -> bool {
        const TOO_LONG: f64 = (20_000 * MILLISECOND) as f64;
        let states: f64 = self.shared.knowledge.task().variables.iter().map(|it| f64::from(it.size)).product();
        let exhausting = states * plain.work as f64 / self.plain_stored.max(1) as f64;
        exhausting.min(plain.forecast(self.proved_bound, self.step).exp2()) > TOO_LONG
    }

    pub fn total_work(&self) -> Work {
        self.members.iter().map(|member| member.course.work).sum()
    }

    /// Goes on until the shared effort has come to `until`, or there is another reason to pause.
    pub fn take_turns(&mut self, until: Work) -> Result<Pause, Halt> {
        let had_plain = self.plain().is_some();
        loop {
            if let Some(optimal) = self.verdict() {
                return Ok(Pause::Decided(optimal));
            }
            if had_plain && self.plain().is_none() {
                return Ok(Pause::PlainDropped);
            }
            if self.shared.effort.spent() >= until {
                return Ok(Pause::AllowanceSpent);
            }
            let Some(handicaps) = self.handicaps() else { return Ok(Pause::OutOfMemory) };
            if let Some(needless) = self.to_free_memory(&handicaps) {
                self.members.remove(needless);
                continue;
            }
            let debts = self
                .members
                .iter()
                .zip(&handicaps)
                .map(|(member, handicap)| member.charge(&self.shared) as f64 * handicap);
            let next = debts.position_min_by(f64::total_cmp).expect("there is a member");
            let work = self.members[next].course.turn();
            if self.members[next].method == Method::Plain {
                return Ok(Pause::PlainsTurn(work));
            }
            self.report(next);
            let applies = self.members[next].advance(work.min(until - self.shared.effort.spent()), &mut self.shared);
            self.count_stored();
            match applies {
                Ok(true) => {}
                Ok(false) => drop(self.members.remove(next)),
                Err(Halt::Limit(Limit::Memory)) => self.drop_for_memory(next),
                // It strays into states that a search for the cheapest path may never come to.
                Err(Halt::Error(_)) if matches!(self.members[next].method, Method::Greedy { .. }) => {
                    self.members.remove(next);
                }
                Err(limit @ Halt::Limit(_)) => return Err(limit),
                // The plain search may never meet the state in which the rules fail. If it does, it reports that.
                Err(_) if had_plain => drop(self.members.remove(next)),
                Err(error) => return Err(error),
            }
        }
    }

    fn count_stored(&mut self) {
        let stored = self.members.iter().map(Member::stored).sum::<usize>() + self.plain_stored;
        self.shared.stats.stored = self.shared.stats.stored.max(stored as u64);
    }

    fn trusts_file(&self, member: &Member) -> bool {
        match member.method {
            Method::Plain => self.plain_trusts_file,
            Method::Astar(Extra::FileHeuristic) => member.engine.as_ref().is_none_or(|engine| engine.trusts_file()),
            _ => false,
        }
    }

    fn verdict(&mut self) -> Option<Optimal> {
        let highest = |trusts| {
            self.members.iter().filter(|it| self.trusts_file(it) == trusts).map(Member::bound).fold(0.0, Cost::max)
        };
        let [proved, assumed] = [false, true].map(highest);
        self.proved_bound = self.proved_bound.max(proved);
        self.file_helps &=
            self.members.iter().all(|it| it.method != Method::Astar(Extra::FileHeuristic) || self.trusts_file(it));
        if assumed.is_finite() && is_cheaper(self.shared.best_cost(), assumed) {
            self.is_file_refuted = true;
            self.distrust_file();
        } else if self.shared.would_improve(self.proved_bound) && !self.shared.would_improve(assumed) {
            return Some(Optimal::IfAdmissible);
        }
        (!self.shared.would_improve(self.proved_bound)).then_some(Optimal::Yes)
    }

    /// Goes on with only the searches whose bounds are proved.
    pub fn distrust_file(&mut self) {
        let mut members = std::mem::take(&mut self.members);
        members.retain(|member| !self.trusts_file(member));
        if !members.iter().any(|member| matches!(member.method, Method::Astar(Extra::Nothing | Extra::FileHeuristic))) {
            members.push(Member::new(Method::Astar(Extra::Nothing)));
        }
        self.members = members;
    }

    /// For each member, how many times its work counts when turns are given. None if none seeks the cheapest path.
    fn handicaps(&self) -> Option<Vec<f64>> {
        let seekers = self.members.iter().positions(|member| member.method.proves()).collect_vec();
        let courses = seekers.iter().map(|&position| &self.members[position].course).collect_vec();
        // What the plain search solves best must not take much longer than without the others.
        let range = |favourite: usize| match self.members[seekers[favourite]].method {
            Method::Plain => Handicaps { least: 10.0, most: 50.0 },
            _ => Handicaps { least: 3.0, most: 50.0 },
        };
        seekers.first()?;
        let mut all = vec![1.0; self.members.len()];
        seekers
            .iter()
            .zip(handicaps(&courses, self.step, self.shared.best_cost(), range))
            .for_each(|(&position, it)| all[position] = it);
        let is_plain_ahead =
            self.members.iter().zip(&all).any(|(it, &handicap)| it.method == Method::Plain && handicap == 1.0);
        for (member, handicap) in self.members.iter().zip(&mut all) {
            // What has not paid off in a few tenths of a second gets less and less.
            let patient =
                if is_plain_ahead { 8.0 } else { 2.0 } + member.course.work as f64 / (100 * MILLISECOND) as f64;
            match member.method {
                Method::Greedy { .. } if self.shared.best.is_none() => *handicap = (2.0 * patient).min(25.0),
                Method::Weighted(_) if self.shared.best.is_none() => *handicap = (4.0 * patient).min(25.0),
                Method::Greedy { .. } | Method::Weighted(_) => *handicap = 35.0,
                // Its bound says little while its tables are small, and growing them may change everything.
                Method::Astar(Extra::Nothing | Extra::FileHeuristic) if self.shared.knowledge.tables.are_gaining() => {
                    *handicap = handicap.min(patient.min(10.0));
                }
                _ => {}
            }
        }
        Some(all)
    }

    /// When memory grows short, the least promising of the other large searches makes room for the favourite.
    fn to_free_memory(&self, handicaps: &[f64]) -> Option<usize> {
        let stored = |member: &Member| if member.method == Method::Plain { self.plain_stored } else { member.stored() };
        let total: usize = self.members.iter().map(stored).sum();
        let large = self
            .members
            .iter()
            .positions(|member| 50 * stored(member) > total.max(1 << 16))
            .filter(|&it| handicaps[it] > 1.0);
        let worst = large.max_by(|&a, &b| handicaps[a].total_cmp(&handicaps[b]))?;
        self.shared.effort.watch().spare_memory().is_some_and(|spare| spare < resident_bytes() * 2 / 3).then_some(worst)
    }

    fn drop_for_memory(&mut self, position: usize) {
        let member = self.members.remove(position);
        let is_last = self.members.iter().all(|other| 50 * other.stored() < member.stored()) && self.plain().is_none();
        if is_last {
            // The others have been less promising, so they would only run out of memory later.
            self.members.clear();
            self.perimeter = member.engine.and_then(|engine| engine.into_perimeter());
        } else {
            drop(member);
        }
        self.shared.effort.watch().recover_memory();
    }

    fn report(&self, next: usize) {
        let phase = match self.members[next].method {
            Method::Bidirectional => "bidirectional",
            Method::Greedy { .. } | Method::Weighted(_) => "any",
            Method::Plain | Method::Astar(_) => "astar",
        };
        let best =
            self.shared.best.as_ref().map_or("no plan yet".into(), |best| format!("best plan {}", Amount(best.cost)));
        self.shared.effort.watch().report(format!("{phase}, bound {}, {best}", Amount(self.proved_bound)));
    }
}

/// A cost with at most three decimals.
struct Amount(Cost);

impl std::fmt::Display for Amount {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", (self.0 * 1000.0).round() / 1000.0)
    }
}
