//! A table of text, written for a terminal, or as Markdown, LaTeX or CSV.

mod csv;
mod latex;
mod markdown;

use std::borrow::Borrow;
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
        let used = used_columns(&rows);
        Self {
            headings: cells(headings.map(String::from), used),
            rows: rows.into_iter().map(|row| cells(row, used)).collect(),
        }
    }

    pub fn markdown(&self) -> String {
        TableFormat::Markdown.write(&self.headings, || self.rows.iter())
    }

    /// A whole file: the table, and under it some paragraphs, which CSV has no place for.
    pub fn file(&self, format: TableFormat, paragraphs: &[String]) -> String {
        format.file(format.write(&self.headings, || self.rows.iter()) + &format.paragraphs(paragraphs))
    }

    /// A cell that a spreadsheet would run as a formula gets a `'` before it.
    pub fn csv(&self) -> String {
        TableFormat::Csv.write(&self.headings, || self.rows.iter())
    }
}

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Text,
    Markdown,
    Latex,
    Csv,
}

impl TableFormat {
    /// Gives tables what a file of them needs. Without a byte order mark, Excel does not take CSV for UTF-8.
    pub(crate) fn file(self, body: String) -> String {
        match self {
            Self::Text | Self::Markdown => body,
            Self::Latex => latex::document(&body),
            Self::Csv => format!("\u{feff}{body}"),
        }
    }

    pub(crate) fn paragraphs(self, paragraphs: &[String]) -> String {
        let escaped = match self {
            Self::Text => str::to_owned,
            Self::Markdown => markdown::escaped,
            Self::Latex => latex::escaped,
            Self::Csv => return String::new(),
        };
        paragraphs.iter().map(|paragraph| format!("\n{}\n", escaped(paragraph))).collect()
    }

    /// Writes what [`Table::new`] would make of the rows, but holds only one of them at a time.
    pub(crate) fn write_lazily<const N: usize, Rows>(self, headings: [&str; N], rows: impl Fn() -> Rows) -> String
    where
        Rows: Iterator<Item = [String; N]>,
    {
        let used = used_columns(rows());
        self.write(&cells(headings.map(String::from), used), || rows().map(|row| cells(row, used)))
    }

    pub(crate) fn write<Rows: Iterator<Item: AsRef<[String]>>>(
        self,
        headings: &[String],
        rows: impl Fn() -> Rows,
    ) -> String {
        match self {
            Self::Text => fmt::from_fn(|out| write_aligned(headings, &rows, out)).to_string(),
            Self::Markdown => markdown::table(headings, rows),
            Self::Latex => latex::table(headings, rows),
            Self::Csv => csv::table(headings, rows()),
        }
    }
}

fn used_columns<const N: usize>(rows: impl IntoIterator<Item: Borrow<[String; N]>>) -> [bool; N] {
    rows.into_iter().fold([false; N], |used, row| std::array::from_fn(|at| used[at] || !row.borrow()[at].is_empty()))
}

fn cells<const N: usize>(row: [String; N], used: [bool; N]) -> Vec<String> {
    let kept = row.into_iter().zip(used).filter(|&(_, used)| used);
    kept.map(|(cell, _)| printable(&cell).replace('\t', " ")).collect()
}

fn columns(headings: &[String], rows: impl IntoIterator<Item: AsRef<[String]>>) -> Vec<Column> {
    let mut columns = headings.iter().map(|heading| Column { width: heading.width(), numeric: true }).collect_vec();
    for row in rows {
        for (column, cell) in columns.iter_mut().zip(row.as_ref()) {
            column.width =
                cell.lines().map(str::width).filter(|&width| width <= WIDEST_COLUMN).fold(column.width, usize::max);
            column.numeric = column.numeric && cell.lines().all(is_number);
        }
    }
    columns
}

struct Column {
    width: usize,
    numeric: bool,
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write_aligned(&self.headings, || self.rows.iter(), out)
    }
}

/// Rows of several lines are set apart by blank lines.
fn write_aligned<Rows>(headings: &[String], rows: impl Fn() -> Rows, out: &mut Formatter) -> fmt::Result
where
    Rows: Iterator<Item: AsRef<[String]>>,
{
    let columns = columns(headings, rows());
    write_row(headings, &columns, out)?;
    write_row(&columns.iter().map(|column| "─".repeat(column.width)).collect_vec(), &columns, out)?;
    let mut was_tall = None;
    for row in rows() {
        let is_tall = row.as_ref().iter().any(|cell| cell.contains('\n'));
        if was_tall.replace(is_tall).is_some_and(|was_tall| was_tall || is_tall) {
            writeln!(out)?;
        }
        write_row(row.as_ref(), &columns, out)?;
    }
    Ok(())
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
