//! Outcomes and traces as text, tables and JSON.

mod amount;
mod comparison;
mod json;
mod names;
mod plan;
mod table;
mod text;
mod trace;
mod tree;

pub use amount::Amount;
pub(crate) use comparison::{Comparison, Contender};
pub use table::Table;
pub(crate) use text::PathColumns;
pub use trace::{Language, Trace};
