//! Searches that go level by level, and keep only the best of each.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use super::bound::{Bound, if_admissible};
use super::plain::{Aim, Frontier, Merit, NodeId, Order, Plan, Ranked, Search, SearchTree, Sorted};
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Event, Optimal, Repeats, Run};

const DEFAULT_WIDTH: usize = 100;

pub fn width(run: &Run) -> usize {
    run.options.width.map_or(DEFAULT_WIDTH, NonZeroUsize::get)
}

pub fn beam(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut levels = Levels::new(width(run));
    let mut search = Search::begin(run, Plan::new(Order::Estimate, Repeats::All, Merit::Nothing), &mut levels)?;
    while levels.descend(run, &mut search) && search.next_goal(run, &mut levels)?.is_none() {}
    Ok(search.bound.conclude(Optimal::Unknown))
}

pub fn anytime(run: &mut Run) -> Result<Conclusion, Halt> {
    /// A beam may follow an endless branch, so its depth is limited too, and doubles with its width.
    const FIRST_DEPTH: usize = 1 << 12;
    let (mut width, mut depth) = (run.options.width.map_or(1, NonZeroUsize::get), FIRST_DEPTH);
    let mut bound = Bound::NONE;
    loop {
        run.emit(|_| Ok(Event::Round { limit: "width", value: width as Cost }))?;
        let plan = Plan { aim: Aim::Cheaper, depth, ..Plan::new(Order::TOTAL, Repeats::All, Merit::Cheaper) };
        bound = improving_beam(run, plan, width, bound)?;
        if bound.is_final() {
            run.bound = None;
            return Ok(bound.conclude(if_admissible(run)));
        }
        bound = bound.raised(Cost::INFINITY);
        run.bound = Some(bound.floor);
        (width, depth) = (width.saturating_mul(2), depth.saturating_mul(2));
    }
}

fn improving_beam(run: &mut Run, plan: Plan, width: usize, bound: Bound) -> Result<Bound, Halt> {
    let mut levels = Levels::new(width);
    let mut search = Search::begin(run, Plan { depth: usize::MAX, ..plan }, &mut levels)?;
    search.bound = Bound { met_dead_end: search.bound.met_dead_end, ..bound };
    for level in 0.. {
        if level == plan.depth {
            levels.width = 0;
        }
        if search.bound.is_met() || !levels.descend(run, &mut search) {
            break;
        }
        while search.next_goal(run, &mut levels)?.is_some() && !search.bound.is_met() {}
    }
    Ok(search.bound)
}

/// Keeps the `width` best nodes of a frontier, which it empties, and refuses the others.
pub fn cut(run: &mut Run, search: &mut Search, frontier: &mut Sorted, width: usize) -> Vec<NodeId> {
    let mut kept = Vec::new();
    for Ranked { node, .. } in std::mem::take(&mut frontier.0) {
        if search.is_replaced(node) {
            search.release(node);
        } else if kept.len() < width {
            kept.push(node);
        } else {
            search.release(node);
            search.bound.refuse(search.tree[node].f());
            run.stats.pruned += 1;
        }
    }
    kept
}

/// What is left of this level, and the candidates for the next.
struct Levels {
    current: VecDeque<NodeId>,
    next: Sorted,
    width: usize,
}

impl Levels {
    fn new(width: usize) -> Self {
        Self { current: VecDeque::new(), next: Sorted::default(), width }
    }

    /// Begins the next level, and says whether there is one.
    fn descend(&mut self, run: &mut Run, search: &mut Search) -> bool {
        self.current = cut(run, search, &mut self.next, self.width).into();
        !self.current.is_empty()
    }
}

impl Frontier for Levels {
    fn add(&mut self, nodes: &[Ranked]) {
        self.next.add(nodes);
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.current.pop_front()
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.current.iter().copied().chain(self.next.iter().take(self.width)))
    }

    fn len(&self) -> usize {
        self.current.len() + self.next.len().min(self.width)
    }
}
