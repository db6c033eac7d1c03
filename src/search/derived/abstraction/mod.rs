//! Admissible heuristics from abstractions: pattern databases, added up by saturated cost partitioning.
//!
//! The task's variables and tokens are its [`factors`]. A [`pattern`] keeps a few of them, and its [`projection`] is
//! small enough to solve outright. [`cost_partitioning`] makes the distances of many projections additive; [`database`]
//! stores them, and [`lookup`] reads them during a search. The [`builder`] chooses the [`patterns`], in rounds.

mod builder;
mod cost_partitioning;
mod database;
mod factors;
mod goal_states;
mod labels;
mod local_labels;
mod lookup;
mod pattern;
mod patterns;
mod pool;
mod projection;
mod race;
mod samples;

pub use builder::TableBuilder;
pub use lookup::{Lookup, Tables};
