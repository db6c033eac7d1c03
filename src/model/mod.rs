//! The driver: takes a file through the stages and gives a [`Problem`](crate::search::Problem).

pub mod answers;
mod inputs;

pub use inputs::{Engine, Given, Inputs};
