//! Tests the heuristic of a problem with chance against the least expected costs.

use super::{HeuristicTest, holds};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Limit, Watch};
use crate::report::Amount;
use crate::search::chance::{DecisionGraph, Values};
use crate::search::explicit_graph::ExplicitGraph;
use crate::search::{Cost, Options, Problem, Run, is_cheaper};

/// In a sample, a state that was not expanded counts as a dead end, so the costs are never too low.
pub fn test(name: &str, problem: &mut dyn Problem, options: &Options, watch: &Watch) -> Result<HeuristicTest, Halt> {
    let run = &mut Run::new(problem, options, watch, "check");
    let mut graph = DecisionGraph::new(run)?;
    let (exact, stopped, fault) = match graph.explore(run, ExplicitGraph::MOST_STATES) {
        Ok(is_whole) => (is_whole, None, None),
        Err(Halt::Limit(limit @ Limit::Nodes)) => (false, Some(limit), None),
        Err(Halt::Error(error)) => (false, None, Some(error.into_warning())),
        Err(limit) => return Err(limit),
    };
    let mut test = HeuristicTest {
        exact,
        stopped,
        states: graph.len(),
        warnings: Vec::from_iter(fault),
        ..HeuristicTest::undecided(name)
    };
    if run.heuristic.is_blind() {
        return Ok(test);
    }
    let values = Values::of(&graph, run)?;
    let estimates: Vec<Cost> = graph.ids().map(|id| run.estimate(graph.state(id))).collect::<Result<_, _>>()?;
    let refuting =
        graph.ids().map(|id| (id, values.range(id)[1])).filter(|&(id, cost)| is_cheaper(cost, estimates[id.index()]));
    let overestimate = refuting.min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((id, _)) = overestimate {
        let state = run.problem.describe(graph.state(id))?.name();
        let [estimate, cost] = [estimates[id.index()], values.at(id)].map(Amount::from);
        let at_most = if exact { "" } else { "at most " };
        let message =
            format!("`{name}` overestimates: it is {estimate} at {state}, where the expected cost is {at_most}{cost}");
        test.warnings.insert(
            0,
            Diagnostic::warning("inadmissible-heuristic", message)
                .help("with this heuristic, laostar may miss the best policy"),
        );
    }
    let falls = |id: crate::search::store::StateId| {
        graph.actions(id).any(|it| is_cheaper(graph.expectation(it, |to| estimates[to.index()]), estimates[id.index()]))
    };
    let consistent = holds(overestimate.is_some() || graph.ids().any(falls), exact);
    Ok(HeuristicTest { admissible: holds(overestimate.is_some(), exact), consistent, ..test })
}
