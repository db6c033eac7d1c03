//! Built-in functions of fixed types. One entry here is all that a new one needs.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::Type;
use crate::text::padding;
use crate::value::Value;

/// Entries may share a name; a call takes the first whose parameters fit.
#[derive(Debug)]
pub struct LibraryFunction {
    pub name: &'static str,
    pub body: LibraryBody,
}

#[derive(Debug)]
pub enum LibraryBody {
    /// From a `float` to a `float`. A NaN is a run-time error.
    Real(fn(f64) -> f64),
    Values {
        signature: fn() -> (Vec<Type>, Type),
        apply: fn(&[Value]) -> Result<Value, String>,
    },
}

pub static LIBRARY: &[LibraryFunction] = &[
    real("exp", f64::exp),
    real("ln", f64::ln),
    real("sin", f64::sin),
    real("cos", f64::cos),
    real("tan", f64::tan),
    real("asin", f64::asin),
    real("acos", f64::acos),
    real("atan", f64::atan),
    function("int", || (vec![Type::Str], Type::INT), |args| parse(&args[0], "a whole number").map(Value::Int)),
    function("float", || (vec![Type::Str], Type::FLOAT), |args| parse_float(&args[0])),
    function(
        "words",
        || (vec![Type::Str], Type::list(Type::Str)),
        |args| Ok(strings(args[0].bare().split_whitespace())),
    ),
    function("split", || (vec![Type::Str, Type::Str], Type::list(Type::Str)), split),
    function("join", || (vec![Type::list(Type::Str), Type::Str], Type::Str), join),
    function("grid", || (vec![Type::list(Type::Str), Type::INT], Type::Str), grid),
];

impl LibraryFunction {
    /// The types of the parameters, and that of the result.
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

const fn function(
    name: &'static str,
    signature: fn() -> (Vec<Type>, Type),
    apply: fn(&[Value]) -> Result<Value, String>,
) -> LibraryFunction {
    LibraryFunction { name, body: LibraryBody::Values { signature, apply } }
}

fn parse<T: std::str::FromStr>(text: &Value, wanted: &str) -> Result<T, String> {
    text.bare().trim().parse().map_err(|_| format!("{text} is not {wanted}"))
}

fn parse_float(text: &Value) -> Result<Value, String> {
    match parse::<f64>(text, "a number")? {
        number if number.is_nan() => Err(format!("{text} is not a number")),
        number => Ok(Value::Float(number)),
    }
}

fn strings<'a>(items: impl Iterator<Item = &'a str>) -> Value {
    Value::List(items.map(Value::str).collect())
}

fn split(args: &[Value]) -> Result<Value, String> {
    match args[1].bare() {
        separator if separator.is_empty() => Err("`split` needs a separator that is not empty".into()),
        separator => Ok(strings(args[0].bare().split(&separator))),
    }
}

fn join(args: &[Value]) -> Result<Value, String> {
    Ok(Value::str(args[0].parts().into_iter().map(Value::bare).join(&args[1].bare())))
}

fn grid(args: &[Value]) -> Result<Value, String> {
    let Value::Int(columns @ 1..) = args[1] else {
        return Err(format!("`grid` needs at least 1 column, not {}", args[1]));
    };
    let cells = args[0].parts().into_iter().map(Value::bare).collect_vec();
    let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let aligned = |cell: &String| format!("{}{cell}", padding(cell, width));
    Ok(Value::str(cells.chunks(columns as usize).map(|row| row.iter().map(aligned).join(" ")).join("\n")))
}
