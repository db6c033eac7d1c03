//! The depth-first search that every strategy on a network makes.

use smallvec::SmallVec;

use super::domains::{Domains, Mark};
use super::propagation::Propagation;
use super::trace::Tracer;
use crate::effort::Work;
use crate::limits::Halt;
use crate::search::optimisation::OptimisationRun;
use crate::search::optimisation::candidates::{best_loss, is_unbeatable, loss_of, offer};
use crate::search::{Action, Cost, Solution, State};
use crate::translate::network::Network;

/// What a branch does to its variable.
#[derive(Clone, Copy)]
pub enum Decision {
    Is(u32),
    IsNot(u32),
    AtMost(u32),
    Above(u32),
}

/// What becomes of a node whose domains are consistent.
pub enum Branching {
    /// Every variable has its value.
    Leaf,
    /// Nothing below it is good enough.
    Pruned,
    On(usize, SmallVec<[Decision; 2]>),
}

pub trait Brancher {
    /// No loss above `limit` is of use.
    fn branch(&mut self, run: &OptimisationRun, propagation: &mut Propagation, limit: Cost) -> Result<Branching, Halt>;
}

/// What a search is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// This many states that meet the constraints.
    Solutions(usize),
    Optimum,
    /// Any assignment that passes the conditions, whatever the file says of it.
    Consistency,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Every branch has been tried.
    Exhausted,
    /// It has what it was after.
    Satisfied,
    OutOfBudget,
}

/// A search stops when it has met this many conflicts, or when its propagation has done this much work in all.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub conflicts: u64,
    pub work: Work,
}

pub struct Tree<'n> {
    pub network: &'n Network,
    pub propagation: Propagation,
    pub aim: Aim,
    /// The greatest loss that would be an improvement.
    pub limit: Cost,
}

struct Frame {
    mark: Mark,
    variable: usize,
    /// Each has its number in the trace.
    untried: std::iter::Zip<smallvec::IntoIter<[Decision; 2]>, std::ops::RangeFrom<u64>>,
}

impl Allowance {
    pub const ENDLESS: Self = Self { conflicts: u64::MAX, work: Work::MAX };
}

impl Decision {
    /// Says whether the variable still has a value.
    fn make(self, domains: &mut Domains, variable: usize) -> bool {
        match self {
            Self::Is(value) => domains.assign(variable, value),
            Self::IsNot(other) => domains.retain(variable, |value| value != other),
            Self::AtMost(most) => domains.retain(variable, |value| value <= most),
            Self::Above(least) => domains.retain(variable, |value| value > least),
        }
        .is_ok()
    }
}

impl Tree<'_> {
    /// Searches below the present domains, and leaves them as they were.
    pub fn search(
        &mut self,
        run: &mut OptimisationRun,
        brancher: &mut dyn Brancher,
        allowance: Allowance,
    ) -> Result<Ending, Halt> {
        let root = self.propagation.space.domains.mark();
        let ending = self.descend(run, brancher, allowance);
        self.propagation.space.domains.undo(root);
        self.propagation.is_assigned.fill(false);
        ending
    }

    fn descend(
        &mut self,
        run: &mut OptimisationRun,
        brancher: &mut dyn Brancher,
        mut allowance: Allowance,
    ) -> Result<Ending, Halt> {
        self.demand_improvement(run);
        let mut frames: Vec<Frame> = Vec::new();
        let mut tracer = Tracer::default();
        let mut is_consistent = self.propagation.start(run.watch)?;
        loop {
            run.count_expansion()?;
            self.propagation.space.work += 50 + 2 * self.network.variables.len() as Work;
            let branching = if is_consistent {
                brancher.branch(run, &mut self.propagation, self.limit)?
            } else {
                Branching::Pruned
            };
            let action = match branching {
                Branching::On(..) => Action::Expand,
                Branching::Leaf if self.accept(run)? => Action::Goal,
                Branching::Leaf | Branching::Pruned => Action::Prune,
            };
            let first_child = tracer.step(run, self, action, &branching)?;
            if let Branching::On(variable, decisions) = branching {
                run.stats.generated += decisions.len() as u64;
                let untried = decisions.into_iter().zip(first_child..);
                frames.push(Frame { mark: self.propagation.space.domains.mark(), variable, untried });
                run.stats.stored = run.stats.stored.max(frames.len() as u64);
            }
            run.stats.pruned += u64::from(action == Action::Prune);
            allowance.conflicts = allowance.conflicts.saturating_sub((action == Action::Prune).into());
            if action == Action::Goal && self.is_satisfied(run) {
                return Ok(Ending::Satisfied);
            }
            let Some((variable, decision, number)) = self.next_branch(&mut frames) else {
                return Ok(Ending::Exhausted);
            };
            if allowance.conflicts == 0 || self.propagation.space.work >= allowance.work {
                return Ok(Ending::OutOfBudget);
            }
            tracer.enter(number, variable, decision);
            is_consistent = decision.make(&mut self.propagation.space.domains, variable)
                && self.propagation.resume(variable, run.watch)?;
        }
    }

    fn next_branch(&mut self, frames: &mut Vec<Frame>) -> Option<(usize, Decision, u64)> {
        loop {
            let Frame { mark, variable, untried } = frames.last_mut()?;
            let next = untried.next();
            self.propagation.is_assigned[*variable] = next.is_some();
            if let Some((decision, number)) = next {
                self.propagation.space.domains.undo(*mark);
                return Some((*variable, decision, number));
            }
            frames.pop();
        }
    }

    /// The file's own code has the last word on a state and on its objective.
    fn accept(&mut self, run: &mut OptimisationRun) -> Result<bool, Halt> {
        if self.aim == Aim::Consistency {
            return Ok(true);
        }
        let mut state: State = vec![0; run.problem.facts().width].into();
        for (position, variable) in self.network.variables.iter().enumerate().filter(|(_, it)| it.field.bits > 0) {
            variable.field.set(&mut state, self.propagation.space.domains.least(position).into());
        }
        self.propagation.space.work += 100 + 20 * self.network.conditions.len() as Work;
        if !run.problem.is_feasible(&state)? {
            return Ok(false);
        }
        if self.aim != Aim::Optimum {
            run.solutions.push(Solution::Assignment(state));
            return Ok(true);
        }
        let loss = loss_of(run, &state)?;
        let is_better = run.solutions.is_empty() || loss < best_loss(run);
        let offered = run.unobserved(|run| offer(run, &state, loss));
        self.demand_improvement(run);
        offered.map(|()| is_better)
    }

    fn demand_improvement(&mut self, run: &OptimisationRun) {
        if self.aim == Aim::Optimum {
            self.limit = self.propagation.demand_less_than(best_loss(run));
        }
    }

    fn is_satisfied(&self, run: &OptimisationRun) -> bool {
        match self.aim {
            Aim::Solutions(wanted) => run.solutions.len() >= wanted,
            Aim::Optimum => is_unbeatable(run, best_loss(run)),
            Aim::Consistency => true,
        }
    }
}
