//! A table of text, written for a terminal, as Markdown or as CSV.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::text::{padding, printable};

/// A cell may have several lines.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A wider cell sticks out, so that one long state does not pad every row.
const WIDEST_COLUMN: usize = 130;

impl Table {
    /// Columns with nothing in them are left out.
    pub fn new<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        let rows = rows.into_iter().collect_vec();
        let used: [bool; N] = std::array::from_fn(|column| rows.iter().any(|row| !row[column].is_empty()));
        let keep = |row: [String; N]| {
            let kept = row.into_iter().zip(used).filter(|&(_, used)| used);
            kept.map(|(cell, _)| printable(&cell).replace('\t', " ")).collect()
        };
        Self { headings: keep(headings.map(String::from)), rows: rows.into_iter().map(keep).collect() }
    }

    pub fn markdown(&self) -> String {
        let row = |cells: &Vec<String>| format!("| {} |\n", cells.iter().map(|cell| markdown_cell(cell)).format(" | "));
        let rule = self.columns().iter().map(|column| if column.numeric { "--:|" } else { "---|" }).join("");
        format!("{}|{rule}\n{}", row(&self.headings), self.rows.iter().map(row).format(""))
    }

    /// A cell that a spreadsheet would run as a formula gets a `'` before it.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in std::iter::once(&self.headings).chain(&self.rows) {
            // Writing rows of one length to memory cannot fail.
            let _ = writer.write_record(row.iter().map(|cell| csv_cell(cell)));
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn columns(&self) -> Vec<Column> {
        let column = |(index, heading): (usize, &String)| {
            let lines = || self.rows.iter().flat_map(|row| row[index].lines());
            let widest = lines().map(str::width).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0);
            Column { width: widest.max(heading.width()), numeric: lines().all(is_number) }
        };
        self.headings.iter().enumerate().map(column).collect()
    }
}

struct Column {
    width: usize,
    numeric: bool,
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let columns = self.columns();
        write_row(&self.headings, &columns, out)?;
        write_row(&columns.iter().map(|column| "─".repeat(column.width)).collect_vec(), &columns, out)?;
        let is_tall = |row: &Vec<String>| row.iter().any(|cell| cell.contains('\n'));
        for (index, row) in self.rows.iter().enumerate() {
            if index > 0 && (is_tall(row) || is_tall(&self.rows[index - 1])) {
                writeln!(out)?;
            }
            write_row(row, &columns, out)?;
        }
        Ok(())
    }
}

fn write_row(cells: &[String], columns: &[Column], out: &mut Formatter) -> fmt::Result {
    let mut cells = cells.iter().map(|cell| cell.lines().peekable()).collect_vec();
    while cells.iter_mut().any(|lines| lines.peek().is_some()) {
        let mut line = String::new();
        for (lines, column) in cells.iter_mut().zip(columns) {
            let text = lines.next().unwrap_or_default();
            let padding = padding(text, column.width);
            line.extend(if column.numeric { [&padding, text, "  "] } else { [text, &padding, "  "] });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn is_number(text: &str) -> bool {
    matches!(text, "" | "∞" | "-∞") || text.replace(',', "").parse().is_ok_and(f64::is_finite)
}

fn markdown_cell(cell: &str) -> String {
    let escape = |character: char| match character {
        '\n' => "<br>".to_owned(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => format!("\\{character}"),
        _ => character.to_string(),
    };
    cell.chars().map(escape).collect()
}

/// A spreadsheet would run a cell that starts like a formula.
fn csv_cell(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(cell);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
