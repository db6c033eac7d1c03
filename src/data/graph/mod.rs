//! A graph as people keep or publish one: an edge list, an adjacency matrix, a DIMACS file or a Matrix Market file.
//!
//! Where a file can be read in two ways, the reader stops and names the field of [`ReadOptions`] that chooses.

mod columns;
mod dimacs;
mod edge_list;
mod header;
mod headings;
mod line;
mod matrix;
mod matrix_market;
mod numbered;
mod options;
mod sheet;

use indexmap::IndexSet;
use options::Layout;
pub use options::ReadOptions;
use sheet::Sheet;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::quoted;

pub struct Graph {
    /// The format that the file was read as, in words.
    pub format: &'static str,
    /// What was read and what was ignored.
    pub notes: Vec<String>,
    /// They come in the order of the file or, where the format numbers them, in ascending order.
    pub states: IndexSet<String>,
    pub edges: Vec<Edge>,
}

/// Its ends are positions in [`Graph::states`].
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub cost: Option<f64>,
    pub is_two_way: bool,
}

pub fn read_graph(source: &Source, options: &ReadOptions) -> Result<Graph, Diagnostic> {
    let graph = if options.layout().is_some() {
        read_sheet(source, options)
    } else if matrix_market::is_matrix_market(source) {
        matrix_market::read(source, options)
    } else if dimacs::is_dimacs(source) {
        dimacs::read(source)
    } else {
        read_sheet(source, options)
    }?;
    if graph.edges.is_empty() { Err(no_edges(source)) } else { Ok(graph) }
}

fn read_sheet(source: &Source, options: &ReadOptions) -> Result<Graph, Diagnostic> {
    let sheet = Sheet::read(source, options)?;
    match (options.layout(), matrix::Matrix::find(&sheet)) {
        (None | Some(Layout::Matrix), Some(matrix)) => matrix.read(),
        (Some(Layout::Matrix), None) => Err(misread("this is not an adjacency matrix").at(sheet.lines[0].whole())),
        _ => edge_list::read(&sheet),
    }
}

fn no_edges(source: &Source) -> Diagnostic {
    misread(format!("`{}` has no edges", source.name))
}

fn misread(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("not-a-graph", message)
        .help("an edge list has `from to` or `from to cost` on each line; with more columns, give it those headings")
        .help("an adjacency matrix is square, and names its rows as it names its columns, or names neither")
}

fn ambiguous(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("ambiguous-graph", message).at(span)
}

/// `number` is what the text `written` was read as, if it is a number at all.
fn valid_cost(number: Option<f64>, written: &str) -> Result<f64, String> {
    let cost = number.filter(|cost| (0.0..f64::INFINITY).contains(cost));
    cost.ok_or_else(|| format!("a cost is a number from 0 up, not {}", quoted(written)))
}
