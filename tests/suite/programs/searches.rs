//! Whole searches of a random program.

use spacec::search::{Event, solve};
use spacec::{Kind, Model, Options, Watch};

/// The result, or the error, of a short search, and all its steps.
pub fn traced(model: &Model) -> String {
    let strategy = match model.kind() {
        Kind::Path => "astar",
        Kind::Reduction => "aostar",
        _ => "hill",
    };
    let mut events: Vec<Event> = Vec::new();
    let options = Options { node_limit: Some(8), ..Options::using(strategy) };
    let watch = Watch::unlimited();
    let result = match solve(&mut *model.problem(None, &watch).unwrap(), &options, &watch, Some(&mut events)) {
        Ok(outcome) => outcome.to_string(),
        Err(error) => error.within(model.sources()).render(),
    };
    format!("{result}\n{events:?}")
}
