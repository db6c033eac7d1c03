//! Tests through what users touch: `.space` files, the library and the command.

mod accepted;
mod analysis;
mod checker;
mod codes;
mod command;
mod data;
mod destinations;
#[cfg(feature = "lsp")]
mod editor;
mod example_formats;
mod examples;
mod faulty_heuristics;
mod foreign_states;
mod format;
mod fuzz;
mod games;
mod graph_files;
mod guidance;
mod hints;
mod language;
mod large_paths;
mod manual;
mod misleading_results;
mod mistakes;
mod optimisers;
mod path_commands;
mod paths;
mod pddl;
mod pictures;
mod playing;
mod problems;
mod programs;
mod reductions;
mod runtime;
pub mod support;
mod tables;
