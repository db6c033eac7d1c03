//! IDA* (Korf, 1985): rounds of depth-first search under a rising bound on g + h.
//!
//! Where a round would add few nodes, the bound rises further, as in IDA*_CR (Sarkar and others, 1991).

use super::cost_bound::CostBound;
use super::general::{LifoOpenList, OnGoal, Order, Reopening, Search, SearchConfig};
use super::specialised;
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Event, Repeats, Run};

pub fn idastar(run: &mut Run) -> Result<Conclusion, Halt> {
    let config = SearchConfig {
        on_goal: OnGoal::SeekCheaper,
        ..SearchConfig::new(Order::Bounded, Repeats::Path, Reopening::IfCheaper)
    };
    let bound = specialised::or_general(run, config, general_rounds, &[Repeats::Path, Repeats::Parent], &mut |run| {
        let mut rounds = specialised::Rounds::new(run)?;
        deepen_from_start(run, &mut |run, bound| rounds.search(run, bound))
    })?;
    Ok(bound.conclude(run, run.if_admissible()))
}

fn general_rounds(run: &mut Run, config: SearchConfig) -> Result<CostBound, Halt> {
    deepen_from_start(run, &mut |run, bound| {
        let mut open_list = LifoOpenList::default();
        let mut search = Search::begin(run, config, &mut open_list)?;
        search.bound = bound;
        while !search.bound.is_met() && search.next_goal(run, &mut open_list)?.is_some() {}
        Ok(search.bound)
    })
}

/// Searches all that a bound admits, unless a solution meets its floor first, and returns it with its account.
pub type Round<'a> = &'a mut dyn FnMut(&mut Run, CostBound) -> Result<CostBound, Halt>;

pub fn deepen_from_start(run: &mut Run, round: Round) -> Result<CostBound, Halt> {
    let start = run.root()?;
    let estimate = run.estimate(&start)?;
    deepen(
        run,
        CostBound { least_refused: estimate.max(0.0), met_dead_end: estimate == Cost::INFINITY, ..CostBound::NONE },
        round,
    )
}

/// Goes on from `bound`, each time admitting at least the least node that was refused.
pub fn deepen(run: &mut Run, mut bound: CostBound, round: Round) -> Result<CostBound, Halt> {
    let mut schedule = BoundSchedule { expanded: run.stats.expanded, ..BoundSchedule::default() };
    while !bound.is_final() && bound.least_refused < Cost::MAX {
        let limit = schedule.next_limit(bound.least_refused, run.stats.expanded);
        bound = bound.raised(limit);
        run.raise_bound(bound.floor);
        run.emit(|_| Ok(Event::Round { limit: "bound", value: limit }))?;
        bound = round(run, bound)?;
    }
    run.bound = None;
    Ok(bound)
}

/// Where each round admits only a few more nodes, the total work is the square of the last round's. So the bound then
/// rises in longer strides, which keep the work at least doubling. A round that overshoots goes on as branch and bound.
#[derive(Default)]
struct BoundSchedule {
    limit: Cost,
    stride: Cost,
    /// The nodes expanded before the last round, and in the round before that.
    expanded: u64,
    work: u64,
}

impl BoundSchedule {
    /// A search as small as this is traced as in the textbooks, bound by bound.
    const SMALL: u64 = 500;

    fn next_limit(&mut self, least_refused: Cost, expanded: u64) -> Cost {
        let work = expanded - self.expanded;
        let least_stride = least_refused - self.limit;
        self.stride = match work / self.work.max(1) {
            _ if expanded < Self::SMALL || self.work == 0 => 0.0,
            0..2 => 2.0 * self.stride.max(least_stride),
            2..4 => self.stride,
            _ => self.stride / 2.0,
        };
        self.limit = least_refused.max((self.limit + self.stride).min(Cost::MAX));
        (self.expanded, self.work) = (expanded, work);
        self.limit
    }
}
