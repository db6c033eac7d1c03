//! Finds some plan quickly, and then better ones, much as LAMA does (Richter and Westphal, 2010).
//!
//! The first comes from greedy best-first search with deferred evaluation. Its open lists are ordered by the length of a
//! relaxed plan, by the landmarks still needed, and by novelty. Each further plan comes from a new weighted A* search.

mod alternation;
mod lookahead;
mod moves;
mod novelty;

use std::sync::Arc;

use alternation::Alternation;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use moves::Moves;
use novelty::Novelty;

use super::engine::{Engine, Shared, Space, finite};
use super::open_list::Key;
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::{Landmarks, RelaxedPlanner, RelaxedTask};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Cost, State, Word, is_cheaper};
use crate::task::StepWork;

pub struct Greedy {
    relaxed: Arc<RelaxedTask>,
    planner: RelaxedPlanner,
    moves: Moves,
    start: State,
    step_work: StepWork,
    uses_file: bool,
    phase: Phase,
    tree: Tree,
    /// The cost of the best plan when this phase began.
    to_beat: Cost,
    bound: Cost,
}

enum Phase {
    FirstPlan {
        landmarks: Landmarks,
        novelty: Novelty,
    },
    /// The weight of the estimate, in a search that reopens states.
    Improving(Cost),
}

/// What each phase begins anew.
struct Tree {
    registry: StateRegistry,
    nodes: Vec<Node>,
    /// The moves of the states that have been expanded.
    moves: Vec<u32>,
    open_lists: Alternation,
    /// The least estimate so far of each kind.
    records: Vec<Cost>,
    /// A state that has just set a record, from which the relaxed plan is to be followed.
    promising: Option<StateId>,
}

struct Node {
    parent: Option<StateId>,
    g: Cost,
    landmarks: FixedBitSet,
    /// Lookahead passes through states without evaluating them.
    is_evaluated: bool,
}

impl Greedy {
    const WEIGHTS: [Cost; 6] = [10.0, 5.0, 3.0, 2.0, 1.5, 1.0];

    /// The file's heuristic, if it is used, only orders states.
    pub fn new(uses_file: bool, shared: &mut Shared) -> Result<Self, Halt> {
        let knowledge = shared.knowledge.clone();
        let relaxed = knowledge.relaxed(&mut shared.effort)?;
        let landmarks = shared
            .effort
            .within(300 * MILLISECOND, |effort| Landmarks::new(knowledge.task(), &relaxed, &shared.start, effort))?;
        let Space { problem, start, step_work } = shared.space(uses_file)?;
        Ok(Self {
            planner: RelaxedPlanner::new(&relaxed, |_| 1),
            relaxed,
            moves: Moves::new(problem, uses_file, shared)?,
            step_work,
            uses_file,
            phase: Phase::FirstPlan {
                landmarks: landmarks.unwrap_or_default(),
                novelty: Novelty::new(knowledge.task()),
            },
            tree: Tree::new(&start, shared),
            start,
            to_beat: Cost::INFINITY,
            bound: 0.0,
        })
    }

    /// Takes the next move, and says whether there was one.
    fn step(&mut self, shared: &mut Shared) -> Result<bool, Halt> {
        if self.tree.nodes.is_empty() {
            return self.visit(&self.start.clone(), None, 0.0, shared).map(|()| true);
        }
        if let Some(id) = self.tree.promising.take() {
            return self.look_ahead(id, shared).map(|()| true);
        }
        let Some((parent, position)) = self.tree.open_lists.pop() else { return Ok(false) };
        let (state, cost) = self.moves.make(self.tree.registry.get(parent), self.tree.moves[position])?;
        shared.effort.spend(200 + self.step_work.per_move)?;
        self.visit(&state, Some(parent), finite(self.tree.nodes[parent.index()].g + cost), shared)?;
        Ok(true)
    }

    /// Follows the relaxed plan of the state that was evaluated last.
    fn look_ahead(&mut self, mut id: StateId, shared: &mut Shared) -> Result<(), Halt> {
        let Moves::Operators(compiled) = &self.moves else { return Ok(()) };
        let plan = self.planner.plan.iter().map(|&(_, operator)| operator).collect_vec();
        let length = plan.len();
        let mut steps = lookahead::follow(shared.knowledge.task(), compiled, self.tree.registry.get(id), plan);
        shared.effort.spend((1 + steps.len()) * (10 * length + 500))?;
        let Some((last, end)) = steps.pop().filter(|_| !steps.is_empty()) else { return Ok(()) };
        for (operator, state) in steps {
            id =
                self.reach(&state, Some(id), self.tree.nodes[id.index()].g + shared.knowledge.task()[operator].cost)?;
            if let Phase::FirstPlan { landmarks, .. } = &self.phase {
                landmarks.progress(&state, &mut self.tree.nodes[id.index()].landmarks);
            }
        }
        self.visit(&end, Some(id), self.tree.nodes[id.index()].g + shared.knowledge.task()[last].cost, shared)
    }

