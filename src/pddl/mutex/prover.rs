//! Tries to prove a candidate by induction over the ground actions, within a budget.

use itertools::Itertools;

use super::Mutexes;
use super::balance::{Addition, Balance};
use super::parts::Grouping;
use crate::limits::{Limit, Watch};
use crate::pddl::ground::{GroundAction, GroundTask};
use crate::pddl::lifted::{LiftedTask, Sign};

/// A domain that is written without variables has exponentially many candidates. Proofs fail once they have looked at
/// this many literals, and some more for each that the task has. A clock would make the result vary from run to run.
const BASE_BUDGET: usize = 1_000_000;
const BUDGET_PER_LITERAL: usize = 60;

pub struct Prover<'a> {
    task: &'a GroundTask,
    watch: &'a Watch,
    /// For each predicate, the actions that add any of its atoms, in ascending order.
    adders: Vec<Vec<Turn>>,
    budget: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Proved,
    /// It might succeed if more were assumed.
    Doubtful,
    Failed,
}

/// Schemas take turns, so that a false candidate soon meets an action that refutes it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    position_in_schema: u32,
    action: u32,
}

impl<'a> Prover<'a> {
    pub fn new(lifted: &LiftedTask, task: &'a GroundTask, watch: &'a Watch) -> Self {
        let mut prover = Self { task, watch, adders: adders(lifted, task), budget: 0 };
        prover.renew_budget();
        prover
    }

    /// Whether every action keeps the candidate true. `refine` is given the additions that a larger candidate might
    /// balance, and says how much work it did.
    pub fn prove(
        &mut self,
        grouping: &Grouping,
        assumed: &Mutexes,
        mut refine: impl FnMut(&Addition) -> usize,
    ) -> Result<Proof, Limit> {
        let adders = grouping.candidate.parts().iter().map(|part| &self.adders[part.predicate.0]);
        let actions = adders.kmerge().dedup().map(|turn| &self.task.actions[turn.action as usize]);
        let mut is_refined = false;
        for addition in actions.flat_map(|action| additions(grouping, assumed, action)) {
            self.watch.poll()?;
            let mut work = literal_count(addition.action);
            let verdict = match addition.balance() {
                _ if self.budget == 0 => Some(Proof::Failed),
                Balance::Balanced => None,
                _ if !grouping.claims(addition.subject) => None,
                Balance::Cleared if std::mem::replace(&mut is_refined, true) => None,
                balance @ (Balance::Cleared | Balance::Unbalanced) => {
                    work += refine(&addition);
                    (balance == Balance::Unbalanced || grouping.is_trivial()).then_some(Proof::Failed)
                }
                Balance::Doubtful => Some(Proof::Doubtful),
                Balance::TooHeavy => Some(Proof::Failed),
            };
            self.budget = self.budget.saturating_sub(work);
            if let Some(verdict) = verdict {
                return Ok(verdict);
            }
        }
        Ok(Proof::Proved)
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub fn renew_budget(&mut self) {
        self.budget = BASE_BUDGET + BUDGET_PER_LITERAL * self.task.actions.iter().map(literal_count).sum::<usize>();
    }
}

fn additions<'a>(
    grouping: &'a Grouping,
    assumed: &'a Mutexes,
    action: &'a GroundAction,
) -> impl Iterator<Item = Addition<'a>> {
    action.changes(Sign::Positive).filter_map(move |(atom, condition)| {
        Some(Addition { grouping, assumed, action, condition, atom, subject: grouping.subject(atom)? })
    })
}

fn adders(lifted: &LiftedTask, task: &GroundTask) -> Vec<Vec<Turn>> {
    let mut adders = vec![Vec::new(); lifted.predicates.len()];
    let mut instances = vec![0; lifted.actions.len()];
    for (action, number) in task.actions.iter().zip(0..) {
        let turn = Turn { position_in_schema: instances[action.call.schema], action: number };
        instances[action.call.schema] += 1;
        action.changes(Sign::Positive).for_each(|(atom, _)| adders[task.atoms.predicate(atom).0].push(turn));
    }
    adders.iter_mut().for_each(|turns| turns.sort());
    adders
}

fn literal_count(action: &GroundAction) -> usize {
    action.precondition.literals.len() + action.effects.iter().map(|effect| effect.literals.len()).sum::<usize>()
}
