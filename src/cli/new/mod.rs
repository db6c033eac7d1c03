//! `spacec new`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::destination::descriptor;
use super::input::Document;
use super::language::language;
use super::output::{Exit, OutputArgs, extension, note};
use super::settings::count;
use crate::analysis::exercise;
use crate::data::{Edge, Graph, ReadOptions, read_graph, whole};
use crate::diagnostic::Diagnostic;
use crate::limits::Watch;
use crate::locale::say;
use crate::model::Refusal;
use crate::syntax::words::as_state;
use crate::text::{counted, normal, printable};
use crate::value::Value;

const EXAMPLES: &str = "\
Examples:
  spacec new game --output nim.space
  spacec new exercise --for astar --seed 7 --output exercise7.space
  spacec new --from roads.csv --two-way --start Vinh --goal Huế --output roads.space
  spacec new --from flights.csv --columns origin,destination,minutes";

/// Write a file to start from, or turn a graph that you have into one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The kind of problem
    #[arg(default_value = "path", conflicts_with = "from")]
    kind: Starter,
    /// The strategy whose point the exercise makes
    #[arg(long = "for", value_name = "STRATEGY", required_if_eq("kind", "exercise"), conflicts_with = "from")]
    strategy: Option<String>,
    /// Each number gives another exercise; left out, 0
    #[arg(long, value_name = "N", requires = "strategy", value_parser = count::<u64>)]
    seed: Option<u64>,
    /// An edge list, an adjacency matrix, or a DIMACS or Matrix Market file; - for standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Let each edge be taken in both directions
    #[arg(long, requires = "from")]
    two_way: bool,
    /// Left out, the first state in the file
    #[arg(long, value_name = "STATE", requires = "from")]
    start: Option<String>,
    /// Left out, the last state in the file
    #[arg(long, value_name = "STATE", requires = "from")]
    goal: Option<String>,
    /// Write to a new file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: ReadOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    /// A route between named states
    Path,
    /// A path through typed states
    Puzzle,
    /// A problem that splits into subproblems
    Reduction,
    /// The best of all states
    #[value(alias = "optimization")]
    Optimisation,
    /// Two players
    Game,
    /// A state that meets some constraints
    Constraints,
    /// Moves whose outcome chance picks
    Chance,
    /// A small problem to work by hand, for the strategy after --for
    Exercise,
}

impl New {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let output = OutputArgs { format: None, output: self.output.clone() };
        output.file().map(check_new_file).transpose()?;
        match &self.from {
            Some(file) => self.convert(file, &output)?,
            None => output.write(&self.text()?)?,
        }
        Ok(Exit::Answered)
    }

    fn text(&self) -> Result<String, Refusal> {
        let starter = match (self.kind, &self.strategy) {
            (Starter::Exercise, strategy) => {
                let strategy = strategy.as_ref().expect("the parser requires it");
                return exercise(strategy, self.seed.unwrap_or(0), language(), &Watch::unlimited());
            }
            (_, Some(_)) => return Err(Diagnostic::error("unused-option", "--for is for `spacec new exercise`").into()),
            (Starter::Path, _) => include_str!("path.space"),
            (Starter::Puzzle, _) => include_str!("puzzle.space"),
            (Starter::Reduction, _) => include_str!("reduction.space"),
            (Starter::Optimisation, _) => include_str!("optimisation.space"),
            (Starter::Game, _) => include_str!("game.space"),
            (Starter::Constraints, _) => include_str!("constraints.space"),
            (Starter::Chance, _) => include_str!("chance.space"),
        };
        Ok(starter.lines().map(|line| language().translate(line) + "\n").collect())
    }

    fn convert(&self, file: &Path, output: &OutputArgs) -> Result<(), Refusal> {
        let Document { sources, source } = Document::read(file, &Watch::unlimited())?;
        let graph = read_graph(&source, &self.options).map_err(|error| error.within(&sources))?;
        output.write(&printable(&self.as_problem(&graph)))?;
        let edges = language().counted(graph.edges.len(), say!(language(), "edge"));
        note(&say!(language(), "read {edges} from {format}", edges, format = language().translate(graph.format)));
        graph.notes.iter().for_each(|line| note(&language().translate(line)));
        Ok(())
    }

    fn as_problem(&self, Graph { format, states, edges, .. }: &Graph) -> String {
        let is_two_way = |edge: &Edge| self.two_way || edge.is_two_way;
        // An edge that goes both ways and its reverse make one rule.
        let edges = edges.iter().unique_by(|edge| {
            let ends =
                if is_two_way(edge) && edge.to < edge.from { (edge.to, edge.from) } else { (edge.from, edge.to) };
            (ends, is_two_way(edge), edge.cost.map(f64::to_bits))
        });
        let rules = edges.map(|edge| {
            let arrow = if is_two_way(edge) { "<->" } else { "->" };
            let cost = edge.cost.map(|cost| format!(" cost {}", number(cost))).unwrap_or_default();
            format!("{} {arrow} {}{cost}\n", as_state(&states[edge.from]), as_state(&states[edge.to]))
        });
        let count = counted(states.len(), "state");
        let start = as_state(&normal(self.start.as_ref().unwrap_or(&states[0])));
        let goal = as_state(&normal(self.goal.as_ref().unwrap_or(&states[states.len() - 1])));
        format!("# {count}, read as {format}.\nstart {start}\ngoal {goal}\n\n{}", rules.format(""))
    }
}

fn check_new_file(file: &Path) -> Result<(), Diagnostic> {
    if let Some(extension) = extension(file).filter(|extension| !["space", "txt"].contains(&extension.as_str())) {
        let error = Diagnostic::error("bad-format", format!("a problem is not written as {extension}"));
        return Err(error.help("give the file the extension .space"));
    }
    if file.is_file() && descriptor(file).is_none() {
        let message = format!("`{}` exists already, so it will not be written over", file.display());
        return Err(Diagnostic::error("output-exists", message));
    }
    Ok(())
}

fn number(cost: f64) -> Value {
    whole(cost).map_or(Value::Float(cost), Value::Int)
}
