//! Strategies for problems with chance, and the value iteration that games with chance share with them.

mod component;
mod decisions;
mod graph;
mod iteration;
mod laostar;

pub use graph::{DecisionGraph, finite};
pub use iteration::Values;

use indexmap::IndexSet;

use super::store::StateId;
use super::{Application, Choice, Conclusion, Optimal, Policy, PolicyNode, Run, Setting, Solution, Strategy};
use crate::kind::Kind;
use crate::limits::Halt;

const VALUE_ITERATION: Strategy = Strategy {
    name: "value-iteration",
    aliases: &["vi"],
    kinds: &[Kind::Policy],
    settings: &[],
    summary: "bounds on the expected value of every state, tightened until they meet",
    complete: "if finite",
    optimal: "yes",
    memory: "every state and outcome",
    search: value_iteration,
};

pub(super) const STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        aliases: &[],
        settings: &[Setting::Heuristic],
        summary: "value-iteration, or laostar where there is a heuristic and the states are many",
        optimal: "if the heuristic is admissible",
        memory: "as the one chosen",
        search: auto,
        ..VALUE_ITERATION
    },
    VALUE_ITERATION,
    Strategy {
        name: "laostar",
        aliases: &["lao*"],
        settings: &[Setting::Heuristic],
        summary: "expands only the states that the most promising policy reaches",
        optimal: "if the heuristic is admissible",
        memory: "the states expanded",
        search: |run| DecisionGraph::new(run).and_then(|graph| laostar::search(run, graph)),
        ..VALUE_ITERATION
    },
];

/// A problem that is small enough is solved without the heuristic, which then cannot mislead.
fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    const FEW_STATES: usize = 50_000;
    let mut graph = DecisionGraph::new(run)?;
    run.strategy = VALUE_ITERATION.name;
    if graph.explore(run, if run.heuristic.is_blind() { usize::MAX } else { FEW_STATES })? {
        return Values::of(&graph, run).map(|values| conclude(run, &graph, &values, Optimal::Yes));
    }
    run.strategy = "laostar";

    laostar::search(run, graph)
}

fn value_iteration(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut graph = DecisionGraph::new(run)?;
    graph.explore(run, usize::MAX)?;
    Values::of(&graph, run).map(|values| conclude(run, &graph, &values, Optimal::Yes))
}

/// Makes the best policy of a graph the run's answer.
fn conclude(run: &mut Run, graph: &DecisionGraph, values: &Values, optimal: Optimal) -> Conclusion {
    run.bound = None;
    if values.at(DecisionGraph::START).is_infinite() {
        return Conclusion::Unsolvable(optimal);
    }
    let reached = reached(graph, |state| values.choice(state));
    let node = |&state: &StateId| {
        let action = values.choice(state).map(|by| (by, graph.action(state, by)));
        let outcomes = || action.into_iter().flat_map(|(_, action)| graph.outcomes(action));
        let children = outcomes().filter_map(|(_, to)| reached.get_index_of(&to)).collect();
        PolicyNode {
            state: graph.state(state).into(),
            expected: values.at(state),
            decision: action.map(|(by, action)| Application { by, cost: graph.cost(action), children }),
            chances: outcomes().map(|(chance, _)| chance).collect(),
        }
    };
    run.solutions = vec![Solution::Policy(Policy { nodes: reached.iter().map(node).collect() })];

    Conclusion::Solved(values.certainty(run, optimal))
}

/// The states that some choices can reach from the start, breadth first.
fn reached(graph: &DecisionGraph, choice: impl Fn(StateId) -> Option<Choice>) -> IndexSet<StateId> {
    let mut reached = IndexSet::from([DecisionGraph::START]);
    for position in 0.. {
        let Some(&state) = reached.get_index(position) else { break };
        reached
            .extend(choice(state).into_iter().flat_map(|by| graph.outcomes(graph.action(state, by))).map(|(_, to)| to));
    }
    reached
}
