//! The breadth-first search through candidates.

use itertools::Itertools;

use super::balance::Addition;
use super::candidate::Candidate;
use super::parts::GroundParts;
use super::prover::{Proof, Prover};
use super::{Group, Mutexes};
use crate::collections::FastIndexSet;
use crate::limits::{Limit, Watch};
use crate::pddl::ground::GroundTask;
use crate::pddl::lifted::{LiftedTask, PredicateId, PredicateKind};

/// What storing a candidate takes from the prover's budget, for each of its parts.
const WORK_PER_PART: usize = 8;

type Queue = FastIndexSet<Candidate>;

pub fn synthesise(lifted: &LiftedTask, task: &GroundTask, watch: &Watch) -> Result<Vec<Group>, Limit> {
    let fluents = lifted.predicates.iter().enumerate().filter(|(_, predicate)| predicate.kind == PredicateKind::Fluent);
    let seeds = fluents.flat_map(|(id, predicate)| Candidate::seeds(PredicateId(id), predicate.arity)).collect();
    let prover = Prover::new(lifted, task, watch);
    let mut synthesis = Synthesis { task, prover, parts: GroundParts::default(), groups: Vec::new() };
    let doubtful = synthesis.prove_each(seeds)?;
    synthesis.prove_together(doubtful)?;
    Ok(synthesis.groups.into_iter().unique_by(|group| group.atoms.clone()).collect())
}

struct Synthesis<'a> {
    task: &'a GroundTask,
    prover: Prover<'a>,
    parts: GroundParts,
    /// Those that have been proved.
    groups: Vec<Group>,
}

impl Synthesis<'_> {
    /// Tries the candidates and their refinements, each on its own, and gives the seeds that stay doubtful.
    fn prove_each(&mut self, mut queue: Queue) -> Result<Vec<Candidate>, Limit> {
        let nothing = Mutexes::new(Vec::new(), self.task);
        let mut doubtful = Vec::new();
        for next in 0.. {
            let Some(candidate) = queue.get_index(next).filter(|_| !self.prover.is_exhausted()).cloned() else { break };
            let grouping = self.parts.grouping(self.task, &candidate);
            if grouping.claims_anything() {
                match self.prover.prove(&grouping, &nothing, |addition| refine(addition, &self.parts, &mut queue))? {
                    Proof::Proved => self.groups.extend(grouping.groups(&self.parts)),
                    Proof::Doubtful if candidate.parts().len() == 1 => doubtful.push(candidate),
                    Proof::Doubtful | Proof::Failed => {}
                }
            }
        }
        Ok(doubtful)
    }

    /// Simultaneous induction: all the candidates are assumed, and those that still fail are dropped until none does.
    /// It finds the groups of puzzles whose moves pass contents from place to place by conditional effects.
    fn prove_together(&mut self, doubtful: Vec<Candidate>) -> Result<(), Limit> {
        let strongest = doubtful.into_iter().sorted_by_key(Candidate::parameter_count);
        let candidates = strongest.unique_by(|candidate| candidate.parts()[0].predicate).collect_vec();
        let mut groupings = candidates.iter().map(|candidate| self.parts.grouping(self.task, candidate)).collect_vec();
        self.prover.renew_budget();
        while !groupings.is_empty() {
            let claimed = groupings.iter().flat_map(|grouping| grouping.groups(&self.parts));
            let assumed = Mutexes::new(self.groups.iter().cloned().chain(claimed).collect(), self.task);
            let proofs: Vec<_> = groupings.iter().map(|it| self.prover.prove(it, &assumed, |_| 0)).try_collect()?;
            if proofs.iter().all(|&proof| proof == Proof::Proved) {
                self.groups = assumed.groups;
                break;
            }
            groupings = groupings
                .into_iter()
                .zip(proofs)
                .filter(|&(_, proof)| proof == Proof::Proved)
                .map(|(it, _)| it)
                .collect();
        }
        Ok(())
    }
}

/// Queues the extensions of a candidate by the atoms that an action consumes, and says how much work that was.
fn refine(addition: &Addition, parts: &GroundParts, queue: &mut Queue) -> usize {
    let atoms = &addition.grouping.task.atoms;
    let candidate = addition.grouping.candidate;
    let queued = queue.len();
    for atom in addition.consumed().filter(|&atom| candidate.position(atoms.predicate(atom)).is_none()) {
        queue.extend(candidate.extensions(
            parts.objects(addition.subject),
            atoms.predicate(atom),
            atoms.arguments(atom),
        ));
    }
    (queue.len() - queued) * candidate.parts().len() * WORK_PER_PART
}
