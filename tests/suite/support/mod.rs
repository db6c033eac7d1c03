//! What several tests share.

pub mod command;
pub mod graph;
pub mod mutate;
