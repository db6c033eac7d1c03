//! Conditions with variables.

use super::{Atom, Variable};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    Positive,
    Negative,
}

/// A condition in negation normal form.
#[derive(Clone, Debug)]
pub struct Formula {
    pub span: Span,
    pub kind: FormulaKind,
}

#[derive(Clone, Debug)]
pub enum FormulaKind {
    Literal(Sign, Atom),
    /// `and` or `or`.
    Junction(Quantifier, Vec<Formula>),
    /// `forall` or `exists`.
    Quantified(Quantifier, Vec<Variable>, Box<Formula>),
}

/// How many of the parts or instances of a formula must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
}

impl Sign {
    pub fn opposite(self) -> Self {
        if self == Self::Positive { Self::Negative } else { Self::Positive }
    }

    /// Whether a literal of this sign holds, given whether its atom does.
    pub fn holds(self, atom_holds: bool) -> bool {
        atom_holds == (self == Self::Positive)
    }
}

impl Quantifier {
    /// What it becomes when a sign moves inside it, by De Morgan's laws.
    pub fn under(self, sign: Sign) -> Self {
        if sign.holds(self == Self::All) { Self::All } else { Self::Any }
    }

    /// The sign of the instances that decide it: counterexamples, or witnesses.
    pub fn deciding_sign(self) -> Sign {
        if self == Self::All { Sign::Negative } else { Sign::Positive }
    }
}

impl Formula {
    pub fn all(span: Span, parts: Vec<Self>) -> Self {
        Self { span, kind: FormulaKind::Junction(Quantifier::All, parts) }
    }

    /// Adds a conjunct.
    pub fn require(&mut self, conjunct: Self) {
        match &mut self.kind {
            FormulaKind::Junction(Quantifier::All, parts) => parts.push(conjunct),
            _ => *self = Self::all(self.span, vec![std::mem::take(self), conjunct]),
        }
    }

    /// The parts that `and` joins, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            FormulaKind::Junction(Quantifier::All, parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

/// The formula that always holds.
impl Default for Formula {
    fn default() -> Self {
        Self::all(Span::default(), Vec::new())
    }
}
