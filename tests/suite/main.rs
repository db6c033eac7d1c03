//! Tests through what users touch: `.space` files, the library and the command.
