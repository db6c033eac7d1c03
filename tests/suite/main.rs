//! Tests through what users touch: `.space` files, the library and the command.

mod large_paths;
mod games;
mod optimisers;
mod paths;
mod reductions;
mod store;
pub mod support;
