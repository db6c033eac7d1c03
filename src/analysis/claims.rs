//! Tests what a file claims of its states: `prefer`, `canonical`, and the bound of an optimisation.

use super::HeuristicTest;
use super::heuristic::holds;
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Watch};
use crate::report::Amount;
use crate::search::claims::Sample;
use crate::search::explicit_graph::ExplicitGraph;
use crate::search::{Assumption, Cost, Options, Problem, is_cheaper};

/// What a test of `prefer` or `canonical` found.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ClaimTest {
    pub name: Assumption,
    /// `None` is undecided: the sample held no counterexample.
    pub holds: Option<bool>,
    /// Whether every state was tested.
    pub exact: bool,
    /// How many were tested.
    pub states: usize,
    /// The counterexample.
    #[serde(skip)]
    pub warning: Option<Diagnostic>,
}

/// Looks for a counterexample to each of a problem's claims. Of the options it reads the node limit.
///
/// ```
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "state 0..3; start 0; goal 3; n -> n + 1 when n < 3; canonical = state % 2".parse()?;
/// let watch = Watch::unlimited();
/// let tests = spacec::analysis::test_claims(&mut *model.problem(None, &watch)?, &Options::default(), &watch)?;
/// assert_eq!(tests[0].holds, Some(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn test_claims(problem: &mut dyn Problem, options: &Options, watch: &Watch) -> Result<Vec<ClaimTest>, Halt> {
    let claims = problem.claims();
    if claims.assumptions().is_empty() {
        return Ok(Vec::new());
    }
    let sample = sample(problem, options, watch)?;
    let exact = sample.graph.is_whole();
    let test = |name| {
        let found = sample.counterexample(problem, name, watch)?;
        let warning = found.map(|found| found.reason(&sample, problem)).transpose()?.map(|reason| {
            let warning = Diagnostic::warning("false-claim", format!("{name} is false: {reason}"));
            let spans = claims.spans.iter().filter(|(claim, _)| *claim == name);
            spans
                .fold(warning, |warning, &(_, span)| warning.at(span))
                .help("a search that relies on it may miss the best solution")
        });
        let holds = holds(warning.is_some(), exact);
        Ok(ClaimTest { name, holds, exact, states: sample.graph.states.len(), warning })
    };
    claims.assumptions().into_iter().map(test).collect()
}

/// The heuristic of an optimisation is admissible if no candidate is better than it says on the way there, and
/// consistent if besides no move makes it more hopeful.
pub fn test_bound(
    name: &str,
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
) -> Result<HeuristicTest, Halt> {
    if problem.start()?.is_none() || !problem.facts().has_rules {
        return Ok(HeuristicTest::undecided(name));
    }
    let sample = sample(problem, options, watch)?;
    let Sample { graph, most, .. } = &sample;
    let sign = sample.sign.expect("only an optimisation has a bound");
    let bounds =
        graph.ids().map(|id| Ok(sign * problem.estimate(graph.state(id))?)).collect::<Result<Vec<Cost>, Halt>>()?;
    let beaten = graph.ids().filter(|id| is_cheaper(most[id.index()], bounds[id.index()])).last();
    let is_relaxed =
        graph.rules.list.iter().any(|rule| is_cheaper(bounds[sample.target(rule).index()], bounds[rule.head.index()]));
    let mut warnings = Vec::new();
    if let Some(id) = beaten {
        let state = problem.describe(graph.state(id))?.name();
        let [bound, value] = [&bounds, most].map(|losses| Amount::from(sign * losses[id.index()]));
        let message = format!("`{name}` is no bound: it is {bound} at {state}, which leads to the value {value}");
        let help = "in an optimisation, a heuristic says how good the whole objective can still become";
        warnings.push(Diagnostic::warning("inadmissible-heuristic", message).help(help));
    }
    let exact = graph.is_whole();
    let admissible = holds(beaten.is_some(), exact);
    let consistent = holds(beaten.is_some() || is_relaxed, exact);
    Ok(HeuristicTest {
        admissible,
        consistent,
        exact,
        states: graph.states.len(),
        warnings,
        ..HeuristicTest::undecided(name)
    })
}

fn sample(problem: &mut dyn Problem, options: &Options, watch: &Watch) -> Result<Sample, Halt> {
    let most = options.node_limit.unwrap_or(u64::MAX).min(ExplicitGraph::MOST_STATES as u64);
    Sample::new(problem, most as usize, watch)
}
