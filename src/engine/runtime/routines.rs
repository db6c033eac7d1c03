//! The routines that compiled code calls for whatever is too long to write out in place.
//!
//! Any routine that can run long polls the limits. A routine that stops returns 0. Compiled code does not look for
//! that after a search or a comparison, where 0 is a harmless result; the call still ends as stopped.

use std::fmt;

use foldhash::HashMap;
use itertools::{EitherOrBoth, Itertools};

use super::{Block, Context, Stop};
use crate::diagnostic::Diagnostic;
use crate::engine::Procedure;
use crate::ir::{Binary, LibraryBody, LibraryFunction, Type};
use crate::kernel::{Routine, Word};
use crate::layout::{Collection, Shape};
use crate::limits::{Halt, Limit, Watch, deeper};
use crate::value::Value;

/// The deepest that recursive functions may call each other.
const DEEPEST_CALL: usize = 100_000;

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

macro_rules! routines {
    ($($(#[$doc:meta])* $name:ident($context:ident $(, $arg:ident: $ty:ty)*) $body:block)*) => {$(
        $(#[$doc])*
        pub static $name: Routine = {
            unsafe fn work($context: &mut Context $(, $arg: $ty)*) -> Result<Word, Stop> $body

            unsafe extern "C" fn code(context: Word, a: Word, b: Word, c: Word, d: Word, e: Word) -> Word {
                let mut words = [a, b, c, d, e].into_iter();
                // Compiled code passes its context and then live values of the declared types, and waits.
                let context = &mut *(context as *mut Context);
                $(let $arg = <$ty>::from_word(words.next().expect("a routine takes at most five arguments"));)*
                work(context $(, $arg)*).unwrap_or_else(|reason| context.stop(reason))
            }
            Routine { name: stringify!($name), code }
        };
    )*};
}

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
            return Err(context.error("too-deep", format!("the calls go more than {DEEPEST_CALL} deep; does the recursion end?")));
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

    /// Makes room for more items at the end of a list that one variable owns.
    EXTEND(context, list: Block, more: usize) {
        Ok(extend(context, list, more)?.0)
    }

    /// Keeps some consecutive items of a list that one variable owns. Its header moves up to them.
    TRIM(_context, list: Block, start: usize, len: usize) {
        let kept = Block(list.0 + 8 * start as Word);
        kept.resize(len, list.len() + list.spare() - start - len);
        Ok(kept.0)
    }

    /// A copy that shares no list, set or tuple with the original.
    COPY(context, value: Word, shape: &Shape) {
        copy(context, value, shape)
    }

    /// Copies words that may overlap.
    MOVE_WORDS(_context, to: Word, from: Word, words: usize) {
        std::ptr::copy(from as *const Word, to as *mut Word, words);
        Ok(0)
    }

    INTERN(context, value: Word, shape: &Shape) {
        context.intern(value, shape)
    }

    /// Gives -1, 0 or 1.
    COMPARE(context, a: Word, b: Word, shape: &Shape) {
        Ok(context.comparing(|order| order.compare(a, b, shape))? as i64 as Word)
    }

    SORTED(context, list: Block, item: &Shape) {
        let sorted = context.block_of(list.items())?;
        context.comparing(|order| order.sort(sorted.items_mut(), item))?;
        Ok(sorted.0)
    }

    TO_SET(context, list: Block, item: &Shape) {
        let set = context.block_of(list.items())?;
        set.resize(context.comparing(|order| order.sort_distinct(set.items_mut(), item))?, 0);
        Ok(set.0)
    }

    /// Returns the position of the least item, or 0 if there is none.
    LEAST(context, list: Block, item: &Shape) {
        let least = context.comparing(|order| list.items().iter().position_min_by(|&&a, &&b| order.compare(a, b, item)));
        Ok(least?.unwrap_or(0) as Word)
    }

    GREATEST(context, list: Block, item: &Shape) {
        let most = context.comparing(|order| list.items().iter().position_max_by(|&&a, &&b| order.compare(a, b, item)));
        Ok(most?.unwrap_or(0) as Word)
    }

    SUBSETS(context, set: Block) {
        list_choices(context, set.items().iter().copied().powerset(), "subsets")
    }

    /// A negative size reads as one that is too large.
    SUBSETS_OF_SIZE(context, set: Block, size: usize) {
        list_choices(context, set.items().iter().copied().combinations(size.min(set.len() + 1)), "subsets")
    }

    PERMUTATIONS(context, list: Block) {
        list_choices(context, list.items().iter().copied().permutations(list.len()), "permutations")
    }

    IS_MEMBER(context, set: Block, item: Word, shape: &Shape) {
        Ok(context.comparing(|order| order.find(set, item, shape))?.is_ok().into())
    }

    /// Adds an item to a set that one variable owns.
    INSERT(context, set: Block, item: Word, shape: &Shape) {
        let Err(position) = context.comparing(|order| order.find(set, item, shape))? else { return Ok(set.0) };
        let set = extend(context, set, 1)?;
        set.items_mut().copy_within(position..set.len() - 1, position + 1);
        set.items_mut()[position] = item;
        Ok(set.0)
    }

    /// Takes an item out of a set that one variable owns.
    REMOVE(context, set: Block, item: Word, shape: &Shape) {
        if let Ok(position) = context.comparing(|order| order.find(set, item, shape))? {
            set.items_mut().copy_within(position + 1.., position);
            set.resize(set.len() - 1, set.spare() + 1);
        }
        Ok(set.0)
    }

    /// The union, difference or intersection of two sets.
    COMBINE(context, a: Block, b: Block, item: &Shape, op: &Binary) {
        let result = context.allocate(a.len() + if *op == Binary::Union { b.len() } else { 0 }, 0)?;
        let keep = |sides| match (op, sides) {
            (Binary::Union, sides) => Some(sides.into_left()),
            (Binary::Difference, EitherOrBoth::Left(x)) | (Binary::Intersection, EitherOrBoth::Both(x, _)) => Some(x),
            _ => None,
        };
        let len = context.comparing(|order| {
            let merged = a.items().iter().merge_join_by(b.items(), |&&x, &&y| order.compare(x, y, item));
            result.items_mut().iter_mut().set_from(merged.filter_map(keep).copied())
        })?;
        result.resize(len, 0);
        Ok(result.0)
    }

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

    LOOK_UP(context, groups: &HashIndex, key: Word) {
        Ok(groups.rows.get(&context.find_interned(key, &groups.key)?).unwrap_or(&groups.none).0)
    }

    /// Prints a value other than a string.
    PRINT(context, value: Word, ty: &Type) {
        let text = printed(&context.decode(value, ty)?, &context.watch)?;
        Ok(context.encode_text(&text)?.0)
    }

    LIBRARY(context, function: &LibraryFunction, args: Block) {
        let LibraryBody::Values { signature, apply } = function.body else { unreachable!("`REAL` applies the others") };
        let (parameters, result) = signature();
        let args: Vec<_> = args.items().iter().zip(&parameters).map(|(&arg, ty)| context.decode(arg, ty)).try_collect()?;
        let value = apply(&args, &context.watch).map_err(|halt| match halt {
            Halt::Limit(limit) => Stop::Limit(limit),
            Halt::Error(error) => Stop::Error(error.at(context.span())),
        })?;
        context.encode(&value, &result)
    }

    REAL(_context, function: &fn(f64) -> f64, x: f64) {
        Ok(function(x).to_bits())
    }

    FLOAT_POWER(_context, base: f64, exponent: f64) {
        // The language has one zero, and a negative power would tell the two apart.
        Ok((base + 0.0).powf(exponent).to_bits())
    }

    /// Rounds the exact quotient down, so that it agrees with the remainder. `a / b` may have been rounded up to a
    /// whole number: the float 0.1 is a little more than a tenth, so it goes into 1 only nine times.
    FLOAT_FLOOR_DIVIDE(_context, a: f64, b: f64) {
        let quotient = (a / b).floor();
        let rest = if quotient == 0.0 { a } else { quotient.mul_add(-b, a) };
        Ok(if quotient.is_finite() && has_other_sign(rest, b) { quotient - 1.0 } else { quotient }.to_bits())
    }

    FLOAT_MODULO(_context, a: f64, b: f64) {
        let rest = a % b;
        Ok(if has_other_sign(rest, b) { rest + b } else { rest }.to_bits())
    }

    /// The exponent is not negative.
    INT_POWER(context, base: Word, exponent: Word) {
        // Only 0, 1 and -1 survive a large exponent, and then only its parity counts.
        let power = (base as i64).checked_pow(exponent.min(64 + exponent % 2) as u32);
        let overflow = || context.error("overflow", format!("{} ^ {exponent} does not fit an int", base as i64));
        Ok(power.ok_or_else(overflow)? as Word)
    }
}

fn has_other_sign(rest: f64, divisor: f64) -> bool {
    rest != 0.0 && (rest < 0.0) != (divisor < 0.0)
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

/// `choices` must know its length, as far as a `usize` can.
unsafe fn list_choices(
    context: &mut Context,
    choices: impl Iterator<Item = Vec<Word>>,
    noun: &str,
) -> Result<Word, Stop> {
    let count = choices.size_hint().0;
    let most = Collection::MOST_LISTED as usize;
    if count > most {
        return Err(
            context.error("too-many-items", format!("there are too many {noun} to go through; the limit is {most}"))
        );
    }
    let list = context.allocate(count, 0)?;
    for (item, choice) in list.items_mut().iter_mut().zip_eq(choices) {
        context.watch.poll()?;
        *item = context.block_of(&choice)?.0;
    }
    Ok(list.0)
}

unsafe fn extend(context: &mut Context, list: Block, more: usize) -> Result<Block, Stop> {
    let len = list.len() + more;
    if let Some(spare) = list.spare().checked_sub(more) {
        list.resize(len, spare);
        return Ok(list);
    }
    let longer = context.allocate(len, len + 8)?;
    longer.items_mut()[..list.len()].copy_from_slice(list.items());
    Ok(longer)
}

unsafe fn copy(context: &mut Context, value: Word, shape: &Shape) -> Result<Word, Stop> {
    let fields: &[Shape] = match shape {
        Shape::Tuple(fields) => fields,
        Shape::Collection(collection) => std::slice::from_ref(&collection.item),
        _ => return Ok(value),
    };
    let block = context.block_of(Block(value).items())?;
    if !fields.iter().all(Shape::is_number) {
        for (item, shape) in block.items_mut().iter_mut().zip(fields.iter().cycle()) {
            *item = copy(context, *item, shape)?;
        }
    }
    Ok(block.0)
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
