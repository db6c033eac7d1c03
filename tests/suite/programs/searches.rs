//! Whole searches of a random program.

use std::num::NonZeroUsize;

use spacec::search::{Event, Observer, solve};
use spacec::{Kind, Model, Options, Watch};

/// The result, or the error, of a short search, and all its steps.
pub fn traced(model: &Model) -> String {
    let strategy = match model.kind() {
        Kind::Path => "astar",
        Kind::Reduction => "aostar",
        _ => "hill",
    };
    let mut events: Vec<Event> = Vec::new();
    let result = result(model, &Options { node_limit: Some(8), ..Options::using(strategy) }, Some(&mut events));
    format!("{result}\n{events:?}")
}

/// The results of searches that are long enough for a second thread to join in.
pub fn threaded(model: &Model, threads: usize) -> Vec<String> {
    let strategies: &[&str] = if model.kind() == Kind::Path { &["bfs", "idastar"] } else { &[] };
    let options =
        |name| Options { node_limit: Some(24_000), threads: NonZeroUsize::new(threads), ..Options::using(name) };
    strategies.iter().map(|&name| result(model, &options(name), None)).collect()
}

fn result(model: &Model, options: &Options, observer: Option<&mut dyn Observer>) -> String {
    let watch = Watch::unlimited();
    match solve(&mut *model.problem(None, &watch).unwrap(), options, &watch, observer) {
        Ok(outcome) => outcome.to_string(),
        Err(error) => error.within(model.sources()).render(),
    }
}
