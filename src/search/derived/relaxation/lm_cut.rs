//! The landmark-cut heuristic (Helmert and Domshlak, 2009). It finds a set of operators of which every plan uses one,
//! takes the least cost among them off each, and repeats until the goal is free. It is admissible.

use std::ops::Range;
use std::sync::Arc;

use super::graph::{ActionId, Proposition, RelaxedTask};
use crate::effort::MILLISECOND;
use crate::search::derived::monotone_queue::MonotoneQueue;
use crate::search::derived::whole_costs::WholeCosts;
use crate::search::{Cost, Word};

#[derive(Clone)]
pub struct LandmarkCut {
    task: Arc<RelaxedTask>,
    unexplored: Vec<Action>,
    actions: Vec<Action>,
    /// For each action, all those of its operator. They share one cost, since one application may serve them all.
    siblings: Vec<Range<ActionId>>,
    /// For each proposition, its cost under h-max.
    costs: Vec<u32>,
    zones: Vec<Zone>,
    queue: MonotoneQueue,
    pending: Vec<Proposition>,
    cut: Vec<ActionId>,
    work: usize,
}

#[derive(Clone, Copy)]
struct Action {
    lacking: u32,
    cost: u32,
    /// Its costliest precondition, once it has been reached.
    supporter: Proposition,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Neither,
    /// The goal is reached from it at no cost.
    Goal,
    BeforeGoal,
}

const NONE: u32 = u32::MAX;

impl LandmarkCut {
    /// A search cannot be paused during an estimate, and gains nothing from one that takes longer.
    const MOST_WORK: usize = 20 * MILLISECOND as usize;

