//! The rows and cells of delimited text, with their places in the file.

use std::borrow::Cow;
use std::ops::Range;

use super::{Mark, Number};
use crate::diagnostic::{Diagnostic, Source, Span};

/// The rows of a table that are not blank.
pub struct Rows<'a> {
    /// Where the next row starts.
    next: usize,
    row: Row<'a>,
}

#[derive(Clone)]
pub struct Row<'a> {
    source: &'a Source,
    pub separator: u8,
    cells: Vec<Cell<'a>>,
    width: usize,
}

#[derive(Clone)]
struct Cell<'a> {
    /// Its bytes in the file, from one separator to the next.
    written: Range<usize>,
    text: Cow<'a, str>,
    is_unclosed: bool,
}

impl<'a> Rows<'a> {
    pub const SEPARATORS: [u8; 4] = *b",;\t|";

    pub fn new(source: &'a Source, separator: u8) -> Self {
        Self { next: 0, row: Row { source, separator, cells: Vec::new(), width: 0 } }
    }

    /// The decimal marks that the numbers in some columns leave no doubt of.
    pub fn marks(mut self, columns: &[usize]) -> Vec<Mark> {
        let mut marks = Vec::new();
        // Between commas, only quotes could hold a decimal comma.
        if self.row.separator == b',' && !self.row.source.text.contains('"') {
            return vec![Mark::Point];
        }
        while let Some(row) = self.advance() {
            for &column in columns {
                if let Some(Number::Marked(mark, _)) = Number::read(row.cell(column))
                    && !marks.contains(&mark)
                {
                    marks.push(mark);
                }
            }
        }
        marks
    }

    /// The next row, in the memory of the last.
    pub fn advance(&mut self) -> Option<&Row<'a>> {
        let text = &self.row.source.text;
        while self.next < text.len() {
            self.row.cells.clear();
            loop {
                let cell = Cell::read(text, self.next, self.row.separator);
                self.next = cell.written.end + 1;
                self.row.cells.push(cell);
                if text.as_bytes().get(self.next - 1) != Some(&self.row.separator) {
                    break;
                }
            }
            if let Some(last) = self.row.cells.iter().rposition(|cell| !cell.text.is_empty()) {
                self.row.width = last + 1;
                return Some(&self.row);
            }
        }
        None
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        self.advance().cloned()
    }
}

impl Row<'_> {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width).map(|column| self.cell(column))
    }

    /// Trimmed; empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// Without the empty cells at the end.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The decimal mark of a number such as `1,234`: that of the table's other numbers, or else its separator's.
    pub fn mark(&self, column: usize, marks: &[Mark]) -> Option<Mark> {
        match (marks, self.separator, self.cell(column).contains(',')) {
            (&[mark], ..) => Some(mark),
            ([], b';', true) => Some(Mark::Comma),
            ([], separator, false) if separator != b';' => Some(Mark::Point),
            _ => None,
        }
    }

    pub fn ambiguous(&self, column: usize) -> Diagnostic {
        let cell = self.cell(column);
        let (thousands, fraction) = (cell.replace([',', '.'], ""), cell.replace(',', "."));
        Diagnostic::error("ambiguous-number", format!("`{cell}` may be {thousands} or {fraction}"))
            .at(self.span(column))
            .help(format!("write {thousands} or {fraction}0"))
    }

    /// Whether the cell is `""`, which is an empty text and no gap.
    pub fn is_empty_text(&self, column: usize) -> bool {
        self.source.text[self.written(column)].trim() == "\"\""
    }

    pub fn check_quotes(&self) -> Result<(), Diagnostic> {
        let Some(Cell { written, .. }) = self.cells.iter().find(|cell| cell.is_unclosed) else { return Ok(()) };
        let quote = written.end - self.source.text[written.clone()].trim_start().len();
        Err(Diagnostic::error("unclosed-quote", "the quote that opens this cell is not closed")
            .at(self.source.span(quote..quote + 1))
            .help("end the cell with a quote, and write a quote within it twice"))
    }

    pub fn span(&self, column: usize) -> Span {
        self.source.span(self.written(column))
    }

    /// Past the last cell, the end of the row.
    fn written(&self, column: usize) -> Range<usize> {
        let end = self.cells.last().map_or(0, |cell| cell.written.end);
        self.cells.get(column).map_or(end..end, |cell| cell.written.clone())
    }
}

impl<'a> Cell<'a> {
    /// Quotes may have spaces outside them. Those that enclose only a part of the cell are part of its text.
    fn read(file: &'a str, start: usize, separator: u8) -> Self {
        let is_end = |byte: u8| byte == separator || matches!(byte, b'\r' | b'\n');
        let end_after =
            |from: usize| file.as_bytes()[from..].iter().copied().position(is_end).map_or(file.len(), |at| from + at);
        let bare = |end: usize| Self { written: start..end, text: file[start..end].trim().into(), is_unclosed: false };
        let unquoted = bare(end_after(start));
        if !unquoted.text.starts_with('"') {
            return unquoted;
        }
        let open = file.len() - file[start..].trim_start().len() + 1;
        let Some(close) = closing_quote(file, open) else { return Self { is_unclosed: true, ..unquoted } };
        let (within, end) = (file[open..close].trim(), end_after(close));
        match file[close + 1..end].trim() {
            "" if within.contains('"') => Self { text: within.replace("\"\"", "\"").into(), ..bare(end) },
            "" => Self { text: within.into(), ..bare(end) },
            // That quote opens a cell of a later row.
            _ if file[open..close].contains(['\r', '\n']) => Self { is_unclosed: true, ..unquoted },
            _ => bare(end),
        }
    }
}

/// The next quote that is not written twice.
fn closing_quote(file: &str, mut from: usize) -> Option<usize> {
    loop {
        let quote = from + file[from..].find('"')?;
        if !file[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
