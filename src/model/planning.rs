//! The model of a PDDL domain and problem.

use std::path::Path;
use std::sync::Arc;

use super::script::{Files, MainFile};
use super::{Inputs, Refusal};
use crate::diagnostic::Diagnostic;
use crate::limits::Watch;
use crate::pddl::{self, Checked, Translation};

pub struct PddlModel {
    /// The name of the file which was given first.
    pub name: String,
    pub translation: Arc<Translation>,
    pub warnings: Vec<Diagnostic>,
    pub files: Files,
}

pub fn is_pddl(name: &str, inputs: &Inputs) -> bool {
    has_extension(name, "pddl") || inputs.domain.is_some()
}

fn has_extension(name: &str, wanted: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl PddlModel {
    pub fn load(main: MainFile, inputs: &Inputs, watch: &Watch) -> Result<Self, Refusal> {
        let MainFile { system, name, path, .. } = main;
        check_inputs(name, inputs)?;
        let (first, mut files) = main.into_source();
        let other = |lacks_domain: bool| {
            let beside = || pddl::domain_names(path.filter(|_| lacks_domain)?).into_iter().find(|it| system.exists(it));
            let other = inputs.domain.clone().or_else(beside);
            other.map(|other| Ok(files.add(&other, system.read_lossy(&other, watch)?))).transpose()
        };
        let checked = pddl::read(&first, other, watch);
        let Checked { task, diagnostics } =
            checked.map_err(|halt| halt.map_error(|error| error.within(&files.sources)))?;
        let mut warnings: Vec<_> = diagnostics.into_iter().map(|it| it.within(&files.sources)).collect();
        let Some(task) = task else { return Err(Refusal::Mistakes(warnings)) };
        let translation = Arc::new(Translation::new(task, watch)?);
        warnings.extend(translation.impossible_goal().map(|warning| warning.within(&files.sources)));
        Ok(Self { name: name.into(), translation, warnings, files })
    }
}

fn check_inputs(name: &str, inputs: &Inputs) -> Result<(), Diagnostic> {
    match inputs {
        _ if has_extension(name, "space") => {
            Err(Diagnostic::error("unused-option", "a `.space` file stands alone; only a PDDL task has a second file"))
        }
        Inputs { params, .. } if !params.is_empty() => Err(lacks("params")),
        Inputs { start: Some(_), .. } => Err(lacks("another start")),
        Inputs { goal: Some(_), .. } => Err(lacks("another goal")),
        _ => Ok(()),
    }
}

pub fn lacks(what: &str) -> Diagnostic {
    Diagnostic::error("unused-option", format!("a PDDL task cannot have {what}"))
}
