//! The rows and cells of delimited text, with their places in the file.

use csv::StringRecord;

use super::{Mark, Number};
use crate::diagnostic::{Diagnostic, Source, Span};

/// The rows of a table that are not blank.
pub struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    row: Row<'a>,
}

#[derive(Clone)]
pub struct Row<'a> {
    source: &'a Source,
    pub separator: u8,
    record: StringRecord,
    width: usize,
}

impl<'a> Rows<'a> {
    pub const SEPARATORS: [u8; 4] = *b",;\t|";

    pub fn new(source: &'a Source, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(source.text.as_bytes());
        Self { reader, row: Row { source, separator, record: StringRecord::new(), width: 0 } }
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
        // Reading cannot fail: the text is in memory, and rows may have any length.
        while self.reader.read_record(&mut self.row.record).ok()? {
            if let Some(last) = (0..self.row.record.len()).rfind(|&column| !self.row.cell(column).is_empty()) {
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
        let padded = self.record.get(column).unwrap_or("");
        let cell = padded.trim();
        // The reader does not see the quotes in `a, "b"`.
        let quoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        quoted.filter(|_| !padded.starts_with('"')).unwrap_or(cell)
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

    /// The reader reports no quote that is left open: it takes the rows that follow for part of the cell.
    pub fn check_quotes(&self) -> Result<(), Diagnostic> {
        let has_lines = |text: &str| text.bytes().any(|byte| matches!(byte, b'\r' | b'\n'));
        if !has_lines(self.record.as_slice()) {
            return Ok(());
        }
        for (start, written) in self.written_cells().filter(|(_, written)| has_lines(written)) {
            let within = written.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            if within.is_none_or(|within| within.replace("\"\"", "").contains('"')) {
                return Err(Diagnostic::error("unclosed-quote", "the quote that opens this cell is not closed")
                    .at(self.source.span(start..start + 1))
                    .help("end the cell with a quote, and write a quote within it twice"));
            }
        }
        Ok(())
    }

    pub fn span(&self, column: usize) -> Span {
        let (start, written) = self.written(column);
        self.source.span(start..start + written.len())
    }

    /// Where a cell starts in the file, and how it is written there; past the last cell, the end of the row.
    pub fn written(&self, column: usize) -> (usize, &str) {
        let end = || self.written_cells().last().map_or((0, ""), |(start, cell)| (start + cell.len(), ""));
        self.written_cells().nth(column).unwrap_or_else(end)
    }

    /// The reader keeps only where a row starts, so this splits the row again, by the same rules.
    fn written_cells(&self) -> impl Iterator<Item = (usize, &str)> {
        let text = &self.source.text;
        let row = text[self.record.position().map_or(0, |at| at.byte() as usize)..].trim_start_matches(['\r', '\n']);
        let mut next = text.len() - row.len();
        self.record.iter().map(move |_| {
            let (start, rest) = (next, text.get(next..).unwrap_or(""));
            let (mut special, mut quoted) = (true, false);
            let length = rest.bytes().position(|byte| {
                // Once a cell has text outside quotes, a quote is plain text too.
                special &= quoted || byte == b'"';
                quoted ^= special && byte == b'"';
                !quoted && (byte == self.separator || matches!(byte, b'\r' | b'\n'))
            });
            let cell = &rest[..length.unwrap_or(rest.len())];
            next += cell.len() + 1;
            (start, cell)
        })
    }
}
