#![doc = include_str!("../docs/library.md")]
// An internal type that leaks into the API would also escape the lint for dead code.
#![warn(unnameable_types)]
// A few helpers of the private modules serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod diagnostic;
pub mod picture;
pub mod report;
pub mod search;

mod check;
mod collections;
mod data;
mod dataflow;
mod effort;
mod engine;
mod format;
mod ir;
mod kernel;
mod kind;
mod layout;
mod limits;
mod locale;
mod lower;
#[cfg(feature = "lsp")]
mod lsp;
mod model;
mod optimise;
mod pddl;
mod platform;
#[cfg(test)]
mod specimen;
mod syntax;
mod task;
mod text;
mod translate;
mod value;

// The generator of random programs is shared with the integration tests, which know the crate by its name.
#[cfg(test)]
extern crate self as spacec;

// No part of the API: the binary calls it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use data::FileSystem;
pub use diagnostic::Diagnostic;
pub use format::format;
pub use kind::{Direction, Kind};
pub use limits::{Halt, Limit, Watch};
pub use locale::Language;
pub use model::{Engine, Given, Inputs, Model, Refusal};
pub use search::{Optimal, Options, Outcome, Status};
pub use value::Value;
