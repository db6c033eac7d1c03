//! Random problems that are small enough to enumerate, on which all that is derived from rules is tested.
//!
//! `DERIVED_SEEDS=1000..2000 cargo test --lib` tries others.

mod graph;
mod programs;
mod puzzles;
mod reference;
mod spellings;
mod styles;
mod tasks;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use graph::Graph;
use itertools::Itertools;
use rand::SeedableRng;
pub use reference::{Reference, cost_of, holds, is_goal, outcome};

use crate::effort::{Effort, MILLISECOND, Work};
use crate::search::Problem;
use crate::search::derived::Rng;
use crate::task::{States, Task};
use crate::{Engine, Inputs, Model, Watch};

pub struct Specimen {
    /// What is shown if a test fails.
    pub text: String,
    pub problem: Box<dyn Problem + Send>,
    pub graph: Graph,
}

/// How often each thing has happened in a test, so that it can be seen not to be vacuous.
#[derive(Debug, Default)]
pub struct Tally {
    seeds: usize,
    counts: BTreeMap<String, usize>,
}

impl Specimen {
    /// A program that may use any part of the language. Its graph may be incomplete.
    pub fn program(seed: u64) -> Option<Self> {
        // Once in a while, the checker or the start meets an error that the generator has left for run time.
        Self::of_text(programs::random(seed), 40).ok()
    }

    pub fn puzzle(seed: u64) -> Option<Self> {
        Some(Self::of_text(puzzles::random(&mut Rng::seed_from_u64(seed)), 2000).unwrap_or_else(|it| panic!("{it}")))
    }

    /// A puzzle whose state is made of several like parts, unless its graph is incomplete.
    pub fn of_parts(seed: u64) -> Option<Self> {
        let text = puzzles::of_kinds(&styles::OF_PARTS, &mut Rng::seed_from_u64(seed));
        Some(Self::of_text(text, 2000).unwrap_or_else(|it| panic!("{it}"))).filter(|it| it.graph.is_complete)
    }

    /// A puzzle whose tests relate many variables, unless its start breaks its constraint or its graph is incomplete.
    pub fn of_spellings(seed: u64) -> Option<Self> {
        let text = puzzles::of_kinds(&spellings::KINDS, &mut Rng::seed_from_u64(seed));
        let has_constraint = text.contains("constraint");
        let specimen = Self::of_text(text, 2000).inspect_err(|error| assert!(has_constraint, "{error}"));
        specimen.ok().filter(|it| it.graph.is_complete)
    }

    pub fn task(seed: u64) -> Reference {
        tasks::random(&mut Rng::seed_from_u64(seed))
    }

    /// A task, a puzzle or a program, unless its graph is incomplete or it takes long to translate.
    pub fn whole(seed: u64) -> Option<Self> {
        let specimen = match seed % 8 {
            0..4 => Self::of_reference(Self::task(seed)),
            4..7 => Self::puzzle(seed)?,
            _ => Self::program(seed)?,
        };
        (specimen.graph.is_complete && specimen.translated(States::Encoded).is_some()).then_some(specimen)
    }

    pub fn of_reference(mut problem: Reference) -> Self {
        Self { text: format!("{problem:?}"), graph: Graph::of(&mut problem, 2000), problem: Box::new(problem) }
    }

    fn of_text(text: String, most_states: usize) -> Result<Self, Box<dyn std::error::Error>> {
        let watch = Watch::unlimited();
        let inputs = Inputs { engine: Some(Engine::Interpreter), ..Inputs::default() };
        let model = Model::from_text("random.space", &text, &inputs, &watch)?;
        let mut problem = model.problem(Some(Model::DERIVED_HEURISTIC), &watch).unwrap();
        problem.start()?;
        Ok(Self { text, graph: Graph::of(&mut *problem, most_states), problem })
    }

    /// None if there is no task, or it takes long to make.
    pub fn translated(&self, states: States) -> Option<Task> {
        self.translated_within(8 * MILLISECOND, states)
    }

    pub fn translated_within(&self, allowance: Work, states: States) -> Option<Task> {
        let derivation = self.problem.derivation().unwrap();
        effort().within(allowance, |effort| derivation.task(self.graph.start(), states, effort)).unwrap()?.ok()
    }
}

impl Tally {
    pub fn note(&mut self, what: impl Into<String>, has_happened: bool) {
        *self.counts.entry(what.into()).or_default() += usize::from(has_happened);
    }

    /// Each thing that was noted must have happened at least this often for a hundred seeds.
    pub fn expect_each(&self, percent: usize) {
        println!("{self:?}");
        let are_common = self.counts.values().all(|count| 100 * count >= percent * self.seeds);
        assert!(are_common && !self.counts.is_empty(), "something is seldom tested: {self:?}");
    }
}

pub fn effort() -> Effort {
    Effort::new(&Watch::unlimited())
}

/// Runs a test on the specimens of the first few seeds, and shows each that fails.
pub fn for_each(usual: u64, make: fn(u64) -> Option<Specimen>, test: impl Fn(&mut Specimen, u64, &mut Tally)) -> Tally {
    let mut tally = Tally { seeds: seeds(usual).count(), ..Tally::default() };
    let fails = |&seed: &u64| {
        let Some(mut specimen) = make(seed) else { return false };
        let result = catch_unwind(AssertUnwindSafe(|| test(&mut specimen, seed, &mut tally)));
        result.inspect_err(|_| println!("at seed {seed}, in\n{}", specimen.text)).is_err()
    };
    assert_eq!(seeds(usual).filter(fails).collect_vec(), [0; 0], "these seeds fail");
    tally
}

fn seeds(usual: u64) -> Range<u64> {
    let Ok(seeds) = std::env::var("DERIVED_SEEDS") else { return 0..usual };
    let (first, past) = seeds.split("..").map(|seed| seed.parse().unwrap()).collect_tuple().unwrap();
    first..past
}
