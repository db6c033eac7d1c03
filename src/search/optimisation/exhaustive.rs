//! Exhaustive search, which visits every candidate and so proves the optimum.

use super::OptimisationRun;
use super::candidates::{first_state, loss_of, offer, sign, start};
use super::variables;
use super::walker::evaluate;
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Conclusion, Optimal, State, StateVariable, Successors, Word};

pub fn exhaustive(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    exhaust(run, f64::MAX)?.ok_or_else(|| {
        let error = Diagnostic::error("strategy-misfit", "`exhaustive` cannot list the values of this state type");
        error.help("these fit: auto, hill, anneal, tabu, genetic").into()
    })
}

/// Concludes nothing if that would take more than `effort`, which is counted in states made by the variables.
pub fn exhaust(run: &mut OptimisationRun, effort: f64) -> Result<Option<Conclusion>, Halt> {
    let is_whole = match start(run)? {
        Some(start) if run.problem.facts().has_rules => reach_all(run, &start, effort)?,
        start if StateVariable::count_states(&run.problem.facts().variables) <= effort => {
            list_all(run, start).map(|()| true)?
        }
        _ => false,
    };
    let conclusion = if run.solutions.is_empty() { Conclusion::Unsolvable } else { Conclusion::Solved };
    Ok(is_whole.then_some(conclusion(Optimal::Yes)))
}

fn list_all(run: &mut OptimisationRun, start: Option<State>) -> Result<(), Halt> {
    each_value(run, start, &mut |run, state| evaluate(run, state)?.map_or(Ok(()), |loss| offer(run, state, loss)))
}

type Visitor<'a> = &'a mut dyn FnMut(&mut OptimisationRun, &[Word]) -> Result<(), Halt>;

/// Visits every value of a finite state type.
pub fn each_value(run: &mut OptimisationRun, start: Option<State>, visit: Visitor) -> Result<(), Halt> {
    let mut state = first_state(run, start);
    let variables = run.problem.facts().variables.clone();
    run.stats.stored = 1;
    loop {
        run.count_expansion()?;
        run.stats.generated += 1;
        visit(run, &state)?;
        if !variables::advance(&variables, &mut state) {
            return Ok(());
        }
    }
}

/// Breadth first from the start.
fn reach_all(run: &mut OptimisationRun, start: &State, mut effort: f64) -> Result<bool, Halt> {
    let mut seen = StateRegistry::for_problem(run.problem.facts(), run.watch);
    let mut successors = Successors::new(start.len());
    // Prices are small, where the successors of one large state may fill the memory.
    let loss = loss_of(run, start)?;
    let mut prices = Vec::new();
    offer(run, start, loss)?;
    let value = sign(run) * loss;
    run.problem.price_moves(start, value, &mut prices)?;
    if (prices.len() * start.len()) as f64 > effort {
        return Ok(false);
    }
    seen.intern(start)?;
    for next in 0.. {
        for successor in successors.iter() {
            effort -= 0.25 * start.len() as f64;
            if seen.intern(successor.state)?.is_new {
                effort -= 4.0 * start.len() as f64;
                let loss = loss_of(run, successor.state)?;
                offer(run, successor.state, loss)?;
            }
            if effort < 0.0 {
                return Ok(false);
            }
        }
        run.stats.stored = seen.len() as u64;
        if next == seen.len() {
            break;
        }
        run.count_expansion()?;
        successors.clear();
        run.problem.successors(seen.get(StateId(next as u32)), &mut successors)?;
        run.stats.generated += successors.len() as u64;
    }
    Ok(true)
}
