//! An optimisation's `best` must be a candidate, and have the value claimed.

use serde_json::Value as Json;

use super::claim::{Claim, agrees, malformed, number};
use super::replay::replay;
use super::{Finding, invalid};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Watch};
use crate::model::{Model, Refusal};
use crate::report::Amount;
use crate::search::explicit_graph::ExplicitGraph;
use crate::search::store::StateId;
use crate::search::{Cost, Optimisation, Problem, Run, lacks};
use crate::value::Value;

pub fn verify(run: &mut Run, model: &Model, solution: &Json) -> Result<Finding, Halt> {
    let best = solution.get("best").ok_or_else(|| malformed("the solution has no `best`".into()))?;
    let (state, value) = appraise(model, best, run.watch)?;
    if let Some(claimed) = number(solution, "value")?.filter(|&claimed| !agrees(claimed, value)) {
        let [value, claimed] = [value, claimed].map(Amount::from);
        return Err(invalid(format!("the value of `best` is {value}, not {claimed}")).into());
    }
    let is_reached = if solution["path"].is_null() {
        is_within_reach(run, &state, value)?
    } else {
        Some(leads_to(run, solution, &state)?)
    };
    let untested = match is_reached {
        Some(true) => None,
        Some(false) => return Err(invalid("the rules do not lead from the start to `best`".into()).into()),
        None => Some("There are too many states to tell whether the rules reach it."),
    };
    Ok(Finding { value: Some(value.into()), untested, ..Finding::default() })
}

/// The moves must be legal, and end at a goal if there are any.
fn leads_to(run: &mut Run, solution: &Json, best: &Value) -> Result<bool, Halt> {
    let claim = Claim::read(solution)?;
    replay(run, &claim)?;
    if claim.nodes.last().is_some_and(|end| end.is(best)) {
        Ok(true)
    } else {
        Err(invalid("the path does not end at `best`".into()).into())
    }
}

/// The state and its objective. Making it the start tests it against the state type and the constraints.
fn appraise(model: &Model, best: &Json, watch: &Watch) -> Result<(Value, Cost), Halt> {
    let moved = model.starting_at(best, watch).map_err(|refusal| match refusal {
        Refusal::Mistakes(mistakes) => no_candidate(&mistakes).into(),
        Refusal::Limit(limit) => Halt::from(limit),
    })?;
    let mut problem = moved.trusted_problem(Some(Model::NO_HEURISTIC), watch)?;
    let state = problem.start().map_err(|halt| halt.map_error(|error| no_candidate(&[error])))?;
    let state = state.expect("the model was given a start");
    if !optimisation(&mut *problem)?.is_candidate(&state)? {
        return Err(invalid("`best` is not a goal".into()).into());
    }
    Ok((problem.describe(&state)?.value, optimisation(&mut *problem)?.objective(&state)?))
}

fn optimisation(problem: &mut dyn Problem) -> Result<&mut dyn Optimisation, Halt> {
    problem.as_optimisation().ok_or_else(|| lacks("as_optimisation"))
}

fn no_candidate(mistakes: &[Diagnostic]) -> Diagnostic {
    let mut errors = mistakes.iter().filter(|mistake| mistake.is_error());
    match errors.next() {
        Some(error) if error.code == "bad-start" => {
            let broken = invalid("`best` breaks a constraint".into());
            error.labels.iter().take(1).fold(broken, |broken, label| broken.at(label.span))
        }
        Some(error) => invalid(format!("`best` is no state of this problem: {error}")),
        None => invalid("`best` is no state of this problem".into()),
    }
}

/// With both a start and rules, only the states that they reach are candidates. `None` if those are too many.
fn is_within_reach(run: &mut Run, best: &Value, value: Cost) -> Result<Option<bool>, Halt> {
    if !run.problem.facts().has_rules || run.problem.start()?.is_none() {
        return Ok(Some(true));
    }
    let mut sample = ExplicitGraph::new(run.problem, run.watch)?;
    let budget = ExplicitGraph::budget(run.problem);
    let mut prices = Vec::new();
    for id in (0..).map(StateId) {
        if id.index() == sample.states.len() {
            break;
        }
        run.count_expansion()?;
        let state = sample.state(id);
        let is_candidate = optimisation(run.problem)?.is_candidate(state)?;
        let objective = is_candidate.then(|| optimisation(run.problem)?.objective(state)).transpose()?;
        if objective == Some(value) && run.problem.describe(state)?.value == *best {
            return Ok(Some(true));
        }
        if sample.has_room(budget) {
            // Prices are small, where the successors of one large state may fill the memory.
            prices.clear();
            let problem = optimisation(run.problem)?;
            objective
                .filter(|_| !problem.has_goals())
                .map(|value| problem.price_moves(state, value, &mut prices))
                .transpose()?;
            if prices.len() * state.len() > ExplicitGraph::MOST_WORDS {
                return Ok(None);
            }
            sample.visit(run.problem, id)?;
        }
    }
    Ok(sample.is_whole().then_some(false))
}
