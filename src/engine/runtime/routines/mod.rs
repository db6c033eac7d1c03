//! The routines that compiled code calls for whatever is too long to write out in place.
//!
//! Any routine that can run long polls the limits. A routine that stops returns 0. Compiled code does not look for
//! that after a search or a comparison, where 0 is a harmless result; the call still ends as stopped.

use foldhash::{HashMap, HashSet};

use super::Block;
use crate::diagnostic::Diagnostic;
use crate::engine::Procedure;
use crate::ir::Type;
use crate::kernel::Word;
use crate::layout::Shape;
use crate::limits::deeper;

/// The deepest that recursive functions may call each other.
pub const DEEPEST_CALL: usize = 100_000;

/// A run-time error, with a `{}` in its message for each value that it shows.
pub struct ErrorTemplate {
    pub code: &'static str,
    pub message: String,
    pub help: Option<&'static str>,
    pub shown: Vec<Type>,
}

/// The rows of some constant data that have each key.
pub struct HashIndex {
    pub key: Shape,
    pub rows: HashMap<Word, Block>,
    pub none: Block,
}

/// Declares routines, each with the glue that turns the words of a call into its arguments.
macro_rules! routines {
    ($($(#[$doc:meta])* $name:ident($context:ident $(, $arg:ident: $ty:ty)*) $body:block)*) => {$(
        $(#[$doc])*
        pub static $name: crate::kernel::Routine = {
            use crate::engine::runtime::routines::FromWord;
            use crate::engine::runtime::{Context, Stop};

            unsafe fn work($context: &mut Context $(, $arg: $ty)*) -> Result<Word, Stop> $body

            unsafe extern "C" fn code(context: Word, a: Word, b: Word, c: Word, d: Word, e: Word) -> Word {
                let mut words = [a, b, c, d, e].into_iter();
                // Compiled code passes its context and then live values of the declared types, and waits.
                let context = &mut *(context as *mut Context);
                $(let $arg = <$ty>::from_word(words.next().expect("a routine takes at most five arguments"));)*
                work(context $(, $arg)*).unwrap_or_else(|reason| context.stop(reason))
            }
            crate::kernel::Routine { name: stringify!($name), code }
        };
    )*};
}

mod collections;
mod distinct;
mod numbers;
mod sets;
mod text;

pub use collections::*;
pub use distinct::*;
pub use numbers::*;
pub use sets::*;
pub use text::*;

routines! {
    RAISE(context, template: &ErrorTemplate, values: Block) {
        let mut message = String::new();
        let mut shown = values.items().iter().zip(&template.shown);
        for piece in template.message.split("{}") {
            message += piece;
            if let Some((&word, ty)) = shown.next() {
                message += &context.decode(word, ty)?.brief();
            }
        }
        match context.error(template.code, message) {
            Stop::Error(error) => Err(Stop::Error(template.help.into_iter().fold(error, Diagnostic::help))),
            other => Err(other),
        }
    }

    /// `nests` is 1 for a recursive function, and otherwise 0.
    INVOKE(context, procedure: &Procedure, arguments: Word, nests: usize) {
        if context.depth >= DEEPEST_CALL {
            let message = format!("the calls go more than {DEEPEST_CALL} deep; does the recursion end?");
            return Err(context.error("too-deep", message));
        }
        context.watch.poll()?;
        context.depth += nests;
        let result = deeper(|| procedure.run(context, [arguments, 0, 0, 0, 0]));
        context.depth -= nests;
        Ok(result)
    }

    ALLOCATE(context, len: usize) {
        Ok(context.allocate(len, 0)?.0)
    }

    /// Copies words that may overlap.
    MOVE_WORDS(_context, to: Word, from: Word, words: usize) {
        std::ptr::copy(from as *const Word, to as *mut Word, words);
        Ok(0)
    }

    INTERN(context, value: Word, shape: &Shape) {
        context.intern(value, shape)
    }

    HAS_WORD(_context, words: &HashSet<Word>, word: Word) {
        Ok(words.contains(&word).into())
    }

    LOOK_UP(context, index: &HashIndex, key: Word) {
        Ok(index.rows.get(&context.find_interned(key, &index.key)?).unwrap_or(&index.none).0)
    }
}

trait FromWord {
    /// # Safety
    /// For a reference, the word must be the address of a live value of the type.
    unsafe fn from_word(word: Word) -> Self;
}

impl<T> FromWord for &T {
    unsafe fn from_word(word: Word) -> Self {
        &*(word as *const T)
    }
}

macro_rules! from_word {
    ($($ty:ty => $convert:expr),*) => {$(
        impl FromWord for $ty {
            unsafe fn from_word(word: Word) -> Self {
                $convert(word)
            }
        }
    )*};
}

from_word!(Word => std::convert::identity, usize => |word| word as usize, f64 => f64::from_bits, Block => Block);
