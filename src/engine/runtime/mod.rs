//! The library that both executors call: boxed values, their memory, and the routines that work on them.
//!
//! # Safety
//!
//! A boxed value is one word, which is a number or the address of a [`Block`]. It is *live* if it has the type or the
//! shape that comes with it, and the [`Scratch`] or the [`Heap`] that holds its blocks has not freed them. Every
//! function that follows such an address is `unsafe`, and asks for live values.

// The functions here hand that one promise on to each other, so a block around each call would say nothing new.
#![allow(unsafe_op_in_unsafe_fn)]

mod block;
mod context;
mod decode;
mod encode;
mod extents;
mod heap;
mod order;
mod portable;
pub mod routines;
mod scratch;

pub use block::{Block, peek, poke};
pub(crate) use context::{Context, DfsRecord, Field, Stop};
pub use encode::VariantId;
pub use extents::{count_items, flatten, least_shape, packed_bits, rank_of};
pub use heap::{Contents, Heap};
pub use scratch::Scratch;
