//! Tests through what users touch: `.space` files, the library and the command.

mod store;
pub mod support;
