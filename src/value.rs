//! Values as people and JSON see them, outside the engine.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter, Write};
use std::sync::Arc;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::text::clipped;

/// An identifier, in NFC form.
pub type Name = Arc<str>;

/// A state, an answer or a param. It prints as it would be typed.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A string, or a named state.
    Str(Box<str>),
    Tuple(Vec<Value>),
    Record(Vec<(Name, Value)>),
    /// A list, an array or a permutation.
    List(Vec<Value>),
    Set(Vec<Value>),
    Variant(Name, Vec<Value>),
}

impl Value {
    /// A [`Str`](Self::Str) of any kind of text.
    pub fn str(text: impl Into<Box<str>>) -> Self {
        Self::Str(text.into())
    }

    /// As [`Display`] prints it, except that a string is not quoted.
    pub fn bare(&self) -> String {
        match self {
            Self::Str(text) => text.to_string(),
            other => other.to_string(),
        }
    }

    /// As [`Display`] prints it, cut to fit a message.
    pub(crate) fn brief(&self) -> String {
        clipped(&self.to_string(), 200).to_string()
    }

    /// The order of `--ties name`: numbers by size, names by code point, compound values part by part.
    pub fn order_by_name(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::Str(a), Self::Str(b)) => a.cmp(b),
            (Self::Variant(a, _), Self::Variant(b, _)) if a != b => a.cmp(b),
            _ => {
                let (ours, theirs) = (self.parts(), other.parts());
                let first_difference = ours.iter().zip(&theirs).map(|(a, b)| a.order_by_name(b)).find(|o| o.is_ne());
                first_difference.unwrap_or(ours.len().cmp(&theirs.len()))
            }
        }
    }

    /// The items, fields or payload of a compound value.
    pub fn parts(&self) -> Vec<&Value> {
        match self {
            Self::Tuple(parts) | Self::List(parts) | Self::Set(parts) | Self::Variant(_, parts) => {
                parts.iter().collect()
            }
            Self::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Str(_) => Vec::new(),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) => write_float(*number, out),
            Self::Str(text) => write_quoted(text, out),
            Self::Tuple(parts) => write!(out, "({})", parts.iter().format(", ")),
            Self::Record(fields) => {
                let fields = fields.iter().format_with(", ", |(name, value), f| f(&format_args!("{name}: {value}")));
                write!(out, "{{ {fields} }}")
            }
            Self::List(items) => write!(out, "[{}]", items.iter().format(", ")),
            Self::Set(items) => write!(out, "{{{}}}", items.iter().format(", ")),
            Self::Variant(name, payload) if payload.is_empty() => write!(out, "{name}"),
            Self::Variant(name, payload) => write!(out, "{name}({})", payload.iter().format(", ")),
        }
    }
}

/// The language wants digits on both sides of a point, also before an exponent.
fn write_float(number: f64, out: &mut Formatter) -> fmt::Result {
    let text = format!("{number:?}");
    match text.split_once('e') {
        Some((digits, exponent)) if !digits.contains('.') => write!(out, "{digits}.0e{exponent}"),
        _ => out.write_str(&text),
    }
}

fn write_quoted(text: &str, out: &mut Formatter) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '\n' => out.write_str("\\n")?,
            '\t' => out.write_str("\\t")?,
            '"' | '\\' | '{' => write!(out, "\\{character}")?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(truth) => json.serialize_bool(*truth),
            Self::Int(number) => json.serialize_i64(*number),
            Self::Float(number) if number.is_finite() => json.serialize_f64(*number),
            // JSON has no infinite number.
            Self::Float(number) => json.collect_str(number),
            Self::Str(text) => json.serialize_str(text),
            Self::Tuple(parts) | Self::List(parts) | Self::Set(parts) => json.collect_seq(parts),
            Self::Record(fields) => json.collect_map(fields.iter().map(|(name, value)| (name, value))),
            Self::Variant(name, payload) if payload.is_empty() => json.serialize_str(name),
            Self::Variant(name, payload) => {
                let mut object = json.serialize_map(Some(1))?;
                object.serialize_entry(name, payload)?;
                object.end()
            }
        }
    }
}
