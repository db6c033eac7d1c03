//! A declarative language for search problems, compiled to native code.

pub mod analysis;
pub mod check;
pub mod data;
pub mod diagnostic;
pub mod format;
pub mod ir;
pub mod kind;
pub mod limits;
#[cfg(feature = "lsp")]
pub mod lsp;
pub mod model;
pub mod picture;
pub mod report;
pub mod search;
pub mod syntax;
pub mod text;
pub mod value;
