//! `spacec run`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::input::{ProblemArgs, failure, with_warnings};
use super::language::language;
use super::limits::LimitArgs;
use super::output::{Exit, Format, OutputArgs, note, remark};
use super::progress::progress_under;
use super::ranks;
use super::report::{Formats, Report};
use super::settings::{self, SettingArgs};
use crate::analysis::explain_unsolvable;
use crate::diagnostic::{Diagnostic, Sources};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::locale::say;
use crate::model::{Model, Refusal};
use crate::picture::{Figure, search_page};
use crate::report::{PathColumns, Shown, Trace};
use crate::search::distributed::Cluster;
use crate::search::{Described, Move, Observer, Options, Outcome, Problem, Solution, Status, Strategy};

const EXAMPLES: &str = "\
Examples:
  spacec run romania.space --start Oradea --goal Eforie --heuristic none
  spacec run tiles.space --set side=4 --data board.json --strategy idastar --time-limit 60
  spacec run romania.space --strategy astar --trace --convention tuong --lang vi --output key.tex
  spacec run romania.space --trace --output search.svg
  spacec run romania.space --output search.html
  spacec run domain.pddl problem.pddl --format plan";

/// Solve a problem
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// See `spacec strategies`; left out, auto
    #[arg(long, short, value_name = "NAME")]
    strategy: Option<String>,
    /// One of the file's, derived, or none; left out, the first
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// Show every step: a table, or in a picture the whole search
    #[arg(long)]
    pub trace: bool,
    /// Show a path's moves without its states
    #[arg(long)]
    moves: bool,
    /// Run once for each line's params, and write one result a line
    #[arg(long, value_name = "FILE.jsonl")]
    instances: Option<PathBuf>,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    settings: SettingArgs,
}

/// The result of one search.
pub struct Searched {
    pub outcome: Outcome,
    lists_solutions: bool,
    columns: PathColumns,
    pub trace: Option<Trace>,
}

impl Serialize for Searched {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            outcome: Shown<'a, Outcome>,
            #[serde(skip_serializing_if = "Option::is_none")]
            solutions: Option<Vec<Shown<'a, Solution<Described, Move>>>>,
            #[serde(flatten)]
            trace: &'a Option<Trace>,
        }
        let solutions = self.outcome.solutions.iter().map(|solution| Shown(solution, self.columns));
        let solutions = self.lists_solutions.then(|| solutions.collect());
        Fields { outcome: Shown(&self.outcome, self.columns), solutions, trace: &self.trace }.serialize(json)
    }
}

impl Searched {
    fn write(
        &self,
        format: Format,
        columns: PathColumns,
        options: &Options,
        sources: &Sources,
    ) -> Result<String, Refusal> {
        let outcome = &self.outcome;
        let trace = self.trace.as_ref();
        let language = language();
        let figure = || {
            trace.map_or_else(
                || Figure::of_solution_in(outcome, language),
                |trace| Figure::of_search_in(outcome, trace, language),
            )
        };
        let steps = |trace: &Trace, closing: Vec<String>| {
            let lines = trace.omission(language).map(String::from).into_iter().chain(closing).collect_vec();
            format.table(&trace.table(language)) + &format.of_tables().paragraphs(&lines)
        };
        Ok(match (format, trace) {
            (Format::Plan, _) => outcome.plan(),
            (Format::Dot, _) => figure().dot(),
            (Format::Svg, _) => figure().svg()?,
            (Format::Html, Some(trace)) => search_page(sources, outcome, trace, options, language),
            (Format::Markdown | Format::Latex | Format::Csv, Some(trace)) => {
                steps(trace, outcome.closing(options, language))
            }
            (Format::Markdown | Format::Latex | Format::Csv, None) => outcome
                .solutions
                .iter()
                .map(|solution| solution.written(columns, format.of_tables(), language))
                .join("\n"),
            (_, Some(trace)) if !trace.events().is_empty() => {
                format!("{}\n{}", steps(trace, Vec::new()), outcome.text(columns, language))
            }
            _ => outcome.text(columns, language),
        })
    }
}

impl Run {
    pub fn execute(&self, cluster: Option<&Cluster>) -> Result<Exit, Refusal> {
        if let Some(instances) = &self.instances {
            return self.run_instances(instances, cluster);
        }
        let watch = self.limits.watch();
        let progress = progress_under(say!(language(), "Solving"), watch.clone());
        let model = self.problem.open(&watch)?;
        let formats = self.formats(&model);
        self.output.check(formats.of, formats.all, &self.problem.files(&model))?;
        ranks::handshake(cluster, &self.problem.files(&model))?;
        let (report, searched) = self.report(&model, cluster, &watch)?;
        drop(progress);
        let exit = report.deliver(&self.output, &watch)?;
        if self.output.format() != Format::Json {
            self.remark_on(&searched);
        }
        Ok(exit)
    }

    pub fn follow(&self, cluster: &Cluster) -> Result<(), Refusal> {
        match &self.instances {
            Some(instances) => self.follow_instances(instances, cluster),
            None => ranks::follow(cluster, &self.problem, self.heuristic.as_deref(), &self.limits.watch()),
        }
    }

