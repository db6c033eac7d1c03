//! The commands as functions, for a program that keeps its models loaded. The Python package calls them, and therefore
//! has the command's options and gives its results.
//!
//! Nothing here prints or handles a signal. The memory limit counts from what the program holds when a call begins.

mod answer;
mod loaded;
mod subject;

use std::time::Duration;

use clap::Parser;
use indicatif::ProgressBar;

use super::input::Document;
use super::interrupt::Caller;
pub use super::interrupt::Interrupts;
use super::{check, compare, explore, host, run, usage, verify};
use crate::data::FileSystem;
use crate::locale::Language;
use crate::model::Refusal;
use crate::platform::{Instant, release_freed_memory};
pub use answer::{Answer, Failure, Message};
use loaded::Derivations;
pub use loaded::Loaded;
pub use subject::{Changes, Origin, Problem, Subject};

/// A shorter call cannot have freed much, and handing memory back would take a large part of its time.
const LONG_CALL: Duration = Duration::from_millis(100);

pub enum Question {
    Solve,
    Check,
    Explore,
    Compare,
    Verify(Origin),
}

/// One call, which another thread may interrupt.
pub struct Call<'a> {
    /// The command's options, as on its line.
    pub options: Vec<String>,
    pub interrupts: &'a Interrupts,
}

/// The arguments of one command. Building the parser of all of them would take longer than a small search.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Line<A: clap::Args> {
    #[command(flatten)]
    command: A,
    #[arg(long = "lang", ignore_case = true)]
    _language: Option<Language>,
}

impl Call<'_> {
    pub fn open(&self, subject: Subject) -> Result<Loaded, Failure> {
        in_language_of(&self.options, || {
            // Loading has the options of a command with none of its own.
            let explore: explore::Explore = self.parse(&["problem"])?;
            let watch = explore.limits.watch_for(self.caller());
            Ok(Loaded::new(subject.model(explore.problem.engine, Derivations::Own, &watch)?))
        })
    }

    pub fn ask(&self, question: Question, subject: Subject) -> Result<Answer, Failure> {
        let began = Instant::now();
        let loaded = if let Problem::Loaded(loaded) = subject.problem { Some(loaded) } else { None };
        let answer = in_language_of(&self.options, || match question {
            Question::Solve => self.solve(subject),
            Question::Check => self.check(subject),
            Question::Explore => self.explore(subject),
            Question::Compare => self.compare(subject),
            Question::Verify(solution) => self.verify(subject, solution),
        });
        loaded.into_iter().for_each(Loaded::close_if_crowded);
        if began.elapsed() > LONG_CALL {
            release_freed_memory();
        }
        answer
    }

    /// A limit that comes while the model is made is an answer too, as it is for each line of `--instances`.
    fn solve(&self, subject: Subject) -> Result<Answer, Refusal> {
        let run: run::Run = self.parse(&["problem"])?;
        let watch = run.limits.watch_for(self.caller());
        let answer = subject.model(run.problem.engine, Derivations::Shared, &watch).and_then(|model| {
            let (report, searched) = run.report(&model, None, &watch)?;
            Ok(Answer::new(self, &model, run.formats(&model), report).with_search(searched))
        });
        if let Err(Refusal::Limit(limit)) = answer { Ok(Answer::of_limit(self, limit)) } else { answer }
    }

    fn check(&self, subject: Subject) -> Result<Answer, Refusal> {
        let check: check::Check = self.parse(&["problem"])?;
        let watch = check.limits.watch_for(self.caller());
        let model = subject.model(check.problem.engine, Derivations::Own, &watch)?;
        Ok(Answer::new(self, &model, check::FORMATS, check.report(&model, &watch)?))
    }

    fn explore(&self, subject: Subject) -> Result<Answer, Refusal> {
        let explore: explore::Explore = self.parse(&["problem"])?;
        let watch = explore.limits.watch_for(self.caller());
        let model = subject.model(explore.problem.engine, Derivations::Own, &watch)?;
        Ok(Answer::new(self, &model, explore::FORMATS, explore.report(&model, None, &watch)?))
    }

    fn compare(&self, subject: Subject) -> Result<Answer, Refusal> {
        let compare: compare::Compare = self.parse(&["problem"])?;
        let model =
            subject.model(compare.problem.engine, Derivations::Own, &compare.limits.watch_for(self.caller()))?;
        let report = compare.report(&model, self.caller(), &ProgressBar::hidden())?;
        Ok(Answer::new(self, &model, compare::FORMATS, report))
    }

    fn verify(&self, subject: Subject, solution: Origin) -> Result<Answer, Refusal> {
        let verify: verify::Verify = self.parse(&["problem", "solution"])?;
        let watch = verify.limits.watch_for(self.caller());
        let solution = Document::new(solution.name.display().to_string(), solution.read(&watch)?);
        let model = subject.model(verify.problem.engine, Derivations::Own, &watch)?;
        Ok(Answer::new(self, &model, verify::FORMATS, verify.report(&model, &solution, &watch)?))
    }

    /// `files` stand for those that the command would read.
    fn parse<A: clap::Args>(&self, files: &[&str]) -> Result<A, Refusal> {
        let line = files.iter().copied().chain(self.options.iter().map(String::as_str));
        Line::try_parse_from(line).map(|line: Line<A>| line.command).map_err(|mut error| {
            error.remove(clap::error::ContextKind::Usage);
            usage::mistake(&error).expect("there is no help to ask for").into()
        })
    }

    fn caller(&self) -> Caller<'_> {
        Caller::Program(self.interrupts)
    }
}

fn in_language_of<T>(options: &[String], work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Failure> {
    host::embed(options, FileSystem::default(), || work().map_err(Failure::from)).0
}
