//! Depth-first searches that sort the successors of each state.

use super::blind::first_goal;
use super::bound::if_admissible;
use super::plain::{Aim, Frontier, Merit, NodeId, Order, Plan, Ranked, Search, SearchTree, Stack};
use crate::limits::Halt;
use crate::search::{Conclusion, Optimal, Repeats, Run};

pub fn hill(run: &mut Run) -> Result<Conclusion, Halt> {
    let plan = Plan::new(Order::Estimate, Repeats::All, Merit::CheaperInTime);
    if !run.options.no_backtrack {
        return Ok(first_goal(run, plan, &mut Stack::default())?.conclude(Optimal::Unknown));
    }
    let bound = first_goal(run, plan, &mut Foothold { next: None, height: i64::MAX })?;
    Ok(if bound.best.is_some() { Conclusion::Solved(Optimal::Unknown) } else { Conclusion::GaveUp })
}

pub fn bnb(run: &mut Run) -> Result<Conclusion, Halt> {
    let plan = Plan { aim: Aim::NoDearer, ..Plan::new(Order::TOTAL, Repeats::Path, Merit::Cheaper) };
    let mut frontier = Stack::default();
    let mut search = Search::begin(run, plan, &mut frontier)?;
    while search.next_goal(run, &mut frontier)?.is_some() {}
    Ok(search.bound.conclude(if_admissible(run)))
}

/// A frontier of one node: the best successor, if it improves on its parent.
struct Foothold {
    next: Option<NodeId>,
    height: i64,
}

impl Frontier for Foothold {
    fn add(&mut self, nodes: &[Ranked]) {
        if let Some(best) = nodes.first().filter(|best| best.key < self.height) {
            *self = Self { next: Some(best.node), height: best.key };
        }
    }

    fn take(&mut self, _: &mut SearchTree) -> Option<NodeId> {
        self.next.take()
    }

    fn iter(&self) -> Box<dyn Iterator<Item = NodeId> + '_> {
        Box::new(self.next.into_iter())
    }

    fn len(&self) -> usize {
        self.next.iter().len()
    }

    fn stacks(&self) -> bool {
        true
    }
}
