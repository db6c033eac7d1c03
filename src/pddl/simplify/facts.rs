//! A table with an entry for each value of each variable.

use std::ops::{Index, IndexMut};

use crate::pddl::draft::DraftVariable;
use crate::task::{Assignment, Effect, Fact, VariableId};

pub struct FactTable<T> {
    /// Where the entries of each variable begin, and where the last end.
    starts: Vec<usize>,
    entries: Vec<T>,
}

impl<T: Clone + Default> FactTable<T> {
    pub fn new(variables: &[DraftVariable]) -> Self {
        let mut starts = vec![0];
        variables.iter().for_each(|variable| starts.push(starts[starts.len() - 1] + variable.values.len()));
        Self { entries: vec![T::default(); starts[variables.len()]], starts }
    }

    /// The entries of a variable, by value.
    pub fn of(&self, variable: VariableId) -> &[T] {
        &self.entries[self.starts[variable.index()]..self.starts[variable.index() + 1]]
    }
}

impl<T> Index<Fact> for FactTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, fact: Fact) -> &T {
        &self.entries[self.starts[fact.variable.index()] + fact.value as usize]
    }
}

impl<T> IndexMut<Fact> for FactTable<T> {
    #[inline]
    fn index_mut(&mut self, fact: Fact) -> &mut T {
        &mut self.entries[self.starts[fact.variable.index()] + fact.value as usize]
    }
}

/// The fact that an effect makes true.
#[inline]
pub fn outcome(effect: &Effect) -> Fact {
    let Assignment::Constant(value) = effect.assignment else { unreachable!("tables are made last") };
    Fact { variable: effect.variable, value }
}
