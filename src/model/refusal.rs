//! Why there is no model.

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Limit};

/// Why no model was made.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// At least one error, and any warnings.
    #[error("{}", .0.iter().map(Diagnostic::render).format("\n"))]
    Mistakes(Vec<Diagnostic>),
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Mistakes(vec![error])
    }
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Error(error) => error.into(),
        }
    }
}
