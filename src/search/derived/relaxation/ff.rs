//! The FF heuristic (Hoffmann and Nebel, 2001): the cost of a relaxed plan, made of the achievers that the additive
//! heuristic finds cheapest (Keyder and Geffner, 2008). It may overestimate, but it is infinite only at a dead end.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::graph::{ActionId, Proposition, RelaxedTask};
use crate::search::Word;
use crate::search::derived::monotone_queue::MonotoneQueue;
use crate::search::derived::whole_costs::WholeCosts;
use crate::task::OperatorId;

pub struct RelaxedPlanner {
    task: Arc<RelaxedTask>,
    /// For each action, what an exploration begins with.
    unexplored: Vec<Progress>,
    actions: Vec<Progress>,
    propositions: Vec<Reached>,
    queue: MonotoneQueue,
    is_needed: FixedBitSet,
    /// The operators of the last relaxed plan, each with the cost of reaching it, in ascending order of that.
    pub plan: Vec<(u32, OperatorId)>,
}

#[derive(Clone, Copy)]
struct Progress {
    lacking: u32,
    /// Its own, and those of the preconditions so far.
    cost: u32,
}

#[derive(Clone, Copy)]
struct Reached {
    cost: u32,
    by: ActionId,
}

const UNREACHED: Reached = Reached { cost: u32::MAX, by: ActionId::MAX };

impl RelaxedPlanner {
    /// Operators must cost more than nothing.
    pub fn new(task: &Arc<RelaxedTask>, cost: impl Fn(OperatorId) -> u32) -> Self {
        let progress = |(operator, action): (&Option<OperatorId>, ActionId)| Progress {
            lacking: task.preconditions.of(action).len() as u32,
            cost: operator.map_or(0, &cost),
        };
        let unexplored: Vec<_> = task.operators.iter().zip(0..).map(progress).collect();
        Self {
            task: task.clone(),
            actions: unexplored.clone(),
            unexplored,
            propositions: vec![UNREACHED; task.proposition_count()],
            queue: MonotoneQueue::default(),
            is_needed: FixedBitSet::with_capacity(task.proposition_count()),
            plan: Vec::new(),
        }
    }

    /// Makes a relaxed plan from a state, and says whether there is one.
    pub fn solve(&mut self, state: &[Word]) -> bool {
        self.plan.clear();
        let is_solvable = self.explore(state);
        if is_solvable {
            self.extract();
        }
        is_solvable
    }

    /// The operators of the plan that need nothing else first.
    pub fn preferred(&self) -> impl Iterator<Item = OperatorId> {
        self.plan.iter().take_while(|&&(cost, _)| cost == 0).map(|&(_, operator)| operator)
    }

    fn explore(&mut self, state: &[Word]) -> bool {
        let Self { task, actions, propositions, queue, .. } = self;
        actions.copy_from_slice(&self.unexplored);
        propositions.fill(UNREACHED);
        queue.clear();
        for proposition in task.initial(state) {
            propositions[proposition as usize].cost = 0;
            queue.push(0, proposition);
        }
        while let Some((cost, proposition)) = queue.pop() {
            if cost > propositions[proposition as usize].cost {
                continue;
            }
            for &action in task.consumers.of(proposition) {
                let progress = &mut actions[action as usize];
                progress.cost = (progress.cost + cost).min(WholeCosts::GREATEST_SUM);
                progress.lacking -= 1;
                if progress.lacking == 0 {
                    for &effect in task.effects.of(action) {
                        if progress.cost < propositions[effect as usize].cost {
                            propositions[effect as usize] = Reached { cost: progress.cost, by: action };
                            queue.push(progress.cost, effect);
                        }
                    }
                }
            }
            if propositions[task.goal as usize].cost != UNREACHED.cost {
                return true;
            }
        }
        false
    }

    fn extract(&mut self) {
        self.is_needed.clear();
        let mut pending: Vec<Proposition> = vec![self.task.goal];
        while let Some(proposition) = pending.pop() {
            let action = self.propositions[proposition as usize].by;
            if action != UNREACHED.by && !self.is_needed.put(proposition as usize) {
                pending.extend(self.task.preconditions.of(action));
                let before = self.actions[action as usize].cost - self.unexplored[action as usize].cost;
                self.plan.extend(self.task.operators[action as usize].map(|operator| (before, operator)));
            }
        }
        self.plan.sort_unstable_by_key(|&(before, operator)| (operator, before));
        self.plan.dedup_by_key(|&mut (_, operator)| operator);
        self.plan.sort_unstable();
    }
}
