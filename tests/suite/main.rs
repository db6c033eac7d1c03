//! Tests through what users touch: `.space` files, the library and the command.

mod format;
mod fuzz;
mod games;
mod large_paths;
mod optimisers;
mod paths;
mod reductions;
mod store;
pub mod support;
