//! The induction step: if at most one atom of a group is true before an action, is at most one true after it?

use itertools::Itertools;

use super::parts::{Grouping, Subject};
use super::{Holders, Mutexes};
use crate::pddl::ground::{AtomId, GroundAction, GroundCondition, Literal};
use crate::pddl::lifted::Sign;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    /// The atom replaces one that the action requires.
    Balanced,
    /// The action leaves no other atom of the group true. That is enough, but a larger group may be balanced too.
    Cleared,
    /// Another atom may stay true. A larger group may mend that.
    Unbalanced,
    /// The action may make two atoms of the group true, and so of any larger group.
    TooHeavy,
    /// As [`TooHeavy`](Self::TooHeavy), unless other groups show that two conditional effects never fire together.
    Doubtful,
}

/// An add effect of an action, whose atom lies in the group of `subject`.
pub struct Addition<'a> {
    pub grouping: &'a Grouping<'a>,
    /// Groups that may be taken to hold before the action.
    pub assumed: &'a Mutexes,
    pub action: &'a GroundAction,
    pub condition: &'a GroundCondition,
    pub atom: AtomId,
    pub subject: Subject,
}

impl Addition<'_> {
    pub fn balance(&self) -> Balance {
        let Ok(held) = self.required_members(self.condition).at_most_one() else { return Balance::Balanced };
        let mut rivals = self.changed_members(Sign::Positive).filter(|&(other, _)| other != self.atom);
        if let Some((rival, condition)) = rivals.find(|(_, condition)| self.can_fire_with(condition)) {
            return match held {
                // One of the two was true already, so a larger group may show that the action never applies.
                Some(held) if held == rival || held == self.atom => Balance::Unbalanced,
                _ if condition == self.condition => Balance::TooHeavy,
                _ => Balance::Doubtful,
            };
        }
        match held {
            Some(held) if held == self.atom || self.falsified_members().contains(&held) => Balance::Balanced,
            None if self.clears_the_group() => Balance::Cleared,
            _ => Balance::Unbalanced,
        }
    }

    /// The atoms that are true before the action and deleted by it, whenever this effect fires.
    pub fn consumed(&self) -> impl Iterator<Item = AtomId> {
        let is_required = |atom| self.knows(Literal { atom, sign: Sign::Positive });
        self.action
            .changes(Sign::Negative)
            .filter(move |&(atom, condition)| is_required(atom) && self.deletes(atom, condition))
            .map(|(atom, _)| atom)
    }

    fn is_member(&self, atom: AtomId) -> bool {
        self.grouping.subject(atom) == Some(self.subject)
    }

    /// The atoms that are true when this effect fires together with one that has the condition.
    fn required_atoms(&self, condition: &GroundCondition) -> impl Iterator<Item = AtomId> {
        self.action
            .precondition
            .required_atoms()
            .chain(self.condition.required_atoms())
            .chain(condition.required_atoms())
    }

    /// Two different members are enough to decide, so repeats are dropped only where they are neighbours.
    fn required_members(&self, condition: &GroundCondition) -> impl Iterator<Item = AtomId> {
        self.required_atoms(condition).filter(|&atom| self.is_member(atom)).dedup()
    }

    fn changed_members(&self, sign: Sign) -> impl Iterator<Item = (AtomId, &GroundCondition)> {
        self.action.changes(sign).filter(|&(atom, _)| self.is_member(atom))
    }

    fn can_fire_with(&self, condition: &GroundCondition) -> bool {
        !condition.literals.iter().any(|literal| self.knows(literal.opposite()))
            && self.required_members(condition).nth(1).is_none()
            && Holders::of(self.required_atoms(condition), self.assumed).is_some()
    }

    /// The members that the action deletes if they are true, whenever this effect fires.
    fn falsified_members(&self) -> impl Iterator<Item = AtomId> {
        self.changed_members(Sign::Negative)
            .filter(|&(atom, condition)| self.deletes(atom, condition))
            .map(|(atom, _)| atom)
    }

    /// Whether the condition of a delete effect holds whenever its atom is true and this effect fires.
    fn deletes(&self, atom: AtomId, condition: &GroundCondition) -> bool {
        let holds = |&literal: &Literal| literal == Literal { atom, sign: Sign::Positive } || self.knows(literal);
        condition == self.condition || condition.disjunctions.is_empty() && condition.literals.iter().all(holds)
    }

    fn clears_the_group(&self) -> bool {
        let denied = self.known().filter(|literal| literal.sign == Sign::Negative).map(|literal| literal.atom);
        let cleared = denied.filter(|&atom| self.is_member(atom)).chain(self.falsified_members());
        cleared.filter(|&atom| atom != self.atom).unique().count() + 1 == self.grouping.count(self.subject).atoms
    }

    fn known(&self) -> impl Iterator<Item = Literal> {
        self.action.precondition.literals.iter().chain(&self.condition.literals).copied()
    }

    fn knows(&self, literal: Literal) -> bool {
        self.known().contains(&literal)
    }
}
