//! The reference meaning of the operations on values.

use itertools::Itertools;
use spacec::Value::{self, *};

pub fn int(value: &Value) -> i64 {
    if let Int(number) = *value { number } else { panic!("{value} is no int") }
}

pub fn real(value: &Value) -> f64 {
    if let Float(number) = *value { number } else { int(value) as f64 }
}

/// There is one zero, and no NaN.
pub fn float(number: f64) -> Option<Value> {
    (!number.is_nan()).then_some(Float(number + 0.0))
}

pub fn whole(number: f64) -> Option<Value> {
    (number.abs() < i64::MAX as f64).then_some(Int(number as i64))
}

pub fn items(collection: &Value) -> Vec<Value> {
    match collection {
        Str(text) => text.chars().map(|character| Value::str(character.to_string())).collect(),
        _ => collection.parts().into_iter().cloned().collect(),
    }
}

/// A string if the model is one, and otherwise a list.
pub fn like(model: &Value, items: Vec<Value>) -> Value {
    if let Str(_) = model { Value::str(items.iter().map(Value::bare).join("")) } else { List(items) }
}

/// Variants are declared in the order of their names.
pub fn sorted(items: Vec<Value>) -> Vec<Value> {
    items.into_iter().sorted_by(Value::order_by_name).collect()
}

pub fn set(items: Vec<Value>) -> Value {
    Set(sorted(items).into_iter().dedup().collect())
}

pub fn record(fields: Vec<Value>) -> Value {
    Record(fields.into_iter().enumerate().map(|(position, value)| (format!("f{position}").into(), value)).collect())
}

/// The position that an index names. A variant's name ends in its own.
pub fn position(index: &Value, first: i64) -> Option<usize> {
    match index {
        Variant(name, _) => name.rsplit('V').next()?.parse().ok(),
        _ => int(index).checked_sub(first)?.try_into().ok(),
    }
}

pub fn segment(len: usize, first: i64, from: i64, past: i64) -> Option<std::ops::Range<usize>> {
    let (start, end) = (position(&Int(from), first)?, position(&Int(past.max(from)), first)?);
    (end <= len).then_some(start..end)
}

pub fn binary(op: &str, a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Int(a), Int(b)) if op != "/" => int_arithmetic(op, (*a).into(), (*b).into())?.try_into().ok().map(Int),
        (Int(_) | Float(_), _) => float(float_arithmetic(op, real(a), real(b))?),
        (Set(ours), Set(theirs)) if op != "+" => {
            Some(Set(ours.iter().filter(|item| theirs.contains(item) == (op == "&")).cloned().collect()))
        }
        (Set(_), _) => Some(set([items(a), items(b)].concat())),
        _ => Some(like(a, [items(a), items(b)].concat())),
    }
}

fn int_arithmetic(op: &str, a: i128, b: i128) -> Option<i128> {
    let quotient = || (a * b.signum()).checked_div_euclid(b.abs());
    match op {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a * b),
        "//" => quotient(),
        "%" => Some(a - b * quotient()?),
        _ => a.checked_pow(b.try_into().ok()?),
    }
}

fn float_arithmetic(op: &str, a: f64, b: f64) -> Option<f64> {
    match op {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a * b),
        "^" => Some(a.powf(b)),
        _ if b == 0.0 => None,
        "/" => Some(a / b),
        // A quotient that was rounded up to a whole number leaves a remainder of the wrong sign.
        "//" if a.is_finite() && b.is_infinite() => Some(if a * b < 0.0 { -1.0 } else { 0.0 }),
        "//" => Some((a / b).floor() - f64::from((a / b).floor().mul_add(-b, a) * b < 0.0 && (a / b).is_finite())),
        _ => Some(if a % b * b < 0.0 { a % b + b } else { a % b }),
    }
}

pub fn compare(op: &str, a: &Value, b: &Value) -> bool {
    match (op, a, b) {
        ("==", ..) => a == b,
        ("!=", ..) => a != b,
        ("in", Str(part), Str(text)) => text.contains(&**part),
        ("in", ..) => b.parts().contains(&a),
        ("not in", ..) => !compare("in", a, b),
        ("<=", Set(ours), Set(theirs)) => ours.iter().all(|item| theirs.contains(item)),
        ("<=", ..) => a.order_by_name(b).is_le(),
        ("<", ..) => a != b && compare("<=", a, b),
        _ => compare(&op.replace('>', "<"), b, a),
    }
}
