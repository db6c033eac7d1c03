//! Gives the components of a portfolio their turns, until one has proved that the best path so far is the cheapest.

use itertools::Itertools;

use super::bidirectional::Perimeter;
use super::components::{Component, Method};
use super::engine::Shared;
use super::lazy_astar::Extra;
use super::schedule::turn;
use crate::effort::Work;
use crate::limits::{Halt, Limit};
use crate::platform::resident_bytes;
use crate::search::{Cost, Optimal, is_cheaper};

pub struct Portfolio {
    pub shared: Shared,
    pub components: Vec<Component>,
    /// Whether the plain search uses the file's heuristic.
    pub plain_trusts_file: bool,
    pub plain_stored: usize,
    /// Whether a path has been found that costs less than the file's heuristic allows.
    pub is_file_refuted: bool,
    /// The highest bound that a component has proved, also one that has since been dropped.
    pub proved_bound: Cost,
    /// Whether the file's heuristic says more than the derived one, as far as is known.
    pub file_helps: bool,
    pub perimeter: Option<Perimeter>,
    /// The least that a bound can rise by, roughly.
    pub step: Cost,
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
            Method::DepthFirst,
            Method::Bidirectional,
            Method::Astar(Extra::LandmarkCut),
            Method::Greedy { uses_file },
            Method::Weighted(extra),
            Method::Beam,
        ];
        let costs = shared.knowledge.task().operators.iter().map(|operator| operator.cost);
        let step = costs.filter(|&cost| cost > 0.0).reduce(Cost::min).unwrap_or(1.0);
        let components = methods.map(Component::new).into();
        Self {
            shared,
            components,
            plain_trusts_file: uses_file,
            plain_stored: 0,
            is_file_refuted: false,
            proved_bound: 0.0,
            file_helps: uses_file,
            perimeter: None,
            step,
        }
    }

    pub fn plain(&mut self) -> Option<&mut Component> {
        self.components.iter_mut().find(|component| component.method == Method::Plain)
    }

    pub fn total_work(&self) -> Work {
        self.components.iter().filter(|it| it.method == Method::Plain).map(|it| it.history.work).sum::<Work>()
            + self.shared.effort.spent()
    }

    /// Goes on until the shared effort has come to `until`, or there is another reason to pause.
    pub fn take_turns(&mut self, until: Work) -> Result<Pause, Halt> {
        self.take_turns_among(until, |_| true)
    }

    /// The same for some work, while the plain search runs too.
    pub fn take_turns_beside_plain(&mut self, work: Work) -> Result<Pause, Halt> {
        self.take_turns_among(self.shared.effort.spent() + work, |method| method != Method::Plain)
    }

    fn take_turns_among(&mut self, until: Work, takes_part: fn(Method) -> bool) -> Result<Pause, Halt> {
        let had_plain = self.plain().is_some();
        loop {
            if let Some(optimal) = self.verdict() {
                self.set_precedent();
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
                self.components.remove(needless);
                continue;
            }
            // The searches on the tables answer for their growth only against a favourite that does without.
            let is_for_tables = self
                .components
                .iter()
                .zip(&handicaps)
                .any(|(it, &handicap)| handicap == 1.0 && it.method.grows_tables());
            let growth = |component: &Component| {
                if component.method.grows_tables() && !is_for_tables { self.shared.table_work } else { 0 }
            };
            let debts = self
                .components
                .iter()
                .zip(&handicaps)
                .map(|(component, handicap)| (component.charge(&self.shared) + growth(component)) as f64 * handicap)
                .enumerate();
            let is_urgent = self.is_plan_urgent();
            let may_run = |method: Method| takes_part(method) && !(is_urgent && method.proves());
            let debts = debts.filter(|&(position, _)| may_run(self.components[position].method));
            let Some((next, _)) = debts.min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(Pause::AllowanceSpent) };
            let work = turn(self.components[next].history.work);
            if self.components[next].method == Method::Plain {
                return Ok(Pause::PlainsTurn(work));
            }
            self.report(next);
            self.shared.largest_round = self.largest_round();
            let applies = self.components[next].advance(work.min(until - self.shared.effort.spent()), &mut self.shared);
            self.count_stored();
            match applies {
                Ok(true) => {}
                Ok(false) => drop(self.components.remove(next)),
                Err(Halt::Limit(Limit::Memory)) => self.drop_for_memory(next),
                // It strays into states that a search for the cheapest path may never come to.
                Err(Halt::Error(_)) if matches!(self.components[next].method, Method::Greedy { .. } | Method::Beam) => {
                    self.components.remove(next);
                }
                Err(limit @ Halt::Limit(_)) => return Err(limit),
                // The plain search may never meet the state in which the rules fail. If it does, it reports that.
                Err(_) if had_plain => drop(self.components.remove(next)),
                Err(error) => return Err(error),
            }
        }
    }

    fn is_plan_urgent(&self) -> bool {
        let can_seek = self.components.iter().any(|component| !component.method.proves());
        self.shared.best.is_none() && can_seek && self.shared.urgency.work() > 0
    }

    fn count_stored(&mut self) {
        let stored = self.components.iter().map(Component::stored).sum::<usize>() + self.plain_stored;
        self.shared.stats.stored = self.shared.stats.stored.max(stored as u64);
    }

    fn trusts_file(&self, component: &Component) -> bool {
        match component.method {
            Method::Plain => self.plain_trusts_file,
            Method::Astar(Extra::FileHeuristic) => component.engine.as_ref().is_none_or(|engine| engine.trusts_file()),
            _ => false,
        }
    }

    fn verdict(&mut self) -> Option<Optimal> {
        let highest = |trusts| {
            self.components
                .iter()
                .filter(|it| self.trusts_file(it) == trusts)
                .map(Component::bound)
                .fold(0.0, Cost::max)
        };
        let [proved, assumed] = [false, true].map(highest);
        self.proved_bound = self.proved_bound.max(proved);
        self.file_helps &=
            self.components.iter().all(|it| it.method != Method::Astar(Extra::FileHeuristic) || self.trusts_file(it));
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
        let mut components = std::mem::take(&mut self.components);
        components.retain(|component| !self.trusts_file(component));
        if !components
            .iter()
            .any(|component| matches!(component.method, Method::Astar(Extra::Nothing | Extra::FileHeuristic)))
        {
            components.push(Component::new(Method::Astar(Extra::Nothing)));
        }
        self.components = components;
    }

    /// When memory grows short, the least promising of the other large searches makes room for the favourite.
    fn to_free_memory(&self, handicaps: &[f64]) -> Option<usize> {
        let stored = |component: &Component| {
            if component.method == Method::Plain { self.plain_stored } else { component.stored() }
        };
        let total: usize = self.components.iter().map(stored).sum();
        let large = self
            .components
            .iter()
            .positions(|component| 50 * stored(component) > total.max(1 << 16))
            .filter(|&it| handicaps[it] > 1.0);
        let worst = large.max_by(|&a, &b| handicaps[a].total_cmp(&handicaps[b]))?;
        self.shared.effort.watch().spare_memory().is_some_and(|spare| spare < resident_bytes() * 2 / 3).then_some(worst)
    }

    fn drop_for_memory(&mut self, position: usize) {
        let component = self.components.remove(position);
        let is_last =
            self.components.iter().all(|other| 50 * other.stored() < component.stored()) && self.plain().is_none();
        if is_last {
            // The others have been less promising, so they would only run out of memory later.
            self.components.clear();
            self.perimeter = component.engine.and_then(|engine| engine.into_perimeter());
        } else {
            drop(component);
        }
        self.shared.effort.watch().recover_memory();
    }

    fn report(&self, next: usize) {
        let phase = match self.components[next].method {
            Method::Bidirectional => "bidirectional",
            Method::DepthFirst => "idastar",
            Method::Greedy { .. } | Method::Weighted(_) | Method::Beam => "any",
            Method::Plain | Method::Astar(_) => "astar",
        };
        let best = self
            .shared
            .best
            .as_ref()
            .map_or("no plan yet".into(), |best| format!("best plan {}", to_three_decimals(best.cost)));
        self.shared.effort.watch().report(format!("{phase}, bound {}, {best}", to_three_decimals(self.proved_bound)));
    }
}

fn to_three_decimals(cost: Cost) -> Cost {
    (cost * 1000.0).round() / 1000.0
}
