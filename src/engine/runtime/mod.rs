//! The library that both executors call: boxed values, their memory, and the routines that work on them.

mod block;
mod codec;
mod context;
mod heap;
mod order;
pub mod routines;
mod scratch;

pub use block::{Block, peek, poke};
pub(crate) use context::{Context, DfsRecord, Field, Stop};
pub use heap::Heap;
pub use scratch::Scratch;
