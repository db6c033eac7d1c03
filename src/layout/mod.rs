//! How values lie in memory, once the bounds of their types are known.
//!
//! A value has two forms. *Boxed*, it is one word: a number, or a pointer to a block of boxed values. *Packed*, it
//! takes only the bits that its ranges need. States are packed; the runtime library sees only boxed values.

mod alphabet;
mod declared;
mod guess;
mod guesser;
mod ranks;
mod samples;
mod shape;
mod storage;

pub use alphabet::Alphabet;
pub use declared::Types;
pub use guess::Guess;
pub use guesser::Guesser;
pub use ranks::{Arithmetic, Immediate};
pub use samples::Samples;
pub use shape::{Collection, Home, Order, Shape};
pub use storage::{Storage, field_offsets};
