//! A policy must have a move for every state that it can reach, be sure to reach a goal, and cost what it claims.

use foldhash::{HashMap, HashSet};
use serde_json::{Value as Json, json};

use super::claim::{agrees_roughly, malformed, number, stands_for};
use super::replay::names;
use super::{Finding, invalid};
use crate::limits::Halt;
use crate::report::Amount;
use crate::search::chance::{DecisionGraph, Values};
use crate::search::store::StateId;
use crate::search::{Choice, Run};

pub fn verify(run: &mut Run, solution: &Json) -> Result<Finding, Halt> {
    let shape = r#"a policy is {"policy": [{"state": …, "operator": …}, …]}"#;
    let entries =
        solution["policy"].as_array().ok_or_else(|| malformed("the solution has no `policy`".into()).help(shape))?;
    let by_text: HashMap<_, _> = entries.iter().rev().map(|entry| (entry["state"].to_string(), entry)).collect();
    let mut graph = DecisionGraph::new(run)?;
    let mut seen = HashSet::from_iter([DecisionGraph::START]);
    let mut pending = vec![DecisionGraph::START];
    while let Some(id) = pending.pop() {
        graph.expand(run, id)?;
        if run.problem.is_goal(graph.state(id))? {
            continue;
        }
        let state = run.problem.describe(graph.state(id))?;
        let entry = by_text.get(&json!(state.value).to_string()).copied();
        let entry = entry.or_else(|| entries.iter().find(|entry| stands_for(&entry["state"], &state.value)));
        let entry =
            entry.ok_or_else(|| invalid(format!("the policy can reach {}, and has no move for it", state.name())))?;
        let choice = chosen(run, &graph, id, entry, entries)?;
        graph.commit(
            id,
            choice.ok_or_else(|| invalid(format!("{} has no such move as the policy gives", state.name())))?,
        );
        pending.extend(graph.successors(id).iter().filter(|&&to| seen.insert(to)));
    }
    match (Values::of(&graph, run)?.at(DecisionGraph::START), number(solution, "cost")?) {
        (f64::INFINITY, _) => Err(invalid("the policy is not sure to reach a goal".into()).into()),
        (cost, Some(claimed)) if !agrees_roughly(claimed, cost) => {
            Err(invalid(format!("the solution costs {}, not {}", Amount::from(cost), Amount::from(claimed))).into())
        }
        (cost, _) => Ok(Finding { cost: Some(cost.into()), ..Finding::default() }),
    }
}

/// The first move that has the label, the cost and the outcomes, as far as those are given.
fn chosen(
    run: &mut Run,
    graph: &DecisionGraph,
    id: StateId,
    entry: &Json,
    entries: &[Json],
) -> Result<Option<Choice>, Halt> {
    let cost = number(entry, "cost")?;
    for (action, choice) in graph.actions(id).zip((0..).map(Choice)) {
        let label = run.problem.describe_move(graph.state(id), choice)?.label;
        let mut fits =
            entry["operator"].as_str().is_none_or(|claimed| label.is_some_and(|label| names(claimed, &label)))
                && cost.is_none_or(|claimed| agrees_roughly(claimed, graph.cost(action)));
        if let Some(outcomes) = entry["outcomes"].as_array() {
            fits &= outcomes.len() == graph.outcomes(action).count();
            for (claimed, (chance, to)) in outcomes.iter().zip(graph.outcomes(action)) {
                let value = run.problem.describe(graph.state(to))?.value;
                let target = claimed["to"].as_u64().and_then(|position| entries.get(position as usize));
                fits &= target.is_some_and(|target| stands_for(&target["state"], &value))
                    && number(claimed, "chance")?.is_none_or(|claimed| agrees_roughly(claimed, chance));
            }
        }
        if fits {
            return Ok(Some(choice));
        }
    }
    Ok(None)
}
