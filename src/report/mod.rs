//! Outcomes and traces as text, tables and JSON.

mod amount;
mod closing;
mod comparison;
mod json;
mod names;
mod plan;
mod policy;
mod rules;
mod table;
mod text;
mod trace;
mod tree;

pub use amount::Amount;
pub use comparison::{Comparison, Contender, Ending};

pub(crate) use json::Shown;
pub use table::{Table, TableFormat};
pub(crate) use text::PathColumns;
pub use trace::Trace;

pub use crate::locale::Language;
