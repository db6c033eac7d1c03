//! Random path problems from the generator of the integration tests.

#[allow(dead_code)]
#[path = "../../tests/suite/programs"]
mod generator {
    mod author;
    mod collections;
    mod expressions;
    mod patterns;
    mod places;
    pub mod program;
    mod scalars;
    mod sharing;
    mod statements;
    mod sums;
    mod term;
    pub mod trial;
    mod types;
    mod values;
}

use generator::program::Program;
use generator::trial::visits;

use crate::Kind;

/// One that gets somewhere. Few of the generator's states are bounded, so most seeds ask for such a one.
pub fn random(seed: u64) -> String {
    let unbounded = ["int", "float", "str", ".0", "list of", "0000", "1099"];
    let is_bounded = |state: &str| !unbounded.iter().any(|part| state.contains(part));
    let is_wanted = |kind, state: &str| kind == Kind::Path && (is_bounded(state) || seed.is_multiple_of(5));
    let mut programs = (seed << 16..).filter_map(|seed| Program::random_if(seed, is_wanted));
    programs.find(|program| program.text.len() < 3000 && visits(program).len() > 1).unwrap().text
}
