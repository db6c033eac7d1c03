//! Looks for a state whose estimate is above the cost of a solution that is known for it.

use crate::kind::Kind;
use crate::limits::Halt;
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use crate::search::store::StateId;
use crate::search::{Cost, Run, Solution, Word, is_cheaper};

pub struct Counterexample {
    pub state: String,
    pub estimate: Cost,
    /// The state has a solution of this cost.
    pub cost: Cost,
}

impl Counterexample {
    pub fn note(&self) -> String {
        let Self { state, estimate, cost } = self;
        format!("the heuristic was not used: it says {estimate} at {state}, where the true cost is at most {cost}")
    }
}

/// Tests the states of a solution, and then those that `expansions` more reach from the states nearest to its end.
pub fn around_solution(run: &mut Run, solution: &Solution, expansions: u64) -> Result<Option<Counterexample>, Halt> {
    if let Some(found) = first_overestimate(run, remaining_costs(solution))? {
        return Ok(Some(found));
    }
    let mut graph = ExplicitGraph::empty(run.problem, run.watch);
    for (state, _) in remaining_costs(solution).take(expansions as usize) {
        graph.add(state)?;
    }
    for id in (0..expansions as u32).map(StateId) {
        run.watch.poll()?;
        if graph.states.get(id.index()) != Some(&Vertex::Unvisited) || !graph.has_room(ExplicitGraph::MOST_STATES) {
            break;
        }
        graph.visit(run.problem, id)?;
    }
    within(run, &graph)
}

/// If the states nearest to the start hold a solution, finds one among them that is wrongly called a dead end.
pub fn around_start(run: &mut Run) -> Result<Option<Counterexample>, Halt> {
    let start = run.start()?;
    let most = ExplicitGraph::budget(run.problem);
    let graph = ExplicitGraph::around(run.problem, &start, most, run.watch)?;
    let solved = graph.solve(run.watch)?;
    if solved[0].is_none() {
        return Ok(None);
    }
    let known = graph.ids().filter_map(|id| Some((graph.state(id), solved[id.index()]?.cost)));
    for (state, cost) in known {
        if run.estimate(state)? == Cost::INFINITY {
            return first_overestimate(run, [(state, cost)]);
        }
    }
    Ok(None)
}

fn within(run: &mut Run, graph: &ExplicitGraph) -> Result<Option<Counterexample>, Halt> {
    let solved = graph.solve(run.watch)?;
    first_overestimate(run, graph.ids().filter_map(|id| Some((graph.state(id), solved[id.index()]?.cost))))
}

fn first_overestimate<'s>(
    run: &mut Run,
    known: impl IntoIterator<Item = (&'s [Word], Cost)>,
) -> Result<Option<Counterexample>, Halt> {
    let counts_goals = run.problem.facts().kind == Kind::Path;
    for (state, cost) in known {
        run.watch.poll()?;
        // No search of a reduction asks for the estimate of a terminal.
        if !counts_goals && run.problem.is_goal(state)? {
            continue;
        }
        let estimate = run.estimate(state)?;
        if is_cheaper(cost, estimate) {
            return Ok(Some(Counterexample {
                state: run.problem.describe(state)?.value.brief().to_string(),
                estimate,
                cost,
            }));
        }
    }
    Ok(None)
}

/// The states of a solution, from its end to its start, each with the cost of the rest.
fn remaining_costs(solution: &Solution) -> Box<dyn Iterator<Item = (&[Word], Cost)> + '_> {
    match solution {
        Solution::Path(path) => {
            let steps = path.steps.iter().rev().map(|step| (&*step.state, step.cost));
            Box::new(
                steps
                    .chain([(&*path.start, 0.0)])
                    .scan(0.0, |rest, (state, cost)| Some((state, std::mem::replace(rest, *rest + cost)))),
            )
        }
        Solution::Tree(tree) => Box::new(tree.nodes.iter().map(|node| &*node.state).zip(tree.totals::<Cost>()).rev()),
        _ => unreachable!("only paths and trees are tested against their heuristic"),
    }
}
