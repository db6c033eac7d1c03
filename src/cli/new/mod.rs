//! `spacec new`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::input::Document;
use super::output::{Exit, OutputArgs};
use crate::data::{Edges, read_edges, whole};
use crate::diagnostic::Diagnostic;
use crate::limits::Watch;
use crate::model::Refusal;
use crate::syntax::words::as_state;
use crate::text::{counted, normal, printable};
use crate::value::Value;

const EXAMPLES: &str = "\
Examples:
  spacec new game --output nim.space
  spacec new --from roads.csv --two-way --start Vinh --goal Huế --output roads.space";

/// Write a file to start from, or turn an edge list or an adjacency matrix into one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The kind of problem
    #[arg(default_value = "path", conflicts_with = "from")]
    kind: Starter,
    /// An edge list or an adjacency matrix, as CSV, TSV or plain text; - for standard input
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
}

impl New {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        if let Some(file) = self.output.as_ref().filter(|file| file.is_file()) {
            let message = format!("`{}` exists already, so it will not be written over", file.display());
            return Err(Diagnostic::error("output-exists", message).into());
        }
        let text = match (&self.from, self.kind) {
            (Some(file), _) => &self.converted(file)?,
            (None, Starter::Path) => include_str!("path.space"),
            (None, Starter::Puzzle) => include_str!("puzzle.space"),
            (None, Starter::Reduction) => include_str!("reduction.space"),
            (None, Starter::Optimisation) => include_str!("optimisation.space"),
            (None, Starter::Game) => include_str!("game.space"),
        };
        OutputArgs { format: None, output: self.output.clone() }.write(text)?;
        Ok(Exit::Answered)
    }

    fn converted(&self, file: &Path) -> Result<String, Refusal> {
        let Document { sources, source } = Document::read(file, &Watch::unlimited())?;
        let Edges { form, states, edges } = read_edges(&source).map_err(|error| error.within(&sources))?;
        let end = |given: &Option<String>, default: Option<&String>| {
            given.as_ref().or(default).map(|state| as_state(&normal(state))).unwrap_or_default()
        };
        let arrow = if self.two_way { "<->" } else { "->" };
        // Two ways, an edge and its reverse are one rule.
        let edges = edges.iter().unique_by(|edge| {
            let ends = if self.two_way && edge.to < edge.from { (edge.to, edge.from) } else { (edge.from, edge.to) };
            (ends, edge.cost.map(f64::to_bits))
        });
        let rules = edges.map(|edge| {
            let cost = edge.cost.map(|cost| format!(" cost {}", number(cost))).unwrap_or_default();
            format!("{} {arrow} {}{cost}\n", as_state(&states[edge.from]), as_state(&states[edge.to]))
        });
        let (count, start, goal) =
            (counted(states.len(), "state"), end(&self.start, states.first()), end(&self.goal, states.last()));
        let text = format!("# {count}, read as {form}.\nstart {start}\ngoal {goal}\n\n{}", rules.format(""));
        Ok(printable(&text).into_owned())
    }
}

fn number(cost: f64) -> Value {
    whole(cost).map_or(Value::Float(cost), Value::Int)
}
