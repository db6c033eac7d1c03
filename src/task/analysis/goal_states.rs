//! Lists the goal states that the invariants allow, by backtracking: first over the disjunctions, and then over the
//! variables.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::invariants::Invariants;
use crate::effort::Effort;
use crate::kernel::Word;
use crate::limits::{Limit, deeper};
use crate::task::{CompiledTask, Conjunction, Goal, Task, VariableId};

const MOST_GOALS: usize = 1 << 16;
/// Most alternatives may clash with those taken before, so the tries have a limit of their own.
const MOST_TRIES: usize = 1 << 16;

struct Listing<'a> {
    task: &'a Task,
    invariants: Invariants<'a>,
    /// It has values for the variables that have been passed.
    partial: Vec<Word>,
    states: Vec<Box<[Word]>>,
    tries: usize,
}

/// None if they are too many.
pub fn goal_states(
    task: &Task,
    invariants: Invariants,
    effort: &mut Effort,
) -> Result<Option<Vec<Box<[Word]>>>, Limit> {
    let Goal { conditions, disjunctions } = &task.goal;
    let mut listing = Listing { task, invariants, partial: vec![0; task.width], states: Vec::new(), tries: 0 };
    // Testing the states afterwards is quicker than trying every alternative, as long as they are few.
    for tried in [disjunctions.len().min(1), disjunctions.len()].into_iter().dedup() {
        listing = Listing { states: Vec::new(), tries: 0, ..listing };
        listing.assume(&invariants.mutexes.possible, conditions, &disjunctions[..tried], effort)?;
        if !listing.is_too_long() {
            break;
        }
    }
    if listing.is_too_long() {
        return Ok(None);
    }
    let goal_test = CompiledTask::new(&Task { operators: Vec::new(), ..task.clone() });
    Ok(Some(listing.states.into_iter().filter(|state| goal_test.is_goal(state)).sorted().dedup().collect()))
}

impl Listing<'_> {
    fn is_too_long(&self) -> bool {
        self.states.len() > MOST_GOALS || self.tries > MOST_TRIES
    }

    /// Adds the states that meet some conditions, and an alternative of each of some disjunctions.
    fn assume(
        &mut self,
        facts: &FixedBitSet,
        conditions: &Conjunction,
        disjunctions: &[Vec<Conjunction>],
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        self.tries += 1;
        if self.is_too_long() {
            return Ok(());
        }
        let Some(facts) = self.invariants.narrowed(facts, conditions, effort)? else { return Ok(()) };
        let Some((alternatives, rest)) = disjunctions.split_first() else {
            return self.complete(VariableId(0), &facts, effort);
        };
        alternatives.iter().try_for_each(|alternative| deeper(|| self.assume(&facts, alternative, rest, effort)))
    }

    /// Adds the ways to give values to the variables from one on.
    fn complete(&mut self, variable: VariableId, facts: &FixedBitSet, effort: &mut Effort) -> Result<(), Limit> {
        if variable.index() == self.task.variables.len() {
            self.states.push(self.partial[..].into());
            return Ok(());
        }
        let mutexes = self.invariants.mutexes;
        for fact in mutexes.numbering.range(variable).filter(|&fact| facts.contains(fact)) {
            if self.is_too_long() {
                break;
            }
            effort.spend(60 + facts.len() / 64)?;
            self.task[variable].field.set(&mut self.partial, mutexes.numbering.fact(fact).value.into());
            let rest = facts & mutexes.compatible_with(fact);
            if rest == *facts || self.invariants.allow_counts(&rest, effort)? {
                deeper(|| self.complete(VariableId(variable.0 + 1), &rest, effort))?;
            }
        }
        Ok(())
    }
}
