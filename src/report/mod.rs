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
pub use comparison::{Comparison, Contender, Ending};
pub use table::Table;
pub(crate) use table::TableFormat;
pub(crate) use text::PathColumns;
pub use trace::{Language, Trace};