    pub fn formats(&self, model: &Model) -> Formats {
        let all = if model.translation().is_some() { Format::value_variants() } else { Format::GENERAL };
        Formats { of: "a solution", all }
    }

    /// The report does not keep the model, whose heap may hold every state of the search.
    pub fn report(
        &self,
        model: &Model,
        cluster: Option<&Cluster>,
        watch: &Watch,
    ) -> Result<(Report, Arc<Searched>), Refusal> {
        let options = self.options();
        let (searched, mut problem) =
            self.search(model, options.clone(), cluster, watch).map_err(|halt| failure(model, halt))?;
        // The verdict stands even if a limit, or an error that the search never met, prevents its explanation.
        let is_unsolvable = searched.outcome.status == Status::Unsolvable;
        let is_explained = model.translation().is_some_and(|translation| translation.impossible_goal().is_some());
        let why =
            (is_unsolvable && !is_explained).then(|| explain_unsolvable(&mut *problem, watch).ok().flatten()).flatten();
        let warnings = with_warnings(model, self.missing_heuristic(model).into_iter().chain(why));
        let columns = if model.translation().is_some() { PathColumns::Moves } else { searched.columns };
        let sources = model.sources().clone();
        let write = move |searched: &Searched, format, _: &Watch| searched.write(format, columns, &options, &sources);
        let searched = Arc::new(searched);
        Ok((Report::new(searched.outcome.status.into(), searched.clone(), warnings, write), searched))
    }

    pub fn options(&self) -> Options {
        self.settings.added_to(Options { strategy: self.strategy.clone(), ..self.limits.options() })
    }

    /// The strategy, if it has a use for every option given.
    pub fn strategy(&self, kind: Kind) -> Result<&'static Strategy, Diagnostic> {
        settings::choose(&self.options(), self.heuristic.as_deref(), kind)
    }

    /// A warning if there is no heuristic, though one was asked for or the strategy goes by it alone.
    pub fn missing_heuristic(&self, model: &Model) -> Option<Diagnostic> {
        let is_derived = |name: &String| name == Model::DERIVED_HEURISTIC && !model.heuristics().contains(name);
        if self.heuristic.as_ref().is_some_and(is_derived) && model.kind() == Kind::Path && !model.offers_derivation() {
            let warning = Diagnostic::warning("no-heuristic", "no heuristic can be derived from named states");
            return Some(warning.help("the search is blind; write a `heuristic` to guide it"));
        }
        let name = self.strategy(model.kind()).ok()?.name;
        let needs_one = model.kind() == Kind::Path && ["greedy", "hill", "beam"].contains(&name);
        (needs_one && model.heuristics().is_empty() && self.heuristic.is_none()).then(|| {
            let offer = model.offers_derivation().then_some("`--heuristic derived` works one out from the rules");
            let warning = Diagnostic::warning(
                "no-heuristic",
                format!("`{name}` follows a heuristic, and the file has none"),
            )
            .help("add a `heuristic`, or use `bfs` or `ucs`; `--heuristic none` says that a blind search is meant");
            offer.into_iter().fold(warning, Diagnostic::help)
        })
    }

    pub fn search(
        &self,
        model: &Model,
        options: Options,
        cluster: Option<&Cluster>,
        watch: &Watch,
    ) -> Result<(Searched, Box<dyn Problem>), Halt> {
        let strategy = self.strategy(model.kind())?;
        let mut problem = model.trusted_problem(self.heuristic.as_deref(), watch)?;
        let mut trace = self.is_traced(model.kind()).then(|| Trace::new(watch));
        let options =
            if trace.is_some() { Options { threads: Some(std::num::NonZeroUsize::MIN), ..options } } else { options };
        let observer = trace.as_mut().map(|trace| trace as &mut dyn Observer);
        let mut outcome = strategy.run_on(cluster, &mut *problem, &options, watch, observer)?;
        outcome.notes.iter_mut().for_each(|note| *note = language().translate(&note));
        let columns = if self.moves { PathColumns::Moves } else { PathColumns::MovesAndStates };
        Ok((Searched { outcome, lists_solutions: options.solutions.is_some(), columns, trace }, problem))
    }

    /// A page steps through a search, and the picture of an optimisation is its course.
    fn is_traced(&self, kind: Kind) -> bool {
        let format = self.output.format();
        self.trace || format == Format::Html || format == Format::Svg && kind == Kind::Optimisation
    }

    /// Tells standard error what may vary from run to run, and what the output does not show.
    fn remark_on(&self, Searched { outcome, trace, .. }: &Searched) {
        if self.output.format() != Format::Text || self.output.file().is_some() {
            remark(&outcome.summary_in(language()));
            trace.iter().filter_map(|trace| trace.omission(language())).for_each(remark);
        }
        outcome.notes.iter().for_each(|line| note(line));
        remark(&outcome.stats.text_in(language()));
    }
}
