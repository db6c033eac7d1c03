//! Runs several strategies and heuristics on one problem.

use std::time::Duration;

use crate::limits::{Halt, Watch};
use crate::model::Model;
use crate::platform::{resident_bytes, take_peak_bytes};
use crate::report::{Comparison, Contender};
use crate::search::{Options, Setting, Strategy};

/// Runs every strategy that fits the model, with each of its heuristics. Each run gets the settings that it uses, and
/// the limits of a new watch.
///
/// ```
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "start a; goal c; a -> b cost 2 | c cost 9; b -> c cost 3".parse()?;
/// let comparison = spacec::analysis::compare(&model, &Options::default(), Watch::unlimited)?;
/// let cost = |name| comparison.runs.iter().find(|run| run.strategy == name)?.cost.map(|cost| cost.to_string());
/// assert_eq!((cost("bfs").as_deref(), cost("ucs").as_deref()), (Some("9"), Some("5")));
/// println!("{}", comparison.table());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare(model: &Model, options: &Options, mut new_watch: impl FnMut() -> Watch) -> Result<Comparison, Halt> {
    let mut runs = Vec::new();
    for pairing in Pairing::all(Strategy::comparable(model.kind()), &model.heuristics()) {
        runs.extend(Some(pairing.run(model, options, &new_watch())?).filter(Contender::fits));
    }
    Ok(Comparison { runs })
}

/// A strategy, and the name of the heuristic that it is to use.
#[derive(Clone, Debug)]
pub struct Pairing<'a> {
    pub strategy: &'a Strategy,
    pub heuristic: Option<String>,
}

impl<'a> Pairing<'a> {
    /// Each strategy that takes a heuristic with each of the heuristics, and every other strategy once.
    pub fn all(strategies: impl IntoIterator<Item = &'a Strategy>, heuristics: &[String]) -> Vec<Self> {
        let pairings = |strategy: &'a Strategy| {
            let is_informed = strategy.settings.contains(&Setting::Heuristic) && !heuristics.is_empty();
            let heuristics = if is_informed { heuristics.iter().cloned().map(Some).collect() } else { vec![None] };
            heuristics.into_iter().map(move |heuristic| Self { strategy, heuristic })
        };
        strategies.into_iter().flat_map(pairings).collect()
    }

    /// An error in the search is part of the result. Only one in making the problem is an error here.
    pub fn run(self, model: &Model, options: &Options, watch: &Watch) -> Result<Contender, Halt> {
        let Self { strategy, heuristic } = self;
        let options = options.clone().keeping(|setting| strategy.settings.contains(&setting));
        // Asking for no heuristic would also forbid deriving, so it is done only where the file has one to leave out.
        let none = (!model.heuristics().is_empty()).then_some(Model::NO_HEURISTIC);
        let (result, memory) = match model.problem(heuristic.as_deref().or(none), watch) {
            Ok(mut problem) => {
                with_peak_memory(|| strategy.run(&mut *problem, &options, watch, None).map_err(Halt::from))
            }
            Err(Halt::Limit(limit)) => (Err(Halt::Limit(limit)), 0),
            Err(error) => return Err(error),
        };
        let result = result.map_err(|halt| halt.map_error(|error| error.within(model.sources())));
        Ok(Contender::new(strategy.name, heuristic, result, memory))
    }
}

/// The result of some work, and the most bytes by which the process was seen to have grown during it.
fn with_peak_memory<T>(work: impl FnOnce() -> T) -> (T, usize) {
    use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
    let before = resident_bytes();
    take_peak_bytes();
    let (working, ended) = channel::<()>();
    let samples =
        std::iter::from_fn(move || (ended.recv_timeout(Duration::from_millis(1)) == Err(Timeout)).then(resident_bytes));
    std::thread::scope(|scope| {
        let sampler = std::thread::Builder::new().spawn_scoped(scope, || samples.max());
        let result = work();
        drop(working);
        let peak = sampler
            .map_or_else(|_| Some(take_peak_bytes()), |sampler| sampler.join().expect("sampling does not panic"));
        (result, peak.unwrap_or(0).saturating_sub(before))
    })
}
