//! The routines that search, print and take apart strings.

use std::fmt;

use itertools::Itertools;

use crate::engine::runtime::Block;
use crate::ir::{LibraryBody, LibraryFunction, Type};
use crate::kernel::Word;
use crate::layout::Alphabet;
use crate::limits::{Halt, Limit, Watch};
use crate::value::Value;

routines! {
    /// Returns the first position of a part in a text, or else -1.
    FIND_SUBSTRING(context, text: Block, part: Block) {
        for position in 0..=text.len() {
            if text.items()[position..].starts_with(part.items()) {
                return Ok(position as Word);
            }
            context.watch.poll()?;
        }
        Ok(Word::MAX)
    }

    RANK_OF_STRING(_context, text: Block, alphabet: &Alphabet) {
        Ok(alphabet.rank_of(text.items()) as Word)
    }

    /// Prints a value other than a string.
    PRINT(context, value: Word, ty: &Type) {
        let text = printed(&context.decode(value, ty)?, &context.watch)?;
        Ok(context.encode_text(&text)?.0)
    }

    LIBRARY(context, function: &LibraryFunction, args: Block) {
        let LibraryBody::Values { signature, apply } = function.body else { unreachable!("`REAL` applies the others") };
        let (parameters, result) = signature();
        let args = args.items().iter().zip(&parameters);
        let args: Vec<_> = args.map(|(&arg, ty)| context.decode(arg, ty)).try_collect()?;
        let value = apply(&args, &context.watch).map_err(|halt| match halt {
            Halt::Limit(limit) => Stop::Limit(limit),
            Halt::Error(error) => Stop::Error(error.at(context.span())),
        })?;
        context.encode(&value, &result)
    }
}

/// Names are shared between values, so a text can be far longer than its value is large.
fn printed(value: &Value, watch: &Watch) -> Result<String, Limit> {
    struct Text<'w> {
        written: String,
        watch: &'w Watch,
        status: Result<(), Limit>,
    }

    impl fmt::Write for Text<'_> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.status = self.watch.poll();
            self.status.map(|()| self.written += piece).map_err(|_| fmt::Error)
        }
    }

    let mut text = Text { written: String::new(), watch, status: Ok(()) };
    let _ = fmt::write(&mut text, format_args!("{value}"));
    text.status.map(|()| text.written)
}
