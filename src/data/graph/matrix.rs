//! An adjacency matrix: the cell in a state's row and another's column is the cost of the edge between them.

use foldhash::HashMap;
use indexmap::IndexSet;
use itertools::Itertools;

use super::line::Line;
use super::options::{Layout, Zero};
use super::sheet::{SAMPLE_LINES, Sheet};
use super::{Edge, Graph, ambiguous, headings, misread};
use crate::data::Number;
use crate::diagnostic::Diagnostic;
use crate::text::{normal, quoted};

/// The marks for a missing edge, other than 0.
const GAPS: [&str; 8] = ["", "-", "–", "-1", "x", "inf", "infinity", "∞"];

pub struct Matrix<'a> {
    sheet: &'a Sheet<'a>,
    skipped: &'a [Line<'a>],
    states: IndexSet<String>,
    /// There is one row for each state.
    rows: Vec<&'a Line<'a>>,
    /// It is 1 if each row starts with its name, and otherwise 0.
    first_column: usize,
}

impl<'a> Matrix<'a> {
    pub fn find(sheet: &'a Sheet) -> Option<Self> {
        let mut heads = 0..sheet.lines.len().min(SAMPLE_LINES);
        heads.find_map(|head| Self::with_both_names(sheet, head)).or_else(|| Self::with_fewer_names(sheet))
    }

    /// The rows under the line `head` have the names that it gives the columns, in any order.
    fn with_both_names(sheet: &'a Sheet, head: usize) -> Option<Self> {
        let header = &sheet.lines[head];
        let body = &sheet.lines[head + 1..];
        let corner = header.width().checked_sub(body.len()).filter(|&corner| corner < 2 && body.len() > 1)?;
        // The first edge of a short list may name the states that the other edges leave, as in `1 2`, `1 3`, `2 3`.
        let widest = body.iter().map(Line::width).max()?;
        let is_no_edge = if corner == 0 { widest > header.width() } else { !header.is_number(0) };
        let by_name: HashMap<_, _> = body.iter().map(|row| (normal(row.cell(0)), row)).collect();
        let names = || header.cells().skip(corner).map(normal);
        let rows = names().map(|name| by_name.get(&name).copied()).collect::<Option<Vec<_>>>()?;
        (widest > 3 || head == 0 && is_no_edge).then(|| Self::new(sheet, head, names(), rows, 1))?
    }

    /// A square of costs whose columns alone are named, or its rows alone, or neither.
    fn with_fewer_names(sheet: &'a Sheet) -> Option<Self> {
        let lines = &sheet.lines[..];
        let (head, body) = lines.split_first()?;
        let is_named = !head.cells().any(is_entry) && !headings::names_both_ends(head);
        let by_columns = is_named.then(|| Self::new(sheet, 0, head.cells().map(normal), body, 0)).flatten();
        let names = lines.iter().map(|line| normal(line.cell(0)));
        let by_rows =
            (!is_entry(head.cell(0)) && lines.len() > 2).then(|| Self::new(sheet, 0, names, lines, 1)).flatten();
        let numbered = Self::new(sheet, 0, (1..=lines.len()).map(|number| number.to_string()), lines, 0);
        [by_columns, by_rows, numbered].into_iter().flatten().find(Self::is_surely_a_matrix)
    }

    fn new(
        sheet: &'a Sheet,
        skipped: usize,
        names: impl Iterator<Item: Into<String>>,
        rows: impl IntoIterator<Item = &'a Line<'a>>,
        first_column: usize,
    ) -> Option<Self> {
        let states: IndexSet<String> = names.map(Into::into).collect();
        let rows = Vec::from_iter(rows);
        let skipped = &sheet.lines[..skipped];
        (states.len() == rows.len()).then_some(Self { sheet, skipped, states, rows, first_column })
    }

    /// A small edge list is square too, but it has no empty diagonal, and more states than 0 and 1.
    fn is_surely_a_matrix(&self) -> bool {
        let width = self.rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let is_square = [width, width + 1].contains(&(self.first_column + self.rows.len()))
            && self.entries().all(|(from, to)| is_entry(self.cell(from, to)));
        let is_absent = |state| is_gap(self.cell(state, state)) || is_zero(self.cell(state, state));
        let is_binary = || self.entries().all(|(from, to)| ["0", "1"].contains(&self.cell(from, to)));
        let is_full = width == self.first_column + self.rows.len();
        let is_told = self.sheet.options.layout() == Some(Layout::Matrix);
        is_square && (is_told || is_full && ((0..self.rows.len()).all(is_absent) || is_binary()))
    }

    pub fn read(self) -> Result<Graph, Diagnostic> {
        let width = self.first_column + self.states.len();
        if let Some(row) = self.rows.iter().find(|row| row.width() > width) {
            return Err(misread("this row has more cells than the matrix has columns").at(row.span(width)));
        }
        let zero = self.sheet.options.zero.map_or_else(|| self.meaning_of_zero(), Ok)?;
        let is_edge = |&(from, to): &(usize, usize)| {
            let cell = self.cell(from, to);
            !is_gap(cell) && (!is_zero(cell) || zero == Zero::FreeEdge && from != to)
        };
        let notation = self.sheet.notation(self.entries().filter(is_edge).map(|(from, to)| self.cell(from, to)));
        let edge = |(from, to): (usize, usize)| {
            let cost = self.sheet.cost(self.rows[from], self.first_column + to, notation)?;
            Ok::<_, Diagnostic>(Edge { from, to, cost: (cost != 1.0).then_some(cost), is_two_way: false })
        };
        let edges = self.entries().filter(is_edge).map(edge).try_collect()?;
        let mut notes = self.sheet.notes(self.skipped);
        if zero == Zero::NoEdge && self.off_diagonal(is_zero).is_some() {
            notes.insert(0, "a 0 is read as no edge".into());
        }
        Ok(Graph { format: "an adjacency matrix, from rows to columns", notes, states: self.states, edges })
    }

    /// A matrix that has another mark for a missing edge may mean its zeros.
    fn meaning_of_zero(&self) -> Result<Zero, Diagnostic> {
        let (Some((from, to)), Some(gap)) = (self.off_diagonal(is_zero), self.off_diagonal(is_gap)) else {
            return Ok(Zero::NoEdge);
        };
        let mark = Some(self.cell(gap.0, gap.1)).filter(|mark| !mark.is_empty()).map_or("empty cells".into(), quoted);
        let message = format!("this 0 may be a free edge or no edge, since the matrix also has {mark}");
        Err(ambiguous(message, self.rows[from].span(self.first_column + to))
            .help("add `--zero free-edge` or `--zero no-edge`"))
    }

    fn off_diagonal(&self, test: fn(&str) -> bool) -> Option<(usize, usize)> {
        self.entries().find(|&(from, to)| from != to && test(self.cell(from, to)))
    }

    fn entries(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len()).cartesian_product(0..self.rows.len())
    }

    fn cell(&self, from: usize, to: usize) -> &str {
        self.rows[from].cell(self.first_column + to)
    }
}

fn is_entry(cell: &str) -> bool {
    is_gap(cell) || Number::read(cell).is_some()
}

fn is_gap(cell: &str) -> bool {
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

fn is_zero(cell: &str) -> bool {
    Number::read(cell).and_then(|number| number.value(|| None)) == Some(0.0)
}
