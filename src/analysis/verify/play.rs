//! A game's line must be legal. A `value` that is claimed as exact must be that of every position on it,
//! as far as the first move whose outcome chance picks.

use serde_json::Value as Json;

use super::claim::{Claim, agrees, agrees_roughly, number};
use super::replay::replay;
use super::{Finding, invalid};
use crate::limits::{Halt, Limit};
use crate::report::Amount;
use crate::search::{Cost, Lotteries, Optimal, Options, Position, Run, Solution, solve};

pub fn verify(run: &mut Run, solution: &Json) -> Result<Finding, Halt> {
    let claim = Claim::read(solution)?;
    let choices = replay(run, &claim)?.choices;
    let Some(claimed) = number(solution, "value")?.filter(|_| solution["optimal"] != "unknown") else {
        let untested = Some("It claims no exact value, so the moves were not judged.");
        return Ok(Finding { untested, ..Finding::default() });
    };
    let is_expectimax = solution["strategy"] == "expectimax";
    let agrees = if is_expectimax || run.problem.as_chance().is_some() { agrees_roughly } else { agrees };
    let value_of = |run: &mut Run, position: &Position| value_of(run, position, is_expectimax);
    let mut position = Position::first(run)?;
    let value = value_of(run, &position)?;
    if !agrees(claimed, value) {
        let [value, claimed] = [value, claimed].map(Amount::from);
        return Err(invalid(format!("the game's value is {value}, not {claimed}")).into());
    }
    for (step, choice) in (1..).zip(choices) {
        let moves = Lotteries::of(run.problem, &position.state)?;
        let lottery = moves.get(choice.0);
        let share =
            |(chance, state)| Ok(chance * position.moved_to(run.problem, state).and_then(|it| value_of(run, &it))?);
        let after = if moves.iter().count() == 1 {
            value
        } else {
            lottery.outcomes().map(share).sum::<Result<Cost, Halt>>()?
        };
        position = position.after(run.problem, choice)?.0;
        if !agrees(after, value) {
            let state = run.problem.describe(&position.state)?;
            let [value, after] = [value, after].map(Amount::from);
            let message =
                format!("step {step}: the move to {} changes the value from {value} to {after}", state.name());
            return Err(invalid(message).into());
        }
        if !lottery.is_certain() {
            break;
        }
    }
    Ok(Finding { value: Some(value.into()), ..Finding::default() })
}

fn value_of(run: &mut Run, position: &Position, is_expectimax: bool) -> Result<Cost, Halt> {
    let node_limit = run.options.node_limit.map(|limit| limit.saturating_sub(run.stats.expanded));
    let options = Options {
        from: Some(position.clone()),
        node_limit,
        strategy: is_expectimax.then(|| "expectimax".into()),
        ..run.options.clone()
    };
    let outcome = solve(run.problem, &options, run.watch, None)?;
    run.stats.expanded += outcome.stats.expanded;
    match (outcome.optimal, outcome.solutions.first()) {
        (Optimal::Yes, Some(&Solution::Play { value, .. })) => Ok(value),
        _ => Err(outcome.stopped.unwrap_or(Limit::Cancelled).into()),
    }
}
