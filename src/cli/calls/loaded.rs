//! A model that stays loaded from one call to the next.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::json;

use super::Message;
use crate::limits::Watch;
use crate::model::{Model, Recipe, Refusal};
use crate::platform::lock;

/// A model that any number of threads may use at once.
pub struct Loaded {
    facts: String,
    state: Mutex<State>,
}

#[derive(Clone)]
enum State {
    Open(Held),
    /// Its heap had grown large, so the next call opens it again.
    Closed(Arc<Recipe>),
}

#[derive(Clone)]
struct Held {
    alone: Arc<Model>,
    sharing: Arc<Model>,
}

/// Whether a search uses what earlier ones have derived, which would make a comparison unfair.
#[derive(Clone, Copy)]
pub(super) enum Derivations {
    Own,
    Shared,
}

impl Loaded {
    pub(super) fn new(model: Arc<Model>) -> Self {
        let warnings: Vec<_> = model.warnings().iter().map(Message::new).collect();
        let facts = json!({ "name": model.name(), "kind": model.kind(), "heuristics": model.heuristics(), "warnings": warnings });
        Self { facts: facts.to_string(), state: Mutex::new(State::Open(Held::new(model))) }
    }

    /// The JSON of its `name`, `kind`, `heuristics` and `warnings`.
    pub fn facts(&self) -> &str {
        &self.facts
    }

    /// A text that holds the model's files too. It fails only if a path is not Unicode.
    pub fn save(&self) -> serde_json::Result<String> {
        serde_json::to_string(&self.recipe())
    }

    pub(super) fn recipe(&self) -> Recipe {
        match self.snapshot() {
            State::Open(held) => held.alone.recipe(),
            State::Closed(recipe) => Recipe::clone(&recipe),
        }
    }

    pub(super) fn model(&self, derivations: Derivations, watch: &Watch) -> Result<Arc<Model>, Refusal> {
        let held = match self.snapshot() {
            State::Open(held) => held,
            State::Closed(_) => {
                let held = Held::new(self.recipe().open(watch)?.into());
                *self.lock() = State::Open(held.clone());
                held
            }
        };
        Ok(match derivations {
            Derivations::Own => held.alone,
            Derivations::Shared => held.sharing,
        })
    }

    /// The unbounded parts of states stay on a model's heap after their search, and only closing it frees them.
    pub(super) fn close_if_crowded(&self) {
        if matches!(self.snapshot(), State::Open(held) if held.alone.is_crowded()) {
            *self.lock() = State::Closed(self.recipe().into());
        }
    }

    fn snapshot(&self) -> State {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl Held {
    /// Nobody says how many searches there will be, so tables are built as for a modest batch.
    const EXPECTED_SEARCHES: usize = 25;

    fn new(alone: Arc<Model>) -> Self {
        Self { sharing: Arc::new(Model::clone(&alone).for_instances(Self::EXPECTED_SEARCHES)), alone }
    }
}
