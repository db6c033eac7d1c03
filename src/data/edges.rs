//! A graph as people keep one: an edge list or an adjacency matrix, with or without headings.

use std::cell::LazyCell;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Mark, Number, Row, Rows};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{normal, quoted};

pub struct Edges {
    /// How the file was read, in words.
    pub form: &'static str,
    /// In the order of the file.
    pub states: IndexSet<String>,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub cost: Option<f64>,
}

/// The headings that are known for the two ends of an edge and for its cost.
const HEADINGS: [&[&str]; 3] = [
    &["from", "source", "src", "origin", "tail", "node1", "từ", "đỉnh đầu"],
    &["to", "target", "dst", "dest", "destination", "head", "node2", "đến", "tới", "đỉnh cuối"],
    &["cost", "weight", "length", "distance", "km", "time", "chi phí", "trọng số", "khoảng cách"],
];
const NO_EDGE: [&str; 9] = ["", "0", "-", "–", "-1", "x", "inf", "infinity", "∞"];

pub fn read_edges(source: &Source) -> Result<Edges, Diagnostic> {
    let empty = || misread(format!("`{}` has no edges", source.name));
    let splits = |&separator: &u8| {
        let (split, whole): (Vec<_>, Vec<_>) = lines(source, separator).take(100).partition(|line| line.width() > 1);
        split.len() >= whole.len().max(1)
    };
    let separator = b"\t;|, ".iter().copied().find(splits).ok_or_else(empty)?;
    Rows::new(source, separator).try_for_each(|row| row.check_quotes())?;
    // A line of one cell above the table is a title, or the number of states.
    let lines = lines(source, separator).skip_while(|line| line.width() < 2).collect_vec();
    let columns = (0..lines.iter().map(|line| line.row.width()).max().unwrap_or(0)).collect_vec();
    let marks = LazyCell::new(|| Rows::new(source, separator).marks(&columns));
    let cost = |line: &Line, index| line.cost(index, || &marks);
    let graph = matrix(&lines, &cost).unwrap_or_else(|| list(&lines, &cost))?;
    if graph.edges.is_empty() { Err(empty()) } else { Ok(graph) }
}

type ReadCost<'a> = &'a dyn Fn(&Line, usize) -> Result<f64, Diagnostic>;

/// Rows named as the columns are; or a square of bare numbers in which no state leads to itself.
fn matrix(lines: &[Line], cost: ReadCost) -> Option<Result<Edges, Diagnostic>> {
    let (head, body) = lines.split_first()?;
    let names_columns = |skip| head.cells().skip(skip).eq(body.iter().map(|line| line.cell(0)));
    let is_square = lines.iter().enumerate().all(|(index, line)| line.width() == lines.len() && line.is_absent(index));
    let (states, rows, first): (IndexSet<String>, _, _) = if body.len() > 1 && (names_columns(0) || names_columns(1)) {
        (body.iter().map(|line| normal(line.cell(0)).into()).collect(), body, 1)
    } else if is_square {
        ((1..=lines.len()).map(|number| number.to_string()).collect(), lines, 0)
    } else {
        return None;
    };
    if states.len() != rows.len() {
        return None;
    }
    let cells = rows.iter().enumerate().cartesian_product(0..states.len());
    let edges = cells.filter(|((_, line), to)| !line.is_absent(first + to)).map(|((from, line), to)| {
        Ok(Edge { from, to, cost: Some(cost(line, first + to)?).filter(|&cost| cost != 1.0) })
    });
    Some(edges.try_collect().map(|edges| Edges { form: "an adjacency matrix, from rows to columns", states, edges }))
}

fn list(lines: &[Line], cost: ReadCost) -> Result<Edges, Diagnostic> {
    let (columns, rows) = list_layout(lines)?;
    let (mut states, mut edges) = (IndexSet::new(), Vec::new());
    for line in rows {
        let mut state = |index| match line.cell(index) {
            "" => Err(line.mistake(index, "an edge needs a state here".into())),
            name => Ok(states.insert_full(normal(name).into_owned()).0),
        };
        let (from, to) = (state(columns.0)?, state(columns.1)?);
        edges.push(Edge { from, to, cost: columns.2.map(|index| cost(line, index)).transpose()? });
    }
    Ok(Edges { form: "a list of edges", states, edges })
}

