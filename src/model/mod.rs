//! The driver: takes a file through the stages and gives a [`Problem`].

mod answers;
mod constants;
mod evaluator;

mod inputs;
mod instances;
mod named;
mod planning;
mod recipe;
mod refusal;
mod sampling;
mod script;
mod space;
mod typed;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use evaluator::Evaluator;
pub use inputs::{Engine, Given, Inputs};
use itertools::Itertools;
use planning::{PddlModel, is_pddl};
pub(crate) use recipe::Recipe;
pub use refusal::Refusal;
use script::{Files, MainFile, Script};
use space::SpaceModel;

use crate::data::FileSystem;
use crate::diagnostic::{Diagnostic, Sources};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::pddl::{PlanningProblem, Translation};
use crate::search::derived::{InstanceCache, Wanted};
use crate::search::{self, Options, Outcome, Problem, Trust};
use crate::text::{closest, normal};

/// A problem that is ready to search: a `.space` file with its params set, or a PDDL task that has been grounded.
#[derive(Clone)]
pub struct Model(Frontend);

#[derive(Clone)]
enum Frontend {
    Space(Box<SpaceModel>),
    Pddl(Arc<PddlModel>),
}

impl Model {
    /// The name that stands for no heuristic.
    pub const NO_HEURISTIC: &str = "none";
    /// The name of the heuristic that is derived from the rules of a path problem, unless the file has one of that name.
    pub const DERIVED_HEURISTIC: &str = "derived";

    /// Reads and checks a file. The data that it loads is found from its folder.
    ///
    /// The file is PDDL if its name ends in `.pddl`, or if there is an [`Inputs::domain`].
    pub fn open(path: &Path, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        Self::open_in(&FileSystem::default(), path, inputs, watch)
    }

    /// As [`open`](Self::open), but the file and all its data come from `system`.
    pub fn open_in(system: &FileSystem, path: &Path, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        let name = path.to_string_lossy();
        let text =
            if is_pddl(&name, inputs) { system.read_lossy(path, watch)? } else { system.read_text(path, watch)? };
        Self::load(MainFile { system, name: &name, text, path: Some(path) }, inputs, watch)
    }

    /// `name` stands for the file in messages. There is no folder, so the text cannot `load` anything. One text may
    /// hold both a PDDL domain and its problem.
    pub fn from_text(name: &str, text: &str, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        Self::load(MainFile { system: &FileSystem::default(), name, text: text.to_owned(), path: None }, inputs, watch)
    }

    fn load(main: MainFile, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        if is_pddl(main.name, inputs) {
            return Ok(Self(Frontend::Pddl(Arc::new(PddlModel::load(main, inputs, watch)?))));
        }
        SpaceModel::load(Script::check(main, inputs, watch)?, watch).map(Self::of_space)
    }

    fn of_space(model: SpaceModel) -> Self {
        Self(Frontend::Space(Box::new(model)))
    }

