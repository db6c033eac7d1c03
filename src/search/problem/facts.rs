//! What is known of a problem before any search.

use itertools::Itertools;

use super::Cost;
use crate::kind::Kind;
pub use crate::task::BitField;

/// What a strategy may know of a problem before it searches.
#[derive(Clone, Debug)]
pub struct Facts {
    pub kind: Kind,
    /// The words in a state; at least one.
    pub width: usize,
    pub costs: Costs,
    /// Whether there are any rules. An optimisation without them takes its neighbours from the variables.
    pub has_rules: bool,
    /// Whether estimates, objectives and payoffs are whole numbers wherever they are finite.
    pub has_whole_measures: bool,
    /// The parts of a state. Every bit outside them is zero. Empty if they are not known.
    pub variables: Vec<StateVariable>,
    /// The number of states, if they are named. They are then the words from 0 up to this.
    pub named_states: Option<usize>,
}

impl Facts {
    /// A problem of which nothing special is known.
    pub fn new(kind: Kind, width: usize) -> Self {
        Self {
            kind,
            width,
            costs: Costs::Real,
            has_rules: true,
            has_whole_measures: false,
            variables: Vec::new(),
            named_states: None,
        }
    }
}

/// What is known of the costs of moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Costs {
    /// Every move costs this.
    Constant(Cost),
    /// Every cost is a whole number.
    Whole,
    /// Nothing is known.
    Real,
}

/// A part of a state that can vary on its own.
#[derive(Clone, Debug, PartialEq)]
pub enum StateVariable {
    /// A `bool`, an enum or an integer range: a number from 0 to `last`. Near numbers are alike if it is `ordered`.
    Choice { field: BitField, last: u64, ordered: bool },
    /// A word that holds any `i64`.
    Int { word: usize },
    /// A word that holds the bits of a float from `low` to `high`, which may be infinite. It is never NaN or -0.0.
    Float { word: usize, low: f64, high: f64 },
    /// Fields that hold each number below their count once.
    Permutation(ItemFields),
    /// Fields that hold each of these values once. The values ascend.
    Arrangement { items: ItemFields, values: Vec<u64> },
    /// One bit for each value that the set may hold.
    Set(ItemFields),
    /// A bounded list: its length, and the variables of each slot. All bits of the slots past the length are zero.
    List { length: BitField, slots: Vec<Vec<StateVariable>> },
    /// A word that stands for an unbounded value, which only rules can change.
    Opaque { word: usize },
}

/// Equal fields side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemFields {
    pub first: BitField,
    pub count: usize,
}

impl Costs {
    /// The most that can be said of a list of all the costs.
    pub(crate) fn of(mut costs: impl Iterator<Item = Cost> + Clone) -> Self {
        if costs.clone().all_equal() {
            Self::Constant(costs.next().unwrap_or(1.0))
        } else if costs.all(|cost| cost.fract() == 0.0) {
            Self::Whole
        } else {
            Self::Real
        }
    }

    /// The cost of every move, if all have the same.
    #[inline]
    pub(crate) fn constant(self) -> Option<Cost> {
        if let Self::Constant(cost) = self { Some(cost) } else { None }
    }

    pub(crate) fn are_whole(self) -> bool {
        self == Self::Whole || self.constant().is_some_and(|cost| cost.fract() == 0.0)
    }

    /// Whether every move costs one whole number above 0, so that the cost of a path rises exactly with its length.
    pub(crate) fn count_steps(self) -> bool {
        self.constant().is_some_and(|cost| cost >= 1.0 && cost.fract() == 0.0)
    }
}

impl StateVariable {
    /// How many states the variables can make between them; roughly if very many, and perhaps infinite.
    pub fn count_states(variables: &[Self]) -> f64 {
        let count = |variable: &Self| match variable {
            Self::Choice { last, .. } => *last as f64 + 1.0,
            Self::Permutation(items) | Self::Arrangement { items, .. } => {
                (1..=items.count).map(|factor| factor as f64).product()
            }
            Self::Set(items) => (items.count as f64).exp2(),
            Self::List { slots, .. } => slots.iter().rfold(1.0, |longer, slot| 1.0 + Self::count_states(slot) * longer),
            Self::Int { .. } | Self::Float { .. } | Self::Opaque { .. } => f64::INFINITY,
        };
        variables.iter().map(count).product()
    }
}

impl ItemFields {
    #[inline]
    /// The field of one item.
    pub fn at(self, index: usize) -> BitField {
        BitField { offset: self.first.offset + index * self.first.bits as usize, ..self.first }
    }
}
