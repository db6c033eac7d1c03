//! NIST's Matrix Market exchange format, read as the adjacency matrix of a graph.

use itertools::Itertools;

use super::numbered::{self, Record, records};
use super::options::{ReadOptions, Zero};
use super::{Edge, Graph};
use crate::diagnostic::{Diagnostic, Source};

/// What the first line says of the file.
struct Banner {
    /// Whether each entry gives its row and column. Otherwise all entries are listed, column by column.
    is_sparse: bool,
    has_values: bool,
    is_symmetric: bool,
}

/// Some collections write the banner with one `%`.
pub fn is_matrix_market(source: &Source) -> bool {
    let is_banner = |word: &str| {
        word.strip_prefix('%').is_some_and(|rest| rest.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket"))
    };
    source.text.split_whitespace().next().is_some_and(is_banner)
}

pub fn read(source: &Source, options: &ReadOptions) -> Result<Graph, Diagnostic> {
    let first = records(source).next().expect("a Matrix Market file has a banner");
    let banner = Banner::read(&first)?;
    let data = || records(source).filter(|record| !record.words[0].starts_with('%'));
    let sizes = data().next().ok_or_else(|| first.mistake("no line gives the size of the matrix"))?;
    let (states, stated) = banner.sizes(&sizes)?;
    let found = data().count() - 1;
    if found != stated {
        return Err(sizes.miscount("value", stated, found));
    }
    let mut places =
        (1..=states).flat_map(|to| (if banner.is_symmetric { to } else { 1 }..=states).map(move |from| (from, to)));
    let mut edges: Vec<Edge> = data().skip(1).map(|record| banner.edge(&record, states, &mut places)).try_collect()?;
    // A sparse matrix leaves out its missing edges, so a 0 that it lists is meant.
    let zero = options.zero.unwrap_or(if banner.is_sparse { Zero::FreeEdge } else { Zero::NoEdge });
    let has_zeros = edges.iter().any(|edge| edge.cost == Some(0.0) && edge.from != edge.to);
    edges.retain(|edge| edge.cost != Some(0.0) || zero == Zero::FreeEdge && edge.from != edge.to);
    let mut graph = numbered::graph("a Matrix Market file, from rows to columns", states, edges);
    let meaning = if zero == Zero::FreeEdge { "a free edge" } else { "no edge" };
    graph.notes.extend(has_zeros.then(|| format!("a 0 is read as {meaning}")));
    Ok(graph)
}

impl Banner {
    fn read(line: &Record) -> Result<Self, Diagnostic> {
        let words = line.words[1..].iter().map(|word| word.to_lowercase()).collect_vec();
        match words.iter().map(String::as_str).collect_vec()[..] {
            [
                "matrix",
                format @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "pattern"),
                symmetry @ ("general" | "symmetric"),
            ] => Ok(Self {
                is_sparse: format == "coordinate",
                has_values: field != "pattern",
                is_symmetric: symmetry == "symmetric",
            }),
            _ => Err(line
                .mistake("this kind of matrix is not read as a graph")
                .help("it must be `real`, `integer` or `pattern`, and `general` or `symmetric`")),
        }
    }

    /// The number of states, and the number of entries that follow.
    fn sizes(&self, line: &Record) -> Result<(usize, usize), Diagnostic> {
        let sizes: Vec<usize> = line.words.iter().map(|word| line.count(word)).try_collect()?;
        match (&sizes[..], self.is_sparse) {
            (&[rows, columns, ..], _) if rows != columns => Err(line.mistake("an adjacency matrix must be square")),
            (&[states, _, entries], true) => Ok((states, entries)),
            (&[states, _], false) if self.is_symmetric => {
                Ok((states, states.saturating_mul(states.saturating_add(1)) / 2))
            }
            (&[states, _], false) => Ok((states, states.saturating_mul(states))),
            (_, true) => Err(line.mistake("this line must give the numbers of rows, columns and entries")),
            (_, false) => Err(line.mistake("this line must give the numbers of rows and columns")),
        }
    }

    /// `places` gives the row and the column of the next entry of a dense matrix.
    fn edge(
        &self,
        line: &Record,
        states: usize,
        places: &mut impl Iterator<Item = (usize, usize)>,
    ) -> Result<Edge, Diagnostic> {
        let place = |row, column| Ok::<_, Diagnostic>((line.state(row, states)?, line.state(column, states)?));
        let ((from, to), cost) = match (&line.words[..], self.is_sparse, self.has_values) {
            (&[row, column], true, false) => (place(row, column)?, None),
            (&[row, column, value], true, true) => (place(row, column)?, Some(line.cost(value)?)),
            (&[value], false, true) => (places.next().expect("the entries were counted"), Some(line.cost(value)?)),
            _ => return Err(line.mistake("this line is not an entry of the kind that the first line states")),
        };
        Ok(Edge { from, to, cost, is_two_way: self.is_symmetric })
    }
}
