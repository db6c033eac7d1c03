//! Decides which columns of an edge list hold the two ends and the cost.

use itertools::Itertools;

use super::header::Parts;
use super::headings::{self, Role};
use super::line::Line;
use super::options::ColumnNames;
use super::{ambiguous, misread};
use crate::diagnostic::Diagnostic;
use crate::text::{normal, quoted};

#[derive(Clone, Copy)]
pub struct Columns {
    pub from: usize,
    pub to: usize,
    pub cost: Option<usize>,
}

/// The columns of a table that has at least one row.
pub struct Candidates<'a> {
    header: Option<&'a Line<'a>>,
    rows: &'a [Line<'a>],
    pub width: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(&Parts { header, rows, .. }: &Parts<'a>) -> Self {
        let commonest = || {
            rows.iter().map(Line::width).counts().into_iter().max_by_key(|&(width, count)| (count, usize::MAX - width))
        };
        let width = header.map(Line::width).or_else(|| Some(commonest()?.0)).expect("the table has a row");
        Self { header, rows, width }
    }

    pub fn chosen(&self, ColumnNames { from, to, cost }: &ColumnNames) -> Result<Columns, Diagnostic> {
        let cost = cost.as_ref().map(|cost| self.called(cost)).transpose()?;
        Ok(Columns { from: self.called(from)?, to: self.called(to)?, cost })
    }

    /// `direction` is the column that says which way each edge goes, and so holds nothing else.
    pub fn inferred(&self, direction: Option<usize>) -> Result<Columns, Diagnostic> {
        let free = (0..self.width).filter(|&column| Some(column) != direction).collect_vec();
        match (self.header, &free[..]) {
            (None, &[from, to]) => Ok(Columns { from, to, cost: None }),
            (None, &[from, to, cost]) => Ok(Columns { from, to, cost: Some(cost) }),
            (None, _) => Err(self.unknown_ends(&free)),
            (Some(_), _) => {
                let (from, to) = self.ends(&free)?;
                let others = free.into_iter().filter(|column| ![from, to].contains(column)).collect_vec();
                Ok(Columns { from, to, cost: self.cost(from, to, &others)? })
            }
        }
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        headings::role(self.header?.cell(column))
    }

    /// The headings of some columns or, where they have none, their numbers.
    pub fn describe(&self, columns: impl IntoIterator<Item = usize>) -> String {
        columns.into_iter().map(|column| self.heading(column).map_or((column + 1).to_string(), quoted)).join(", ")
    }

    fn ends(&self, free: &[usize]) -> Result<(usize, usize), Diagnostic> {
        let with = |role| free.iter().copied().filter(|&column| self.role(column) == role).collect_vec();
        let (from, to) = match (&with(Some(Role::From))[..], &with(Some(Role::To))[..], &with(None)[..], free) {
            (&[from], &[to], _, _) => return Ok((from, to)),
            (&[from], [], &[to], _) | ([], &[to], &[from], _) | ([], [], &[from, to], _) => (from, to),
            ([], [], _, &[from, to]) => (from, to),
            _ => return Err(self.unknown_ends(free)),
        };
        // Where the headings do not tell the ends apart, their order does.
        if from < to { Ok((from, to)) } else { Err(self.unknown_ends(free)) }
    }

    /// The one column that is headed as a cost. With none, no other column of numbers may be left unexplained.
    fn cost(&self, from: usize, to: usize, others: &[usize]) -> Result<Option<usize>, Diagnostic> {
        let with = |role| others.iter().copied().filter(move |&column| self.role(column) == role);
        let has_numbers = |&column: &usize| {
            self.rows.iter().any(|row| row.cell(column).starts_with(char::is_numeric) || row.is_number(column))
        };
        let candidates = match with(Some(Role::Cost)).collect_vec()[..] {
            [cost] => return Ok(Some(cost)),
            [] => with(None).filter(has_numbers).collect_vec(),
            ref several => several.to_vec(),
        };
        let Some(&first) = candidates.first() else { return Ok(None) };
        let ends = format!("--columns {},{}", self.argument(from), self.argument(to));
        let which =
            if candidates.len() == 1 { "may or may not be in the column" } else { "may be in any of the columns" };
        Err(ambiguous(format!("the costs {which} {}", self.describe(candidates)), self.top().span(first))
            .help(format!("add `{ends},{}`, or for no costs `{ends}`", self.argument(first))))
    }

    fn unknown_ends(&self, free: &[usize]) -> Diagnostic {
        let message = format!("the ends of an edge may be any two of the columns {}", self.describe(free.to_vec()));
        ambiguous(message, self.top().whole())
            .help("add `--columns FROM,TO` or `--columns FROM,TO,COST`, with headings or numbers")
            .help("for a square adjacency matrix, add `--layout matrix`")
    }

    fn called(&self, name: &str) -> Result<usize, Diagnostic> {
        let folded = |text| normal(text).to_lowercase();
        let headed = (0..self.width).filter(|&column| self.heading(column).map(folded) == Some(folded(name)));
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.width);
        headed.exactly_one().ok().or_else(numbered).ok_or_else(|| {
            Diagnostic::error("missing-column", format!("there is not exactly one column called {}", quoted(name)))
                .at(self.top().whole())
                .help(format!("give a heading, or a number from 1 to {}", self.width))
        })
    }

    /// Refuses a row with a cell that no column takes, which is often half of a number or of a name.
    pub fn check_width(&self, row: &Line) -> Result<(), Diagnostic> {
        if row.width() <= self.width {
            return Ok(());
        }
        Err(misread(format!("this line has {} cells, so it is not an edge", row.width())).at(row.span(0)))
    }

    /// What to call a column after `--columns`, so that a shell needs no quotes.
    fn argument(&self, column: usize) -> String {
        let word = self.heading(column).filter(|heading| heading.chars().all(char::is_alphabetic));
        word.filter(|word| self.called(word).is_ok()).map_or((column + 1).to_string(), String::from)
    }

    fn heading(&self, column: usize) -> Option<&'a str> {
        Some(self.header?.cell(column)).filter(|heading| !heading.is_empty())
    }

    fn top(&self) -> &Line<'a> {
        self.header.unwrap_or(&self.rows[0])
    }
}
