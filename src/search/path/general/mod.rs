//! The general search loop (Russell and Norvig): take a node from the open list, test it, expand it, and add the
//! successors that are not duplicates. Every path strategy is a configuration of it.

mod config;
mod courses;
mod duplicates;
mod expansion;
mod node_order;
mod open_list;
mod search_tree;
mod trace;

pub use config::{OnGoal, SearchConfig};
pub use duplicates::{DuplicateTable, Reopening};
pub use node_order::{OpenEntry, Order, cost_of, exact_key, rounded, sort_key, total};
pub use open_list::{BestFirstOpenList, FifoOpenList, LifoOpenList, OpenList, RandomOpenList, Replaced};
pub use search_tree::{Node, NodeId, SearchTree};

use super::cost_bound::CostBound;
use super::replay::{Parallel, path_through};
use crate::limits::{Halt, Limit};
use crate::search::{
    Action, Choice, Cost, Costs, Event, History, KeptMove, List, Repeats, Run, Successors, Word, slack,
};
use duplicates::Ancestors;

/// Tells whether a move, from a node to a state, is ruled out.
pub type Ban<'a> = &'a dyn Fn(&Node, Choice, &[Word]) -> bool;

pub struct Search<'a> {
    pub config: SearchConfig,
    pub bound: CostBound,
    pub tree: SearchTree,
    pub duplicates: DuplicateTable,
    pub ban: Option<Ban<'a>>,
    /// The number that the next node generated bears in a trace.
    pub serial: u64,
    /// The open list that a trace says the steps are on.
    pub list: List,
    ancestors: Ancestors,
    /// The successors of the node last expanded, and those of them that were kept.
    moves: Successors,
    children: Vec<OpenEntry>,
    /// Under a pruning method, what each of `moves` was before the others were removed.
    kept: Vec<KeptMove>,
    /// Under `--goal-test generated`, a goal that has been generated, and is taken next.
    generated_goal: Option<NodeId>,
    /// Whether the search has been ended because it would go round a cycle for ever.
    is_circling: bool,
}

