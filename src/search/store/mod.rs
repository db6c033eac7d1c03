//! Where searches keep their states.

mod groups;
mod line;
mod pages;
mod table;
pub mod words;

pub use groups::Groups;
pub use line::Line;
pub use table::{Interned, StateId, StateTable};
