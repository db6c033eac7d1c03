//! Where searches keep their states.

mod groups;
mod keys;
mod line;
mod orders;
mod pages;
mod ranking;
mod table;
mod visited;
pub mod words;

pub use groups::Groups;
pub use line::Line;
pub use pages::{Pages, prefetch};
pub use ranking::Ranking;
pub use table::{Interned, StateId, StateTable};
pub use visited::Visited;
