//! What several tests share.

pub mod behaviour;
pub mod command;
pub mod files;
pub mod graph;
pub mod lattice;
pub mod mutate;

use spacec::search::{self, Problem};
use spacec::{Engine, Inputs, Options, Outcome, Watch};

/// Searches with no limits and no observer.
pub fn solve(problem: &mut dyn Problem, options: &Options) -> Outcome {
    search::solve(problem, options, &Watch::unlimited(), None).unwrap()
}

/// Each engine, with the optimiser off and on.
pub fn every_setting() -> [Inputs; 4] {
    [(Engine::Interpreter, true), (Engine::Interpreter, false), (Engine::Native, true), (Engine::Native, false)]
        .map(|(engine, unoptimised)| Inputs { engine: Some(engine), unoptimised, ..Inputs::default() })
}

/// `FUZZ=1000 cargo test` runs a thousand times as many.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("FUZZ").map_or(1, |factor| factor.parse().unwrap())
}
