//! The driver: takes a file through the stages and gives a [`Problem`].

mod answers;
mod constants;
mod evaluator;
mod inputs;
mod instances;
mod named;
mod refusal;
mod script;
mod typed;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use evaluator::{Evaluator, Setting};
pub use inputs::{Engine, Given, Inputs};
use itertools::Itertools;
pub use refusal::Refusal;
use script::{Files, Script};

use crate::data::{self, FileSystem};
use crate::diagnostic::{Diagnostic, Sources};
use crate::ir::{Space, Type};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::lower::Entry;
use crate::search::{self, Options, Outcome, Problem};
use crate::text::{closest, normal};

/// A `.space` file that has been checked, with its params set and its constants worked out.
#[derive(Clone)]
pub struct Model {
    script: Arc<Script>,
    /// Everything that was given for the params; of two for one name, the later counts.
    params: Vec<(String, Given)>,
    files: Files,
    setting: Setting,
    variations: Arc<instances::Variations>,
}

impl Model {
    /// The name that stands for no heuristic.
    pub const NO_HEURISTIC: &str = "none";

    /// Reads and checks a file. The data that it loads is found from its folder.
    pub fn open(path: &Path, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        Self::open_in(&FileSystem::default(), path, inputs, watch)
    }

    /// As [`open`](Self::open), but the file and all its data come from `system`.
    pub fn open_in(system: &FileSystem, path: &Path, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        let text = system.read_text(path, watch)?;
        Self::load(Script::check(system, &path.to_string_lossy(), text, Some(path), inputs, watch)?, watch)
    }

    /// `name` stands for the file in messages. There is no folder, so the text cannot `load` anything.
    pub fn from_text(name: &str, text: &str, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        Self::load(Script::check(&FileSystem::default(), name, text.to_owned(), None, inputs, watch)?, watch)
    }

    /// The same file, checked again with other inputs.
    fn reload(&self, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        let Script { file, path, .. } = &*self.script;
        let text = file.text.clone();
        Self::load(Script::check(&self.files.system, &file.name, text, path.as_deref(), inputs, watch)?, watch)
    }

    fn load((script, mut files): (Script, Files), watch: &Watch) -> Result<Self, Refusal> {
        let params = script.inputs.params.clone();
        let mut setting = Setting::new(&script, Arc::default(), vec![false; script.program.constants.len()]);
        let everything = vec![true; script.program.constants.len()];
        let settled = setting.settle(&everything, &script, &params, &mut files, watch);
        settled.map_err(|halt| script.refusal(halt, &files))?;
        Ok(Self { script: Arc::new(script), params, files, setting, variations: Arc::default() })
    }

    /// The same model with another start, which is given as JSON.
    pub fn starting_at(&self, state: &serde_json::Value, watch: &Watch) -> Result<Self, Refusal> {
        let Script { inputs, program, .. } = &*self.script;
        let ty = if let Space::Typed(space) = &program.space { &space.state } else { &Type::Str };
        let start = Some(data::from_json(state, ty, program)?.to_string());
        let inputs = Inputs { start, params: self.params.clone(), ..inputs.clone() };
        self.reload(&inputs, watch)
    }

    /// Runs a strategy with its default options, the first heuristic, and no limits.
    pub fn solve(&self, strategy: &str) -> Result<Outcome, Refusal> {
        let watch = Watch::unlimited();
        let outcome = search::solve(&mut *self.problem(None, &watch)?, &Options::using(strategy), &watch, None);
        Ok(outcome.map_err(|error| error.within(self.sources()))?)
    }

    /// The problem to search. `heuristic` names one of the file's, or is [`Self::NO_HEURISTIC`]; left out, it is
    /// the first.
    pub fn problem(&self, heuristic: Option<&str>, watch: &Watch) -> Result<Box<dyn Problem + Send>, Halt> {
        let heuristic = self.choose_heuristic(heuristic)?;
        let evaluator = Evaluator::new(self.setting.clone(), self.files.sources.clone(), watch);
        Ok(match &self.script.program.space {
            Space::Typed(space) => Box::new(typed::Typed::new(space, self.kind(), heuristic, evaluator)),
            Space::Named(graph) => {
                let named = named::Named::new(graph, self.kind(), heuristic, evaluator.clone(), watch);
                Box::new(named.map_err(|halt| evaluator.placed(halt))?)
            }
        })
    }

    /// The kernel code that a search of this problem spends its time in, as text.
    pub(crate) fn kernel(&self, heuristic: Option<&str>, watch: &Watch) -> Result<String, Halt> {
        let Space::Typed(space) = &self.script.program.space else { return Ok(String::new()) };
        let heuristic = self.choose_heuristic(heuristic)?;
        let entries: &[Entry] = match self.kind() {
            Kind::Path => &[Entry::IsGoal, Entry::EstimatedSuccessors, Entry::BoundedDfs],
            Kind::Reduction => &[Entry::IsGoal, Entry::Reductions, Entry::Estimate],
            Kind::Optimisation => &[Entry::Objective, Entry::TryMove],
            Kind::Game => &[Entry::IsGoal, Entry::Successors, Entry::Payoff, Entry::Estimate],
        };
        let listing = |&entry| {
            let compiled = self.setting.entry(space, (entry, heuristic, self.setting.mode), watch)?;
            Ok(format!("# {entry:?}\n{}\n", compiled.procedure.function().into_iter().format("")))
        };
        entries.iter().map(listing).collect()
    }

    /// The kind of problem that the file states.
    pub fn kind(&self) -> Kind {
        self.script.program.kind
    }

    /// The names of the file's heuristics; one with no name is called `heuristic`.
    pub fn heuristics(&self) -> Vec<String> {
        let names = match &self.script.program.space {
            Space::Typed(space) => space.heuristics.iter().map(|measure| &measure.name).collect_vec(),
            Space::Named(graph) => graph.heuristics.iter().map(|table| &table.name).collect(),
        };
        names.into_iter().map(|name| name.as_deref().unwrap_or("heuristic").to_owned()).collect()
    }

    /// What is doubtful in the file, but does not stop it from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.script.warnings
    }

    /// The texts that the spans of diagnostics and moves point into.
    pub fn sources(&self) -> &Sources {
        &self.files.sources
    }

    /// Every file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files.paths
    }

    fn choose_heuristic(&self, wanted: Option<&str>) -> Result<Option<usize>, Diagnostic> {
        let names = self.heuristics();
        let Some(wanted) = wanted.map(normal) else { return Ok((!names.is_empty()).then_some(0)) };
        let position = names.iter().position(|name| *name == wanted);
        if position.is_some() || wanted == Self::NO_HEURISTIC {
            return Ok(position);
        }
        let choices = names.iter().map(String::as_str).chain([Self::NO_HEURISTIC]);
        let error = Diagnostic::error("unknown-heuristic", format!("there is no heuristic called `{wanted}`"));
        Err(match closest(&wanted, choices.clone()) {
            None => error.help(format!("the choices are: {}", choices.format(", "))),
            near => error.suggest(near),
        })
    }
}

/// A problem with its own params, loaded with no limits.
impl std::str::FromStr for Model {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Self::from_text("text", text, &Inputs::default(), &Watch::unlimited())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Model")
            .field("name", &self.script.file.name)
            .field("kind", &self.kind())
            .finish_non_exhaustive()
    }
}
