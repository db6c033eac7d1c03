//! Rounds of depth-first search under a rising bound on g + h.

use super::bound::{Bound, if_admissible};
use super::plain::{Aim, Merit, Order, Plan, Search, Stack};
use super::quick;
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Event, Repeats, Run};

pub fn idastar(run: &mut Run) -> Result<Conclusion, Halt> {
    let plan = Plan { aim: Aim::Cheaper, ..Plan::new(Order::Bounded, Repeats::Path, Merit::Cheaper) };
    let bound = quick::or_plain(run, (plan, plain), &[Repeats::Path, Repeats::Parent], &mut |run| {
        let mut rounds = quick::Rounds::new(run)?;
        deepen_from_start(run, &mut |run, bound| rounds.search(run, bound))
    })?;
    Ok(bound.conclude(if_admissible(run)))
}

fn plain(run: &mut Run, plan: Plan) -> Result<Bound, Halt> {
    deepen_from_start(run, &mut |run, bound| {
        let mut frontier = Stack::default();
        let mut search = Search::begin(run, plan, &mut frontier)?;
        search.bound = bound;
        while !search.bound.is_met() && search.next_goal(run, &mut frontier)?.is_some() {}
        Ok(search.bound)
    })
}

/// Searches all that a bound admits, unless a solution meets its floor first, and returns it with its account.
pub type Round<'a> = &'a mut dyn FnMut(&mut Run, Bound) -> Result<Bound, Halt>;

pub fn deepen_from_start(run: &mut Run, round: Round) -> Result<Bound, Halt> {
    let start = run.start()?;
    let estimate = run.problem.estimate(&start)?;
    deepen(
        run,
        Bound { least_refused: estimate.max(0.0), met_dead_end: estimate == Cost::INFINITY, ..Bound::NONE },
        round,
    )
}

/// Goes on from `bound`, each time admitting at least the least node that was refused.
pub fn deepen(run: &mut Run, mut bound: Bound, round: Round) -> Result<Bound, Halt> {
    let mut pace = Pace { expanded: run.stats.expanded, ..Pace::default() };
    while !bound.is_final() && bound.least_refused < Cost::MAX {
        let limit = pace.next_limit(bound.least_refused, run.stats.expanded);
        bound = bound.raised(limit);
        run.bound = Some(bound.floor);
        run.emit(|_| Ok(Event::Round { limit: "bound", value: limit }))?;
        bound = round(run, bound)?;
    }
    run.bound = None;
    Ok(bound)
}

/// Where each round admits only a few more nodes, the total work is the square of the last round's. So the bound then
/// rises in longer strides, which keep the work at least doubling. A round that overshoots goes on as branch and bound.
#[derive(Default)]
struct Pace {
    limit: Cost,
    stride: Cost,
    /// The nodes expanded before the last round, and in the round before that.
    expanded: u64,
    work: u64,
}

impl Pace {
    /// A search as small as this is traced as in the textbooks, bound by bound.
    const SMALL: u64 = 500;

    fn next_limit(&mut self, least_refused: Cost, expanded: u64) -> Cost {
        let (work, least_stride) = (expanded - self.expanded, least_refused - self.limit);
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
