//! The driver: takes a file through the stages and gives a [`Problem`](crate::search::Problem).

pub mod answer;
mod inputs;
pub mod named;

pub use inputs::{Engine, Given, Inputs};
