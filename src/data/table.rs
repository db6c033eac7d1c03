//! Tables of delimited text, such as CSV. The record type says which columns to look for,
//! which also settles the header and the separator.

use std::cell::LazyCell;

use itertools::Itertools;

use super::cell::{self, Fault};
use super::{Evidence, Notation, Number, Row, Rows, Sink};
use crate::diagnostic::{Diagnostic, Source};
use crate::ir::{Program, Type};
use crate::limits::{Halt, Watch};
use crate::text::{normal, quoted};
use crate::value::{Name, Value};

/// How far down the header may be.
pub const MOST_TITLE_ROWS: usize = 100;

pub fn parse(
    source: &Source,
    fields: &[(Name, Type)],
    program: &Program,
    watch: &Watch,
    take: Sink,
) -> Result<(), Halt> {
    let (mut rows, header) = find_header(source, fields)?;
    header.check_quotes()?;
    let columns: Vec<usize> = fields.iter().map(|(name, _)| column_of(name, &header)).try_collect()?;
    let body = rows.clone();
    let notations = LazyCell::new(|| notations(body, fields, &columns));
    let headings = header.cells().collect_vec();
    while let Some(row) = rows.advance() {
        watch.poll()?;
        // Tables that were pasted together repeat their header.
        if row.cells().eq(headings.iter().copied()) {
            continue;
        }
        row.check_quotes()?;
        check_width(row, &header)?;
        let mut record = Vec::with_capacity(fields.len());
        for (field, ((name, ty), &column)) in fields.iter().zip(&columns).enumerate() {
            let cell = row.cell(column);
            if cell.is_empty() && !(*ty == Type::Str && row.is_quoted(column)) {
                return Err(empty_cell(row, column, name, ty).into());
            }
            let mark = || match ty {
                Type::Int(_) => notations[field].mark_for_int(cell),
                _ => notations[field].mark_for_float(cell),
            };
            let value = cell::read(row.text(column), ty, program, mark);
            record.push((name.clone(), value.map_err(|fault| bad_cell(row, column, name, fault))?));
        }
        take(Value::Record(record))?;
    }
    Ok(())
}

/// How the numbers of each field are written.
fn notations(mut rows: Rows, fields: &[(Name, Type)], columns: &[usize]) -> Vec<Notation> {
    let separator = rows.separator();
    let numeric = fields.iter().positions(|(_, ty)| ty.is_number()).collect_vec();
    let mut evidence = vec![Evidence::default(); fields.len()];
    while let Some(row) = rows.advance() {
        numeric.iter().for_each(|&field| evidence[field] = evidence[field].with(row.cell(columns[field])));
    }
    let table = evidence.iter().copied().fold(Evidence::default(), Evidence::union);
    evidence.into_iter().map(|column| Notation { column, table, separator }).collect()
}

/// The first row that names the most fields, under the separator that splits it best, and the rows after it.
fn find_header<'a>(source: &'a Source, fields: &[(Name, Type)]) -> Result<(Rows<'a>, Row<'a>), Diagnostic> {
    let names: Vec<String> = fields.iter().map(|(name, _)| folded(name)).collect();
    let absent = |row: &Row| {
        let headings: Vec<String> = row.cells().map(folded).collect();
        names.iter().positions(|name| !headings.contains(name)).collect_vec()
    };
    let candidates = Rows::SEPARATORS.into_iter().filter_map(|separator| {
        Rows::new(source, separator).take(MOST_TITLE_ROWS).enumerate().min_by_key(|(_, row)| absent(row).len())
    });
    let Some((position, header)) = candidates.min_by_key(|(_, row)| (absent(row).len(), usize::MAX - row.width()))
    else {
        return Err(Diagnostic::error("missing-column", format!("`{}` is empty", source.name)).at(source.span(0..0)));
    };
    let absent = absent(&header);
    if !absent.is_empty() {
        let absent = absent.iter().map(|&field| format!("`{}`", fields[field].0)).join(" or ");
        let wanted = fields.iter().map(|(name, _)| name).join(",");
        return Err(Diagnostic::error("missing-column", format!("`{}` has no column {absent}", source.name))
            .at(header.span(0).to(header.span(header.width() - 1)))
            .help(format!("a header row must name the fields of the record, in any order: {wanted}")));
    }
    let mut rows = Rows::new(source, header.separator);
    rows.nth(position);
    Ok((rows, header))
}

fn column_of(name: &str, header: &Row) -> Result<usize, Diagnostic> {
    let exact = header.cells().positions(|heading| normal(heading) == name).collect_vec();
    let alike = header.cells().positions(|heading| folded(heading) == folded(name)).collect_vec();
    let columns = if exact.is_empty() { alike } else { exact };
    match columns[..] {
        [column] => Ok(column),
        _ => Err(header.duplicate_columns(name, &columns)),
    }
}

/// A heading without its letter case, spaces and underscores.
fn folded(heading: &str) -> String {
    normal(heading).to_lowercase().replace([' ', '_', '-', '\n', '\r'], "")
}

pub fn check_width(row: &Row, header: &Row) -> Result<(), Diagnostic> {
    let Some(extra) = (header.width()..row.width()).find(|&column| !row.cell(column).is_empty()) else {
        return Ok(());
    };
    let message = format!("this row has {} cells, and the header has {}", row.width(), header.width());
    Err(Diagnostic::error("extra-cell", message)
        .at(row.span(extra))
        .help(format!("a cell that holds a {:?} needs quotes round it", char::from(row.separator))))
}

fn empty_cell(row: &Row, column: usize, name: &str, ty: &Type) -> Diagnostic {
    let help = if *ty == Type::Str { "fill it in, or write \"\" for an empty text" } else { "fill it in" };
    Diagnostic::error("empty-cell", format!("this row has nothing in the column `{name}`"))
        .at(row.span(column))
        .help(help)
}

fn bad_cell(row: &Row, column: usize, name: &str, fault: Fault) -> Diagnostic {
    let cell = quoted(row.cell(column));
    match fault {
        Fault::Expected(wanted) => {
            Diagnostic::error("bad-cell", format!("the column `{name}` needs {wanted}, not {cell}"))
                .at(row.span(column))
        }
        Fault::Ambiguous => Number::ambiguity(row.cell(column)).at(row.span(column)),
    }
}
