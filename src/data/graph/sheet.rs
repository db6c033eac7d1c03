//! The lines of an edge list or a matrix, cut into cells, without the title and the comments.

use foldhash::HashSet;
use itertools::Itertools;

use super::line::{Line, lines};
use super::options::{Hash, ReadOptions};
use super::{ambiguous, headings, misread, no_edges, valid_cost};
use crate::data::{Evidence, Notation, Number};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{counted, quoted};

/// How many lines are looked at to find the separator, and how far down the header may be.
pub const SAMPLE_LINES: usize = 100;

pub struct Sheet<'a> {
    /// A sheet has at least one line.
    pub lines: Vec<Line<'a>>,
    /// The lines of one cell above the table: a title, or the number of states.
    pub titles: Vec<Line<'a>>,
    pub options: &'a ReadOptions,
    comments: usize,
    separator: u8,
}

impl<'a> Sheet<'a> {
    pub fn read(source: &'a Source, options: &'a ReadOptions) -> Result<Self, Diagnostic> {
        let separator = find_separator(source).ok_or_else(|| no_edges(source))?;
        let all = lines(source, separator).collect_vec();
        let count = all.len();
        let mut lines = without_comments(all, options.hash)?;
        lines.iter().try_for_each(|line| line.row.check_quotes())?;
        let comments = count - lines.len();
        let first = lines.iter().position(|line| line.width() > 1).ok_or_else(|| no_edges(source))?;
        let titles = lines.drain(..first).collect();
        Ok(Self { lines, titles, options, comments, separator })
    }

    /// Says which lines were ignored. `skipped` are those above the table that have several cells.
    pub fn notes(&self, skipped: &[Line]) -> Vec<String> {
        let above = self.titles.iter().chain(skipped).collect_vec();
        let titles = above.first().map(|first| {
            format!("ignored {} above the table, starting with {}", counted(above.len(), "line"), first.quoted())
        });
        let comments = (self.comments > 0).then(|| format!("ignored {}", counted(self.comments, "comment")));
        titles.into_iter().chain(comments).collect()
    }

    /// How the costs are written, as all of them together show.
    pub fn notation<'c>(&self, costs: impl Iterator<Item = &'c str>) -> Notation {
        let evidence = costs.fold(Evidence::default(), Evidence::with);
        Notation { column: evidence, table: evidence, separator: self.separator }
    }

    pub fn cost(&self, line: &Line, index: usize, notation: Notation) -> Result<f64, Diagnostic> {
        let cell = line.cell(index);
        let mark = || self.options.decimal.or_else(|| notation.mark_for_float(cell));
        let unsure = || {
            let help = "add `--decimal point` or `--decimal comma`, to say which mark comes before a fraction";
            Number::ambiguity(cell).at(line.span(index)).help(help)
        };
        let number = Number::read(cell).map(|number| number.value(mark).ok_or_else(unsure)).transpose()?;
        valid_cost(number, cell).map_err(|message| misread(message).at(line.span(index)))
    }
}

/// The first separator that cuts most of the lines.
fn find_separator(source: &Source) -> Option<u8> {
    let sample = |separator| lines(source, separator).filter(|line| !line.starts_with_hash()).take(SAMPLE_LINES);
    let cuts_most = |separator, cells| {
        let (cut, uncut): (Vec<_>, Vec<_>) = sample(separator).partition(|line| line.width() >= cells);
        cut.len() >= uncut.len().max(1)
    };
    // In `A B 2,5` the comma is part of a number.
    let is_in_numbers = |line: Line| line.cells().all(|cell| !cell.contains(',') || Number::read(cell).is_some());
    let has_decimal_commas = || cuts_most(b' ', 3) && sample(b' ').all(is_in_numbers);
    b"\t;|, ".iter().copied().find(|&separator| cuts_most(separator, 2) && !(separator == b',' && has_decimal_commas()))
}

/// A `#` starts a comment, unless the line is a header or begins with a name that other lines use.
fn without_comments(lines: Vec<Line>, hash: Option<Hash>) -> Result<Vec<Line>, Diagnostic> {
    if hash == Some(Hash::Name) || !lines.iter().any(Line::starts_with_hash) {
        return Ok(lines);
    }
    let widths: HashSet<_> = lines.iter().filter(|line| !line.starts_with_hash()).map(Line::width).collect();
    let cells: HashSet<_> = lines.iter().flat_map(|line| line.cells().skip(line.starts_with_hash().into())).collect();
    let known: HashSet<_> = lines.iter().filter(|line| !line.starts_with_hash()).flat_map(Line::cells).collect();
    let is_kept = |line: &Line| {
        let fits = line.width() > 1 && widths.contains(&line.width());
        let has_data = || line.cells().skip(1).any(|cell| known.contains(cell) || Number::read(cell).is_some());
        match hash {
            _ if !line.starts_with_hash() || fits && headings::is_header_after_hash(line) => Ok(true),
            None if fits && !line.is_surely_comment() && cells.contains(line.cell(0)) => Ok(true),
            None if fits && !line.is_surely_comment() && has_data() => Err(comment_or_name(line)),
            _ => Ok(false),
        }
    };
    let kept: Vec<bool> = lines.iter().map(is_kept).try_collect()?;
    Ok(lines.into_iter().zip(kept).filter_map(|(line, is_kept)| is_kept.then_some(line)).collect())
}

fn comment_or_name(line: &Line) -> Diagnostic {
    ambiguous(format!("{} may be a name, or may start a comment", quoted(line.cell(0))), line.span(0))
        .help("add `--hash name` or `--hash comment`")
}
