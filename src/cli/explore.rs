//! `spacec explore`.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::input::{ProblemArgs, failure};
use super::language::language;
use super::limits::LimitArgs;
use super::output::{Exit, Format, OutputArgs};
use super::progress::progress;
use super::ranks;
use super::report::{Formats, Report};
use crate::analysis::{Census, explore_on};
use crate::limits::{Halt, Watch};
use crate::locale::say;
use crate::model::{Model, Refusal};
use crate::picture::{Figure, figure_page};
use crate::report::Table;
use crate::search::distributed::Cluster;

pub const FORMATS: Formats = Formats { of: "a state space", all: Format::GENERAL };

/// Visit every reachable state, and count them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  spacec explore tiles.space\n  spacec explore jugs.space --output space.svg")]
pub struct Explore {
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

impl Explore {
    pub fn execute(&self, cluster: Option<&Cluster>) -> Result<Exit, Refusal> {
        let watch = self.limits.watch();
        let progress = progress(say!(language(), "Exploring"));
        let model = Arc::new(self.problem.open(&watch)?);
        self.output.check(FORMATS.of, FORMATS.all, &self.problem.files(&model))?;
        ranks::handshake(cluster, &self.problem.files(&model))?;
        let report = self.report(&model, cluster, &watch)?;
        drop(progress);
        report.deliver(&self.output, &watch)
    }

    pub fn follow(&self, cluster: &Cluster) -> Result<(), Refusal> {
        ranks::follow(cluster, &self.problem, Some(Model::NO_HEURISTIC), &self.limits.watch())
    }

    pub fn report(&self, model: &Arc<Model>, cluster: Option<&Cluster>, watch: &Watch) -> Result<Report, Refusal> {
        let mut problem =
            model.trusted_problem(Some(Model::NO_HEURISTIC), watch).map_err(|halt| failure(model, halt))?;
        let census =
            explore_on(cluster, &mut *problem, &self.limits.options(), watch).map_err(|error| failure(model, error))?;
        let (exit, _) = Exit::of_survey(census.stopped);
        let model = model.clone();
        Ok(Report::new(exit, fields(&census).into(), model.warnings().to_vec(), move |_, format, watch| {
            let figure = || figure(&model, &census, watch).map_err(|halt| failure(&model, halt));
            Ok(match format {
                Format::Dot => figure()?.dot(),
                Format::Svg => figure()?.svg()?,
                Format::Html => figure_page(&model, &figure()?, language())?,
                Format::Markdown | Format::Latex | Format::Csv => format.table(&layers(&census, usize::MAX)),
                _ => format!("{}\n{}\n", layers(&census, MOST_ROWS), summary(&census)),
            })
        }))
    }
}

fn figure(model: &Model, census: &Census, watch: &Watch) -> Result<Figure, Halt> {
    let mut figure = watch.with_grace(|| {
        Figure::of_space_in(&mut *model.trusted_problem(Some(Model::NO_HEURISTIC), watch)?, watch, language())
    })?;
    figure.title = summary(census);
    Ok(figure)
}

const MOST_ROWS: usize = 100;

/// If there are too many depths, each row stands for several.
fn layers(census: &Census, most_rows: usize) -> Table {
    let size = census.layers.len().div_ceil(most_rows).max(1);
    let rows = census.layers.chunks(size).zip((0..).step_by(size)).map(|(layers, first): (_, usize)| {
        let depths =
            if layers.len() == 1 { first.to_string() } else { format!("{first}..{}", first + layers.len() - 1) };
        [depths, layers.iter().sum::<u64>().to_string()]
    });
    Table::new(say!(language(), ["Depth", "States"]), rows)
}

fn summary(census: &Census) -> String {
    let language = language();
    let states = language.counted(census.states, say!(language, "state"));
    let goals = language.counted(census.goals, say!(language, "goal"));
    let dead_ends = language.counted(census.dead_ends, say!(language, "dead end"));
    let depth = census.depth();
    let counts =
        say!(language, "{states} to depth {depth}, with {goals} and {dead_ends}.", states, depth, goals, dead_ends);
    let stop =
        census.stopped.map(|it| say!(language, "{limit}, so there may be more.", limit = language.translate(it)));
    let mean = format!("{:.2}", census.branching());
    let most = language.grouped(census.most_moves);
    let moves = say!(language, "A state has {mean} moves on average, and at most {most}.", mean, most);
    [counts].into_iter().chain(stop).chain([moves]).join(" ")
}

fn fields(census: &Census) -> serde_json::Value {
    json!({
        "status": Exit::of_survey(census.stopped).1,
        "stopped": census.stopped,
        "states": census.states,
        "goals": census.goals,
        "dead_ends": census.dead_ends,
        "depth": census.depth(),
        "branching": census.branching(),
        "most_moves": census.most_moves,
        "layers": census.layers,
        "stats": { "expanded": census.expanded, "generated": census.moves, "stored": census.states, "seconds": census.seconds },
    })
}
