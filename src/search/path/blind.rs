//! Searches that know nothing of costs or of the heuristic.

use super::bound::{Bound, if_costs_are_equal};
use super::plain::{Frontier, Lottery, Merit, Order, Plan, Queue, Search, Stack};
use super::quick;
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Event, Optimal, Repeats, Run};

const BLIND: Plan = Plan::new(Order::Blind, Repeats::All, Merit::Nothing);

pub fn bfs(run: &mut Run) -> Result<Conclusion, Halt> {
    let optimal = if_costs_are_equal(run);
    let plain = |run: &mut Run, plan| first_goal(run, plan, &mut Queue::default());
    Ok(quick::or_plain(run, (BLIND, plain), &[Repeats::All], &mut quick::breadth_first)?.conclude(optimal))
}

pub fn dfs(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, BLIND, &mut Stack::default())?.conclude(Optimal::Unknown))
}

pub fn random(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, BLIND, &mut Lottery::new(run.options.seed))?.conclude(Optimal::Unknown))
}

pub fn dls(run: &mut Run) -> Result<Conclusion, Halt> {
    let depth = run.options.depth.ok_or_else(|| {
        Diagnostic::error("missing-option", "`dls` needs --depth")
            .help("give the most steps that a path may have, or let --strategy ids try each depth in turn")
    })?;
    Ok(limited(run, depth)?.conclude(Optimal::Unknown))
}

pub fn ids(run: &mut Run) -> Result<Conclusion, Halt> {
    let (optimal, mut depth) = (if_costs_are_equal(run), 0);
    loop {
        run.emit(|_| Ok(Event::Round { limit: "depth", value: depth as Cost }))?;
        match limited(run, depth)?.conclude(optimal) {
            Conclusion::GaveUp if run.options.depth != Some(depth) => depth += 1,
            conclusion => return Ok(conclusion),
        }
    }
}

fn limited(run: &mut Run, depth: usize) -> Result<Bound, Halt> {
    first_goal(run, Plan { depth, ..Plan::new(Order::Blind, Repeats::Path, Merit::Shorter) }, &mut Stack::default())
}

/// Searches from the start until a goal is taken or the frontier is empty.
pub fn first_goal(run: &mut Run, plan: Plan, frontier: &mut dyn Frontier) -> Result<Bound, Halt> {
    let mut search = Search::begin(run, plan, frontier)?;
    search.next_goal(run, frontier)?;
    Ok(search.bound)
}
