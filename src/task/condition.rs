//! Tests of single variables.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::{Either, Itertools};

use super::VariableId;

/// A variable with one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    pub variable: VariableId,
    pub value: u32,
}

/// The variable must have one of the values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    pub variable: VariableId,
    pub values: ValueSet,
}

/// Conditions that must all hold, in ascending order of their variables, with at most one for each.
pub type Conjunction = Vec<Condition>;

/// Some values of a variable. Collect an iterator to make one, so that equal sets have the same form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ValueSet {
    One(u32),
    /// None, or more than one. The last bit is set.
    Several(Arc<FixedBitSet>),
}

impl ValueSet {
    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        match self {
            Self::One(only) => *only == value,
            Self::Several(values) => values.contains(value as usize),
        }
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        match self {
            Self::One(only) => Either::Left(std::iter::once(*only)),
            Self::Several(values) => Either::Right(values.ones().map(|value| value as u32)),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Several(values) => values.count_ones(..),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Several(values) if values.is_empty())
    }

    pub fn single(&self) -> Option<u32> {
        if let Self::One(only) = self { Some(*only) } else { None }
    }

    pub fn filter(&self, mut keep: impl FnMut(u32) -> bool) -> Self {
        self.iter().filter(|&value| keep(value)).collect()
    }
}

impl FromIterator<u32> for ValueSet {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        match values.into_iter().dedup().exactly_one() {
            Ok(only) => Self::One(only),
            Err(values) => Self::Several(Arc::new(values.map(|value| value as usize).collect())),
        }
    }
}

impl Condition {
    /// The values that a conjunction allows a variable, if it has a condition on it.
    pub fn on(conjunction: &[Self], variable: VariableId) -> Option<&ValueSet> {
        let position = conjunction.binary_search_by_key(&variable, |condition| condition.variable).ok()?;
        Some(&conjunction[position].values)
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.values.iter().map(|value| Fact { variable: self.variable, value })
    }

    /// The one fact that meets it, if there is only one.
    pub fn fact(&self) -> Option<Fact> {
        self.values.single().map(|value| Fact { variable: self.variable, value })
    }
}

impl From<Fact> for Condition {
    fn from(fact: Fact) -> Self {
        Self { variable: fact.variable, values: ValueSet::One(fact.value) }
    }
}
