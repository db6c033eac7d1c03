//! Uniform-cost search from the start and from the goals at once.

use super::best_first;
use super::bound::Bound;
use super::plain::{Aim, NodeId, Order, Plan, Search, Sorted};
use super::replay::{Parallel, path_through};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Optimal, Run, State, is_cheaper};

pub fn bidirectional(run: &mut Run) -> Result<Conclusion, Halt> {
    let goals = run.problem.facts().goals.clone().ok_or_else(|| {
        Diagnostic::error("strategy-misfit", "`bidirectional` needs named states, whose moves it can follow backwards")
            .help("ucs and astar find the cheapest path in any problem")
    })?;
    let start = run.start()?;
    let mut ahead = Side::new(run, Aim::Forward, std::slice::from_ref(&start))?;
    let mut behind = Side::new(run, Aim::Backward, &goals)?;
    let mut meeting = None;
    meet(&mut ahead, &mut behind, &mut meeting);
    // A path through nodes that both sides have yet to take costs at least the sum of their least.
    while let (Some(forward), Some(backward)) = (ahead.least(), behind.least())
        && meeting.is_none_or(|Meeting { cost, .. }| is_cheaper(forward + backward, cost))
    {
        run.bound = Some(forward + backward);
        let (side, other) = if forward <= backward { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
        side.search.serial = side.search.serial.max(other.search.serial);
        side.step(run)?;
        run.stats.stored = (ahead.search.tree.len() + behind.search.tree.len()) as u64;
        meet(&mut ahead, &mut behind, &mut meeting);
    }
    run.bound = None;
    let mut bound = Bound::NONE;
    if let Some(Meeting { from_start, from_goal, .. }) = meeting {
        let (ahead, behind) = (&ahead.search.tree, &behind.search.tree);
        let first_half = ahead.path(from_start).steps.into_iter().map(|step| step.state);
        let states = first_half.chain(behind.lineage(from_goal).skip(1).map(|id| behind.state(id).into())).collect();
        let path = path_through(run, start, states, Parallel::Cheapest)?;
        bound.improve(run, path);
    }
    Ok(bound.conclude(Optimal::Yes))
}

/// One of the two searches.
pub struct Side {
    pub search: Search<'static>,
    frontier: Sorted,
    /// How many of its nodes have been looked for on the other side.
    compared: usize,
}

/// The two nodes of a state that both sides have reached.
#[derive(Clone, Copy)]
struct Meeting {
    cost: Cost,
    from_start: NodeId,
    from_goal: NodeId,
}

impl Side {
    pub fn new(run: &mut Run, aim: Aim, roots: &[State]) -> Result<Self, Halt> {
        let mut search = Search::new(run, Plan { aim, ..best_first::plan(Order::Cost) });
        search.serial = (aim == Aim::Backward).into();
        let mut frontier = Sorted::default();
        roots.iter().try_for_each(|root| search.plant(run, root, 0.0, &mut frontier))?;
        Ok(Self { search, frontier, compared: 0 })
    }

    /// Expands the nearest node that is left, and returns it.
    pub fn step(&mut self, run: &mut Run) -> Result<Option<NodeId>, Halt> {
        let Some(id) = self.search.take(&mut self.frontier) else { return Ok(None) };
        self.search.visit(run, id, &mut self.frontier)?;
        Ok(Some(id))
    }

    fn least(&mut self) -> Option<Cost> {
        loop {
            let id = self.frontier.0.first()?.node;
            if !self.search.is_replaced(id) {
                return Some(self.search.tree[id].g);
            }
            self.frontier.0.pop_first();
            self.search.release(id);
        }
    }

    /// Its new nodes whose states the other side has reached, each with the other's node.
    fn shared_with(&mut self, other: &Self) -> Vec<(NodeId, NodeId)> {
        let tree = &self.search.tree;
        let fresh = tree.ids_from(std::mem::replace(&mut self.compared, tree.len()));
        fresh.filter_map(|id| Some((id, other.search.seen.node_of(tree.state(id))?))).collect()
    }
}

fn meet(ahead: &mut Side, behind: &mut Side, best: &mut Option<Meeting>) {
    let backwards = behind.shared_with(ahead).into_iter().map(|(from_goal, from_start)| (from_start, from_goal));
    for (from_start, from_goal) in ahead.shared_with(behind).into_iter().chain(backwards) {
        let cost = ahead.search.tree[from_start].g + behind.search.tree[from_goal].g;
        if best.is_none_or(|best| is_cheaper(cost, best.cost)) {
            *best = Some(Meeting { cost, from_start, from_goal });
        }
    }
}
