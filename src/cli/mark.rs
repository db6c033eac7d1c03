//! `spacec mark`.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::input::{Document, ProblemArgs, failure};
use super::language::language;
use super::limits::LimitArgs;
use super::output::{Exit, Format, OutputArgs, note};
use super::settings::{self, SettingArgs};
use crate::analysis::mark;
use crate::data::read_answers;
use crate::model::Refusal;
use crate::search::Options;

const EXAMPLES: &str = "\
Examples:
  spacec mark exercise.space answers.csv --strategy astar
  spacec mark exercise.space answers.csv --strategy dfs --convention tuong --output marks.csv";

/// Mark students' answers, and name the first wrong step of each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Mark {
    /// The one that the students were to follow
    #[arg(long, short, value_name = "NAME")]
    strategy: String,
    /// One of the file's, or none; left out, the first
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    /// A table with a column that names the student, and any of order, path and cost; - for standard input
    #[arg(value_name = "ANSWERS.csv")]
    answers: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    settings: SettingArgs,
}

impl Mark {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let watch = self.limits.watch();
        let model = self.problem.open(&watch)?;
        let Document { sources, source } = Document::read(&self.answers, &watch)?;
        self.output.check("the marks", Format::TABULAR, &[self.problem.files(&model), vec![&self.answers]].concat())?;
        let submissions = read_answers(&source).map_err(|error| error.within(&sources))?;
        let options =
            self.settings.added_to(Options { strategy: Some(self.strategy.clone()), ..self.limits.options() });
        settings::choose(&options, self.heuristic.as_deref(), model.kind())?;
        let marking = model
            .trusted_problem(self.heuristic.as_deref(), &watch)
            .and_then(|mut problem| mark(&mut *problem, &options, &submissions, &watch))
            .map_err(|halt| failure(&model, halt))?;
        let notes = marking.key.outcome.notes.iter().map(|line| language().translate(line)).collect_vec();
        self.output.deliver(
            &json!({ "status": "ok", "marks": marking.marks, "notes": notes }),
            model.warnings(),
            |format| {
                notes.iter().for_each(|line| note(line));
                let closing = marking.closing(&options, language());
                let closing = if format == Format::Text { vec![closing.join("\n")] } else { closing };
                Ok(format.table(&marking.table(language())) + &format.of_tables().paragraphs(&closing))
            },
        )?;
        Ok(Exit::Answered)
    }
}
