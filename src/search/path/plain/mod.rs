//! The textbook's loop, of which every path strategy is a setting: take a node from the frontier, test it, expand it,
//! and add the successors that are no repeats.

mod frontier;
mod order;
mod repeats;
mod trace;
mod tree;

pub use frontier::{Frontier, Lottery, Queue, Sorted, Stack};
pub use order::{Order, Ranked, cost_of, exact_key, rounded, sort_key, total};
pub use repeats::{Merit, Seen};
pub use tree::{Node, NodeId, SearchTree};

use super::bound::Bound;
use crate::limits::{Halt, Limit};
use crate::search::{Action, Choice, Cost, Event, Repeats, Run, Successors, Word, slack};
use repeats::Ancestors;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub order: Order,
    /// Unless `--repeats` says otherwise.
    pub repeats: Repeats,
    pub merit: Merit,
    pub aim: Aim,
    /// The most steps on a path.
    pub depth: usize,
    /// The search runs only to be traced, and is cancelled once the observer has seen enough.
    pub narrates: bool,
}

/// What a goal does to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// It is the answer.
    First,
    /// It lowers the bound to just below its cost.
    Cheaper,
    /// It lowers the bound to its cost, as in the textbook's branch and bound.
    NoDearer,
    /// Nothing: the caller watches the states that are reached.
    Forward,
    /// The same, and moves are followed backwards.
    Backward,
}

impl Plan {
    pub const fn new(order: Order, repeats: Repeats, merit: Merit) -> Self {
        Self { order, repeats, merit, aim: Aim::First, depth: usize::MAX, narrates: false }
    }
}

/// Tells whether a move, from a node to a state, is ruled out.
pub type Ban<'a> = &'a dyn Fn(&Node, Choice, &[Word]) -> bool;

pub struct Search<'a> {
    pub plan: Plan,
    pub bound: Bound,
    pub tree: SearchTree,
    pub seen: Seen,
    pub ban: Option<Ban<'a>>,
    /// The number that the next node generated bears in a trace.
    pub serial: u64,
    ancestors: Ancestors,
    /// The successors of the node last expanded, and those of them that were kept.
    moves: Successors,
    children: Vec<Ranked>,
}

