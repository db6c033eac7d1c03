//! Heuristics from the delete relaxation, in which a variable keeps its old values when it gains a new one.

mod ff;
mod graph;
mod landmarks;
mod lm_cut;

pub use ff::RelaxedPlanner;
pub use graph::RelaxedTask;
pub use landmarks::Landmarks;
pub use lm_cut::LandmarkCut;
