//! `spacec verify`.

use std::path::PathBuf;

use serde::Serialize;

use super::input::{Document, ProblemArgs, failure, with_warnings};
use super::limits::LimitArgs;
use super::output::{Exit, Format, OutputArgs};
use crate::analysis::{Verdict, verify};
use crate::kind::Kind;
use crate::model::Refusal;
use crate::report::Amount;

/// Replay a solution from any source, and name its first wrong step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spacec run romania.space --format json | spacec verify romania.space -")]
pub struct Verify {
    #[command(flatten)]
    problem: ProblemArgs,
    /// An object with a `path` or a `tree`, as `run --format json` writes it; - for standard input
    #[arg(value_name = "SOLUTION.json")]
    solution: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct Verified {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Amount>,
}

impl Verify {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let watch = self.limits.watch();
        let solution = Document::read(&self.solution, &watch)?.whole().parse()?;
        let model = self.problem.open(&watch)?;
        let inputs = [self.problem.files(&model), vec![&self.solution]].concat();
        self.output.check("a verdict", &[Format::Text, Format::Json], &inputs)?;
        let verdict =
            model.problem(Some("none"), &watch).and_then(|mut problem| verify(&mut *problem, &solution, &watch));
        let (exit, status, cost, fault) = match verdict.map_err(|halt| failure(&model, halt))? {
            Verdict::Valid(cost) => (Exit::Answered, "ok", Some(cost), None),
            Verdict::Invalid(fault) => (Exit::Refuted, "invalid", None, Some(fault)),
        };
        let words = match cost {
            None => "Invalid.\n".into(),
            Some(_) if model.kind() == Kind::Game => {
                "Valid as a line of play. The game's value is not tested.\n".into()
            }
            Some(cost) => format!("Valid, at cost {cost}.\n"),
        };
        self.output.deliver(&Verified { status, cost }, &with_warnings(&model, fault), |_| Ok(words))?;
        Ok(exit)
    }
}
