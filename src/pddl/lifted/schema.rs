//! Actions, and the rules of derived predicates.

use super::{Atom, Formula, PredicateId, Sign, Variable};
use crate::diagnostic::Span;

#[derive(Debug)]
pub struct Action {
    pub name: String,
    /// That of its name.
    pub span: Span,
    /// They have the first slots.
    pub parameters: Vec<Variable>,
    /// It also asks that the functions in `cost` have values.
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    /// The terms of a sum.
    pub cost: Vec<CostTerm>,
}

/// For each binding of the variables under which the condition holds, the literals become true.
#[derive(Debug, Default)]
pub struct Effect {
    pub variables: Vec<Variable>,
    pub condition: Formula,
    pub literals: Vec<(Sign, Atom)>,
}

#[derive(Debug)]
pub enum CostTerm {
    Number(f64),
    Function(Atom),
}

/// The predicate holds of the parameters where the body does.
#[derive(Debug)]
pub struct DerivationRule {
    pub predicate: PredicateId,
    /// They have the first slots.
    pub parameters: Vec<Variable>,
    pub body: Formula,
}

impl Effect {
    pub fn is_unconditional(&self) -> bool {
        self.variables.is_empty() && self.condition.conjuncts().is_empty()
    }

    pub fn atoms(&self, wanted: Sign) -> impl Iterator<Item = &Atom> {
        self.literals.iter().filter(move |(sign, _)| *sign == wanted).map(|(_, atom)| atom)
    }
}
