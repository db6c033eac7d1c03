//! Costs and values as they are printed: whole ones exactly, and without a point.

use std::fmt::{self, Display, Formatter};
use std::ops::Add;

use serde::{Serialize, Serializer};

use crate::search::{Cost, EXACT_BELOW, Solution};
use crate::value::Value;

/// A cost or value as it is reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// Exact, also where a sum is too large for a [`Cost`] to be.
    Whole(i128),
    Real(f64),
}

impl<S, M> Solution<S, M> {
    /// The cost of a path, a tree or a policy; the value of a best state or a game; 0 for an assignment.
    pub fn amount(&self) -> Amount {
        match self {
            Self::Path(path) => path.total(),
            Self::Tree(tree) => tree.totals()[0],
            _ => self.cost().into(),
        }
    }
}

impl Amount {
    /// The nearest float.
    pub fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }
}

impl From<Cost> for Amount {
    fn from(cost: Cost) -> Self {
        if cost.fract() == 0.0 && cost.abs() <= EXACT_BELOW { Self::Whole(cost as i128) } else { Self::Real(cost) }
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) if a.checked_add(b).is_some() => Self::Whole(a + b),
            _ => Self::Real(self.real() + other.real()),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Whole(whole) => write!(out, "{whole}"),
            Self::Real(real) if real.is_infinite() => out.write_str(if real > 0.0 { "∞" } else { "-∞" }),
            Self::Real(real) => {
                // Ten digits hide the rounding in a sum such as 0.1 + 0.2.
                let rounded: f64 = format!("{real:.9e}").parse().unwrap_or(real);
                if (1e-4..1e10).contains(&rounded.abs()) {
                    write!(out, "{rounded}")
                } else {
                    write!(out, "{rounded:e}")
                }
            }
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Whole(whole) => json.serialize_i128(whole),
            Self::Real(real) => Value::Float(real).serialize(json),
        }
    }
}
