//! Mixtures of best-first and depth-first search, which bound the memory that they use.
//!
//! An unbounded descent would use unbounded memory, so the depth-first phases run under a rising bound on g + h.
//! With `--one-pass` they have none, as in the Vietnamese course texts, and end at the first path.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use super::cost_bound::CostBound;
use super::general::{
    BestFirstOpenList, DuplicateTable, LifoOpenList, NodeId, OnGoal, OpenEntry, OpenList, Order, Reopening, Search,
    SearchConfig,
};
use super::idastar::{deepen, deepen_from_start};
use super::{beam, best_first};
use crate::limits::Halt;
use crate::search::{Action, Conclusion, List, Optimal, Repeats, Run};

const DEFAULT_KEEP: usize = 100_000;
const DEFAULT_DEPTH: usize = 8;

const BEST_FIRST: SearchConfig = best_first::config(Order::TOTAL);
const DEPTH_FIRST: SearchConfig = SearchConfig {
    on_goal: OnGoal::SeekCheaper,
    ..SearchConfig::new(Order::TOTAL, Repeats::Path, Reopening::IfCheaper)
};

pub fn best_dfs(run: &mut Run) -> Result<Conclusion, Halt> {
    best_first_then_descend(run, usize::MAX)
}

pub fn local_best(run: &mut Run) -> Result<Conclusion, Halt> {
    best_first_then_descend(run, 0)
}

pub fn dfs_best(run: &mut Run) -> Result<Conclusion, Halt> {
    let depth = run.options.depth.unwrap_or(DEFAULT_DEPTH);
    let mut round = |run: &mut Run, bound| {
        let mut stack = LifoOpenList::default();
        let mut search = Search::begin(run, depth_first(run), &mut stack)?;
        let met_dead_end = search.bound.met_dead_end;
        descend(run, &mut search, stack, bound, depth)
            .map(|it| CostBound { met_dead_end: it.met_dead_end || met_dead_end, ..it })
    };
    if is_one_pass(run) {
        return Ok(round(run, CostBound::NONE)?.conclude(run, Optimal::Unknown));
    }
    Ok(deepen_from_start(run, &mut round)?.conclude(run, run.if_admissible()))
}

fn is_one_pass(run: &Run) -> bool {
    run.options.one_pass == Some(true)
}

fn depth_first(run: &Run) -> SearchConfig {
    if is_one_pass(run) { SearchConfig { on_goal: OnGoal::Stop, ..DEPTH_FIRST } } else { DEPTH_FIRST }
}

pub fn staged(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut open_list = BestFirstOpenList::default();
    let mut search = Search::begin(run, BEST_FIRST, &mut open_list)?;
    let mut room = keep(run);
    while fill(run, &mut search, &mut open_list, room)? {
        let mut leaves = beam::cut(run, &mut search, &mut open_list, beam::width(run));
        search.tree.retain_paths(&mut leaves)?;
        forget_all_but_paths(run, &mut search, &leaves)?;
        run.pruning.iter_mut().for_each(|method| method.restart());
        leaves.into_iter().try_for_each(|leaf| search.offer(run, leaf, &mut open_list))?;
        // The paths that are kept may fill the room themselves, and a stage must pay for the copying.
        room = keep(run).max(2 * search.tree.len());
    }
    let optimal = if search.bound.is_final() { run.if_admissible() } else { Optimal::Unknown };
    Ok(search.bound.conclude(run, optimal))
}

/// Makes the search remember only the states of its tree, all of which it has expanded except for the `leaves`.
fn forget_all_but_paths(run: &Run, search: &mut Search, leaves: &[NodeId]) -> Result<(), Halt> {
    let leaves: HashSet<_> = leaves.iter().collect();
    search.duplicates = DuplicateTable::new(run, BEST_FIRST.repeats, BEST_FIRST.reopening);
    for id in search.tree.ids() {
        search.duplicates.admits(&search.tree[id], id, search.tree.state(id))?;
        if !leaves.contains(&id) {
            search.release(id);
            search.duplicates.closes(&search.tree[id], id, search.tree.state(id))?;
        }
    }
    Ok(())
}

