//! All that a model is made from, for a program that keeps one for long or sends it to another process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::script::MainFile;
use super::{Frontend, Inputs, Model, Refusal};
use crate::data::{self, FileSystem};
use crate::limits::Watch;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    /// The path of the main file, or what messages call its text.
    pub name: PathBuf,
    /// The main text, if it comes from no file.
    pub text: Option<String>,
    /// The text of each file. Left out, the files are read from the operating system.
    pub files: Option<BTreeMap<PathBuf, String>>,
    pub inputs: Inputs,
}

impl Recipe {
    /// The model holds what it has read, so it does not change when its files or the working folder do.
    pub fn open(self, watch: &Watch) -> Result<Model, Refusal> {
        let system = &self.files.map(FileSystem::in_memory).unwrap_or_default();
        let name = &self.name.to_string_lossy();
        let mut model = match self.text {
            Some(text) => {
                let text = data::decode(name, text.as_bytes())?;
                Model::load(MainFile { system, name, text, path: None }, &self.inputs, watch)?
            }
            None => Model::open_in(system, &self.name, &self.inputs, watch)?,
        };
        let held = FileSystem::in_memory(model.texts());
        if let Frontend::Space(model) = &mut model.0 {
            model.files.system = held;
        }
        Ok(model)
    }

    /// Lets the model read a file of the operating system, as it is now.
    pub fn include(&mut self, path: &Path, watch: &Watch) -> Result<(), Refusal> {
        if let Some(files) = &mut self.files {
            files.insert(path.to_owned(), FileSystem::default().read_text(path, watch)?);
        }
        Ok(())
    }
}

impl Model {
    /// It needs none of the operating system's files.
    pub(crate) fn recipe(&self) -> Recipe {
        let main = self.sources().first().expect("a model has a main text");
        let path = self.files().first().filter(|path| path.to_string_lossy() == main.name);
        let inputs = match &self.0 {
            Frontend::Space(model) => model.inputs(),
            Frontend::Pddl(_) => {
                Inputs { domain: self.files().iter().find(|&file| Some(file) != path).cloned(), ..Inputs::default() }
            }
        };
        Recipe {
            name: path.cloned().unwrap_or_else(|| main.name.clone().into()),
            text: path.is_none().then(|| main.text.clone()),
            files: Some(self.texts()),
            inputs,
        }
    }

    /// A state that is given as JSON, as it would be typed.
    pub(crate) fn state_text(&self, state: &serde_json::Value) -> Result<String, Refusal> {
        Ok(self.space("another start")?.state_text(state)?)
    }

    /// Whether earlier searches have left so many states on its heap that it is better opened again.
    pub(crate) fn is_crowded(&self) -> bool {
        matches!(&self.0, Frontend::Space(model) if model.is_crowded())
    }

    fn texts(&self) -> BTreeMap<PathBuf, String> {
        let text = |path: &PathBuf| Some((path.clone(), self.sources().named(&path.to_string_lossy())?.text.clone()));
        self.files().iter().filter_map(text).collect()
    }
}
