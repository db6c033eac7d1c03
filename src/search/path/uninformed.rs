//! Uninformed searches, which know nothing of costs or estimates: breadth first, depth first and iterative deepening.

use super::cost_bound::{CostBound, if_costs_are_equal};
use super::general::{FifoOpenList, LifoOpenList, OpenList, Order, RandomOpenList, Reopening, Search, SearchConfig};
use super::specialised;
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::breadth_first::EarlyGoalTest;
use crate::search::{AtDepth, Conclusion, Cost, Event, Optimal, Repeats, Run};

const BLIND: SearchConfig = SearchConfig::new(Order::Blind, Repeats::All, Reopening::Never);

pub fn bfs(run: &mut Run) -> Result<Conclusion, Halt> {
    bfs_with(run, if run.options.tests_generated() { EarlyGoalTest::Always } else { EarlyGoalTest::Never })
}

pub fn bfs_with(run: &mut Run, early_test: EarlyGoalTest) -> Result<Conclusion, Halt> {
    let optimal = if_costs_are_equal(run);
    let generally = |run: &mut Run, config| first_goal(run, config, &mut FifoOpenList::default());
    let bound = specialised::or_general(run, BLIND, generally, &[Repeats::All], &mut |run| {
        specialised::breadth_first(run, early_test)
    })?;
    run.bound = None;
    Ok(bound.conclude(run, optimal))
}

pub fn dfs(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, BLIND, &mut LifoOpenList::default())?.conclude(run, Optimal::Unknown))
}

pub fn random(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, BLIND, &mut RandomOpenList::new(run.options.seed))?.conclude(run, Optimal::Unknown))
}

pub fn dls(run: &mut Run) -> Result<Conclusion, Halt> {
    let depth = run.options.depth.ok_or_else(|| {
        Diagnostic::error("missing-option", "`dls` needs --depth")
            .help("give the most steps that a path may have, or let --strategy ids try each depth in turn")
    })?;
    Ok(limited(run, depth)?.conclude(run, Optimal::Unknown))
}

pub fn ids(run: &mut Run) -> Result<Conclusion, Halt> {
    let optimal = if_costs_are_equal(run);
    let mut depth = 0;
    loop {
        run.emit(|_| Ok(Event::Round { limit: "depth", value: depth as Cost }))?;
        match limited(run, depth)?.conclude(run, optimal) {
            Conclusion::GaveUp if run.options.depth != Some(depth) => depth += 1,
            conclusion => return Ok(conclusion),
        }
    }
}

fn limited(run: &mut Run, depth: usize) -> Result<CostBound, Halt> {
    let depth = depth.saturating_add(usize::from(run.options.at_depth == Some(AtDepth::Expand)));
    first_goal(
        run,
        SearchConfig { depth, ..SearchConfig::new(Order::Blind, Repeats::Path, Reopening::IfShorter) },
        &mut LifoOpenList::default(),
    )
}

/// Searches from the start until a goal is taken or the open list is empty.
pub fn first_goal(run: &mut Run, config: SearchConfig, open_list: &mut dyn OpenList) -> Result<CostBound, Halt> {
    let mut search = Search::begin(run, SearchConfig { is_single_pass: true, ..config }, open_list)?;
    search.next_goal(run, open_list)?;
    Ok(CostBound { has_ignored_cheaper: search.duplicates.has_ignored_cheaper, ..search.bound })
}
