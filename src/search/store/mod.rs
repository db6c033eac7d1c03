//! Where searches keep their states.

mod pages;
mod table;
pub mod words;

pub use table::{Interned, StateId, StateTable};