    /// Records a path to a state, if it is the first or, where states are reopened, the cheapest.
    fn reach(&mut self, state: &[Word], parent: Option<StateId>, g: Cost) -> Result<StateId, Limit> {
        let id = self.tree.registry.intern(state)?.id;
        let nodes = &mut self.tree.nodes;
        if nodes.get(id.index()).is_none_or(|known| matches!(self.phase, Phase::Improving(_)) && is_cheaper(g, known.g))
        {
            let landmarks = parent.map(|parent| nodes[parent.index()].landmarks.clone()).unwrap_or_default();
            let node = Node { parent, g, landmarks, is_evaluated: false };
            if id.index() == nodes.len() { nodes.push(node) } else { nodes[id.index()] = node }
        }
        Ok(id)
    }

    fn visit(&mut self, state: &[Word], parent: Option<StateId>, g: Cost, shared: &mut Shared) -> Result<(), Halt> {
        if !shared.would_improve(g) && parent.is_some() {
            return Ok(());
        }
        let id = self.reach(state, parent, g)?;
        if std::mem::replace(&mut self.tree.nodes[id.index()].is_evaluated, true) {
            return Ok(());
        }
        if self.moves.is_goal(state)? {
            return shared.offer(self.tree.states_to(id), "any");
        }
        shared.effort.spend(self.relaxed.work())?;
        if self.planner.solve(state) { self.expand(id, state, shared) } else { Ok(()) }
    }

    fn expand(&mut self, id: StateId, state: &[Word], shared: &mut Shared) -> Result<(), Halt> {
        shared.count_expansion()?;
        let knowledge = shared.knowledge.clone();
        let task = knowledge.task();
        let first = self.tree.moves.len();
        let preferred =
            self.moves.list(task, state, &self.planner.preferred().sorted().collect_vec(), &mut self.tree.moves)?;
        let moves = first..self.tree.moves.len();
        shared.stats.generated += moves.len() as u64;
        shared.effort.spend(500 + self.step_work.per_state + 30 * moves.len())?;
        let node = &mut self.tree.nodes[id.index()];
        let length = self.planner.plan.len() as Cost;
        let mut estimates = Vec::new();
        match &mut self.phase {
            Phase::FirstPlan { landmarks, novelty } => {
                node.landmarks.grow(landmarks.len());
                let needed = landmarks.progress(state, &mut node.landmarks) + task.unmet_in_disjunctions(state);
                let novel = novelty.of(task, state, needed);
                shared.effort.spend(5 * landmarks.len() + novelty.work())?;
                self.tree.open_lists.push(0, Key::new(novel.into(), needed.into()), id, moves.clone(), 0);
                estimates.extend([(length, Key::new(length, 0.0)), (needed.into(), Key::new(needed.into(), 0.0))]);
                if self.uses_file {
                    let own = shared.file_estimate(state)?;
                    estimates.push((own, Key::new(own, 0.0)));
                }
            }
            Phase::Improving(weight) => {
                let cost: Cost = self.planner.plan.iter().map(|&(_, operator)| task[operator].cost).sum();
                estimates.push((cost, Key::new(node.g + *weight * cost, length)));
            }
        }
        self.tree.records.resize(estimates.len(), Cost::INFINITY);
        for (kind, (estimate, key)) in estimates.into_iter().enumerate() {
            self.tree.open_lists.push(1 + kind, key, id, moves.clone(), preferred);
            if estimate < self.tree.records[kind] {
                self.tree.records[kind] = estimate;
                self.tree.open_lists.boost_preferred();
                self.tree.promising = Some(id).filter(|_| matches!(self.phase, Phase::FirstPlan { .. }));
            }
        }
        Ok(())
    }

    /// Begins again with the next weight, now that a better plan is known.
    fn restart(&mut self, shared: &Shared) {
        let last = if let Phase::Improving(weight) = self.phase { weight } else { Cost::INFINITY };
        self.phase = Phase::Improving(Self::WEIGHTS.into_iter().find(|&weight| weight < last).unwrap_or(last));
        self.planner =
            RelaxedPlanner::new(&self.relaxed, |operator| self.relaxed.costs.of_operators[operator.index()] + 1);
        self.tree = Tree::new(&self.start, shared);
        self.to_beat = shared.best_cost();
    }
}

impl Tree {
    fn new(start: &[Word], shared: &Shared) -> Self {
        let registry = StateRegistry::new(start.len(), shared.effort.watch());
        Self {
            registry,
            nodes: Vec::new(),
            moves: Vec::new(),
            open_lists: Alternation::default(),
            records: Vec::new(),
            promising: None,
        }
    }

    /// The states after the start on the way to a node.
    fn states_to(&self, last: StateId) -> Vec<State> {
        super::branch(&self.registry, last, |id| self.nodes[id.index()].parent).split_off(1)
    }
}

impl Engine for Greedy {
    /// It pauses at each plan that it finds.
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        if shared.best_cost() < self.to_beat {
            self.restart(shared);
        }
        while shared.effort.spent() < until && shared.best_cost() == self.to_beat {
            // It has dropped only dead ends and paths that are no better, and reopens states if there is a plan to beat.
            if !self.step(shared)? {
                self.bound = Cost::INFINITY;
                break;
            }
        }
        Ok(())
    }

    fn bound(&self) -> Cost {
        self.bound
    }

    fn stored(&self) -> usize {
        self.tree.nodes.len()
    }
}
