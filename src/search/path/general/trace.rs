//! Tells a step of the loop as an event.

use super::{Node, NodeId, OnGoal, OpenList, Order, Replaced, Search};
use crate::limits::Halt;
use crate::search::{self, Action, Choice, Event, List, Move, Nodes, Problem, Step, Word};

impl Search<'_> {
    /// The step that has just been made, with `listed` nodes of the open list.
    #[cold]
    pub(super) fn step(
        &self,
        problem: &mut dyn Problem,
        action: Action,
        id: NodeId,
        open_list: &dyn OpenList,
        listed: usize,
    ) -> Result<Event, Halt> {
        let (successors, dropped) = self.show_moves(problem, id)?;
        let is_sorted = open_list.stacks() && matches!(self.config.order, Order::Estimate | Order::Total { .. });
        let sorted = is_sorted.then(|| self.show_all(problem, self.children.iter().map(|child| child.node)));
        let replaced = Replaced { contains: &|id| self.is_replaced(id), count: self.duplicates.replaced };
        let (head, waiting) = open_list.head(listed, replaced);
        let first = self.show_all(problem, head.into_iter())?;
        let omitted = waiting.saturating_sub(listed);
        Ok(Event::Step(Box::new(Step {
            domains: Vec::new(),
            action,
            node: self.show(problem, &self.tree[id], self.tree.state(id))?,
            successors,
            dropped,
            sorted: sorted.transpose()?,
            frontier: Nodes { first, omitted },
            list: if self.config.on_goal == OnGoal::IgnoreBackward { List::Backward } else { self.list },
            closes: action == Action::Expand && self.duplicates.detects_duplicates(),
            bound: self.bound.best.filter(|_| self.config.on_goal != OnGoal::Stop),
        })))
    }

    /// The successors that were kept, and those that were dropped.
    fn show_moves(
        &self,
        problem: &mut dyn Problem,
        id: NodeId,
    ) -> Result<(Vec<search::Node>, Vec<search::Node>), Halt> {
        let mut is_kept = vec![false; self.moves.len()];
        self.children.iter().for_each(|child| is_kept[self.tree[child.node].by as usize] = true);
        let mut kept = Vec::new();
        let mut dropped = Vec::new();
        let first_serial = self.serial - self.moves.len() as u64;
        for (index, successor) in self.moves.iter().enumerate() {
            let child = self.tree[id].child(id, index, first_serial + index as u64, successor);
            let by = match self.config.on_goal {
                OnGoal::IgnoreBackward => Move::default(),
                _ => problem.describe_move(
                    self.tree.state(id),
                    self.kept.get(index).map_or(Choice(index), |kept| kept.choice),
                )?,
            };
            let shown = search::Node { by: Some((by, child.cost)), ..self.show(problem, &child, successor.state)? };
            if is_kept[index] { &mut kept } else { &mut dropped }.push(shown);
        }
        Ok((kept, dropped))
    }

    fn show_all(
        &self,
        problem: &mut dyn Problem,
        ids: impl Iterator<Item = NodeId>,
    ) -> Result<Vec<search::Node>, Halt> {
        ids.map(|id| self.show(problem, &self.tree[id], self.tree.state(id))).collect()
    }

    fn show(&self, problem: &mut dyn Problem, node: &Node, state: &[Word]) -> Result<search::Node, Halt> {
        let (g, h, f) = match self.config.order {
            Order::Blind => (None, None, None),
            Order::Cost => (Some(node.g), None, None),
            Order::Estimate => (None, Some(node.h), None),
            Order::Total { .. } if node.h.is_finite() => {
                (Some(node.g), Some(node.h), Some(self.config.order.measure(node.g, node.h)))
            }
            Order::Total { .. } | Order::Bounded => (Some(node.g), Some(node.h), Some(node.f())),
        };
        Ok(search::Node { id: node.serial, state: problem.describe(state)?, by: None, g, h, f })
    }
}
