//! Admissible heuristics from abstractions: pattern databases, added up by saturated cost partitioning.
//!
//! The task's variables and tokens are its [`factors`]. A [`pattern`] keeps a few of them, and its [`projection`] is
//! small enough to solve outright. [`cost_partitioning`] makes the distances of many projections additive, and
//! [`optimal`] does so in the best way for small ones; [`alternatives`] has a partition for each way to meet the goal.
//! [`database`] stores them, and [`lookup`] and [`dense`] read them during a search. The [`builder`] chooses the
//! [`patterns`], in rounds, and [`selection`] keeps what is worth looking up.

mod alternatives;
mod builder;
mod cost_partitioning;
mod database;
mod dense;
mod dijkstra;
mod distances;
mod factors;
mod large_patterns;
mod local_labels;
mod lookup;
mod optimal;
mod pattern;
mod patterns;
mod pool;
mod projection;
mod race;
mod round;
mod samples;
mod selection;
mod surcharges;
mod tables;

pub use builder::TableBuilder;
pub use dense::{DenseLookup, DenseTables, Probe, Ranks};
pub use lookup::Lookup;
pub use samples::{Experience, Starts};
pub use tables::Tables;
