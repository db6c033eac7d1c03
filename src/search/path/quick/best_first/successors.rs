//! The ways in which successors reach the agenda, and the choice among them.

use super::BestFirst;
use super::agenda::Levels;
use super::bucket::Deferred;
use super::nodes::{Hashed, Node, Nodes};
use crate::limits::Halt;
use crate::search::path::plain::{Order, total};
use crate::search::store::{StateId, words};
use crate::search::{Cost, Costs, Facts, Run, Successor, Successors};

/// How much is done for a successor when it is generated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// It is estimated and looked up.
    Eager,
    /// Most are repeats, so it is looked up, and estimated only if it is kept.
    Sifting,
    /// Most are never taken, so it is estimated, and looked up only when its bucket comes up.
    Deferring,
    /// As `Eager`, after deferring did not pay.
    Relapsed,
}

impl<N: Nodes, const WIDTH: usize> BestFirst<N, WIDTH> {
    #[inline(always)]
    pub(super) fn admit_successors(
        &mut self,
        run: &mut Run,
        id: StateId,
        moves: &Successors,
        width: usize,
    ) -> Result<(), Halt> {
        self.nodes.reserve(moves.iter_of(width).len())?;
        match self.pace {
            Pace::Sifting => self.sift_successors(run, id, moves, width)?,
            Pace::Eager => self.add_successors(id, moves, width),
            Pace::Deferring | Pace::Relapsed => self.defer_successors(id, moves, width),
        }
        Ok(())
    }

    #[inline(always)]
    fn sift_successors(&mut self, run: &mut Run, id: StateId, moves: &Successors, width: usize) -> Result<(), Halt> {
        let Node { g, .. } = self.nodes.node(id);
        for Successor { cost, state, .. } in moves.iter_of(width) {
            if let Some(child) = self.nodes.relax(state, id, g + cost) {
                let h = if self.order.is_informed() { run.problem.estimate(state)? } else { 0.0 };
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
        let (Node { g, parent, .. }, is_willing) = (self.nodes.node(id), self.pace == Pace::Deferring);
        let Some(Hashed { table, .. }) = self.nodes.large() else { return self.add_successors(id, moves, width) };
        let before = &table.get(parent)[..width];
        self.urgent.clear();
        for (choice, Successor { cost, measure: h, state }) in moves.iter_of(width).enumerate() {
            let f = total(g + cost, self.weight, h);
            if !words::same(state, before) && !self.agenda.defer((id, choice as u32), f, h, is_willing) {
                table.prefetch(state);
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
            _ => self.agenda.push(id, total(g, self.weight, h), h),
        }
    }

    /// Makes deferred moves again, some at a time so that their look-ups overlap.
    #[inline(always)]
    pub(super) fn redo(
        &mut self,
        run: &mut Run,
        deferred: &Deferred,
        moves: &mut Successors,
        width: usize,
    ) -> Result<(), Halt> {
        const TOGETHER: usize = 32;
        let (mut deferred, mut group, level) = (deferred.iter(), Vec::new(), self.agenda.level());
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
                run.problem.successors(nodes.table.get(*parent), moves)?;
            }
            nodes.prefetch(group.iter().map(|&(_, index)| moves.get_of(index as usize, width).state));
            self.redone += group.len() as u64;
            self.nodes.reserve(group.len())?;
            for (parent, index) in group.drain(..) {
                let successor = moves.get_of(index as usize, width);
                let g = self.nodes.node(parent).g + successor.cost;
                if let Some(id) = self.nodes.relax(successor.state, parent, g) {
                    let h = level.map_or_else(|| run.problem.estimate(successor.state), |f| Ok(f - g))?;
                    self.agenda.push_current(id, total(g, self.weight, h), h);
                }
            }
        }
        Ok(())
    }

    /// Chooses the ways that suit the search, from how it has gone so far.
    #[cold]
    pub(super) fn adapt(&mut self, run: &Run, expanded: u64, generated: u64) {
        self.agenda.calibrate(levels(run.problem.facts(), self.order));
        let stored = self.nodes.len() as u64;
        self.foresight.forget();
        self.pace = match self.pace {
            // Each move that is made again lists all its siblings, so that must stay rare.
            Pace::Deferring if self.redone < 2 * expanded => Pace::Deferring,
            Pace::Deferring | Pace::Relapsed => Pace::Relapsed,
            _ if self.order.is_informed() && self.nodes.large().is_some() && 2 * stored > 3 * expanded => {
                Pace::Deferring
            }
            _ if 5 * stored < 2 * generated => Pace::Sifting,
            _ => Pace::Eager,
        };
    }
}

fn levels(facts: &Facts, order: Order) -> Levels {
    let whole_costs = match facts.costs {
        Costs::Constant(cost) => cost.fract() == 0.0,
        costs => costs == Costs::Whole,
    };
    match order {
        Order::Cost if whole_costs => Levels::WholeCosts,
        _ if order == Order::TOTAL && whole_costs && facts.whole_measures => Levels::WholeTotals,
        _ => Levels::Real,
    }
}
