//! Depth-first branch and bound: the successors are sorted by f, and pruned by the cost of the best path so far.

use super::general::{LifoOpenList, OnGoal, Order, Reopening, Search, SearchConfig};
use crate::limits::Halt;
use crate::search::{Conclusion, Repeats, Run};

pub fn bnb(run: &mut Run) -> Result<Conclusion, Halt> {
    let config = SearchConfig {
        on_goal: OnGoal::SeekNoDearer,
        ..SearchConfig::new(Order::TOTAL, Repeats::Path, Reopening::IfCheaper)
    };
    let mut open_list = LifoOpenList::default();
    let mut search = Search::begin(run, config, &mut open_list)?;
    while search.next_goal(run, &mut open_list)?.is_some() {}
    Ok(search.bound.conclude(run, run.if_admissible()))
}
