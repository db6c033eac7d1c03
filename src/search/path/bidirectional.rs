//! Bidirectional uniform-cost search (Pohl, 1971): from the start and from the goals at once.

use super::best_first;
use super::cost_bound::CostBound;
use super::general::{BestFirstOpenList, NodeId, OnGoal, Order, Search, SearchConfig};
use super::portfolio::Reversibility;
use super::replay::{Parallel, path_through};
use crate::limits::Halt;
use crate::search::{Conclusion, Cost, Optimal, Run, State, is_cheaper, lacks};
use crate::task::States;

pub fn bidirectional(run: &mut Run) -> Result<Conclusion, Halt> {
    // Two searches that each keep one state of a class, or one order of some moves, might never meet.
    let pruning = run.pruning.take();
    let conclusion = match run.problem.as_reversible() {
        Some(_) => meet_in_the_middle(run, usize::MAX).map(|ended| ended.expect("it may store any number of states")),
        None => on_reversed_rules(run),
    };
    run.pruning = pruning;
    conclusion
}

/// A small search is made step by step, as a trace shows it. A larger one begins again with a quicker loop.
fn on_reversed_rules(run: &mut Run) -> Result<Conclusion, Halt> {
    const SMALL: usize = 20_000;
    let on_own_states = Reversibility::of(run, States::Shared)?;
    if let Ok(reversibility) = &on_own_states {
        let most_stored = if reversibility.has_equal_costs() { SMALL } else { usize::MAX };
        if let Some(conclusion) = reversibility.search(run, |run| meet_in_the_middle(run, most_stored))? {
            return Ok(conclusion);
        }
    }
    let encoded = Reversibility::of(run, States::Encoded)?.ok().filter(Reversibility::has_equal_costs);
    encoded.map_or(on_own_states, Ok)?.meet_quickly(run)
}

/// None if it comes to store too many states.
fn meet_in_the_middle(run: &mut Run, most_stored: usize) -> Result<Option<Conclusion>, Halt> {
    let reversible = run.problem.as_reversible().ok_or_else(|| lacks("as_reversible"))?;
    let goals = reversible.goals()?;
    let start = run.start()?;
    let mut ahead = Side::new(run, OnGoal::Ignore, std::slice::from_ref(&start))?;
    let mut behind = Side::new(run, OnGoal::IgnoreBackward, &goals)?;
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
        if run.stats.stored > most_stored as u64 {
            return Ok(None);
        }
        meet(&mut ahead, &mut behind, &mut meeting);
    }
    run.bound = None;
    let mut bound = CostBound::NONE;
    if let Some(Meeting { from_start, from_goal, .. }) = meeting {
        let ahead = &ahead.search.tree;
        let behind = &behind.search.tree;
        let first_half = ahead.path(from_start, run.watch)?.steps.into_iter().map(|step| step.state);
        let states = first_half.chain(behind.lineage(from_goal).skip(1).map(|id| behind.state(id).into()));
        let path = path_through(run, states, Parallel::Cheapest)?;
        // Reversed rules may list a goal whose test is a run-time error.
        run.problem.is_goal(path.end())?;
        bound.improve(run, path);
    }
    Ok(Some(bound.conclude(run, Optimal::Yes)))
}

/// One of the two searches.
pub struct Side {
    pub search: Search<'static>,
    open_list: BestFirstOpenList,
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
    pub fn new(run: &mut Run, on_goal: OnGoal, roots: &[State]) -> Result<Self, Halt> {
        let mut search = Search::new(run, SearchConfig { on_goal, ..best_first::config(Order::Cost) });
        search.serial = (on_goal == OnGoal::IgnoreBackward).into();
        let mut open_list = BestFirstOpenList::default();
        roots.iter().try_for_each(|root| search.add_root(run, root, 0.0, &mut open_list))?;
        Ok(Self { search, open_list, compared: 0 })
    }

    /// Expands the nearest node that is left, and returns it.
    pub fn step(&mut self, run: &mut Run) -> Result<Option<NodeId>, Halt> {
        let Some(id) = self.search.take(&mut self.open_list) else { return Ok(None) };
        self.search.visit(run, id, &mut self.open_list)?;
        Ok(Some(id))
    }

    fn least(&mut self) -> Option<Cost> {
        loop {
            let id = self.open_list.0.first()?.node;
            if !self.search.is_replaced(id) {
                return Some(self.search.tree[id].g);
            }
            self.open_list.0.pop_first();
            self.search.release(id);
        }
    }

    /// Its new nodes whose states the other side has reached, each with the other's node.
    fn shared_with(&mut self, other: &Self) -> Vec<(NodeId, NodeId)> {
        let tree = &self.search.tree;
        let fresh = tree.ids_from(std::mem::replace(&mut self.compared, tree.len()));
        fresh.filter_map(|id| Some((id, other.search.duplicates.node_of(tree.state(id))?))).collect()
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
