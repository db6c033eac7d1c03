//! A task over finite-domain variables that may still be simplified, and has no place in a state yet.

use itertools::Itertools;

use super::ground::AtomId;
use crate::diagnostic::Span;
use crate::task::{Axiom, Condition, Conjunction, Operator, Role, VariableId};

pub struct Draft {
    pub variables: Vec<DraftVariable>,
    /// The atoms that have no variable because they are true in every state.
    pub always_true: Vec<AtomId>,
    pub operators: Vec<DraftOperator>,
    pub axioms: Vec<Axiom>,
    /// All the clauses must hold.
    pub goal: Vec<GoalClause>,
}

pub struct DraftVariable {
    /// For each value, the atom that is then true, if any is.
    pub values: Vec<Option<AtomId>>,
    pub start: u32,
    pub role: Role,
}

pub struct DraftOperator {
    /// The position of the ground action that it carries out.
    pub action: usize,
    pub operator: Operator,
}

/// One of the alternatives must hold.
pub struct GoalClause {
    /// That of the conjunct of the goal from which it comes.
    pub span: Span,
    pub alternatives: Vec<Conjunction>,
}

/// Sorts the conditions and merges those on one variable. None if they contradict each other.
pub fn conjunction(mut conditions: Vec<Condition>) -> Option<Conjunction> {
    conditions.sort_unstable_by_key(|condition| condition.variable);
    conditions.dedup_by(|later, earlier| {
        let is_merged = later.variable == earlier.variable;
        if is_merged {
            earlier.values = earlier.values.filter(|value| later.values.contains(value));
        }
        is_merged
    });
    conditions.iter().all(|condition| !condition.values.is_empty()).then_some(conditions)
}

/// What a conjunction asks of a variable.
pub fn condition_on(conditions: &[Condition], variable: VariableId) -> Option<&Condition> {
    conditions.binary_search_by_key(&variable, |condition| condition.variable).ok().map(|found| &conditions[found])
}

/// Whether the condition holds wherever the conjunction does.
pub fn implies(conditions: &[Condition], condition: &Condition) -> bool {
    condition_on(conditions, condition.variable)
        .is_some_and(|own| own.values.iter().all(|value| condition.values.contains(value)))
}

/// The variable that each of the conjunctions tests, if they test nothing else.
pub fn sole_variable<'a>(conjunctions: impl Iterator<Item = &'a Conjunction>) -> Option<VariableId> {
    let tested = conjunctions.map(|conditions| if let [only] = &conditions[..] { Some(only.variable) } else { None });
    tested.dedup().exactly_one().ok()?
}
