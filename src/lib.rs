//! A declarative language for search problems, compiled to native code.

pub mod analysis;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod data;
pub mod diagnostic;
mod engine;
pub mod format;
pub mod ir;
mod kernel;
pub mod kind;
mod layout;
pub mod limits;
mod lower;
#[cfg(feature = "lsp")]
pub mod lsp;
pub mod model;
mod optimise;
pub mod picture;
pub mod report;
pub mod search;
pub mod syntax;
pub mod text;
pub mod value;
