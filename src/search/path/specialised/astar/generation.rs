//! Eager, lazily estimated and deferred generation of successors, and the choice among them.

use super::BestFirst;
use super::bucket::DeferredMoves;
use super::open_list::KeyKind;
use super::search_space::{HashedSpace, Node, SearchSpace};
use crate::limits::Halt;
use crate::search::path::general::{Order, total};
use crate::search::store::{StateId, packed};
use crate::search::{Cost, Run, Successor, Successors};

/// How much is done for a successor when it is generated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    /// It is estimated and looked up.
    Eager,
    /// Most are repeats, so it is looked up, and estimated only if it is kept.
    LazyEstimates,
    /// Most are never taken, so it is estimated, and looked up only when its bucket comes up.
    Deferred,
    /// It is treated as under `Eager`, because deferring did not pay.
    EagerAgain,
}

impl<N: SearchSpace, const WIDTH: usize> BestFirst<N, WIDTH> {
    #[inline(always)]
    pub(super) fn admit_successors(
        &mut self,
        run: &mut Run,
        id: StateId,
        moves: &Successors,
        width: usize,
    ) -> Result<(), Halt> {
        self.nodes.reserve(moves.iter_of(width).len())?;
        match self.generation {
            Generation::LazyEstimates => self.add_then_estimate(run, id, moves, width)?,
            Generation::Eager => self.add_successors(id, moves, width),
            Generation::Deferred | Generation::EagerAgain => self.defer_successors(id, moves, width),
        }
        Ok(())
    }

    #[inline(always)]
    fn add_then_estimate(&mut self, run: &mut Run, id: StateId, moves: &Successors, width: usize) -> Result<(), Halt> {
        let Node { g, .. } = self.nodes.node(id);
        for Successor { cost, state, .. } in moves.iter_of(width) {
            if let Some(child) = self.nodes.relax(state, id, g + cost) {
                let h = if self.order.is_informed() { run.estimate(state)? } else { 0.0 };
                self.offer(child, g + cost, h);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_successors(&mut self, id: StateId, moves: &Successors, width: usize) {
        let Node { g, .. } = self.nodes.node(id);
        for successor in moves.iter_of(width) {
            self.add(id, g, successor);
        }
    }

    /// The look-ups that cannot be put off come last, so that the rest is done while they wait for memory.
    #[inline(always)]
    fn defer_successors(&mut self, id: StateId, moves: &Successors, width: usize) {
        let Node { g, parent, .. } = self.nodes.node(id);
        let is_willing = self.generation == Generation::Deferred;
        let Some(HashedSpace { registry, .. }) = self.nodes.large() else {
            return self.add_successors(id, moves, width);
        };
        let before = &registry.get(parent)[..width];
        self.urgent.clear();
        for (choice, Successor { cost, measure: h, state }) in moves.iter_of(width).enumerate() {
            let f = total(g + cost, self.weight, h);
            if !packed::same(state, before) && !self.open_list.defer((id, choice as u32), f, h, is_willing) {
                registry.prefetch(state);
                self.urgent.push(choice);
            }
        }
        for index in 0..self.urgent.len() {
            self.add(id, g, moves.get_of(self.urgent[index], width));
        }
    }

    #[inline(always)]
    fn add(&mut self, parent: StateId, g: Cost, Successor { cost, measure, state }: Successor) {
        if let Some(child) = self.nodes.relax(state, parent, g + cost) {
            self.offer(child, g + cost, measure);
        }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, id: StateId, g: Cost, h: Cost) {
        match h {
            Cost::INFINITY => self.bound.met_dead_end = true,
            _ => self.open_list.push(id, total(g, self.weight, h), h),
        }
    }

    /// Makes deferred moves again, some at a time so that their look-ups overlap.
    #[inline(always)]
    pub(super) fn regenerate(
        &mut self,
        run: &mut Run,
        deferred: &DeferredMoves,
        moves: &mut Successors,
        width: usize,
    ) -> Result<(), Halt> {
        const TOGETHER: usize = 32;
        let mut deferred = deferred.iter();
        let mut group = Vec::new();
        let level = self.open_list.level();
        while let Some(nodes) = self.nodes.large() {
            run.watch.poll()?;
            group.extend(deferred.by_ref().take(TOGETHER));
            if group.is_empty() {
                break;
            }
            group.iter().for_each(|&(parent, _)| nodes.prefetch_node(parent));
            moves.clear();
            for (parent, choice) in &mut group {
                *choice += moves.iter_of(width).len() as u32;
                run.generator().append(nodes.registry.get(*parent), None, moves)?;
            }
            nodes.prefetch(group.iter().map(|&(_, index)| moves.get_of(index as usize, width).state));
            self.regenerated += group.len() as u64;
            self.nodes.reserve(group.len())?;
            for (parent, index) in group.drain(..) {
                let successor = moves.get_of(index as usize, width);
                let g = self.nodes.node(parent).g + successor.cost;
                if let Some(id) = self.nodes.relax(successor.state, parent, g) {
                    let h = level.map_or_else(|| run.estimate(successor.state), |f| Ok(f - g))?;
                    self.open_list.push_current(id, total(g, self.weight, h), h);
                }
            }
        }
        Ok(())
    }

    /// Chooses the ways that suit the search, from how it has gone so far.
    #[cold]
    pub(super) fn adapt(&mut self, run: &Run, expanded: u64, generated: u64) {
        self.open_list.calibrate(key_kind(run, self.order));
        let stored = self.nodes.len() as u64;
        self.prefetcher.forget();
        self.generation = match self.generation {
            // Each move that is made again lists all its siblings, so that must stay rare.
            Generation::Deferred if self.regenerated < 2 * expanded => Generation::Deferred,
            Generation::Deferred | Generation::EagerAgain => Generation::EagerAgain,
            _ if self.order.is_informed() && self.nodes.large().is_some() && 2 * stored > 3 * expanded => {
                Generation::Deferred
            }
            _ if 5 * stored < 2 * generated => Generation::LazyEstimates,
            _ => Generation::Eager,
        };
    }
}

fn key_kind(run: &Run, order: Order) -> KeyKind {
    let whole_costs = run.problem.facts().costs.are_whole();
    match order {
        Order::Cost if whole_costs => KeyKind::WholeCosts,
        _ if order == Order::TOTAL && whole_costs && run.heuristic.is_whole(run.problem) => KeyKind::WholeTotals,
        _ => KeyKind::Real,
    }
}
