//! `spacec compare`.

use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use itertools::Itertools;

use super::input::{ProblemArgs, failure};
use super::interrupt::Caller;
use super::language::language;
use super::limits::LimitArgs;
use super::output::{Both, Exit, Format, OutputArgs};
use super::progress::progress;
use super::report::{Formats, Report};
use super::settings::SettingArgs;
use crate::analysis::Pairing;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::Watch;
use crate::locale::say;
use crate::model::{Model, Refusal};
use crate::picture::comparison_page;
use crate::report::{Comparison, Contender};
use crate::search::{Options, Setting, Strategy};

pub const FORMATS: Formats = Formats {
    of: "a comparison",
    all: &[Format::Text, Format::Json, Format::Markdown, Format::Latex, Format::Csv, Format::Html],
};

const TIME_FOR_EACH: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Each run has the limits to itself, and 2 seconds unless --time-limit is given.

Examples:
  spacec compare romania.space
  spacec compare tiles.space --set \"tiles=[2,1,6,4,0,8,7,5,3]\" --strategy astar,idastar
  spacec compare tiles.space --output comparison.html";

/// Run several strategies and heuristics, and show one table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Left out, all that fit
    #[arg(long, short, value_name = "NAME,…", value_delimiter = ',')]
    strategy: Vec<String>,
    /// Some of the file's, derived, or none; left out, all of the file's
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    heuristic: Vec<String>,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    settings: SettingArgs,
}

impl Compare {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let progress = progress(say!(language(), "Comparing"));
        let model = Arc::new(self.problem.open(&self.limits.watch())?);
        self.output.check(FORMATS.of, FORMATS.all, &self.problem.files(&model))?;
        let report = self.report(&model, Caller::Shell, &progress)?;
        drop(progress);
        report.deliver(&self.output, &Watch::unlimited())
    }

    pub fn report(&self, model: &Arc<Model>, caller: Caller, progress: &ProgressBar) -> Result<Report, Refusal> {
        let comparison = Comparison { runs: self.runs(model, caller, progress)? };
        let (exit, status) = Exit::of_survey(caller.poll().err());
        let result = Both { first: serde_json::json!({ "status": status }), second: comparison };
        let model = model.clone();
        Ok(Report::new(
            exit,
            result.into(),
            model.warnings().to_vec(),
            move |Both { second: comparison, .. }, format, _| {
                Ok(match format {
                    Format::Html => comparison_page(&model, comparison, language())?,
                    Format::Text => [comparison.table_in(language()).to_string()]
                        .into_iter()
                        .chain(comparison.heuristics_in(language()).map(|line| line + "\n"))
                        .join("\n"),
                    _ => format.table(&comparison.table_in(language())),
                })
            },
        ))
    }

    fn runs(&self, model: &Model, caller: Caller, progress: &ProgressBar) -> Result<Vec<Contender>, Refusal> {
        let heuristics = if self.heuristic.is_empty() { model.heuristics() } else { self.heuristic.clone() };
        let pairs = Pairing::all(self.strategies(model.kind())?, &heuristics);
        let options = self.settings.added_to(self.limits.options());
        let mut limits = self.limits;
        limits.time_limit.get_or_insert(TIME_FOR_EACH);
        progress.set_length(pairs.len() as u64);
        let mut runs = Vec::new();
        for pairing in pairs.into_iter().take_while(|_| caller.poll().is_ok()) {
            let run = pairing.run(model, &options, &limits.watch_for(caller)).map_err(|halt| failure(model, halt))?;
            runs.extend((run.fits() || !self.strategy.is_empty()).then_some(run));
            progress.inc(1);
        }
        Ok(runs)
    }

    /// Each setting goes to the strategies that use it; one that none of them uses is an error.
    fn strategies(&self, kind: Kind) -> Result<Vec<&'static Strategy>, Diagnostic> {
        let named = |name: &String| Strategy::choose(&Options::using(name), kind);
        let strategies: Vec<_> = match self.strategy[..] {
            [] => Strategy::comparable(kind).collect(),
            _ => self.strategy.iter().map(named).try_collect()?,
        };
        let is_unused = |setting| strategies.iter().all(|strategy| !strategy.settings.contains(&setting));
        let unused = self.settings.added_to(Options::default()).keeping(is_unused);
        let is_heuristic_unused =
            self.heuristic.iter().any(|name| name != Model::NO_HEURISTIC) && is_unused(Setting::Heuristic);
        for setting in unused.given().chain(is_heuristic_unused.then_some(Setting::Heuristic)) {
            strategies.iter().try_for_each(|strategy| strategy.require(setting, kind))?;
        }
        Ok(strategies)
    }
}