fn keep(run: &Run) -> usize {
    run.options.keep.map_or(DEFAULT_KEEP, NonZeroUsize::get)
}

/// Searches best first, and then depth first from the open list; from `depth` on, in best-first bursts.
fn best_first_then_descend(run: &mut Run, depth: usize) -> Result<Conclusion, Halt> {
    let mut open_list = BestFirstOpenList::default();
    let mut top = LifoOpenList::default();
    let mut search = Search::begin(run, BEST_FIRST, &mut open_list)?;
    if fill(run, &mut search, &mut open_list, keep(run))? {
        hand_over(
            &mut search,
            open_list,
            DuplicateTable::new(run, DEPTH_FIRST.repeats, DEPTH_FIRST.reopening),
            &mut top,
        )?;
        search.config = depth_first(run);
        if is_one_pass(run) {
            let bound = search.bound;
            return Ok(descend(run, &mut search, top, bound, depth)?.conclude(run, Optimal::Unknown));
        }
        top.iter().for_each(|id| search.bound.refuse(search.tree[id].f()));
    } else if is_one_pass(run) {
        return Ok(search.bound.conclude(run, run.if_admissible()));
    }
    let bound = deepen(run, search.bound, &mut |run, bound| descend(run, &mut search, top.clone(), bound, depth))?;
    Ok(bound.conclude(run, run.if_admissible()))
}

/// One round of depth-first search. A node at `depth` or below has for its children the open list of a burst.
fn descend(
    run: &mut Run,
    search: &mut Search,
    mut stack: LifoOpenList,
    bound: CostBound,
    depth: usize,
) -> Result<CostBound, Halt> {
    (search.bound, search.duplicates) = (bound, DuplicateTable::new(run, DEPTH_FIRST.repeats, DEPTH_FIRST.reopening));
    let is_done =
        |search: &Search| search.bound.is_met() || search.config.on_goal == OnGoal::Stop && search.bound.best.is_some();
    while !is_done(search)
        && let Some(id) = search.take(&mut stack)
    {
        if (search.tree[id].depth as usize) < depth || search.tree[id].f() > search.bound.limit {
            search.visit(run, id, &mut stack)?;
        } else {
            burst(run, search, id, &mut stack)?;
        }
    }
    Ok(search.bound)
}

/// Searches best first below one node, with a memory of its own.
fn burst(run: &mut Run, search: &mut Search, root: NodeId, stack: &mut LifoOpenList) -> Result<(), Halt> {
    if !search.duplicates.closes(&search.tree[root], root, search.tree.state(root))? {
        return Ok(());
    }
    search.set_current_path(root);
    let outer =
        std::mem::replace(&mut search.duplicates, DuplicateTable::new(run, BEST_FIRST.repeats, BEST_FIRST.reopening));
    let mut open_list = BestFirstOpenList::default();
    search.duplicates.admits(&search.tree[root], root, search.tree.state(root))?;
    search.offer(run, root, &mut open_list)?;
    search.list = List::Local;
    fill(run, search, &mut open_list, search.tree.len().saturating_add(keep(run)))?;
    search.list = List::Main;
    hand_over(search, open_list, outer, stack)
}

/// Searches best first until the tree has `room` nodes, and says whether that is what stopped it.
fn fill(run: &mut Run, search: &mut Search, open_list: &mut BestFirstOpenList, room: usize) -> Result<bool, Halt> {
    while let Some(id) = search.take(open_list) {
        if search.visit(run, id, open_list)? == Action::Goal {
            break;
        }
        if search.tree.len() >= room {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Moves a best-first search's open list to the stack of a depth-first one, which remembers `seen`.
fn hand_over(
    search: &mut Search,
    open_list: BestFirstOpenList,
    mut seen: DuplicateTable,
    stack: &mut LifoOpenList,
) -> Result<(), Halt> {
    let mut children = Vec::new();
    for entry @ OpenEntry { node, .. } in open_list.0 {
        if search.release(node) && seen.admits(&search.tree[node], node, search.tree.state(node))? {
            children.push(entry);
        }
    }
    stack.add(&children);
    search.duplicates = seen;
    Ok(())
}
