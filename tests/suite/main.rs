//! Tests through what users touch: `.space` files, the library and the command.

mod analysis;
mod checker;
mod codes;
mod command;
mod data;
#[cfg(feature = "lsp")]
mod editor;
mod examples;
mod format;
mod fuzz;
mod games;
mod language;
mod large_paths;
mod manual;
mod mistakes;
mod optimisers;
mod path_commands;
mod paths;
mod pictures;
mod playing;
mod problems;
mod programs;
mod reductions;
mod runtime;
pub mod support;
