//! Exhaustive search, which visits every candidate and so proves the optimum.

use super::OptimisationRun;
use super::anytime::{Beams, UNLIMITED, follows_rules};
use super::candidates::{first_state, offer, start};
use super::variables;
use super::walker::evaluate;
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Conclusion, Optimal, State, StateVariable, Word};

pub fn exhaustive(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    let conclusion = match follows_rules(run)? {
        true => Beams::new(run, run.problem.claims().assumptions(), UNLIMITED, f64::INFINITY).widen(run)?,
        false => list_all(run, f64::MAX)?,
    };
    conclusion.ok_or_else(|| {
        let error = Diagnostic::error("strategy-misfit", "`exhaustive` cannot list the values of this state type");
        error.help("these fit: auto, hill, anneal, tabu, genetic").into()
    })
}

/// Goes through the values of the state type. It concludes nothing if they are more than `most`.
pub fn list_all(run: &mut OptimisationRun, most: f64) -> Result<Option<Conclusion>, Halt> {
    let start = start(run)?;
    if StateVariable::count_states(&run.problem.facts().variables) > most {
        return Ok(None);
    }
    each_value(run, start, &mut |run, state| evaluate(run, state)?.map_or(Ok(()), |loss| offer(run, state, loss)))?;
    Ok(Some(run.conclusion(Optimal::Yes)))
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
