//! Turns the cases of a rule into operators.

use itertools::Itertools;

use super::cost_terms::AdditiveCost;
use super::execute::{Executor, Flow, Stop};
use super::moves::Case;
use super::precision::{ATTEMPT, Precision};
use super::split::{FEW_VARIABLES, Move, Splitter};
use super::terms::{Mark, Term};
use crate::effort::Effort;
use crate::task::{Assignment, Effect, Operator, VariableId};

/// The most parts into which one case is split.
const MOST_CASES: usize = 12_000;

/// It gives up as soon as the cases so far show that all would take too much work, or give more than `most` operators.
pub fn of_cases(executor: &mut Executor, cases: &[Case], precision: Precision, most: usize) -> Flow<Vec<Operator>> {
    /// Each pass goes through the cases in steps of this length, so that it is a fair sample of them.
    const PASSES: usize = 17;
    let began = executor.effort.spent();
    let mut operators = vec![Vec::new(); cases.len()];
    let mut count = 0;
    for (done, position) in (0..PASSES).flat_map(|pass| (pass..cases.len()).step_by(PASSES)).enumerate() {
        let is_sample_fair = done * PASSES >= cases.len() && done >= 4;
        let will_pass =
            |amount: u64, most: u64| is_sample_fair && amount * cases.len() as u64 > most * 3 / 2 * done as u64;
        if will_pass(count as u64, most as u64) || will_pass(executor.effort.spent() - began, ATTEMPT) {
            return Err(Effort::EXHAUSTED.into());
        }
        operators[position] = of_case(executor, &cases[position], precision)?;
        count += operators[position].len();
        (count <= most).then_some(()).ok_or(Effort::EXHAUSTED)?;
    }
    Ok(operators.into_iter().flatten().collect())
}

fn of_case(executor: &mut Executor, case: &Case, precision: Precision) -> Flow<Vec<Operator>> {
    let mut operators = Vec::new();
    case.assuming(executor, |executor| {
        let mut made = case.made.clone();
        if precision != Precision::None {
            made.tests = made.tests.iter().flat_map(|&test| executor.terms.find_conjuncts(test)).collect();
        }
        Splitter { executor, precision, cases_left: MOST_CASES }
            .split(&made, &mut |executor, part| operator(executor, part, precision).map(|it| operators.extend(it)))
    })?;
    Ok(operators)
}

/// The operator of a case, with whatever has not been split relaxed. None if the case is an error, or changes nothing.
fn operator(executor: &mut Executor, case: &Move, precision: Precision) -> Flow<Option<Operator>> {
    let additive = AdditiveCost::of(&mut executor.terms, case.cost);
    if !case.tests.is_empty() || case.cost.constant().is_none() && additive.is_none() {
        executor.unknown_here();
    }
    // A negative cost is an error.
    let least = executor.terms.least_float(case.cost).max(0.0);
    let AdditiveCost { constant: cost, terms: cost_terms } =
        additive.unwrap_or(AdditiveCost { constant: least, terms: Vec::new() });
    let mut effects = Vec::new();
    for &(_, term) in &case.changes {
        if let Some((source, entries)) = executor.terms.as_table(term)
            && !executor.terms.keep(source, &entries, |entry| entry.is_some())
        {
            return Ok(None);
        }
    }
    for &(variable, term) in &case.changes {
        let term = executor.terms.simplify(term);
        add_effects(executor, variable, term, precision, &mut effects)?;
    }
    effects.sort_by_key(|effect| (!effect.conditions.is_empty(), effect.variable));
    let conditions = executor.terms.assumptions(Mark::default());
    executor.spend(100 * (conditions.len() + effects.len()))?;
    let is_possible = cost.is_finite() && case.cost.constant().is_none_or(|bits| bits >= 0);
    let is_kept = is_possible && !effects.is_empty() || executor.objective.is_some();
    Ok(is_kept.then_some(Operator { conditions, effects, cost, cost_terms }))
}

fn add_effects(
    executor: &mut Executor,
    variable: VariableId,
    term: Term,
    precision: Precision,
    effects: &mut Vec<Effect>,
) -> Flow<()> {
    let terms = &executor.terms;
    let assignment = match (term, terms.as_table(term)) {
        (Term::Constant(value), _) if terms.domain(variable).single() == Some(value as u32) => return Ok(()),
        (Term::Constant(value), _) => Assignment::Constant(value as u32),
        (_, Some((source, entries))) => {
            let table = entries.iter().map(|entry| entry.unwrap_or(0) as u32).collect_vec();
            if source == variable && terms.domain(source).iter().all(|value| table[value as usize] == value) {
                return Ok(());
            }
            Assignment::Map { source, table: table.into() }
        }
        _ => match conditional_effects(executor, variable, term, precision)? {
            Some(cases) => {
                effects.extend(cases);
                return Ok(());
            }
            None => {
                executor.unknown_here();
                Assignment::Unknown
            }
        },
    };
    effects.push(Effect { conditions: Vec::new(), variable, assignment });
    Ok(())
}

/// An effect for each case of a term that reads few variables, unless one of the cases is unknown.
fn conditional_effects(
    executor: &mut Executor,
    variable: VariableId,
    term: Term,
    precision: Precision,
) -> Flow<Option<Vec<Effect>>> {
    const MOST_EFFECTS: usize = 256;
    if precision == Precision::None || executor.terms.variables(term, 2 * FEW_VARIABLES).is_none() {
        return Ok(None);
    }
    let mark = executor.terms.mark();
    let mut effects = Vec::new();
    let mut splitter = Splitter { executor, precision: Precision::Full, cases_left: usize::MAX };
    let result = splitter.split(&Move::value(term), &mut |executor, case| {
        let value = case.cost.constant().filter(|_| effects.len() < MOST_EFFECTS).ok_or(Stop::Unknown)? as u32;
        if executor.terms.domain(variable).single() != Some(value) {
            effects.push(Effect {
                conditions: executor.terms.assumptions(mark),
                variable,
                assignment: Assignment::Constant(value),
            });
        }
        Ok(())
    });
    match result {
        Err(Stop::Unknown) => Ok(None),
        other => other.map(|()| Some(effects)),
    }
}
