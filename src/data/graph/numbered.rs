//! What DIMACS and Matrix Market share: lines of words, and states that are numbered from 1 to a stated count.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Edge, Graph, valid_cost};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::{counted, grouped, quoted};

/// A line that is not blank.
pub struct Record<'a> {
    pub words: Vec<&'a str>,
    span: Span,
}

pub fn records(source: &Source) -> impl Iterator<Item = Record<'_>> {
    let record = |(_, bytes): (_, std::ops::Range<usize>)| Record {
        words: source.text[bytes.clone()].split_whitespace().collect(),
        span: source.span(bytes),
    };
    source.filled_lines().map(record)
}

impl Record<'_> {
    pub fn count(&self, word: &str) -> Result<usize, Diagnostic> {
        word.parse().map_err(|_| self.mistake(format!("a count is a whole number, not {}", quoted(word))))
    }

    pub fn state(&self, word: &str, count: usize) -> Result<usize, Diagnostic> {
        let state = word.parse().ok().filter(|state| (1..=count).contains(state));
        state.ok_or_else(|| self.mistake(format!("a state is a number from 1 to {count}, not {}", quoted(word))))
    }

    pub fn cost(&self, word: &str) -> Result<f64, Diagnostic> {
        valid_cost(word.parse().ok(), word).map_err(|message| self.mistake(message))
    }

    /// For the line that states a count of `things` which the file does not have.
    pub fn miscount(&self, things: &str, stated: usize, found: usize) -> Diagnostic {
        self.mistake(format!("this line promises {}, but the file has {}", counted(stated, things), grouped(found)))
            .help("if the file is whole, correct the count")
    }

    pub fn mistake(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("not-a-graph", message).at(self.span)
    }
}

/// The ends of `edges` are the file's own numbers, of which there are `count`.
pub fn graph(format: &'static str, count: usize, mut edges: Vec<Edge>) -> Graph {
    let mut numbers: IndexSet<usize> = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    numbers.sort_unstable();
    for end in edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]) {
        *end = numbers.get_index_of(end).expect("every end is among the numbers");
    }
    let isolated = count - numbers.len();
    let notes = (isolated > 0).then(|| format!("ignored {} with no edge", counted(isolated, "state")));
    Graph {
        format,
        notes: notes.into_iter().collect_vec(),
        states: numbers.iter().map(usize::to_string).collect(),
        edges,
    }
}
