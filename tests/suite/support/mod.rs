//! What several tests share.

pub mod command;
pub mod graph;
pub mod mutate;

use spacec::search::{self, Problem};
use spacec::{Engine, Inputs, Options, Outcome, Watch};

pub fn by(strategy: &str) -> Options {
    Options { strategy: Some(strategy.into()), ..Options::default() }
}

/// Searches with no limits and no observer.
pub fn solve(problem: &mut dyn Problem, options: &Options) -> Outcome {
    search::solve(problem, options, &Watch::unlimited(), None).unwrap()
}

/// Each engine, with the optimiser off and on.
pub fn every_setting() -> [Inputs; 4] {
    [(Engine::Interpreter, true), (Engine::Interpreter, false), (Engine::Native, true), (Engine::Native, false)]
        .map(|(engine, unoptimised)| Inputs { engine: Some(engine), unoptimised, ..Inputs::default() })
}
