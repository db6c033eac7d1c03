//! Finds where the edges of an edge list begin, and which line above them, if any, heads the columns.

use itertools::Itertools;

use super::line::Line;
use super::sheet::{SAMPLE_LINES, Sheet};
use super::{ambiguous, headings};
use crate::diagnostic::Diagnostic;

pub struct Parts<'a> {
    /// Titles, or the numbers of states and edges.
    pub skipped: &'a [Line<'a>],
    pub header: Option<&'a Line<'a>>,
    pub rows: &'a [Line<'a>],
}

#[derive(Clone, Copy)]
enum FirstLine {
    Edge,
    Header,
    Skipped,
}

pub fn split<'a>(sheet: &'a Sheet) -> Result<Parts<'a>, Diagnostic> {
    let lines = &sheet.lines[..];
    let headed_at = |at: usize| Parts { skipped: &lines[..at], header: Some(&lines[at]), rows: &lines[at + 1..] };
    let (first, rest) = lines.split_first().expect("a sheet has a line");
    let first_line = match (sheet.options.header, known_header(sheet)) {
        (Some(false), _) => FirstLine::Edge,
        (_, Some(at)) => return Ok(headed_at(at)),
        (Some(true), _) if rest.first().is_some_and(|second| second.width() > first.width()) => FirstLine::Skipped,
        (Some(true), _) => FirstLine::Header,
        (None, _) => classify(first, rest).ok_or_else(|| header_or_edge(first))?,
    };
    Ok(match first_line {
        FirstLine::Edge => Parts { skipped: &[], header: None, rows: lines },
        FirstLine::Header => headed_at(0),
        FirstLine::Skipped => Parts { skipped: &lines[..1], header: None, rows: rest },
    })
}

/// The first line that names both ends, unless it may be an edge between states called `u` and `v`, or the like.
fn known_header(sheet: &Sheet) -> Option<usize> {
    let is_chosen = |line: &Line| {
        let mut ends = sheet.options.columns.iter().map(|names| [&names.from, &names.to]);
        ends.any(|ends| ends.iter().all(|end| line.cells().any(|cell| cell.eq_ignore_ascii_case(end))))
    };
    sheet.lines.iter().take(SAMPLE_LINES).position(|line| {
        (headings::names_both_ends(line) || is_chosen(line))
            && !(0..line.width()).any(|index| line.is_number(index))
            && (line.width() > 2 || !shares_state(line, &sheet.lines))
    })
}

/// Gives `None` if the line may as well be an edge as not.
fn classify(first: &Line, rest: &[Line]) -> Option<FirstLine> {
    let Some(last) = rest.last() else { return Some(FirstLine::Edge) };
    let is_shared = shares_state(first, rest);
    if let Some((states, edges)) = counts(first).filter(|&(_, edges)| edges == rest.len()) {
        let named = rest.iter().flat_map(|line| line.cells().take(2)).unique().count();
        if last.width() > 2 || states == named {
            return Some(FirstLine::Skipped);
        } else if states > named && edges > 1 {
            return None;
        }
    }
    let heads_numbers = |index| !first.is_number(index) && rest.iter().all(|line| line.is_number(index));
    match first.width() {
        width if width < last.width() && !is_shared => Some(FirstLine::Skipped),
        2 if headings::names_both_ends(first) => None,
        _ if is_shared => Some(FirstLine::Edge),
        width if (0..width).all(|index| !first.is_number(index)) && (0..width).any(heads_numbers) => {
            Some(FirstLine::Header)
        }
        width => (0..width).any(|index| first.is_number(index)).then_some(FirstLine::Edge),
    }
}

/// The numbers of states and of edges, with which contest problems begin.
fn counts(line: &Line) -> Option<(usize, usize)> {
    let (states, edges) = line.cells().collect_tuple()?;
    states.parse().ok().zip(edges.parse().ok())
}

/// Whether one of the line's first two cells is among the first two of a different line.
fn shares_state(line: &Line, lines: &[Line]) -> bool {
    let others = lines.iter().filter(|other| !other.cells().eq(line.cells()));
    let mut states = others.flat_map(|other| other.cells().take(2));
    states.any(|state| !state.is_empty() && line.cells().take(2).contains(&state))
}

fn header_or_edge(line: &Line) -> Diagnostic {
    ambiguous(format!("{} may be a header or an edge", line.quoted()), line.whole())
        .help("add `--header yes` or `--header no`")
}
