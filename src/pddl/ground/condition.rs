//! Conditions without variables.

use super::AtomId;
use crate::limits::deeper;
use crate::pddl::lifted::Sign;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub atom: AtomId,
    pub sign: Sign,
}

/// All the literals must hold, and one alternative of each disjunction. Where a condition may be impossible, it is an
/// `Option`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroundCondition {
    pub literals: Vec<Literal>,
    /// Each has at least two alternatives.
    pub disjunctions: Vec<Vec<GroundCondition>>,
}

impl Literal {
    pub fn opposite(self) -> Self {
        Self { sign: self.sign.opposite(), ..self }
    }
}

impl GroundCondition {
    pub fn is_true(&self) -> bool {
        self.literals.is_empty() && self.disjunctions.is_empty()
    }

    /// The disjunction of the alternatives.
    pub fn any(alternatives: Vec<Self>) -> Option<Self> {
        if alternatives.iter().any(Self::is_true) {
            return Some(Self::default());
        }
        let mut flat = Vec::with_capacity(alternatives.len());
        for mut alternative in alternatives {
            match &mut alternative.disjunctions[..] {
                [nested] if alternative.literals.is_empty() => flat.append(nested),
                _ => flat.push(alternative),
            }
        }
        if flat.len() <= 1 { flat.pop() } else { Some(Self { literals: Vec::new(), disjunctions: vec![flat] }) }
    }

    /// Adds another condition, and says whether that one is possible.
    pub fn require(&mut self, other: Option<Self>) -> bool {
        let Some(other) = other else { return false };
        self.literals.extend(other.literals);
        self.disjunctions.extend(other.disjunctions);
        true
    }

    pub fn negation(&self) -> Option<Self> {
        let denied = self.literals.iter().map(|literal| Self { literals: vec![literal.opposite()], ..Self::default() });
        let failed = self.disjunctions.iter().filter_map(|alternatives| {
            let mut none = Self::default();
            alternatives.iter().all(|alternative| none.require(alternative.negation())).then_some(none)
        });
        Self::any(denied.chain(failed).collect())
    }

    /// Whether every literal in it passes a test, however deep it lies.
    pub fn all_literals(&self, test: &mut impl FnMut(Literal) -> bool) -> bool {
        self.literals.iter().all(|&literal| test(literal))
            && self.disjunctions.iter().flatten().all(|alternative| deeper(|| alternative.all_literals(test)))
    }

    /// The atoms that it needs to be true, whichever alternatives hold.
    pub fn required_atoms(&self) -> impl Iterator<Item = AtomId> + Clone {
        self.literals.iter().filter(|literal| literal.sign == Sign::Positive).map(|literal| literal.atom)
    }
}
