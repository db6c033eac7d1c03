//! The library that both executors call: boxed values, their memory, and the routines that work on them.

mod block;
mod codec;
mod context;
mod heap;
mod order;
pub mod routines;
mod scratch;

pub use block::{Block, peek, poke};
pub(crate) use context::{Context, Field, Stop, Tally};
pub use heap::Heap;
pub use scratch::Scratch;

/// Runs work that recurses over a value, which may be nested to any depth.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
