//! A table of students' answers, as a spreadsheet or a form exports it.

use itertools::Itertools;

use super::table::{MOST_TITLE_ROWS, check_width};
use super::{Row, Rows};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{folded, normal};

/// What a student may be asked for. They are marked in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Order,
    Path,
    Cost,
}

/// One row of the table.
pub struct Submission {
    pub student: String,
    pub answers: Vec<(Question, String)>,
}

/// Headings, without their case and accents. The earlier tell students apart better.
const STUDENT: [&str; 13] = [
    "student",
    "sinh vien",
    "mssv",
    "ma sinh vien",
    "ma sv",
    "masv",
    "ho va ten",
    "ho ten",
    "full name",
    "name",
    "ten",
    "email",
    "id",
];
/// What a form or a class list puts before the name.
const NOT_STUDENT: [&str; 5] = ["timestamp", "dau thoi gian", "stt", "no", ""];

impl Question {
    const ALL: [Self; 3] = [Self::Order, Self::Path, Self::Cost];

    fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Order => &["order", "expansion order", "thu tu"],
            Self::Path => &["path", "duong di"],
            Self::Cost => &["cost", "path cost", "total cost", "value", "chi phi", "gia tri", "do dai"],
        }
    }

    /// The question whose name a heading is, or else begins with, as in `Order of expansion`.
    fn under(heading: &str) -> Option<Self> {
        let names =
            Self::ALL.into_iter().flat_map(|question| question.headings().iter().map(move |name| (question, name)));
        names
            .filter(|(_, name)| begins_with(heading, name))
            .max_by_key(|(_, name)| name.len())
            .map(|(question, _)| question)
    }
}

pub fn read_answers(source: &Source) -> Result<Vec<Submission>, Diagnostic> {
    let (rows, header) = find_header(source)?;
    header.check_quotes()?;
    let student = student_column(&header)?;
    let questions: Vec<_> =
        Question::ALL.into_iter().filter_map(|it| column_of(it, &header).transpose()).try_collect()?;
    let is_header_again = |row: &Row| row.cells().eq(header.cells());
    let is_code_fence = |row: &Row| row.as_written().starts_with("```");
    let submission = |row: Row| {
        row.check_quotes()?;
        let answer = |&(question, column): &(Question, usize)| (question, normal(row.cell(column)).into_owned());
        let mut answers = questions.iter().map(answer).collect_vec();
        match &questions[..] {
            // The one list ends the row, so commas that were typed without quotes can only be its own.
            &[(Question::Order | Question::Path, column)] if column + 1 == header.width() => {
                answers[0].1 = normal(&row.cells().skip(column).join(",")).into_owned();
            }
            _ => check_width(&row, &header)?,
        }
        Ok(Submission { student: normal(row.cell(student)).into_owned(), answers })
    };
    rows.filter(|row| !is_header_again(row) && !is_code_fence(row)).map(submission).collect()
}

/// The first row that has the most questions, under the separator that splits it best, and the rows after it.
fn find_header(source: &Source) -> Result<(Rows<'_>, Row<'_>), Diagnostic> {
    let candidates =
        Rows::SEPARATORS.into_iter().flat_map(|it| Rows::new(source, it).take(MOST_TITLE_ROWS).enumerate());
    let questions = |row: &Row| row.cells().filter_map(Question::under).dedup().count();
    let merit =
        |(position, row): &(usize, Row)| (row.width() > 1, questions(row), std::cmp::Reverse(*position), row.width());
    let Some((position, header)) = candidates.filter(|(_, row)| questions(row) > 0).max_by_key(merit) else {
        let message = format!("`{}` has no column `order`, `path` or `cost`", source.name);
        return Err(Diagnostic::error("missing-column", message).help(EXAMPLE));
    };
    let mut rows = Rows::new(source, header.separator);
    rows.nth(position);
    Ok((rows, header))
}

const EXAMPLE: &str = "the first row names the columns, as in `student,order,path,cost`";

fn student_column(header: &Row) -> Result<usize, Diagnostic> {
    let named = |name: &str| header.cells().position(|heading| begins_with(heading, name));
    let is_other = |heading: &str| Question::under(heading).is_none();
    let is_likely = |heading: &str| is_other(heading) && !NOT_STUDENT.contains(&words(heading).as_str());
    let column = STUDENT
        .into_iter()
        .find_map(named)
        .or(header.cells().position(is_likely))
        .or(header.cells().position(is_other));
    column.ok_or_else(|| {
        Diagnostic::error("missing-column", "no column names the student").at(header.span(0)).help(EXAMPLE)
    })
}

/// A heading that is just the question's name outranks one that only begins with it.
fn column_of(question: Question, header: &Row) -> Result<Option<(Question, usize)>, Diagnostic> {
    let alike = header.cells().positions(|heading| Question::under(heading) == Some(question)).collect_vec();
    let is_exact = |column: &usize| question.headings().contains(&words(header.cell(*column)).as_str());
    let exact = alike.iter().copied().filter(is_exact).collect_vec();
    match if exact.is_empty() { &alike[..] } else { &exact[..] } {
        [] => Ok(None),
        &[column] => Ok(Some((question, column))),
        columns => Err(header.duplicate_columns(question.headings()[0], columns)),
    }
}

fn begins_with(heading: &str, name: &str) -> bool {
    words(heading).strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn words(heading: &str) -> String {
    let letters: String = folded(heading).collect();
    letters.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join(" ")
}
