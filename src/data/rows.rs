//! The rows and cells of delimited text, with their places in the file.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source, Span};

/// The rows of a table that are not blank.
#[derive(Clone)]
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

    pub fn separator(&self) -> u8 {
        self.row.separator
    }

    /// Reads the next row into the memory of the last.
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
            if let Some(last) = self.row.cells.iter().rposition(|cell| !cell.text.trim().is_empty()) {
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

    /// A cell without the spaces at its ends, even those inside quotes.
    pub fn cell(&self, column: usize) -> &str {
        self.text(column).trim()
    }

    /// A cell with the spaces inside its quotes, which RFC 4180 makes part of it. Past the end of the row it is empty.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The whole row as the file has it, without the spaces round it.
    pub fn as_written(&self) -> &str {
        self.source.text[self.written(0).start..self.written(self.cells.len()).end].trim()
    }

    /// Whether a cell has quotes. With them, an empty cell is an empty text and no gap.
    pub fn is_quoted(&self, column: usize) -> bool {
        self.source.text[self.written(column)].trim_start().starts_with('"')
    }

    /// The error for a header in which several columns have one name.
    pub fn duplicate_columns(&self, name: &str, columns: &[usize]) -> Diagnostic {
        let error = Diagnostic::error("duplicate-column", format!("more than one column is called `{name}`"));
        columns.iter().fold(error, |error, &column| error.at(self.span(column)))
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

    /// The bytes of a cell or, past the last one, the end of the row.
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
        let within = &file[open..close];
        let end = end_after(close);
        match file[close + 1..end].trim() {
            "" if within.contains(['"', '\r']) => Self { text: unescaped(within).into(), ..bare(end) },
            "" => Self { text: within.into(), ..bare(end) },
            // That quote opens a cell of a later row.
            _ if within.contains(['\r', '\n']) => Self { is_unclosed: true, ..unquoted },
            _ => bare(end),
        }
    }
}

/// The text between a cell's quotes, with each doubled quote single and each line ending LF.
fn unescaped(within: &str) -> String {
    within.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n")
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
