//! The values that each variable may have in the case being analysed, with a trail to take assumptions back.

use itertools::Itertools;

use super::{Entries, Junction, Node, Term, Terms};
use crate::task::{Condition, Conjunction, ValueSet, VariableId};

#[derive(Default)]
pub struct Domains {
    sizes: Vec<u32>,
    values: Vec<ValueSet>,
    /// Each assumption, with the values before it and the count of changes that it was made at.
    trail: Vec<(VariableId, ValueSet, u64)>,
    changes: u64,
}

/// A point on the trail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark(usize);

/// The time from when some assumptions have been made until any of them is taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Epoch {
    mark: Mark,
    latest: Option<u64>,
}

impl Domains {
    /// It is never 0, and differs after every change.
    pub fn version(&self) -> u64 {
        self.changes + 1
    }
}

impl Terms {
    /// Adds a variable whose values are some of the numbers below `size`, and gives it as a term.
    pub fn add_variable(&mut self, size: u32, values: ValueSet) -> (VariableId, Term) {
        let variable = VariableId(self.domains.values.len() as u32);
        self.domains.sizes.push(size);
        self.domains.values.push(values);
        (variable, self.table(variable, (0..size).map(|value| Some(value.into())).collect()))
    }

    pub fn domain(&self, variable: VariableId) -> &ValueSet {
        &self.domains.values[variable.index()]
    }

    pub fn mark(&self) -> Mark {
        Mark(self.domains.trail.len())
    }

    pub fn epoch(&self) -> Epoch {
        Epoch { mark: self.mark(), latest: self.domains.trail.last().map(|&(.., made_at)| made_at) }
    }

    pub fn is_within(&self, Epoch { mark, latest }: Epoch) -> bool {
        self.domains.trail.get(..mark.0).is_some_and(|trail| trail.last().map(|&(.., made_at)| made_at) == latest)
    }

    pub fn restrict(&mut self, variable: VariableId, values: ValueSet) {
        let domains = &mut self.domains;
        if values != domains.values[variable.index()] {
            let before = std::mem::replace(&mut domains.values[variable.index()], values);
            domains.trail.push((variable, before, domains.changes));
            domains.changes += 1;
        }
    }

    /// Makes what has been assumed so far hold for good, so that it is no condition of any case.
    pub fn commit(&mut self) {
        self.domains.trail.clear();
    }

    pub fn undo(&mut self, mark: Mark) {
        let domains = &mut self.domains;
        for (variable, values, _) in domains.trail.drain(mark.0..).rev() {
            domains.values[variable.index()] = values;
            domains.changes += 1;
        }
    }

    /// What has been assumed since a mark.
    pub fn assumptions(&self, since: Mark) -> Conjunction {
        let restricted = self.domains.trail[since.0..].iter().map(|&(variable, ..)| variable).sorted().dedup();
        restricted.map(|variable| Condition { variable, values: self.domain(variable).clone() }).collect()
    }

    pub fn condition(&mut self, Condition { variable, values }: &Condition) -> Term {
        let size = self.domains.sizes[variable.index()];
        self.table(*variable, (0..size).map(|value| Some(values.contains(value).into())).collect())
    }

    /// Restricts the domains by the conjuncts of a truth that test one variable each, and adds the other conjuncts to
    /// `rest`. It says whether the truth can still hold.
    pub fn assume(&mut self, truth: Term, rest: &mut Vec<Term>) -> bool {
        let truth = self.narrowed(truth);
        match self.node(truth).cloned() {
            Some(Node::Junction(Junction::All, parts)) => return parts.iter().all(|&part| self.assume(part, rest)),
            Some(Node::Table(variable, entries)) => return self.keep(variable, &entries, |entry| entry == Some(1)),
            _ if truth == Term::TRUE || truth.is_false() => {}
            _ => rest.push(truth),
        }
        !truth.is_false()
    }

    /// Restricts a variable to the values whose entries pass a test, and says whether any is left.
    pub fn keep(&mut self, variable: VariableId, entries: &Entries, test: impl Fn(Option<i64>) -> bool) -> bool {
        self.work += 50 + 4 * entries.len();
        let values = self.domain(variable).filter(|value| test(entries[value as usize]));
        let is_possible = !values.is_empty();
        if is_possible {
            self.restrict(variable, values);
        }
        is_possible
    }
}
