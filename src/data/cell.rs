//! One cell of a table, as a value of its field's type.

use itertools::Itertools;

use super::{Mark, Number};
use crate::ir::{Program, Type};
use crate::text::normal;
use crate::value::Value;

/// Why a cell is not a value.
pub enum Fault {
    /// The text says what the cell should have been.
    Expected(String),
    Ambiguous,
}

pub fn read(cell: &str, ty: &Type, program: &Program, mark: impl FnOnce() -> Option<Mark>) -> Result<Value, Fault> {
    let trimmed = cell.trim();
    let misfit = || Fault::Expected(expectation(ty, program));
    let number = || Number::read(trimmed).ok_or_else(misfit)?.value(mark).ok_or(Fault::Ambiguous);
    match ty {
        Type::Str => Ok(super::text(cell)),
        Type::Float(_) => number().map(Value::Float),
        Type::Int(_) => trimmed.parse().or_else(|_| whole(number()?).ok_or_else(misfit)).map(Value::Int),
        Type::Bool => truth(trimmed).map(Value::Bool).ok_or_else(misfit),
        Type::Enum(id) => {
            let name = normal(trimmed);
            let variant = program[*id].variants.iter().find(|it| *it.name == *name && it.payload.is_empty());
            variant.map(|variant| Value::Variant(variant.name.clone(), Vec::new())).ok_or_else(misfit)
        }
        _ => Err(Fault::Expected("a list or a record, which only a JSON file can hold".into())),
    }
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The integer that a float stands for exactly.
pub fn whole(number: f64) -> Option<i64> {
    const LAST_EXACT: f64 = (1_u64 << 53) as f64;
    (number.fract() == 0.0 && number.abs() < LAST_EXACT).then_some(number as i64)
}

/// What data of a type looks like.
pub fn expectation(ty: &Type, program: &Program) -> String {
    match ty {
        Type::Bool => "true or false".into(),
        Type::Int(_) => "a whole number".into(),
        Type::Float(_) => "a number".into(),
        Type::Str => "text in quotes".into(),
        Type::Enum(id) => format!("one of {}", program[*id].variants.iter().map(|variant| &variant.name).format(", ")),
        Type::Tuple(parts) => format!("an array of {}", parts.len()),
        Type::Record(fields) => format!("an object with {}", fields.iter().map(|(name, _)| name).format(", ")),
        Type::List { .. } | Type::Array { .. } | Type::Permutation(_) | Type::Set(_) => "an array".into(),
    }
}
