//! IDA* (Korf, 1985) on the pattern databases, for tasks in which every move costs the same. It stores no states, so where
//! few paths meet it is many times as fast as A*.

use std::sync::Arc;

use super::engine::{Engine, Shared};
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::derived::{DenseLookup, DenseTables, Ranks};
use crate::search::{Cost, State, Word};
use crate::task::analysis::RedundantPairs;
use crate::task::{CompiledTask, OperatorId};

/// Its states are padded to a width that is known when it is compiled.
struct DepthFirst<const WIDTH: usize> {
    tables: DenseTables,
    tree: Tree<WIDTH>,
    move_cost: Cost,
    /// Some states from all over the search, for the tables to be tuned on.
    samples: Vec<State>,
}

/// Depths and estimates are counted in moves, which are the whole units of such a task.
struct Tree<const WIDTH: usize> {
    runner: Arc<CompiledTask>,
    redundant: Option<Arc<RedundantPairs>>,
    /// The nodes that are still to be expanded, the next last.
    pending: Vec<Node<WIDTH>>,
    /// The states from the start to the node that was expanded last.
    path: Vec<[Word; WIDTH]>,
    /// No path is shorter, and this iteration looks for one of this length.
    threshold: u32,
    next_threshold: u32,
}

#[derive(Clone, Copy)]
struct Node<const WIDTH: usize> {
    ranks: Ranks,
    state: [Word; WIDTH],
    depth: u32,
    operator: Option<OperatorId>,
}

/// None if moves differ in cost, or states are wide.
pub fn depth_first(shared: &mut Shared) -> Result<Option<Box<dyn Engine>>, Halt> {
    let Some(move_cost) = shared.knowledge.move_cost() else { return Ok(None) };
    Ok(Some(match shared.start.len() {
        1 => Box::new(DepthFirst::<1>::new(move_cost, shared)?),
        2 => Box::new(DepthFirst::<2>::new(move_cost, shared)?),
        3..=6 => Box::new(DepthFirst::<6>::new(move_cost, shared)?),
        _ => return Ok(None),
    }))
}

impl<const WIDTH: usize> DepthFirst<WIDTH> {
    const MOST_SAMPLES: usize = 192;
    /// The expansions between two looks at the effort.
    const BATCH: u64 = 256;

    fn new(move_cost: Cost, Shared { knowledge, effort, .. }: &mut Shared) -> Result<Self, Halt> {
        let tree = Tree {
            runner: knowledge.runner(effort)?,
            redundant: knowledge.redundant_pairs(5 * MILLISECOND, effort)?,
            pending: Vec::new(),
            path: Vec::new(),
            threshold: 0,
            next_threshold: 0,
        };
        Ok(Self { tables: DenseTables::new(knowledge.tables.get(effort)?), tree, move_cost, samples: Vec::new() })
    }

    fn update_tables(&mut self, shared: &mut Shared) -> Result<(), Halt> {
        let latest = shared.grown_tables(|| self.samples.clone())?;
        if !Arc::ptr_eq(&latest, &self.tables.tables) {
            self.tables = DenseTables::new(latest);
            let lookup = self.tables.lookup();
            self.tree.pending.iter_mut().for_each(|node| node.ranks = lookup.ranks(&node.state));
        }
        Ok(())
    }
}

impl<const WIDTH: usize> Tree<WIDTH> {
    /// Expands some nodes, and says whether the path has come to a goal.
    fn search(&mut self, lookup: &DenseLookup, most: u64, shared: &mut Shared) -> bool {
        for _ in 0..most {
            let Some(node) = self.pending.pop() else { break };
            self.path.truncate(node.depth as usize);
            let parent = self.path.last().copied();
            self.path.push(node.state);
            // A node at a lesser depth would have been found in an earlier iteration.
            if node.depth == self.threshold && self.runner.is_goal(&node.state) {
                return true;
            }
            let first = self.pending.len();
            self.add_successors(&node, parent, lookup);
            shared.stats.expanded += 1;
            shared.stats.generated += (self.pending.len() - first) as u64;
            self.keep_within_threshold(first, node.depth + 1, lookup);
        }
        false
    }

    #[inline(always)]
    fn add_successors(&mut self, node: &Node<WIDTH>, parent: Option<[Word; WIDTH]>, lookup: &DenseLookup) {
        let Self { runner, redundant, pending, .. } = self;
        let redundant = node.operator.zip(redundant.as_ref());
        runner.for_each_applicable(
            &node.state,
            #[inline(always)]
            |operator| {
                if redundant.is_some_and(|(last, pairs)| pairs.contains(last, operator)) {
                    return;
                }
                let state = runner.applied(operator, node.state);
                if Some(state) != parent {
                    let ranks = lookup.ranks_after(&node.state, node.ranks, &state);
                    pending.push(Node { ranks, state, depth: node.depth + 1, operator: Some(operator) });
                }
            },
        );
    }

    /// Which nodes stay cannot be foreseen, so this does not branch on it.
    #[inline(always)]
    fn keep_within_threshold(&mut self, first: usize, depth: u32, lookup: &DenseLookup) {
        let mut kept = first;
        for position in first..self.pending.len() {
            let f = depth + lookup.estimate(&self.pending[position].ranks);
            self.next_threshold = self.next_threshold.min(if f > self.threshold { f } else { u32::MAX });
            self.pending[kept] = self.pending[position];
            kept += usize::from(f <= self.threshold);
        }
        self.pending.truncate(kept);
    }

    fn begin_iteration(&mut self, lookup: &DenseLookup, start: &[Word]) {
        let ranks = lookup.ranks(start);
        self.threshold = std::mem::replace(&mut self.next_threshold, u32::MAX).max(lookup.estimate(&ranks));
        let state = std::array::from_fn(|word| start.get(word).copied().unwrap_or(0));
        self.pending.push(Node { ranks, state, depth: 0, operator: None });
    }
}

impl<const WIDTH: usize> Engine for DepthFirst<WIDTH> {
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        let until = until - shared.effort.spent();
        self.update_tables(shared)?;
        let began = shared.effort.spent();
        let lookup = self.tables.lookup();
        let step = self.tree.runner.work();
        let width = shared.start.len();
        let unpadded = |state: &[Word; WIDTH]| State::from(&state[..width]);
        while shared.effort.spent() - began < until && shared.would_improve(self.bound()) {
            let tree = &mut self.tree;
            if tree.pending.is_empty() {
                tree.begin_iteration(&lookup, &shared.start);
            }
            let [expanded, generated] = [shared.stats.expanded, shared.stats.generated];
            let most = shared.expansions_left()?.min(Self::BATCH);
            if tree.search(&lookup, most, shared) {
                shared.offer(tree.path[1..].iter().map(unpadded).collect(), "idastar")?;
            }
            let [expanded, generated] =
                [shared.stats.expanded - expanded, shared.stats.generated - generated].map(|it| it as usize);
            shared
                .effort
                .spend(expanded * (15 + step.per_state) + generated * (12 + step.per_move + 2 * self.tables.len()))?;
        }
        self.samples.truncate(Self::MOST_SAMPLES - 4);
        self.samples.splice(..0, self.tree.path.iter().rev().step_by(3).take(4).map(unpadded));
        shared.knowledge.tables.note_search(shared.effort.spent() - began);
        Ok(())
    }

    fn bound(&self) -> Cost {
        if self.tree.threshold == u32::MAX { Cost::INFINITY } else { Cost::from(self.tree.threshold) * self.move_cost }
    }

    fn stored(&self) -> usize {
        self.tree.pending.len()
    }
}
