//! What is known of a state in which an operator applies.

use super::variables::Variables;
use crate::pddl::draft::condition_on;
use crate::pddl::mutex::{Holders, Mutexes};
use crate::task::{Condition, Conjunction, Fact, VariableId};

pub struct Context<'a> {
    preconditions: &'a [Condition],
    holders: Holders,
    variables: &'a Variables,
    mutexes: &'a Mutexes,
}

impl<'a> Context<'a> {
    /// None if no reachable state meets the preconditions.
    pub fn new(preconditions: &'a [Condition], variables: &'a Variables, mutexes: &'a Mutexes) -> Option<Self> {
        let holders = Holders::of(variables.required_atoms(preconditions), mutexes)?;
        Some(Self { preconditions, holders, variables, mutexes })
    }

    pub fn allows(&self, fact: Fact) -> bool {
        condition_on(self.preconditions, fact.variable).is_none_or(|condition| condition.values.contains(fact.value))
            && self.variables.atom(fact).is_none_or(|atom| !self.holders.exclude(atom, self.mutexes))
    }

    /// The values that the variable may have.
    pub fn values(&self, variable: VariableId) -> impl Iterator<Item = u32> {
        self.variables.values(variable).filter(move |&value| self.allows(Fact { variable, value }))
    }

    /// Whether every value that the variable may have passes a test.
    pub fn ensures(&self, variable: VariableId, test: impl Fn(u32) -> bool) -> bool {
        match condition_on(self.preconditions, variable).and_then(Condition::fact) {
            Some(required) => test(required.value),
            None => self.values(variable).all(test),
        }
    }

    /// The conditions that are left to test. None if they cannot hold here.
    pub fn undecided(&self, conditions: &[Condition]) -> Option<Conjunction> {
        if conditions.is_empty() {
            return Some(Vec::new());
        }
        Holders::of(self.variables.required_atoms(conditions), self.mutexes)?;
        let is_possible = |condition: &Condition| condition.facts().any(|fact| self.allows(fact));
        let is_open = |it: &&Condition| !self.ensures(it.variable, |value| it.values.contains(value));
        conditions.iter().all(is_possible).then(|| conditions.iter().filter(is_open).cloned().collect())
    }
}
