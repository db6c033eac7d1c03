//! Mixtures of best-first and depth-first search, which bound the memory that they use.
//!
//! An unbounded descent would use unbounded memory, so the depth-first phases run under a rising bound on g + h.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use super::bound::{Bound, if_admissible};
use super::deepening::{deepen, deepen_from_start};
use super::plain::{Aim, Frontier, Merit, NodeId, Order, Plan, Ranked, Search, Seen, Sorted, Stack};
use super::{beam, best_first};
use crate::limits::Halt;
use crate::search::{Action, Conclusion, Optimal, Repeats, Run};

const DEFAULT_KEEP: usize = 100_000;
const DEFAULT_DEPTH: usize = 8;

const BEST_FIRST: Plan = best_first::plan(Order::TOTAL);
const DEPTH_FIRST: Plan = Plan { aim: Aim::Cheaper, ..Plan::new(Order::TOTAL, Repeats::Path, Merit::Cheaper) };

pub fn best_dfs(run: &mut Run) -> Result<Conclusion, Halt> {
    best_first_then_descend(run, usize::MAX)
}

pub fn local_best(run: &mut Run) -> Result<Conclusion, Halt> {
    best_first_then_descend(run, 0)
}

pub fn dfs_best(run: &mut Run) -> Result<Conclusion, Halt> {
    let depth = run.options.depth.unwrap_or(DEFAULT_DEPTH);
    let bound = deepen_from_start(run, &mut |run, bound| {
        let mut stack = Stack::default();
        let mut search = Search::begin(run, DEPTH_FIRST, &mut stack)?;
        descend(run, &mut search, stack, bound, depth)
    })?;
    Ok(bound.conclude(if_admissible(run)))
}

pub fn staged(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut frontier = Sorted::default();
    let mut search = Search::begin(run, BEST_FIRST, &mut frontier)?;
    let mut room = keep(run);
    while fill(run, &mut search, &mut frontier, room)? {
        let mut leaves = beam::cut(run, &mut search, &mut frontier, beam::width(run));
        search.tree.retain_paths(&mut leaves)?;
        forget_all_but_paths(run, &mut search, &leaves)?;
        leaves.into_iter().try_for_each(|leaf| search.offer(run, leaf, &mut frontier))?;
        // The paths that are kept may fill the room themselves, and a stage must pay for the copying.
        room = keep(run).max(2 * search.tree.len());
    }
    let optimal = if search.bound.is_final() { if_admissible(run) } else { Optimal::Unknown };
    Ok(search.bound.conclude(optimal))
}

/// Makes the search remember only the states of its tree, all of which it has expanded except for the `leaves`.
fn forget_all_but_paths(run: &Run, search: &mut Search, leaves: &[NodeId]) -> Result<(), Halt> {
    let leaves: HashSet<_> = leaves.iter().collect();
    search.seen = Seen::new(run, BEST_FIRST.repeats, BEST_FIRST.merit);
    for id in search.tree.ids() {
        search.seen.admits(&search.tree[id], id, search.tree.state(id))?;
        if !leaves.contains(&id) {
            search.release(id);
            search.seen.closes(&search.tree[id], id, search.tree.state(id))?;
        }
    }
    Ok(())
}

fn keep(run: &Run) -> usize {
    run.options.keep.map_or(DEFAULT_KEEP, NonZeroUsize::get)
}

/// Searches best first, and then depth first from the frontier; from `depth` on, in best-first bursts.
fn best_first_then_descend(run: &mut Run, depth: usize) -> Result<Conclusion, Halt> {
    let (mut frontier, mut top) = (Sorted::default(), Stack::default());
    let mut search = Search::begin(run, BEST_FIRST, &mut frontier)?;
    if fill(run, &mut search, &mut frontier, keep(run))? {
        hand_over(&mut search, frontier, Seen::new(run, DEPTH_FIRST.repeats, DEPTH_FIRST.merit), &mut top)?;
        top.iter().for_each(|id| search.bound.refuse(search.tree[id].f()));
        search.plan = DEPTH_FIRST;
    }
    let bound = deepen(run, search.bound, &mut |run, bound| descend(run, &mut search, top.clone(), bound, depth))?;
    Ok(bound.conclude(if_admissible(run)))
}

/// One round of depth-first search. A node at `depth` or below has for its children the frontier of a burst.
fn descend(run: &mut Run, search: &mut Search, mut stack: Stack, bound: Bound, depth: usize) -> Result<Bound, Halt> {
    (search.bound, search.seen) = (bound, Seen::new(run, DEPTH_FIRST.repeats, DEPTH_FIRST.merit));
    while !search.bound.is_met()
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
fn burst(run: &mut Run, search: &mut Search, root: NodeId, stack: &mut Stack) -> Result<(), Halt> {
    if !search.seen.closes(&search.tree[root], root, search.tree.state(root))? {
        return Ok(());
    }
    search.stand_on(root);
    let outer = std::mem::replace(&mut search.seen, Seen::new(run, BEST_FIRST.repeats, BEST_FIRST.merit));
    let mut frontier = Sorted::default();
    search.seen.admits(&search.tree[root], root, search.tree.state(root))?;
    search.offer(run, root, &mut frontier)?;
    fill(run, search, &mut frontier, search.tree.len().saturating_add(keep(run)))?;
    hand_over(search, frontier, outer, stack)
}

/// Searches best first until the tree has `room` nodes, and says whether that is what stopped it.
fn fill(run: &mut Run, search: &mut Search, frontier: &mut Sorted, room: usize) -> Result<bool, Halt> {
    while let Some(id) = search.take(frontier) {
        if search.visit(run, id, frontier)? == Action::Goal {
            break;
        }
        if search.tree.len() >= room {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Moves a best-first search's frontier to the stack of a depth-first one, which remembers `seen`.
fn hand_over(search: &mut Search, frontier: Sorted, mut seen: Seen, stack: &mut Stack) -> Result<(), Halt> {
    let mut children = Vec::new();
    for ranked @ Ranked { node, .. } in frontier.0 {
        if search.release(node) && seen.admits(&search.tree[node], node, search.tree.state(node))? {
            children.push(ranked);
        }
    }
    stack.add(&children);
    search.seen = seen;
    Ok(())
}
