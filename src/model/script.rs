//! A file that has been checked, before any of its constants has a value.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Given, Inputs, Refusal};
use crate::check::{Checked, Overrides, check};
use crate::data::FileSystem;
use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::ir::Program;
use crate::limits::{Halt, Watch};

pub struct Script {
    pub file: Arc<Source>,
    pub path: Option<PathBuf>,
    pub inputs: Inputs,
    pub program: Arc<Program>,
    pub warnings: Vec<Diagnostic>,
}

/// What has been read.
#[derive(Clone, Default)]
pub struct Files {
    pub system: FileSystem,
    pub sources: Sources,
    pub paths: Vec<PathBuf>,
}

/// The file that a model is made from, which may name others.
pub struct MainFile<'a> {
    pub system: &'a FileSystem,
    pub name: &'a str,
    pub text: String,
    /// None for a text that came from no file.
    pub path: Option<&'a Path>,
}

impl MainFile<'_> {
    pub fn into_source(self) -> (Arc<Source>, Files) {
        let paths = self.path.into_iter().map(Path::to_owned).collect();
        let mut files = Files { system: self.system.clone(), sources: Sources::default(), paths };
        (files.sources.add(self.name, self.text), files)
    }
}

impl Script {
    pub fn check(main: MainFile, inputs: &Inputs, watch: &Watch) -> Result<(Self, Files), Refusal> {
        let path = main.path;
        let (file, mut files) = main.into_source();
        let text_of = |given: &Given| if let Given::Text(text) = given { Some(text.clone()) } else { None };
        let params = inputs.params.iter().map(|(name, given)| (name.clone(), text_of(given))).collect();
        let overrides = Overrides { params, start: inputs.start.clone(), goal: inputs.goal.clone() };
        match check(&mut files.sources, &file, &overrides, watch)? {
            Checked { program: Some(program), diagnostics: warnings } => {
                let path = path.map(Path::to_owned);
                let inputs = inputs.clone();
                Ok((Self { file, path, inputs, program: Arc::new(program), warnings }, files))
            }
            Checked { diagnostics, .. } => Err(Refusal::Mistakes(diagnostics)),
        }
    }

    pub fn refusal(&self, halt: Halt, files: &Files) -> Refusal {
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Error(error) => Refusal::Mistakes([&self.warnings[..], &[error.within(&files.sources)]].concat()),
        }
    }
}

impl Files {
    pub fn read(&mut self, path: &Path, watch: &Watch) -> Result<Arc<Source>, Halt> {
        Ok(self.add(path, self.system.read_text(path, watch)?))
    }

    pub fn add(&mut self, path: &Path, text: String) -> Arc<Source> {
        self.paths.push(path.to_owned());
        self.sources.add(path.to_string_lossy(), text)
    }
}
