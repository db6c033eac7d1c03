//! Where results go, in which format, and with which exit code.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::destination::{self, STANDARD_OUTPUT, descriptor, folder_of, is_same_file};
use super::host;
use super::language::language;
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::locale::say;
use crate::model::Refusal;
use crate::report::{Table, TableFormat};
use crate::search::{Optimal, Stats, Status};
use crate::text::printable;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Left out, what the extension of --output says, or else text
    #[arg(long)]
    pub format: Option<Format>,
    /// Write to a file, not to standard output, which is -
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "jsonl")]
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Csv,
    #[value(alias = "gv")]
    Dot,
    Svg,
    #[value(alias = "htm")]
    Html,
    Plan,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize)]
pub enum Exit {
    Answered,
    /// The problem is unsolvable, or the solution is invalid.
    Refuted,
    Error,
    GaveUp,
    Limit,
}

impl OutputArgs {
    pub fn format(&self) -> Format {
        self.format.or_else(|| Format::from_str(&extension(self.output.as_ref()?)?, true).ok()).unwrap_or(Format::Text)
    }

    /// The same, with another format in the place of text where none is asked for.
    pub fn by_default(&self, format: Format) -> Self {
        let is_unsaid = self.format.is_none() && self.file().and_then(extension).is_none();
        Self { format: if is_unsaid { Some(format) } else { self.format }, output: self.output.clone() }
    }

    /// `None` is standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|file| *file != Path::new("-") && descriptor(file) != Some(STANDARD_OUTPUT))
    }

    /// Refuses, before any work is done, a format that `what` lacks and a file that cannot or must not be written.
    pub fn check(&self, what: &str, formats: &[Format], inputs: &[&Path]) -> Result<(), Diagnostic> {
        if !formats.contains(&self.format()) {
            return Err(Diagnostic::error("bad-format", format!("{what} cannot be written as {}", self.format()))
                .help(format!("the formats are {}", formats.iter().format(", "))));
        }
        let Some(file) = self.file() else { return Ok(()) };
        folder_of(file).read_dir().map_err(|error| unwritable(file, &error))?;
        if file.is_dir() {
            return Err(unwritable(file, &ErrorKind::IsADirectory.into()));
        }
        if inputs.iter().any(|input| is_same_file(input, file)) {
            let message = format!("`{}` is an input, so it will not be written over", file.display());
            return Err(Diagnostic::error("output-is-input", message));
        }
        let is_known = |extension: &String| extension == "txt" || Format::from_str(extension, true).is_ok();
        if let Some(extension) = extension(file).filter(|extension| self.format.is_none() && !is_known(extension)) {
            return Err(unknown_extension(&extension));
        }
        Ok(())
    }

    /// As JSON, `result` and the diagnostics make one object. In any other format, `write` makes the result, and
    /// the diagnostics go to standard error.
    pub fn deliver(
        &self,
        result: &impl Serialize,
        diagnostics: &[Diagnostic],
        write: impl FnOnce(Format) -> Result<String, Refusal>,
    ) -> Result<(), Refusal> {
        let format = self.format();
        self.deliver_written(
            if format == Format::Json { json_line(result, diagnostics) } else { write(format)? },
            diagnostics,
        )
    }

    /// As [`deliver`](Self::deliver), for a result that has been written already.
    pub fn deliver_written(&self, written: String, diagnostics: &[Diagnostic]) -> Result<(), Refusal> {
        if self.format() != Format::Json {
            show_diagnostics(diagnostics);
        }
        // A program that reads CSV from a pipe would take the byte order mark for a part of the first heading.
        let is_piped_csv = self.format() == Format::Csv && self.file().is_none() && !host::is_output_a_new_file();
        Ok(self.write(&if is_piped_csv { written } else { self.format().of_tables().file(written) })?)
    }

    pub fn write(&self, text: &str) -> Result<(), Diagnostic> {
        match self.file() {
            Some(file) => destination::write(file, text).map_err(|error| unwritable(file, &error)),
            None => print(text).map(drop),
        }
    }

    /// Reports that there is no result. The output file is left as it was.
    pub fn refuse(&self, refusal: &Refusal) -> Exit {
        match refusal {
            _ if self.format() == Format::Json => drop(print(&refusal_line(refusal, &json!({})))),
            Refusal::Mistakes(mistakes) => show_diagnostics(mistakes),
            Refusal::Limit(limit) => remark(&stopped(*limit)),
        }
        refusal.into()
    }
}

impl Format {
    /// All but that of PDDL plans.
    pub const GENERAL: &[Self] =
        &[Self::Text, Self::Json, Self::Markdown, Self::Latex, Self::Csv, Self::Dot, Self::Svg, Self::Html];
    /// Those of a result that is a table.
    pub const TABULAR: &[Self] = &[Self::Text, Self::Json, Self::Markdown, Self::Latex, Self::Csv];

    pub fn table(self, table: &Table) -> String {
        self.of_tables().write(&table.headings, || table.rows.iter())
    }

