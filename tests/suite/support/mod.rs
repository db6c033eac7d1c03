//! What several tests share.

pub mod command;
pub mod graph;
pub mod mutate;

use spacec::{Engine, Inputs};

/// Each engine, with the optimiser off and on.
pub fn every_setting() -> [Inputs; 4] {
    [(Engine::Interpreter, true), (Engine::Interpreter, false), (Engine::Native, true), (Engine::Native, false)]
        .map(|(engine, unoptimised)| Inputs { engine: Some(engine), unoptimised, ..Inputs::default() })
}