    /// The model with some params replaced.
    ///
    /// ```
    /// use spacec::{Given, Model, Watch};
    ///
    /// let model: Model = "param far = 3; state 0..9; start 0; goal when state == far; n -> n + 1".parse()?;
    /// let further = model.with_params(&[("far".into(), Given::Json(7.into()))], &Watch::unlimited())?;
    /// assert_eq!(serde_json::to_value(further.solve("bfs")?)?["cost"], 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_params(&self, params: &[(String, Given)], watch: &Watch) -> Result<Self, Refusal> {
        self.space("params")?.with_params(params, watch).map(Self::of_space)
    }

    /// Lets the models that are made from this one share what is derived from their rules.
    pub(crate) fn for_instances(mut self, lines: usize) -> Self {
        if let Frontend::Space(model) = &mut self.0 {
            model.instances = Some(Arc::new(InstanceCache::new(lines)));
        }
        self
    }

    /// The same model with another start, which is given as JSON.
    pub fn starting_at(&self, state: &serde_json::Value, watch: &Watch) -> Result<Self, Refusal> {
        self.space("another start")?.starting_at(state, watch).map(Self::of_space)
    }

    /// Runs a strategy with its default options, the first heuristic, and no limits.
    pub fn solve(&self, strategy: &str) -> Result<Outcome, Refusal> {
        let watch = Watch::unlimited();
        let outcome = search::solve(&mut *self.problem(None, &watch)?, &Options::using(strategy), &watch, None);
        Ok(outcome.map_err(|error| error.within(self.sources()))?)
    }

    /// The problem to search. `heuristic` names one of the file's, or is [`Self::NO_HEURISTIC`]; left out, it is
    /// the first.
    ///
    /// It refuses any state or move that it could not have made, with the error `foreign-state`.
    ///
    /// ```
    /// use spacec::{Model, Watch};
    ///
    /// let model: Model = "state 0..5; start 0; goal 5; n -> n + 1".parse()?;
    /// let mut problem = model.problem(None, &Watch::unlimited())?;
    /// let start = problem.start()?.unwrap();
    /// assert_eq!(problem.describe(&start)?.value.to_string(), "0");
    /// assert!(problem.describe(&[7]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn problem(&self, heuristic: Option<&str>, watch: &Watch) -> Result<Box<dyn Problem + Send>, Halt> {
        let own = self.choose_heuristic(heuristic)?;
        let wanted = match heuristic.filter(|_| own.is_none()) {
            Some(Self::NO_HEURISTIC) => Wanted::Never,
            Some(_) => Wanted::AsHeuristic,
            None if self.translation().is_some() => Wanted::Early,
            None => Wanted::IfHard,
        };
        match &self.0 {
            Frontend::Space(model) => model.problem(own, wanted, watch),
            Frontend::Pddl(model) => Ok(Box::new(PlanningProblem::new(model.translation.clone(), wanted))),
        }
    }

    /// As [`problem`](Self::problem), for a caller that gives the problem no states but its own, so that none is checked.
    pub(crate) fn trusted_problem(
        &self,
        heuristic: Option<&str>,
        watch: &Watch,
    ) -> Result<Box<dyn Problem + Send>, Halt> {
        let mut problem = self.problem(heuristic, watch)?;
        problem.set_trust(Trust::FULL);
        Ok(problem)
    }

    /// The kernel code that a search of this problem spends its time in, as text.
    pub(crate) fn kernel(&self, heuristic: Option<&str>, watch: &Watch) -> Result<String, Halt> {
        self.space("kernel code")?.kernel(self.choose_heuristic(heuristic)?, watch)
    }

    /// What messages call its main file.
    pub(crate) fn name(&self) -> &str {
        match &self.0 {
            Frontend::Space(model) => &model.script.file.name,
            Frontend::Pddl(model) => &model.name,
        }
    }

    /// The kind of problem that the file states.
    pub fn kind(&self) -> Kind {
        if let Frontend::Space(model) = &self.0 { model.kind() } else { Kind::Path }
    }

    /// The names of the file's heuristics; one with no name is called `heuristic`.
    pub fn heuristics(&self) -> Vec<String> {
        if let Frontend::Space(model) = &self.0 { model.heuristics() } else { Vec::new() }
    }

    /// What is doubtful in the file, but does not stop it from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        match &self.0 {
            Frontend::Space(model) => &model.script.warnings,
            Frontend::Pddl(model) => &model.warnings,
        }
    }

    /// The texts that the spans of diagnostics and moves point into.
    pub fn sources(&self) -> &Sources {
        &self.read().sources
    }

    /// Every file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.read().paths
    }

    /// Whether its problems have a [`Derivation`](crate::search::Derivation).
    pub(crate) fn offers_derivation(&self) -> bool {
        self.kind() == Kind::Path && if let Frontend::Space(model) = &self.0 { model.is_typed() } else { true }
    }

    /// None unless the model was read from PDDL.
    pub(crate) fn translation(&self) -> Option<&Translation> {
        if let Frontend::Pddl(model) = &self.0 { Some(&model.translation) } else { None }
    }

    /// The model of a `.space` file, for something that PDDL lacks.
    fn space(&self, wanted: &str) -> Result<&SpaceModel, Diagnostic> {
        if let Frontend::Space(model) = &self.0 { Ok(model) } else { Err(planning::lacks(wanted)) }
    }

    fn read(&self) -> &Files {
        match &self.0 {
            Frontend::Space(model) => &model.files,
            Frontend::Pddl(model) => &model.files,
        }
    }

    fn choose_heuristic(&self, wanted: Option<&str>) -> Result<Option<usize>, Diagnostic> {
        let names = self.heuristics();
        let Some(wanted) = wanted.map(normal) else { return Ok((!names.is_empty()).then_some(0)) };
        let position = names.iter().position(|name| *name == wanted);
        let derived = Some(Self::DERIVED_HEURISTIC).filter(|_| matches!(self.kind(), Kind::Path | Kind::Optimisation));
        if position.is_some() || wanted == Self::NO_HEURISTIC || derived == Some(&wanted) {
            return Ok(position);
        }
        let choices = names.iter().map(String::as_str).chain(derived).chain([Self::NO_HEURISTIC]);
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
        out.debug_struct("Model").field("name", &self.name()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}