impl Search<'_> {
    pub fn new(run: &Run, config: SearchConfig) -> Self {
        let width = run.problem.facts().width;
        Self {
            config,
            bound: CostBound::NONE,
            tree: SearchTree::new(width),
            duplicates: DuplicateTable::new(run, config.repeats, config.reopening),
            ban: None,
            serial: 0,
            list: List::Main,
            ancestors: Ancestors::new(width),
            moves: Successors::new(width),
            children: Vec::new(),
            kept: Vec::new(),
            generated_goal: None,
            is_circling: false,
        }
    }

    /// A search with the start on its open list.
    pub fn begin(run: &mut Run, config: SearchConfig, open_list: &mut dyn OpenList) -> Result<Self, Halt> {
        let mut search = Self::new(run, config);
        let start = run.root()?;
        search.add_root(run, &start, 0.0, open_list)?;
        Ok(search)
    }

    /// Adds a root, which it has cost `g` to reach.
    pub fn add_root(
        &mut self,
        run: &mut Run,
        state: &[Word],
        g: Cost,
        open_list: &mut dyn OpenList,
    ) -> Result<(), Halt> {
        let h = if self.config.order.is_informed() { run.estimate(state)? } else { 0.0 };
        let root = Node {
            parent: self.tree.next_id()?,
            by: 0,
            depth: 0,
            history: History::START,
            serial: self.serial,
            cost: 0.0,
            g,
            h,
        };
        self.serial += 1;
        if h == Cost::INFINITY {
            self.bound.met_dead_end = true;
        } else if self.duplicates.admits(&root, root.parent, state)? {
            let id = self.tree.push(root, state)?;
            run.stats.stored = run.stats.stored.max(1);
            self.offer(run, id, open_list)?;
        }
        Ok(())
    }

    /// Puts a node of the tree on an open list.
    pub fn offer(&mut self, run: &mut Run, id: NodeId, open_list: &mut dyn OpenList) -> Result<(), Halt> {
        open_list.add(&[self.config.order.rank(run, &self.tree, id)?]);
        Ok(())
    }

    /// Goes on until a goal is taken or the open list is empty.
    pub fn next_goal(&mut self, run: &mut Run, open_list: &mut dyn OpenList) -> Result<Option<NodeId>, Halt> {
        let holds_one_path = open_list.stacks() && !self.duplicates.detects_duplicates();
        let backtracks = holds_one_path && run.problem.as_state_heap().is_some();
        run.keep_states();
        let goal = loop {
            let Some(id) = self.take(open_list) else { break None };
            if backtracks
                && !run.is_observed()
                && let Some(heap) = run.problem.as_state_heap()
            {
                heap.backtrack(self.tree[id].depth as usize);
            }
            if let Some(floor) = self.floor(run, id, open_list) {
                run.raise_bound(floor);
            }
            if self.visit(run, id, open_list)? == Action::Goal {
                break Some(id);
            }
        };
        run.keep_states();
        Ok(goal)
    }

    /// What no solution costs less than, if the node just taken shows that.
    fn floor(&self, run: &Run, id: NodeId, open_list: &dyn OpenList) -> Option<Cost> {
        let Node { g, h, .. } = self.tree[id];
        let order = self.config.order;
        match order {
            _ if !self.config.is_single_pass || self.duplicates.has_ignored_cheaper => None,
            _ if run.options.tests_generated() && order != Order::Blind => None,
            Order::Blind => {
                (open_list.is_fifo() && matches!(run.problem.facts().costs, Costs::Constant(_))).then_some(g)
            }
            _ => order.floor(order.measure(g, h)),
        }
    }

    /// The next node of the open list, passing over those that a better path to their state has replaced.
    pub fn take(&mut self, open_list: &mut dyn OpenList) -> Option<NodeId> {
        if self.generated_goal.is_some() || self.is_circling {
            return self.generated_goal.take();
        }
        loop {
            let id = open_list.take(&mut self.tree)?;
            if self.release(id) {
                return Some(id);
            }
        }
    }

    /// Notes that a node has left the open list, and says whether it still stood for its state.
    pub fn release(&mut self, id: NodeId) -> bool {
        self.duplicates.release(&self.tree[id], self.tree.state(id))
    }

    pub fn is_replaced(&self, id: NodeId) -> bool {
        self.duplicates.is_replaced(&self.tree[id], self.tree.state(id))
    }

    /// One step of the loop, on a node that has been taken.
    pub fn visit(&mut self, run: &mut Run, id: NodeId, open_list: &mut dyn OpenList) -> Result<Action, Halt> {
        if self.config.is_only_for_trace && !run.is_observed() {
            return Err(Limit::Cancelled.into());
        }
        self.moves.clear();
        self.children.clear();
        self.kept.clear();
        let action = self.judge(run, id)?;
        let improved = action == Action::Goal && self.accept(run, id)?;
        match action {
            Action::Expand => self.expand(run, id, open_list)?,
            Action::Prune => run.stats.pruned += 1,
            Action::Goal => {}
        }
        if run.options.convention.is_some() && action == Action::Expand {
            self.stop_if_circling(run, id, open_list);
        }
        if let Some(listed) = run.observer.as_ref().map(|observer| observer.frontier_length()) {
            run.emit(|problem| self.step(problem, action, id, open_list, listed))?;
        }
        if improved && self.config.on_goal != OnGoal::Stop {
            let step = run.stats.expanded;
            let value = self.tree[id].g;
            let bound = run.bound;
            run.emit(|_| Ok(Event::Improve { step, value, state: None, bound }))?;
        }
        Ok(action)
    }

    /// Makes the states on the path to a node the ancestors that successors must avoid.
    pub fn set_current_path(&mut self, id: NodeId) {
        if self.duplicates.repeats == Repeats::Path {
            self.ancestors.move_to(&self.tree, id);
        }
    }

    fn judge(&mut self, run: &mut Run, id: NodeId) -> Result<Action, Halt> {
        let node = &self.tree[id];
        let state = self.tree.state(id);
        if node.f() > self.bound.limit {
            self.bound.refuse(node.f());
            return Ok(Action::Prune);
        }
        if !self.duplicates.closes(node, id, state)? {
            return Ok(Action::Prune);
        }
        let seeks_goal = !matches!(self.config.on_goal, OnGoal::Ignore | OnGoal::IgnoreBackward);
        if seeks_goal && run.problem.is_goal(state)? {
            return Ok(Action::Goal);
        }
        let distance = if self.config.order == Order::Blind { node.depth.into() } else { node.g };
        // A depth-first phase comes back to its nodes in each round, and they would then dominate themselves.
        let expands_once = self.config.is_single_pass || self.config.repeats == Repeats::All;
        let is_dominated =
            expands_once && self.duplicates.detects_duplicates() && run.generator().is_dominated(state, distance)?;
        Ok(if is_dominated { Action::Prune } else { Action::Expand })
    }

    fn accept(&mut self, run: &mut Run, goal: NodeId) -> Result<bool, Halt> {
        let cost = self.tree[goal].g;
        if self.bound.best.is_some_and(|best| cost >= best) {
            return Ok(false);
        }
        run.is_recovering_path = true;
        let mut path = self.tree.path(goal, run.watch)?;
        run.is_recovering_path = false;
        if run.pruning.is_some() {
            let parallel = if self.config.order == Order::Blind { Parallel::First } else { Parallel::Cheapest };
            path = path_through(run, path.steps.into_iter().map(|step| step.state), parallel)?;
        }
        let improved = self.bound.improve(run, path);
        if improved && self.config.on_goal == OnGoal::SeekNoDearer {
            self.bound.limit = cost + slack(cost);
        }
        Ok(improved)
    }
}
