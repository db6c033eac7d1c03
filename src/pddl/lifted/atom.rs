//! Predicates with arguments. A binding is a slice with an object for each variable's slot.

use super::{ObjectId, PredicateId, Tuple, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its position in a binding.
    pub slot: usize,
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Object(ObjectId),
    Variable(Variable),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub predicate: PredicateId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroundAtom {
    pub predicate: PredicateId,
    pub arguments: Tuple,
}

#[inline]
pub fn bind(binding: &mut [ObjectId], variables: &[Variable], values: &[ObjectId]) {
    variables.iter().zip(values).for_each(|(variable, &value)| binding[variable.slot] = value);
}

impl Term {
    #[inline]
    pub fn value(self, binding: &[ObjectId]) -> ObjectId {
        match self {
            Self::Object(object) => object,
            Self::Variable(variable) => binding[variable.slot],
        }
    }
}

impl Atom {
    pub fn over(predicate: PredicateId, variables: &[Variable]) -> Self {
        Self { predicate, terms: variables.iter().copied().map(Term::Variable).collect() }
    }

    #[inline]
    pub fn arguments(&self, binding: &[ObjectId]) -> Tuple {
        self.terms.iter().map(|term| term.value(binding)).collect()
    }

    pub fn ground(&self, binding: &[ObjectId]) -> GroundAtom {
        GroundAtom { predicate: self.predicate, arguments: self.arguments(binding) }
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.terms.iter().filter_map(|term| if let Term::Variable(variable) = term { Some(*variable) } else { None })
    }
}
