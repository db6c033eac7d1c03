//! One line of an edge list or a matrix.

use super::misread;
use crate::data::{Number, Row, Rows};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::{normal, quoted};

/// A row, and which of its columns count. Between spaces, empty cells, arrows and a comment's `#` do not.
pub struct Line<'a> {
    pub row: Row<'a>,
    columns: Vec<usize>,
}

pub fn lines(source: &Source, separator: u8) -> impl Iterator<Item = Line<'_>> {
    Rows::new(source, separator).map(move |row| {
        let is_sign = |column| ["", "->", "→"].contains(&row.cell(column)) || column == 0 && row.cell(0) == "#";
        let columns = (0..row.width()).filter(|&column| separator != b' ' || !is_sign(column)).collect();
        Line { columns, row }
    })
}

impl Line<'_> {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn cell(&self, index: usize) -> &str {
        self.row.cell(self.column(index))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|&column| self.row.cell(column))
    }

    pub fn is_number(&self, index: usize) -> bool {
        Number::read(self.cell(index)).is_some()
    }

    /// The name of the state in a cell.
    pub fn state(&self, index: usize) -> Result<String, Diagnostic> {
        if self.cell(index).is_empty() {
            return Err(misread("an edge needs a state here").at(self.span(index)));
        }
        Ok(normal(self.row.text(self.column(index))).into_owned())
    }

    /// A `#` in quotes does not count.
    pub fn starts_with_hash(&self) -> bool {
        self.row.as_written().starts_with('#')
    }

    /// Between spaces or tabs, `# ` is the usual start of a comment. CSV has no comments.
    pub fn is_surely_comment(&self) -> bool {
        self.row.separator.is_ascii_whitespace() && self.row.as_written().split_whitespace().next() == Some("#")
    }

    pub fn span(&self, index: usize) -> Span {
        self.row.span(self.column(index))
    }

    pub fn whole(&self) -> Span {
        self.span(0).to(self.span(self.width().saturating_sub(1)))
    }

    pub fn quoted(&self) -> String {
        quoted(self.row.as_written())
    }

    fn column(&self, index: usize) -> usize {
        self.columns.get(index).copied().unwrap_or(self.row.width())
    }
}
