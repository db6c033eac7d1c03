//! A path problem as data: variables with finite domains, operators and a goal.
//!
//! This is the finite-domain representation of Helmert, "Concise finite-domain representations for PDDL planning
//! tasks" (2009), with two additions that keep permutation puzzles small: a condition allows a set of values, and an
//! effect may set a variable to a function of another.

pub mod analysis;
mod condition;
mod encoding;
mod field;
mod numbering;
mod operator;
mod reformulation;
mod successors;
pub mod symmetry;
pub mod union_find;

use std::ops::Index;
use std::sync::Arc;

pub use condition::{Condition, Conjunction, Fact, ValueSet};
pub use encoding::{Encoding, Feature, PackedList, Place, States, Words};
pub use field::BitField;
pub use numbering::FactNumbering;
pub use operator::{Assignment, CostTerm, Effect, Operator};
pub use reformulation::reformulate;
pub use successors::{CompiledTask, StepWork};

use crate::diagnostic::Diagnostic;
use crate::kernel::Word;

/// The variables lie in packed states: those of the problem that the task describes, or else their encodings.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub variables: Vec<Variable>,
    /// The words in a state; at least one.
    pub width: usize,
    /// Its derived variables have their values.
    pub start: Box<[Word]>,
    pub goal: Goal,
    pub operators: Vec<Operator>,
    pub axioms: Vec<Axiom>,
    /// What could not be expressed, if anything. The task is then a relaxation: it has every move of the problem, at
    /// no greater cost, and every goal; but it may have more.
    pub relaxed: Option<Diagnostic>,
    pub encoding: Encoding,
    /// Only a relaxed task has this, if the rules were followed exactly until they were split into operators.
    pub equivalence: Option<Arc<symmetry::Equivalence>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub field: BitField,
    /// Its values are the numbers below this.
    pub size: u32,
    pub role: Role,
    /// Where it lies in the state as that was written, if in an array or a set. This is only a hint for choosing patterns.
    pub item: Option<ArrayItem>,
}

/// Arrays of one length mostly tell of the same things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArrayItem {
    pub array_len: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Operators set it.
    Basic,
    /// It is 1 where an axiom derives it, and otherwise 0. Its axioms read the derived variables of lower layers,
    /// and those of its own layer only to ask that they are 1.
    Derived { layer: u32 },
}

/// Where the conditions hold, the derived variable is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axiom {
    pub conditions: Conjunction,
    pub variable: VariableId,
}

/// A goal state meets all the conditions, and one alternative of each disjunction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    pub conditions: Conjunction,
    pub disjunctions: Vec<Vec<Conjunction>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperatorId(pub u32);

impl Task {
    /// The relaxation of any problem: it has no variables, so its one state is a goal.
    pub fn trivial(start: &[Word], obstacle: Diagnostic) -> Self {
        Self { width: start.len(), start: start.into(), relaxed: Some(obstacle), ..Self::default() }
    }

    pub fn variable_ids(&self) -> impl DoubleEndedIterator<Item = VariableId> + Clone + use<> {
        (0..self.variables.len() as u32).map(VariableId)
    }

    pub fn operator_ids(&self) -> impl DoubleEndedIterator<Item = OperatorId> + Clone + use<> {
        (0..self.operators.len() as u32).map(OperatorId)
    }

    /// The variables that can have more than one value. The others stand for parts of the state that nothing reads.
    pub fn variable_count(&self) -> usize {
        self.variables.iter().filter(|variable| variable.size > 1).count()
    }

    pub fn is_exact(&self) -> bool {
        self.relaxed.is_none()
    }

    /// Whether two tasks differ in nothing but their starts.
    pub fn has_rules_of(&self, other: &Self) -> bool {
        (&self.variables, &self.goal, &self.axioms) == (&other.variables, &other.goal, &other.axioms)
            && (&self.encoding, &self.equivalence) == (&other.encoding, &other.equivalence)
            && (self.width, self.is_exact(), &self.operators) == (other.width, other.is_exact(), &other.operators)
    }

    pub fn has_conditional_effects(&self) -> bool {
        self.operators.iter().flat_map(|operator| &operator.effects).any(|effect| !effect.conditions.is_empty())
    }

    pub fn has_cost_terms(&self) -> bool {
        self.operators.iter().any(|operator| !operator.cost_terms.is_empty())
    }

    /// The conditions and effects of its operators and axioms, as a measure of the work to go through them.
    pub fn size(&self) -> usize {
        let operators = self.operators.iter().map(|operator| 1 + operator.conditions.len() + operator.effects.len());
        operators.chain(self.axioms.iter().map(|axiom| 1 + axiom.conditions.len())).sum()
    }

    /// The same with each condition and each effect counted once for each of its facts.
    pub fn ground_size(&self) -> usize {
        let further = |operator: &Operator| {
            operator.varying_outcomes(self)
                + operator.cost_terms.iter().map(|term| term.table.len()).sum::<usize>()
                + operator.conditions.iter().map(|it| it.values.len().saturating_sub(1)).sum::<usize>()
        };
        self.size() + self.operators.iter().map(further).sum::<usize>()
    }

    #[inline]
    pub fn value(&self, state: &[Word], variable: VariableId) -> u32 {
        self[variable].field.get(state) as u32
    }

    #[inline]
    pub fn holds(&self, state: &[Word], condition: &Condition) -> bool {
        condition.values.contains(self.value(state, condition.variable))
    }

    /// How many conditions of the goal's disjunctions a state fails, taking the nearest alternative of each.
    pub fn unmet_in_disjunctions(&self, state: &[Word]) -> u32 {
        let unmet = |alternative: &Conjunction| alternative.iter().filter(|it| !self.holds(state, it)).count() as u32;
        self.goal.disjunctions.iter().filter_map(|alternatives| alternatives.iter().map(unmet).min()).sum()
    }
}

impl Variable {
    /// A basic variable that has no field until the task is [repacked](Task::repack).
    pub fn unplaced(size: u32) -> Self {
        Self { field: BitField { offset: 0, bits: 1 }, size, role: Role::Basic, item: None }
    }
}

impl Goal {
    pub fn impossible() -> Self {
        Self { conditions: Vec::new(), disjunctions: vec![Vec::new()] }
    }
}

impl VariableId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl OperatorId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Index<VariableId> for Task {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }
}

impl Index<OperatorId> for Task {
    type Output = Operator;

    fn index(&self, id: OperatorId) -> &Operator {
        &self.operators[id.index()]
    }
}
