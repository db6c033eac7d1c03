//! Beam search, which keeps only the best nodes of each level, and an anytime search made of beams that double in width.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use super::cost_bound::CostBound;
use super::general::{
    BestFirstOpenList, NodeId, OnGoal, OpenEntry, OpenList, Order, Reopening, Replaced, Search, SearchConfig,
    SearchTree,
};
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Event, Optimal, Repeats, Run};

const DEFAULT_WIDTH: usize = 100;

pub fn width(run: &Run) -> usize {
    run.options.width.map_or(DEFAULT_WIDTH, NonZeroUsize::get)
}

pub fn beam(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut levels = BeamOpenList::new(width(run));
    let mut search =
        Search::begin(run, SearchConfig::new(Order::Estimate, Repeats::All, Reopening::Never), &mut levels)?;
    while levels.descend(run, &mut search) && search.next_goal(run, &mut levels)?.is_none() {}
    Ok(search.bound.conclude(run, Optimal::Unknown))
}

pub fn anytime(run: &mut Run) -> Result<Conclusion, Halt> {
    /// A beam may follow an endless branch, so its depth is limited too, and doubles with its width.
    const FIRST_DEPTH: usize = 1 << 12;
    let mut width = run.options.width.map_or(1, NonZeroUsize::get);
    let mut depth = FIRST_DEPTH;
    let mut bound = CostBound::NONE;
    loop {
        run.emit(|_| Ok(Event::Round { limit: "width", value: width as Cost }))?;
        let config = SearchConfig {
            on_goal: OnGoal::SeekCheaper,
            depth,
            ..SearchConfig::new(Order::TOTAL, Repeats::All, Reopening::IfCheaper)
        };
        bound = improving_beam(run, config, width, bound)?;
        if bound.is_final() {
            run.bound = None;
            return Ok(bound.conclude(run, run.if_admissible()));
        }
        bound = bound.raised(Cost::INFINITY);
        run.raise_bound(bound.floor);
        (width, depth) = (width.saturating_mul(2), depth.saturating_mul(2));
    }
}

fn improving_beam(run: &mut Run, config: SearchConfig, width: usize, bound: CostBound) -> Result<CostBound, Halt> {
    let mut levels = BeamOpenList::new(width);
    let mut search = Search::begin(run, SearchConfig { depth: usize::MAX, ..config }, &mut levels)?;
    search.bound = CostBound { met_dead_end: search.bound.met_dead_end, ..bound };
    for level in 0.. {
        if level == config.depth {
            levels.width = 0;
        }
        if search.bound.is_met() || !levels.descend(run, &mut search) {
            break;
        }
        while search.next_goal(run, &mut levels)?.is_some() && !search.bound.is_met() {}
    }
    Ok(search.bound)
}

/// Keeps the `width` best nodes of an open list, which it empties, and refuses the others.
pub fn cut(run: &mut Run, search: &mut Search, open_list: &mut BestFirstOpenList, width: usize) -> Vec<NodeId> {
    let mut kept = Vec::new();
    for OpenEntry { node, .. } in std::mem::take(&mut open_list.0) {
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
struct BeamOpenList {
    current: VecDeque<NodeId>,
    next: BestFirstOpenList,
    width: usize,
}

impl BeamOpenList {
    fn new(width: usize) -> Self {
        Self { current: VecDeque::new(), next: BestFirstOpenList::default(), width }
    }

    /// Begins the next level, and says whether there is one.
    fn descend(&mut self, run: &mut Run, search: &mut Search) -> bool {
        self.current = cut(run, search, &mut self.next, self.width).into();
        !self.current.is_empty()
    }
}

impl OpenList for BeamOpenList {
    fn add(&mut self, nodes: &[OpenEntry]) {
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

    /// A node that has been replaced takes up none of the width.
    fn head(&self, most: usize, replaced: Replaced) -> (Vec<NodeId>, usize) {
        let is_live = |id: &NodeId| !(replaced.contains)(*id);
        let next = self.next.iter().filter(is_live).take(self.width);
        let mut live = self.current.iter().copied().filter(is_live).chain(next);
        let head: Vec<_> = live.by_ref().take(most).collect();
        let count = head.len() + live.count();
        (head, count)
    }
}
