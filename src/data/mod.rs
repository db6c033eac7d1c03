//! Data files, read as the declared type of a param or constant says.

mod cell;
mod edges;
mod file;
mod json;
mod number;
mod rows;
mod table;

use std::path::Path;

pub use cell::whole;
pub use edges::{Edges, read_edges};
pub use file::{MOST_BYTES, decode, inside, read_text};
pub use json::{from_json, untyped_json};
use number::{Mark, Number};
use rows::{Row, Rows};

use crate::diagnostic::{Diagnostic, Source};
use crate::ir::{Program, Type};
use crate::limits::{Halt, Watch};
use crate::value::Value;

/// Reads a file in the format that its extension names. Ranges are not checked, and sets are not sorted.
pub fn parse(source: &Source, ty: &Type, program: &Program, watch: &Watch) -> Result<Value, Halt> {
    let extension = Path::new(&source.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "json" {
        return json::parse(source, 0..source.text.len(), ty, program, watch);
    }
    let item = ty.item().filter(|_| *ty != Type::Str).ok_or_else(|| misfit(source))?;
    let items = match (extension.as_str(), item) {
        ("jsonl" | "ndjson", _) => {
            let filled = source.lines().filter(|line| !source.text[line.clone()].trim().is_empty());
            filled.map(|line| json::parse(source, line, item, program, watch)).collect::<Result<_, _>>()?
        }
        ("csv" | "tsv", Type::Record(fields)) => table::parse(source, fields, program, watch)?,
        ("csv" | "tsv", _) => return Err(misfit(source).into()),
        (_, Type::Str) => lines(source, watch)?,
        _ => return Err(misfit(source).into()),
    };
    Ok(collection(ty, items))
}

/// Empty lines at the end are an editor's doing, and do not count.
fn lines(source: &Source, watch: &Watch) -> Result<Vec<Value>, Halt> {
    let end = source.text.trim_end_matches(['\r', '\n']).len();
    let lines = source.lines().take_while(|line| line.start < end);
    lines.map(|line| Ok(watch.poll().map(|()| text(&source.text[line]))?)).collect()
}

fn text(text: &str) -> Value {
    Value::str(crate::text::normal(text))
}

fn collection(ty: &Type, items: Vec<Value>) -> Value {
    if matches!(ty, Type::Set(_)) { Value::Set(items) } else { Value::List(items) }
}

fn misfit(source: &Source) -> Diagnostic {
    Diagnostic::error("data-type", format!("`{}` cannot be read as the declared type", source.name))
        .help("a .csv or .tsv file is a list of records, such as `list of { from: str, to: str, length: float }`")
        .help("a .json file may be of any type, and a .jsonl file any list")
        .help("any other file is a `list of str`, one for each line")
}
