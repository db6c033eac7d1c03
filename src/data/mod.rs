//! Data files, read as the declared type of a param or constant says.

mod answers;
mod cell;
mod decimal_mark;
mod file;
mod file_system;
#[cfg(feature = "cli")]
mod graph;
mod json;
mod number;
mod rows;
mod table;
mod unique_keys;

use std::path::Path;

pub use answers::{Question, Submission, read_answers};
pub use cell::whole;
use decimal_mark::{Evidence, Notation};
pub use file::{MOST_BYTES, decode};
pub use file_system::FileSystem;
#[cfg(feature = "cli")]
pub use graph::{Edge, Graph, ReadOptions, read_graph};
pub use json::{from_json, untyped_json};
use number::{Mark, Number};
use rows::{Row, Rows};

use crate::diagnostic::{Diagnostic, Source};
use crate::ir::{Program, Type};
use crate::limits::{Halt, Watch};
use crate::text::normal;
use crate::value::Value;

/// What a file holds.
pub enum Parsed {
    Whole(Value),
    /// The items of a collection, which have been handed over one by one.
    Items,
}

/// Takes an item as soon as it is read, so that a large table is never held as values.
pub type Sink<'a> = &'a mut dyn FnMut(Value) -> Result<(), Halt>;

/// Reads a file as its extension and the type say. Ranges are not checked, and sets are not sorted.
pub fn parse(source: &Source, ty: &Type, program: &Program, watch: &Watch, take: Sink) -> Result<Parsed, Halt> {
    let extension = Path::new(&source.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "json" {
        return json::parse(source, 0..source.text.len(), ty, program, watch).map(Parsed::Whole);
    }
    let item = ty.member().ok_or_else(|| misfit(source))?;
    match (extension.as_str(), item) {
        ("jsonl" | "ndjson", _) => {
            source.filled_lines().try_for_each(|(_, line)| take(json::parse(source, line, item, program, watch)?))?;
        }
        (_, Type::Record(fields)) => table::parse(source, fields, program, watch, take)?,
        ("csv" | "tsv", _) => return Err(misfit(source).into()),
        (_, Type::Str) => lines(source, watch, take)?,
        _ => return Err(misfit(source).into()),
    }
    Ok(Parsed::Items)
}

/// Empty lines at the end are an editor's doing, and do not count.
fn lines(source: &Source, watch: &Watch, take: Sink) -> Result<(), Halt> {
    let end = source.text.trim_end_matches(['\r', '\n']).len();
    source.lines().take_while(|line| line.start < end).try_for_each(|line| {
        watch.poll()?;
        take(text(&source.text[line]))
    })
}

fn text(text: &str) -> Value {
    Value::str(normal(text))
}

fn misfit(source: &Source) -> Diagnostic {
    Diagnostic::error("data-type", format!("`{}` cannot be read as the declared type", source.name))
        .help("a table is a list of records, such as `list of { from: str, to: str, length: float }`")
        .help("a .json file may be of any type, and a .jsonl file any list")
        .help("a file of text, other than .csv and .tsv, is a `list of str`, one for each line")
}
