//! `spacec check`.

use itertools::Itertools;
use serde_json::json;

use super::input::{ProblemArgs, failure, with_warnings};
use super::limits::LimitArgs;
use super::output::{Exit, Format, OutputArgs, print};
use super::progress::progress;
use crate::analysis::{Derivable, DerivedTask, HeuristicTest, derivable, test_heuristic};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::model::{Model, Refusal};
use crate::pddl::Translation;
use crate::search::Options;
use crate::text::{counted, printable};

/// Find the mistakes in a file, and test its heuristics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spacec check tiles.space --set side=3")]
pub struct Check {
    /// Test only this one
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// Print the code that the rules compile to, instead of testing the heuristics
    #[arg(long, conflicts_with_all = ["format", "output"])]
    kernel: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Check {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let watch = self.limits.watch();
        let progress = progress("Checking");
        let model = self.problem.open(&watch)?;
        if self.kernel {
            let kernel = model.kernel(self.heuristic.as_deref(), &watch).map_err(|halt| failure(&model, halt))?;
            progress.suspend(|| print(&kernel))?;
            return Ok(Exit::Answered);
        }
        self.output.check("a check", &[Format::Text, Format::Json], &self.problem.files(&model))?;
        let tests = self.tests(&model, &watch).map_err(|halt| failure(&model, halt))?;
        let findings = match tests.iter().all(|test| test.states == 0) {
            true => try_rules(&model, &self.limits.options(), &watch).map_err(|halt| failure(&model, halt))?,
            false => tests.iter().flat_map(|test| test.warnings.clone()).collect(),
        };
        let derived = match derivable(&model, &watch) {
            // The watch remembers the limit, which is reported below.
            Err(Halt::Limit(_)) => None,
            derived => derived.map_err(|halt| failure(&model, halt))?,
        };
        drop(progress);
        let warnings = with_warnings(&model, findings);
        let stopped = tests.iter().find_map(|test| test.stopped).or(watch.poll().err());
        let (exit, status) = Exit::of_survey(stopped);
        let size = model.translation().map(Translation::size);
        let mut result = json!({ "status": status, "stopped": stopped, "kind": model.kind(), "heuristics": tests });
        size.iter().for_each(|size| result["task"] = json!(size));
        derived.iter().for_each(|derived| result["derived"] = json!(derived));
        self.output.deliver(&result, &warnings, |_| {
            let file = self.problem.name();
            let kind = model.kind();
            let count = if warnings.is_empty() { "no warnings".into() } else { counted(warnings.len(), "warning") };
            let verdicts: String = tests.iter().map(|test| format!("`{}` {}.\n", test.name, verdict(test))).collect();
            let size = size.map(|size| format!("Grounded: {size}.\n")).unwrap_or_default();
            let derived = derived.as_ref().map(|it| format!("Derived: {}.\n", derivation(it))).unwrap_or_default();
            let stop = stopped.map(|limit| format!("{limit}.\n")).unwrap_or_default();
            Ok(printable(&format!("{file} is {kind}, with no errors and {count}.\n{size}{derived}{verdicts}{stop}"))
                .into_owned())
        })?;
        Ok(exit)
    }

    fn tests(&self, model: &Model, watch: &Watch) -> Result<Vec<HeuristicTest>, Halt> {
        // Compiling, and making the start, may show mistakes too.
        model.trusted_problem(self.heuristic.as_deref(), watch)?.start()?;
        // A game's heuristic estimates no cost, so it is neither right nor wrong.
        if !matches!(model.kind(), Kind::Path | Kind::Reduction) {
            return Ok(model.heuristics().iter().map(|name| HeuristicTest::undecided(name)).collect());
        }
        let names =
            model.heuristics().into_iter().filter(|name| self.heuristic.as_ref().is_none_or(|only| only == name));
        let test = |name: &str| {
            test_heuristic(name, &mut *model.trusted_problem(Some(name), watch)?, &self.limits.options(), watch)
        };
        let tests = names.map(|name| match test(&name) {
            Err(Halt::Limit(limit)) => Ok(HeuristicTest { stopped: Some(limit), ..HeuristicTest::undecided(&name) }),
            tested => tested,
        });
        tests.collect()
    }
}

/// Where no test of a heuristic has done so, runs the rules near the start. An error that they meet is a warning.
fn try_rules(model: &Model, options: &Options, watch: &Watch) -> Result<Vec<Diagnostic>, Halt> {
    const MOST_TRIED: u64 = 2000;
    if model.kind() == Kind::Optimisation || watch.poll().is_err() {
        return Ok(Vec::new());
    }
    let options =
        Options { node_limit: options.node_limit.into_iter().chain([MOST_TRIED]).min(), ..Options::default() };
    Ok(test_heuristic("none", &mut *model.trusted_problem(Some(Model::NO_HEURISTIC), watch)?, &options, watch)?
        .warnings)
}

fn verdict(test: &HeuristicTest) -> String {
    let verdict = match (test.admissible, test.consistent) {
        _ if test.states == 0 && test.stopped.is_some() => return "is not tested".into(),
        _ if test.states == 0 => return "estimates no cost, so it is not tested".into(),
        (Some(false), _) => "is neither admissible nor consistent",
        (Some(true), Some(true)) => "is admissible and consistent",
        (Some(true), _) => "is admissible, but not consistent",
        (None, Some(_)) => "is not consistent, and may or may not be admissible",
        (None, None) => "may be admissible and consistent",
    };
    let states = counted(test.states, "state");
    format!("{verdict} (tested on {} {states})", if test.exact { "all" } else { "a sample of" })
}

fn derivation(Derivable { task, obstacle }: &Derivable) -> String {
    let found = task.as_ref().map_or("nothing".into(), task_summary);
    let Some(obstacle) = obstacle else { return found };
    let lack = if task.as_ref().is_some_and(|task| task.exact) { "; it cannot be reversed" } else { "" };
    let line = obstacle.location().map(|at| format!("line {}: ", at.line)).unwrap_or_default();
    format!("{found}{lack}: {line}{}", obstacle.message)
}

fn task_summary(task: &DerivedTask) -> String {
    let kind = if task.exact { "an exact" } else { "a relaxed" };
    let size = format!("{} and {}", counted(task.variables, "variable"), counted(task.operators, "operator"));
    let reversal = (task.reversible == Some(true)).then(|| "reversed rules".into());
    let symmetries = (task.symmetries > 0).then(|| counted(task.symmetries, "symmetry generator"));
    let extras = reversal.into_iter().chain(symmetries).join(" and ");
    format!("{kind} task of {size}{}{extras}", if extras.is_empty() { "" } else { ", with " })
}
