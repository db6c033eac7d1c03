//! Hill climbing for paths: a depth-first search that sorts the successors of each state by h.

use super::general::{LifoOpenList, NodeId, OpenEntry, OpenList, Order, Reopening, SearchConfig, SearchTree};
use super::uninformed::first_goal;
use crate::limits::Halt;
use crate::search::{Conclusion, Optimal, Repeats, Run};

pub fn hill(run: &mut Run) -> Result<Conclusion, Halt> {
    let config = SearchConfig::new(Order::Estimate, Repeats::All, Reopening::IfCheaperAndOpen);
    if !run.options.no_backtrack {
        return Ok(first_goal(run, config, &mut LifoOpenList::default())?.conclude(run, Optimal::Unknown));
    }
    let bound = first_goal(run, config, &mut BestSuccessor { next: None, height: i64::MAX })?;
    Ok(if bound.best.is_some() { Conclusion::Solved(Optimal::Unknown) } else { Conclusion::GaveUp })
}

/// An open list of one node: the best successor, if it improves on its parent.
struct BestSuccessor {
    next: Option<NodeId>,
    height: i64,
}

impl OpenList for BestSuccessor {
    fn add(&mut self, nodes: &[OpenEntry]) {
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
