//! What a problem says of its states, so that fewer need be searched.

use super::{BitField, Word};
use crate::diagnostic::Span;
use crate::kind::Direction;
use crate::limits::Halt;

/// A problem's dominance and symmetry. Only the accumulators are proved.
#[derive(Default)]
pub struct Claims {
    /// Of two states that agree in all other bits, one that is at least as good in each of these fields, and was
    /// reached at no greater cost, makes the other needless.
    pub preferences: Vec<Preference>,
    /// The same, for fields of an optimisation that affect nothing but its objective.
    pub accumulators: Vec<Preference>,
    pub classifier: Option<Box<dyn Classifier>>,
    /// Where `prefer` and `canonical` are written.
    pub spans: Vec<(Assumption, Span)>,
}

/// A field of which less, or more, is never worse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preference {
    pub field: BitField,
    pub scale: Scale,
    pub direction: Direction,
}

/// How the bits of a field are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Unsigned,
    Signed,
    Float,
    /// By inclusion.
    Set,
}

/// Sorts states into classes, within which they are interchangeable.
pub trait Classifier {
    /// Replaces `key` with some words that are equal just for the states of one class. Every key has as many.
    fn key(&mut self, state: &[Word], key: &mut Vec<Word>) -> Result<(), Halt>;
}

/// Something that the user has claimed, and that a result may rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Assumption {
    Heuristic,
    Prefer,
    Canonical,
}

impl Claims {
    /// Those that are not proved.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let prefer = (!self.preferences.is_empty()).then_some(Assumption::Prefer);
        prefer.into_iter().chain(self.classifier.as_ref().map(|_| Assumption::Canonical)).collect()
    }

    /// Keeps the accumulators, and the claims that are among the assumptions.
    pub fn keeping(mut self, assumptions: &[Assumption]) -> Self {
        self.preferences.retain(|_| assumptions.contains(&Assumption::Prefer));
        self.classifier.take_if(|_| !assumptions.contains(&Assumption::Canonical));
        self
    }
}

impl std::fmt::Display for Assumption {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Heuristic => "the heuristic",
            Self::Prefer => "`prefer`",
            Self::Canonical => "`canonical`",
        })
    }
}