    pub fn of_tables(self) -> TableFormat {
        match self {
            Self::Markdown => TableFormat::Markdown,
            Self::Latex => TableFormat::Latex,
            Self::Csv => TableFormat::Csv,
            _ => TableFormat::Text,
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.to_possible_value().iter().try_for_each(|value| out.write_str(value.get_name()))
    }
}

impl Exit {
    /// The exit code and the `status` of a command that looks for no solution.
    pub fn of_survey(stopped: Option<Limit>) -> (Self, &'static str) {
        if stopped.is_some() { (Self::Limit, "limit") } else { (Self::Answered, "ok") }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Answered,
            Status::Unsolvable => Self::Refuted,
            Status::GaveUp => Self::GaveUp,
            Status::Limit => Self::Limit,
        }
    }
}

impl From<&Refusal> for Exit {
    fn from(refusal: &Refusal) -> Self {
        if matches!(refusal, Refusal::Limit(_)) { Self::Limit } else { Self::Error }
    }
}

/// The fields of two objects, in one.
#[derive(Serialize)]
pub struct Both<A, B> {
    #[serde(flatten)]
    pub first: A,
    #[serde(flatten)]
    pub second: B,
}

pub fn json_line(result: &impl Serialize, diagnostics: &[Diagnostic]) -> String {
    let diagnostics = diagnostics.iter().map(|diagnostic| diagnostic.clone().in_language(language())).collect_vec();
    let object = Both { first: result, second: json!({ "diagnostics": diagnostics }) };
    let json = serde_json::to_string(&object).expect("a result is an object whose keys are text");
    // JSON lets these control codes stand bare, and a terminal may obey them.
    let is_bare = |character: char| ('\u{7f}'..='\u{9f}').contains(&character);
    let escape = |character| if is_bare(character) { format!("\\u{:04x}", character as u32) } else { character.into() };
    let json = if json.contains(is_bare) { json.chars().map(escape).collect() } else { json };
    json + "\n"
}

/// `head` is an object whose fields come first.
pub fn refusal_line(refusal: &Refusal, head: &serde_json::Value) -> String {
    let (second, diagnostics) = match refusal {
        Refusal::Mistakes(mistakes) => (json!({ "status": "error" }), &mistakes[..]),
        Refusal::Limit(limit) => (limit_fields(*limit), &[][..]),
    };
    json_line(&Both { first: head, second }, diagnostics)
}

/// The result of a command that a limit has ended before its search.
pub fn limit_fields(limit: Limit) -> serde_json::Value {
    json!({ "status": "limit", "strategy": null, "optimal": Optimal::Unknown, "stopped": limit, "stats": Stats::default() })
}

/// Whether anyone is still reading.
#[derive(PartialEq, Eq)]
pub enum Reader {
    Present,
    Gone,
}

/// A terminal gets no control codes. A pipe gets the text as it is, which `fmt` must not change.
pub fn print(text: &str) -> Result<Reader, Diagnostic> {
    if host::capture(text) {
        return Ok(Reader::Present);
    }
    let mut out = io::stdout().lock();
    let text = if out.is_terminal() { &printable(&text.replace("\r\n", "\n")).into_owned() } else { text };
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(unwritable(Path::new("standard output"), &error)),
    }
}

/// Writes a line on standard error.
pub fn remark(line: &str) {
    host::write_error(&printable(line));
}

pub fn note(note: &str) {
    remark(&say!(language(), "note: {note}", note));
}

pub fn stopped(limit: Limit) -> String {
    say!(language(), "Stopped. {limit}.", limit = language().translate(limit))
}

pub fn show_diagnostics(diagnostics: &[Diagnostic]) {
    const MOST_SHOWN: usize = 50;
    // Asking also turns on escape codes in a Windows console.
    let in_colour = anstream::stderr().current_choice() == anstream::ColorChoice::AlwaysAnsi;
    // Warnings give way to errors.
    let shown = diagnostics.iter().enumerate().k_smallest_by_key(MOST_SHOWN, |&(at, it)| (!it.is_error(), at));
    for (_, diagnostic) in shown.sorted_by_key(|&(at, _)| at) {
        let diagnostic = diagnostic.clone().in_language(language());
        host::write_error(&if in_colour { diagnostic.render_in_colour() } else { diagnostic.render() });
    }
    if diagnostics.len() > MOST_SHOWN {
        let more = language().counted(diagnostics.len() - MOST_SHOWN, say!(language(), "more message"));
        remark(&say!(language(), "… and {more}.", more));
    }
}

/// The extension in lower case, without its dot.
pub fn extension(file: &Path) -> Option<String> {
    Some(file.extension()?.to_string_lossy().to_lowercase())
}

fn unknown_extension(extension: &str) -> Diagnostic {
    let error = Diagnostic::error("bad-format", format!("nothing is written as {extension}"));
    error.help(match extension {
        "png" | "jpg" | "jpeg" | "gif" | "pdf" => "write a picture as .svg, which browsers and slides can show",
        _ => "use .txt, .json, .md, .tex, .csv, .dot, .svg or .html; or keep the name, and add --format",
    })
}

pub fn unwritable(file: &Path, error: &io::Error) -> Diagnostic {
    let cause =
        if error.kind() == ErrorKind::NotFound { "its folder does not exist".into() } else { error.kind().to_string() };
    Diagnostic::error("unwritable-file", format!("`{}` cannot be written: {cause}", file.display()))
}
