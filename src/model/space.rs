//! The model of a `.space` file.

use std::sync::Arc;

use itertools::Itertools;

use super::evaluator::{Evaluator, Setting};
use super::inputs::SharedParam;
use super::script::{Files, MainFile, Script};
use super::{Inputs, Refusal, instances, named, typed};
use crate::data;
use crate::diagnostic::Diagnostic;
use crate::ir::{Space, Type};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::lower::Entry;
use crate::search::Problem;
use crate::search::derived::{InstanceCache, Wanted};

/// A `.space` file that has been checked, with its params set and its constants worked out.
#[derive(Clone)]
pub struct SpaceModel {
    pub(super) script: Arc<Script>,
    /// Everything that was given for the params; of two for one name, the later counts.
    pub(super) params: Vec<SharedParam>,
    pub(super) files: Files,
    pub(super) setting: Setting,
    /// The size of the heap before any search.
    pub(super) first_heap_words: usize,
    pub(super) variations: Arc<instances::Variations>,
    /// What has been derived for earlier instances, in a run over many.
    pub(super) instances: Option<Arc<InstanceCache>>,
}

impl SpaceModel {
    /// The same file, checked again with other inputs.
    pub(super) fn reload(&self, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        let Script { file, path, .. } = &*self.script;
        let main =
            MainFile { system: &self.files.system, name: &file.name, text: file.text.clone(), path: path.as_deref() };
        Self::load(Script::check(main, inputs, watch)?, watch)
            .map(|model| Self { instances: self.instances.clone(), ..model })
    }

    pub fn load((script, mut files): (Script, Files), watch: &Watch) -> Result<Self, Refusal> {
        let params = script.inputs.params.iter().cloned().map(Arc::new).collect_vec();
        let mut setting = Setting::new(&script, Arc::default(), vec![false; script.program.constants.len()]);
        let everything = vec![true; script.program.constants.len()];
        let settled = setting.settle(&everything, &script, &params, &mut files, watch);
        settled.map_err(|halt| script.refusal(halt, &files))?;
        Ok(Self {
            script: Arc::new(script),
            params,
            files,
            first_heap_words: setting.heap.words(),
            setting,
            variations: Arc::default(),
            instances: None,
        })
    }

    /// The same model with another start, which is given as JSON.
    pub fn starting_at(&self, state: &serde_json::Value, watch: &Watch) -> Result<Self, Refusal> {
        self.reload(&Inputs { start: Some(self.state_text(state)?), ..self.inputs() }, watch)
    }

    pub fn state_text(&self, state: &serde_json::Value) -> Result<String, Diagnostic> {
        let program = &self.script.program;
        let ty = if let Space::Typed(space) = &program.space { &space.state } else { &Type::Str };
        Ok(data::from_json(state, ty, program)?.to_string())
    }

    /// Those of the script, with every param that has been given since.
    pub fn inputs(&self) -> Inputs {
        Inputs { params: self.params.iter().map(|param| (**param).clone()).collect(), ..self.script.inputs.clone() }
    }

    pub fn problem(
        &self,
        heuristic: Option<usize>,
        wanted: Wanted,
        watch: &Watch,
    ) -> Result<Box<dyn Problem + Send>, Halt> {
        let evaluator = Evaluator::new(self.setting.clone(), self.files.sources.clone(), watch);
        Ok(match &self.script.program.space {
            Space::Typed(space) => Box::new(
                typed::Typed::new(space, self.kind(), heuristic, evaluator).deriving(wanted, self.instances.clone()),
            ),
            Space::Named(graph) => {
                let named = named::Named::new(graph, self.kind(), heuristic, evaluator.clone(), watch);
                Box::new(named.map_err(|halt| evaluator.placed(halt))?)
            }
        })
    }

    /// The kernel code that a search of this problem spends its time in, as text.
    pub fn kernel(&self, heuristic: Option<usize>, watch: &Watch) -> Result<String, Halt> {
        let Space::Typed(space) = &self.script.program.space else { return Ok(String::new()) };
        let entries: &[Entry] = match self.kind() {
            Kind::Path => &[Entry::IsGoal, Entry::EstimatedSuccessors, Entry::BoundedDfs],
            Kind::Reduction => &[Entry::IsGoal, Entry::Reductions, Entry::Estimate],
            Kind::Optimisation => &[Entry::Objective, Entry::TryMove],
            Kind::Satisfaction => &[Entry::Allows],
            Kind::Policy => &[Entry::IsGoal, Entry::Lotteries, Entry::Estimate],
            Kind::Game if space.rules.iter().any(|rule| rule.chances().next().is_some()) => {
                &[Entry::IsGoal, Entry::Lotteries, Entry::Payoff, Entry::Estimate]
            }
            Kind::Game => &[Entry::IsGoal, Entry::Successors, Entry::Payoff, Entry::Estimate],
        };
        let listing = |&entry| {
            let compiled = self.setting.entry(space, self.setting.first_version(entry, heuristic), watch)?;
            Ok(format!("# {entry:?}\n{}\n", compiled.procedure.function().into_iter().format("")))
        };
        entries.iter().map(listing).collect()
    }

    pub fn kind(&self) -> Kind {
        self.script.program.kind
    }

    pub fn is_typed(&self) -> bool {
        matches!(self.script.program.space, Space::Typed(_))
    }

    pub fn heuristics(&self) -> Vec<String> {
        let names = match &self.script.program.space {
            Space::Typed(space) => space.heuristics.iter().map(|measure| &measure.name).collect_vec(),
            Space::Named(graph) => graph.heuristics.iter().map(|table| &table.name).collect(),
        };
        names.into_iter().map(|name| name.as_deref().unwrap_or("heuristic").to_owned()).collect()
    }
}
