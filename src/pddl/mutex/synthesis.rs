//! The breadth-first search through candidates.

use foldhash::HashSet;
use indexmap::IndexSet;
use itertools::Itertools;

use super::Group;
use super::balance::{Addition, Balance};
use super::candidate::Candidate;
use super::parts::{GroundParts, Grouping};
use crate::limits::{Limit, Watch};
use crate::pddl::ground::{GroundAction, GroundTask};
use crate::pddl::lifted::{LiftedTask, PredicateId, PredicateKind, Sign};

/// A domain that is written without variables has exponentially many candidates. The search ends when it has looked at
/// this many literals, and some more for each that the task has. A clock would make the result vary from run to run.
const BASE_BUDGET: usize = 1_000_000;
const BUDGET_PER_LITERAL: usize = 50;
/// What storing a candidate counts for, for each of its parts.
const WORK_PER_PART: usize = 8;

pub fn synthesise(lifted: &LiftedTask, task: &GroundTask, watch: &Watch) -> Result<Vec<Group>, Limit> {
    let fluents = lifted.predicates.iter().enumerate().filter(|(_, predicate)| predicate.kind == PredicateKind::Fluent);
    let queue = fluents.flat_map(|(id, predicate)| Candidate::seeds(PredicateId(id), predicate.arity)).collect();
    let budget = BASE_BUDGET + BUDGET_PER_LITERAL * task.actions.iter().map(literal_count).sum::<usize>();
    let mut search =
        Search { task, watch, adders: &adders(lifted, task), parts: GroundParts::default(), queue, budget };
    let mut groups = Vec::new();
    for next in 0.. {
        let Some(candidate) = search.queue.get_index(next).filter(|_| search.budget > 0).cloned() else { break };
        let grouping = search.parts.grouping(task, &candidate);
        if grouping.claims_anything() && search.prove(&grouping)? {
            groups.extend(grouping.groups(&search.parts));
        }
    }
    let mut seen = HashSet::default();
    groups.retain(|group| seen.insert(group.atoms.clone()));
    Ok(groups)
}

struct Search<'a> {
    task: &'a GroundTask,
    watch: &'a Watch,
    /// For each predicate, the actions that add any of its atoms, in ascending order.
    adders: &'a [Vec<Turn>],
    parts: GroundParts,
    queue: IndexSet<Candidate, foldhash::fast::RandomState>,
    budget: usize,
}

/// Schemas take turns, so that a false candidate soon meets an action that refutes it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    position_in_schema: u32,
    action: u32,
}

impl Search<'_> {
    /// Whether every action keeps the candidate true. Refinements of it are queued.
    fn prove(&mut self, grouping: &Grouping) -> Result<bool, Limit> {
        let adders = grouping.candidate.parts().iter().map(|part| &self.adders[part.predicate.0]);
        let actions = adders.kmerge().dedup().map(|turn| &self.task.actions[turn.action as usize]);
        let mut is_refined = false;
        for action in actions {
            for (atom, condition) in action.changes(Sign::Positive) {
                let Some(subject) = grouping.subject(atom) else { continue };
                self.watch.poll()?;
                self.spend(literal_count(action));
                let addition = Addition { grouping, action, condition, atom, subject };
                match addition.balance() {
                    _ if self.budget == 0 => return Ok(false),
                    Balance::Balanced => {}
                    Balance::Cleared if is_refined => {}
                    _ if !grouping.claims(subject) => {}
                    Balance::Cleared => {
                        self.refine(&addition);
                        is_refined = true;
                    }
                    Balance::Unbalanced => {
                        self.refine(&addition);
                        return Ok(false);
                    }
                    Balance::TooHeavy => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    fn refine(&mut self, addition: &Addition) {
        let atoms = &self.task.atoms;
        let candidate = addition.grouping.candidate;
        let queued = self.queue.len();
        for atom in addition.consumed().filter(|&atom| candidate.position(atoms.predicate(atom)).is_none()) {
            let subject = self.parts.objects(addition.subject);
            self.queue.extend(candidate.extensions(subject, atoms.predicate(atom), atoms.arguments(atom)));
        }
        self.spend((self.queue.len() - queued) * candidate.parts().len() * WORK_PER_PART);
    }

    fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work);
    }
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
