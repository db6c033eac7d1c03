//! Built-in functions of fixed types. One entry here is all that a new one needs.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{MOST_ITEMS, Type, too_many_items};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Watch};
use crate::text::normal;
use crate::value::Value;

/// Entries may share a name; a call takes the first whose parameters fit.
#[derive(Debug)]
pub struct LibraryFunction {
    pub name: &'static str,
    pub body: LibraryBody,
}

#[derive(Debug)]
pub enum LibraryBody {
    /// It maps a `float` to a `float`. A NaN is a run-time error.
    Real(fn(f64) -> f64),
    Values {
        signature: fn() -> (Vec<Type>, Type),
        apply: Apply,
    },
}

/// Whatever may take long, or make more than it is given, keeps to the limits of the watch.
type Apply = fn(&[Value], &Watch) -> Result<Value, Halt>;

pub static LIBRARY: &[LibraryFunction] = &[
    real("exp", f64::exp),
    real("ln", f64::ln),
    real("sin", f64::sin),
    real("cos", f64::cos),
    real("tan", f64::tan),
    real("asin", f64::asin),
    real("acos", f64::acos),
    real("atan", f64::atan),
    function("int", || (vec![Type::Str], Type::INT), int),
    function("float", || (vec![Type::Str], Type::FLOAT), float),
    function("words", || (vec![Type::Str], Type::list(Type::Str)), words),
    function("ints", || (vec![Type::Str], Type::list(Type::INT)), ints),
    function("lower", || (vec![Type::Str], Type::Str), |args, _| Ok(in_normal_form(&text(&args[0]).to_lowercase()))),
    function("upper", || (vec![Type::Str], Type::Str), |args, _| Ok(in_normal_form(&text(&args[0]).to_uppercase()))),
    function("split", || (vec![Type::Str, Type::Str], Type::list(Type::Str)), split),
    function("join", || (vec![Type::list(Type::Str), Type::Str], Type::Str), join),
    function("grid", || (vec![Type::list(Type::Str), Type::INT], Type::Str), grid),
];

impl LibraryFunction {
    /// Returns the types of the parameters, and that of the result.
    pub fn signature(&self) -> (Vec<Type>, Type) {
        match self.body {
            LibraryBody::Real(_) => (vec![Type::FLOAT], Type::FLOAT),
            LibraryBody::Values { signature, .. } => signature(),
        }
    }
}

impl PartialEq for LibraryFunction {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

const fn real(name: &'static str, apply: fn(f64) -> f64) -> LibraryFunction {
    LibraryFunction { name, body: LibraryBody::Real(apply) }
}

const fn function(name: &'static str, signature: fn() -> (Vec<Type>, Type), apply: Apply) -> LibraryFunction {
    LibraryFunction { name, body: LibraryBody::Values { signature, apply } }
}

fn bad_argument(message: String) -> Halt {
    Diagnostic::error("bad-argument", message).into()
}

fn text(argument: &Value) -> &str {
    let Value::Str(text) = argument else { unreachable!("the signature asks for a string") };
    text
}

fn items(argument: &Value) -> &[Value] {
    let Value::List(items) = argument else { unreachable!("the signature asks for a list") };
    items
}

fn parse<T: std::str::FromStr>(argument: &Value, wanted: &str) -> Result<T, Halt> {
    text(argument).trim().parse().map_err(|_| bad_argument(format!("{argument} is not {wanted}")))
}

fn int(args: &[Value], _: &Watch) -> Result<Value, Halt> {
    parse(&args[0], "a whole number").map(Value::Int)
}

fn float(args: &[Value], _: &Watch) -> Result<Value, Halt> {
    match parse::<f64>(&args[0], "a number")? {
        number if number.is_nan() => Err(bad_argument(format!("{} is not a number", args[0]))),
        number => Ok(Value::Float(number)),
    }
}

fn words(args: &[Value], watch: &Watch) -> Result<Value, Halt> {
    strings(text(&args[0]).split_whitespace(), watch)
}

/// A minus right after a digit parts two numbers, as in a date or in `2-4`.
fn ints(args: &[Value], watch: &Watch) -> Result<Value, Halt> {
    let mut rest = text(&args[0]);
    let mut numbers = Vec::new();
    while let Some(first) = rest.find(|sign: char| sign.is_ascii_digit()) {
        watch.poll()?;
        let end = rest.len() - rest[first..].trim_start_matches(|sign: char| sign.is_ascii_digit()).len();
        let has_sign = rest[..first].ends_with('-') && (first > 1 || numbers.is_empty());
        numbers.push(int(&[Value::str(&rest[first - usize::from(has_sign)..end])], watch)?);
        rest = &rest[end..];
    }
    Ok(Value::List(numbers))
}

fn in_normal_form(text: &str) -> Value {
    Value::str(normal(text))
}

fn split(args: &[Value], watch: &Watch) -> Result<Value, Halt> {
    match text(&args[1]) {
        "" => Err(bad_argument("`split` needs a separator that is not empty".into())),
        separator => strings(text(&args[0]).split(separator), watch),
    }
}

fn strings<'a>(pieces: impl Iterator<Item = &'a str>, watch: &Watch) -> Result<Value, Halt> {
    Ok(Value::List(pieces.map(|piece| watch.poll().map(|()| Value::str(piece))).try_collect()?))
}

fn join(args: &[Value], watch: &Watch) -> Result<Value, Halt> {
    let pieces = items(&args[0]).iter().map(text);
    let separator = text(&args[1]);
    let separators = pieces.len().saturating_sub(1).saturating_mul(separator.chars().count());
    make_room(pieces.clone().map(|piece| piece.chars().count()).fold(separators, usize::saturating_add), watch)?;
    concatenated(Itertools::intersperse(pieces, separator), watch)
}

fn grid(args: &[Value], watch: &Watch) -> Result<Value, Halt> {
    let Value::Int(columns @ 1..) = args[1] else {
        return Err(bad_argument(format!("`grid` needs at least 1 column, not {}", args[1])));
    };
    let cells = items(&args[0]).iter().map(text);
    let width = cells.clone().map(str::width).max().unwrap_or(0);
    let lengths = cells.clone().map(|cell| width - cell.width() + cell.chars().count());
    make_room(lengths.fold(cells.len().saturating_sub(1), usize::saturating_add), watch)?;
    let spaces = " ".repeat(width);
    let pieces = cells.zip(0..).flat_map(|(cell, position)| {
        let gap = match position {
            0 => "",
            _ if position % columns == 0 => "\n",
            _ => " ",
        };
        [gap, &spaces[cell.width()..], cell]
    });
    concatenated(pieces, watch)
}

/// Refuses a string before it is made, since it may be as long as the product of the arguments.
fn make_room(characters: usize, watch: &Watch) -> Result<(), Halt> {
    // A character takes a byte or more here, and then a word in the runtime.
    watch.reserve(characters.saturating_mul(9))?;
    if characters > MOST_ITEMS {
        return Err(too_many_items(characters).into());
    }
    Ok(())
}

fn concatenated<'a>(pieces: impl Iterator<Item = &'a str>, watch: &Watch) -> Result<Value, Halt> {
    Ok(Value::str(pieces.map(|piece| watch.poll().map(|()| piece)).collect::<Result<String, _>>()?))
}