type ListColumns = (usize, usize, Option<usize>);

/// The columns of the two ends and the cost, and the lines that are edges.
fn list_layout<'a>(lines: &'a [Line]) -> Result<(ListColumns, &'a [Line<'a>]), Diagnostic> {
    for (position, line) in lines.iter().enumerate().take(100) {
        let column = |known: &[&str]| line.cells().position(|cell| known.contains(&&*normal(cell).to_lowercase()));
        if let [Some(from), Some(to), cost] = HEADINGS.map(column) {
            let only_other = (0..line.width()).filter(|&index| index != from && index != to).exactly_one().ok();
            return Ok(((from, to, cost.or(only_other)), &lines[position + 1..]));
        }
    }
    let width = lines.last().map_or(2, Line::width);
    let rows = match lines {
        [head, rest @ ..] if width == 3 && (head.width() != 3 || Number::read(head.cell(2)).is_none()) => rest,
        // The numbers of states and of edges.
        [head, rest @ ..]
            if head.cell(1).parse() == Ok(rest.len()) && head.cell(0).parse() == Ok(count_states(rest)) =>
        {
            rest
        }
        _ => lines,
    };
    match rows.iter().find(|line| line.width() != width || width > 3) {
        Some(line) => Err(line.mistake(0, format!("this line has {} cells, so it is not an edge", line.width()))),
        None => Ok(((0, 1, (width == 3).then_some(2)), rows)),
    }
}

fn count_states(edges: &[Line]) -> usize {
    edges.iter().flat_map(|line| line.cells().take(2)).unique().count()
}

fn misread(message: String) -> Diagnostic {
    Diagnostic::error("not-a-graph", message)
        .help("an edge list has `from to` or `from to cost` on each line; with more columns, give it those headings")
        .help("an adjacency matrix is square, and names its rows as it names its columns, or names neither")
}

/// A row, and which of its columns count: between spaces, empty cells and arrows do not.
struct Line<'a> {
    row: Row<'a>,
    columns: Vec<usize>,
}

fn lines(source: &Source, separator: u8) -> impl Iterator<Item = Line<'_>> {
    Rows::new(source, separator).filter(|row| !row.cell(0).starts_with('#')).map(move |row| {
        let counts = |&column: &usize| separator != b' ' || !["", "->", "→"].contains(&row.cell(column));
        Line { columns: (0..row.width()).filter(counts).collect(), row }
    })
}

impl Line<'_> {
    fn width(&self) -> usize {
        self.columns.len()
    }

    fn column(&self, index: usize) -> usize {
        self.columns.get(index).copied().unwrap_or(self.row.width())
    }

    fn cell(&self, index: usize) -> &str {
        self.row.cell(self.column(index))
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|&column| self.row.cell(column))
    }

    fn is_absent(&self, index: usize) -> bool {
        let cell = self.cell(index);
        NO_EDGE.contains(&&*cell.to_lowercase())
            || Number::read(cell).and_then(|number| number.value(|| None)) == Some(0.0)
    }

    fn cost<'m>(&self, index: usize, marks: impl FnOnce() -> &'m Vec<Mark>) -> Result<f64, Diagnostic> {
        let (cell, column) = (self.cell(index), self.column(index));
        let no_cost = || self.mistake(index, format!("a cost is a number from 0 up, not {}", quoted(cell)));
        let cost = Number::read(cell).ok_or_else(no_cost)?.value(|| self.row.mark(column, marks()));
        let cost = cost.ok_or_else(|| self.row.ambiguous(column))?;
        if (0.0..f64::INFINITY).contains(&cost) { Ok(cost) } else { Err(no_cost()) }
    }

    fn mistake(&self, index: usize, message: String) -> Diagnostic {
        misread(message).at(self.row.span(self.column(index)))
    }
}