impl Search<'_> {
    pub fn new(run: &Run, plan: Plan) -> Self {
        let width = run.problem.facts().width;
        Self {
            plan,
            bound: Bound::NONE,
            tree: SearchTree::new(width),
            seen: Seen::new(run, plan.repeats, plan.merit),
            ban: None,
            serial: 0,
            ancestors: Ancestors::new(width),
            moves: Successors::new(width),
            children: Vec::new(),
        }
    }

    /// A search with the start on its frontier.
    pub fn begin(run: &mut Run, plan: Plan, frontier: &mut dyn Frontier) -> Result<Self, Halt> {
        let (mut search, start) = (Self::new(run, plan), run.start()?);
        search.plant(run, &start, 0.0, frontier)?;
        Ok(search)
    }

    /// Adds a root, which it has cost `g` to reach.
    pub fn plant(&mut self, run: &mut Run, state: &[Word], g: Cost, frontier: &mut dyn Frontier) -> Result<(), Halt> {
        let h = if self.plan.order.is_informed() { run.problem.estimate(state)? } else { 0.0 };
        let root = Node { parent: self.tree.next_id()?, by: 0, depth: 0, serial: self.serial, cost: 0.0, g, h };
        self.serial += 1;
        if h == Cost::INFINITY {
            self.bound.met_dead_end = true;
        } else if self.seen.admits(&root, root.parent, state)? {
            let id = self.tree.push(root, state)?;
            run.stats.stored = run.stats.stored.max(1);
            self.offer(run, id, frontier)?;
        }
        Ok(())
    }

    /// Puts a node of the tree on a frontier.
    pub fn offer(&mut self, run: &mut Run, id: NodeId, frontier: &mut dyn Frontier) -> Result<(), Halt> {
        frontier.add(&[self.plan.order.rank(run, &self.tree, id)?]);
        Ok(())
    }

    /// Goes on until a goal is taken or the frontier is empty.
    pub fn next_goal(&mut self, run: &mut Run, frontier: &mut dyn Frontier) -> Result<Option<NodeId>, Halt> {
        let holds_one_path = frontier.stacks() && !matches!(self.seen.repeats, Repeats::All | Repeats::Expanded);
        let backtracks = holds_one_path && run.problem.facts().holds_parts;
        run.problem.keep_states();
        let goal = loop {
            let Some(id) = self.take(frontier) else { break None };
            if backtracks && !run.is_observed() {
                run.problem.backtrack(self.tree[id].depth as usize);
            }
            if self.visit(run, id, frontier)? == Action::Goal {
                break Some(id);
            }
        };
        run.problem.keep_states();
        Ok(goal)
    }

    /// The next node of the frontier, passing over those that a better path to their state has replaced.
    pub fn take(&mut self, frontier: &mut dyn Frontier) -> Option<NodeId> {
        loop {
            let id = frontier.take(&mut self.tree)?;
            if self.release(id) {
                return Some(id);
            }
        }
    }

    /// Notes that a node has left the frontier, and says whether it still stood for its state.
    pub fn release(&mut self, id: NodeId) -> bool {
        self.seen.release(&self.tree[id], self.tree.state(id))
    }

    pub fn is_replaced(&self, id: NodeId) -> bool {
        self.seen.is_replaced(&self.tree[id], self.tree.state(id))
    }

    /// One step of the loop, on a node that has been taken.
    pub fn visit(&mut self, run: &mut Run, id: NodeId, frontier: &mut dyn Frontier) -> Result<Action, Halt> {
        if self.plan.narrates && !run.is_observed() {
            return Err(Limit::Cancelled.into());
        }
        self.moves.clear();
        self.children.clear();
        let action = self.judge(run, id)?;
        let improved = action == Action::Goal && self.accept(run, id);
        match action {
            Action::Expand => self.expand(run, id, frontier)?,
            Action::Prune => run.stats.pruned += 1,
            Action::Goal => {}
        }
        run.emit(|problem| self.step(problem, action, id, frontier))?;
        if improved && self.plan.aim != Aim::First {
            let (step, value, bound) = (run.stats.expanded, self.tree[id].g, run.bound);
            run.emit(|_| Ok(Event::Improve { step, value, state: None, bound }))?;
        }
        Ok(action)
    }

    /// Makes the states on the path to a node the ancestors that successors must avoid.
    pub fn stand_on(&mut self, id: NodeId) {
        if self.seen.repeats == Repeats::Path {
            self.ancestors.move_to(&self.tree, id);
        }
    }

    fn judge(&mut self, run: &mut Run, id: NodeId) -> Result<Action, Halt> {
        let (node, state) = (&self.tree[id], self.tree.state(id));
        if node.f() > self.bound.limit {
            self.bound.refuse(node.f());
            return Ok(Action::Prune);
        }
        if !self.seen.closes(node, id, state)? {
            return Ok(Action::Prune);
        }
        let seeks_goal = !matches!(self.plan.aim, Aim::Forward | Aim::Backward);
        Ok(if seeks_goal && run.problem.is_goal(state)? { Action::Goal } else { Action::Expand })
    }

    fn accept(&mut self, run: &mut Run, goal: NodeId) -> bool {
        let cost = self.tree[goal].g;
        let improved = self.bound.best.is_none_or(|best| cost < best) && self.bound.improve(run, self.tree.path(goal));
        if improved && self.plan.aim == Aim::NoDearer {
            self.bound.limit = cost + slack(cost);
        }
        improved
    }

    fn expand(&mut self, run: &mut Run, id: NodeId, frontier: &mut dyn Frontier) -> Result<(), Halt> {
        run.count_expansion()?;
        let (node, state) = (self.tree[id], self.tree.state(id));
        let is_at_limit = node.depth as usize >= self.plan.depth;
        if is_at_limit && self.bound.least_refused.is_finite() {
            return Ok(());
        }
        match self.plan.aim {
            Aim::Backward => run.problem.predecessors(state, &mut self.moves)?,
            _ if self.plan.order.is_informed() => run.problem.estimated_successors(state, node.h, &mut self.moves)?,
            _ => run.problem.successors(state, &mut self.moves)?,
        }
        self.stand_on(id);
        if is_at_limit {
            self.cut_off(id);
            return Ok(());
        }
        self.generate(run, id)?;
        self.children.sort_unstable();
        frontier.add(&self.children);
        run.stats.stored = run.stats.stored.max(self.tree.len().max(self.seen.len()) as u64);
        Ok(())
    }

    /// A depth limit has cut something off only if a move led on.
    fn cut_off(&mut self, id: NodeId) {
        let leads_on = |state| !self.is_on_path(id, state) && !self.seen.holds(state);
        if self.moves.iter().any(|successor| leads_on(successor.state)) {
            self.bound.refuse(self.tree[id].f());
        }
        self.moves.clear();
    }

    fn generate(&mut self, run: &mut Run, id: NodeId) -> Result<(), Halt> {
        let parent = self.tree[id];
        self.seen.prefetch(&self.moves);
        for (index, successor) in self.moves.iter().enumerate() {
            let child = parent.child(id, index, self.serial, successor);
            self.serial += 1;
            run.stats.generated += 1;
            if self.is_on_path(id, successor.state)
                || self.ban.is_some_and(|bans| bans(&parent, Choice(index), successor.state))
            {
                continue;
            }
            if child.h == Cost::INFINITY {
                self.bound.met_dead_end = true;
            } else if self.seen.admits(&child, self.tree.next_id()?, successor.state)? {
                let child = self.tree.push(child, successor.state)?;
                self.children.push(self.plan.order.rank(run, &self.tree, child)?);
            }
        }
        Ok(())
    }

    fn is_on_path(&self, id: NodeId, state: &[Word]) -> bool {
        let node = &self.tree[id];
        match self.seen.repeats {
            Repeats::Parent => self.tree.state(node.parent) == state,
            _ => self.ancestors.contains(state),
        }
    }
}