    pub fn new(task: &Arc<RelaxedTask>) -> Self {
        let action = |id: usize| Action {
            lacking: task.preconditions.of(id as ActionId).len() as u32,
            cost: task.operators[id].map_or(0, |operator| task.costs.of_operators[operator.index()]),
            supporter: NONE,
        };
        let unexplored: Vec<_> = (0..task.operators.len()).map(action).collect();
        let mut siblings = Vec::new();
        for same in task.operators.chunk_by(|a, b| a == b) {
            let first = siblings.len() as ActionId;
            siblings.extend(std::iter::repeat_n(first..first + same.len() as ActionId, same.len()));
        }
        let costs = vec![NONE; task.proposition_count()];
        let zones = vec![Zone::Neither; costs.len()];
        Self {
            task: task.clone(),
            actions: unexplored.clone(),
            unexplored,
            siblings,
            costs,
            zones,
            queue: MonotoneQueue::default(),
            pending: Vec::new(),
            cut: Vec::new(),
            work: 0,
        }
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// It may stop at any estimate of `enough` or more, and with a lower one if the cuts take very long.
    pub fn estimate(&mut self, state: &[Word], enough: Cost) -> Cost {
        let task = &*self.task.clone();
        self.explore(task, state);
        if self.costs[task.goal as usize] == NONE {
            return Cost::INFINITY;
        }
        let most_work = self.work + Self::MOST_WORK;
        let mut total = 0_u32;
        while self.costs[task.goal as usize] > 0 && self.work < most_work && task.costs.scale.cost(total) < enough {
            self.mark_goal_zone(task);
            self.find_cut(task, state);
            let least =
                self.cut.iter().map(|&action| self.actions[action as usize].cost).min().expect("a cut has an action");
            total = total.saturating_add(least);
            self.cheapen_cut(task, least);
        }
        task.costs.scale.cost(total)
    }

    fn explore(&mut self, task: &RelaxedTask, state: &[Word]) {
        self.work += task.work();
        self.actions.copy_from_slice(&self.unexplored);
        self.costs.fill(NONE);
        self.queue.clear();
        for proposition in task.initial(state) {
            self.costs[proposition as usize] = 0;
            self.queue.push(0, proposition);
        }
        while let Some(proposition) = self.pop() {
            for &id in task.consumers.of(proposition) {
                let action = &mut self.actions[id as usize];
                action.lacking -= 1;
                if action.lacking == 0 {
                    action.supporter = proposition;
                    self.reach_effects(task, id);
                }
            }
        }
    }

    fn mark_goal_zone(&mut self, task: &RelaxedTask) {
        self.zones.fill(Zone::Neither);
        self.pending.push(task.goal);
        while let Some(proposition) = self.pending.pop() {
            if std::mem::replace(&mut self.zones[proposition as usize], Zone::Goal) != Zone::Goal {
                let achievers = task.achievers.of(proposition).iter().map(|&id| self.actions[id as usize]);
                self.work += 5 + achievers.len();
                self.pending.extend(
                    achievers
                        .filter(|action| action.cost == 0 && action.supporter != NONE)
                        .map(|action| action.supporter),
                );
            }
        }
    }

    /// The actions that lead into the goal zone from what can be reached outside it.
    fn find_cut(&mut self, task: &RelaxedTask, state: &[Word]) {
        self.cut.clear();
        self.pending.extend(task.initial(state));
        self.pending.iter().for_each(|&proposition| self.zones[proposition as usize] = Zone::BeforeGoal);
        while let Some(proposition) = self.pending.pop() {
            self.work += 10 + 3 * task.consumers.of(proposition).len();
            for &id in
                task.consumers.of(proposition).iter().filter(|&&id| self.actions[id as usize].supporter == proposition)
            {
                if task.effects.of(id).iter().any(|&effect| self.zones[effect as usize] == Zone::Goal) {
                    self.cut.push(id);
                    continue;
                }
                for &effect in task.effects.of(id) {
                    if std::mem::replace(&mut self.zones[effect as usize], Zone::BeforeGoal) == Zone::Neither {
                        self.pending.push(effect);
                    }
                }
            }
        }
    }

    /// Lowers the costs of the cut's operators, and updates h-max from there.
    fn cheapen_cut(&mut self, task: &RelaxedTask, amount: u32) {
        self.queue.clear();
        let mut cut = std::mem::take(&mut self.cut);
        cut.iter_mut().for_each(|id| *id = self.siblings[*id as usize].start);
        cut.sort_unstable();
        cut.dedup();
        for id in
            cut.iter().flat_map(|&first| self.siblings[first as usize].clone()).collect::<smallvec::SmallVec<[_; 64]>>()
        {
            self.actions[id as usize].cost -= amount;
            if self.actions[id as usize].supporter != NONE {
                self.update(task, id);
            }
        }
        self.cut = cut;
        while let Some(proposition) = self.pop() {
            self.work += 10 + 5 * task.consumers.of(proposition).len();
            for &id in task.consumers.of(proposition) {
                if self.actions[id as usize].supporter == proposition {
                    self.update(task, id);
                }
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, task: &RelaxedTask, id: ActionId) {
        let costlier = |best: Proposition, &other: &Proposition| {
            if self.costs[other as usize] > self.costs[best as usize] { other } else { best }
        };
        self.actions[id as usize].supporter =
            task.preconditions.of(id).iter().fold(self.actions[id as usize].supporter, costlier);
        self.reach_effects(task, id);
    }

    #[inline(always)]
    fn reach_effects(&mut self, task: &RelaxedTask, id: ActionId) {
        let action = self.actions[id as usize];
        let cost = (self.costs[action.supporter as usize] + action.cost).min(WholeCosts::GREATEST_SUM);
        for &effect in task.effects.of(id) {
            if cost < self.costs[effect as usize] {
                self.costs[effect as usize] = cost;
                self.queue.push(cost, effect);
            }
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Proposition> {
        std::iter::from_fn(|| self.queue.pop())
            .find(|&(cost, it)| cost == self.costs[it as usize])
            .map(|(_, proposition)| proposition)
    }
}
