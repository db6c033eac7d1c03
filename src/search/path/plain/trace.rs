//! Tells a step of the loop as an event.

use super::{Aim, Frontier, Node, NodeId, Order, Search};
use crate::limits::Halt;
use crate::search::{self, Action, Choice, Event, Move, Nodes, Problem, Repeats, Step, Word};

impl Search<'_> {
    /// The step that has just been made.
    #[cold]
    pub(super) fn step(
        &self,
        problem: &mut dyn Problem,
        action: Action,
        id: NodeId,
        frontier: &dyn Frontier,
    ) -> Result<Event, Halt> {
        let (successors, dropped) = self.show_moves(problem, id)?;
        let is_sorted = frontier.stacks() && matches!(self.plan.order, Order::Estimate | Order::Total { .. });
        let sorted = is_sorted.then(|| self.show_all(problem, self.children.iter().map(|child| child.node)));
        let waiting = frontier.iter().filter(|&id| !self.is_replaced(id));
        let first = self.show_all(problem, waiting.take(Nodes::MOST_SHOWN))?;
        let omitted = frontier.len().saturating_sub(self.seen.replaced + Nodes::MOST_SHOWN);
        Ok(Event::Step(Box::new(Step {
            action,
            node: self.show(problem, &self.tree[id], self.tree.state(id))?,
            successors,
            dropped,
            sorted: sorted.transpose()?,
            frontier: Nodes { first, omitted },
            closes: action == Action::Expand && matches!(self.seen.repeats, Repeats::Expanded | Repeats::All),
            bound: self.bound.best.filter(|_| self.plan.aim != Aim::First),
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
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        let first_serial = self.serial - self.moves.len() as u64;
        for (index, successor) in self.moves.iter().enumerate() {
            let child = self.tree[id].child(id, index, first_serial + index as u64, successor);
            let by = match self.plan.aim {
                Aim::Backward => Move::default(),
                _ => problem.describe_move(self.tree.state(id), Choice(index))?,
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
        let (g, h, f) = match self.plan.order {
            Order::Blind => (None, None, None),
            Order::Cost => (Some(node.g), None, None),
            Order::Estimate => (None, Some(node.h), None),
            Order::Total { .. } if node.h.is_finite() => {
                (Some(node.g), Some(node.h), Some(self.plan.order.measure(node.g, node.h)))
            }
            Order::Total { .. } | Order::Bounded => (Some(node.g), Some(node.h), Some(node.f())),
        };
        Ok(search::Node { id: node.serial, state: problem.describe(state)?, by: None, g, h, f })
    }
}
