//! Where searches keep their states.

mod groups;
mod pages;
mod table;
pub mod words;

pub use groups::Groups;
pub use table::{Interned, StateId, StateTable};
