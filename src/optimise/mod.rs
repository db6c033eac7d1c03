//! Makes kernel code better: as it is built, by folding, range analysis and sharing; and once it is whole, by
//! turning short branches into selects and dropping what is dead.

mod bits;
mod builder;
mod dominators;
mod flow;
mod fold;
mod liveness;
mod ranges;
mod shuffle;
mod swar;
#[cfg(test)]
mod tests;
mod verify;

pub use builder::{Builder, Checkpoint, Memory};

/// How a piece of a program is compiled. Both ways give the same results, and fail on the same inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// When optimised code fails, it says only that it did.
    #[default]
    Optimised,
    /// The code is as written, with every check in place. When it fails it says where and why.
    Unoptimised,
}
