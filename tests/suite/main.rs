//! Tests through what users touch: `.space` files, the library and the command.

mod checker;
#[cfg(feature = "lsp")]
mod editor;
mod format;
mod fuzz;
mod games;
mod large_paths;
mod mistakes;
mod optimisers;
mod paths;
mod reductions;
mod store;
pub mod support;
