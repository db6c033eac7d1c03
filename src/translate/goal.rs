//! Turns the truth that a goal state meets into the goal of a task.

use super::execute::{Executor, Flow};
use super::precision::Precision;
use super::split::{Move, Splitter};
use super::sums::Counter;
use super::terms::{Junction, Mark, Term};
use crate::task::{Conjunction, Fact, Goal, ValueSet};

/// The most cases of the goal as a whole, and of each of its conjuncts.
pub const MOST_CASES: usize = 8_000;

pub fn translate(executor: &mut Executor, whole: Term, counters: &[Counter], precision: Precision) -> Flow<Goal> {
    if executor.terms.find_conjuncts(whole).into_iter().try_for_each(|conjunct| executor.require(conjunct)).is_err() {
        return Ok(Goal::impossible());
    }
    let mut tests = executor.frame.tests.clone();
    if precision == Precision::None && !std::mem::take(&mut tests).is_empty() {
        executor.unknown_here();
    }
    let mut disjunctions = disjunctions(executor, &tests)?;
    for only in disjunctions.extract_if(.., |ways| ways.len() == 1).flatten().flatten() {
        let values = executor.terms.domain(only.variable).filter(|value| only.values.contains(value));
        if values.is_empty() {
            return Ok(Goal::impossible());
        }
        executor.terms.restrict(only.variable, values);
    }
    for counter in counters {
        let fixed = counter.value(&mut executor.terms).map(|value| Fact { variable: counter.variable, value });
        if let Some(Fact { variable, value }) = fixed.filter(|it| executor.terms.domain(it.variable).contains(it.value))
        {
            executor.terms.restrict(variable, ValueSet::One(value));
        }
    }
    Ok(Goal { conditions: executor.terms.assumptions(Mark::default()), disjunctions })
}

/// One disjunction of all the ways to pass the tests, if those are few; or else one for each test that has few.
fn disjunctions(executor: &mut Executor, tests: &[Term]) -> Flow<Vec<Vec<Conjunction>>> {
    let whole = executor.terms.all(tests.iter().copied());
    if whole == Term::TRUE {
        return Ok(Vec::new());
    }
    if let Some(ways) = alternatives(executor, whole)?.filter(|ways| ways.len() <= MOST_CASES / 32 || tests.len() == 1)
    {
        return Ok(vec![ways]);
    }
    let mut disjunctions = Vec::new();
    for &test in tests {
        match alternatives(executor, test)? {
            Some(ways) => disjunctions.push(ways),
            None => _ = executor.unknown_here(),
        }
    }
    Ok(disjunctions)
}

fn alternatives(executor: &mut Executor, truth: Term) -> Flow<Option<Vec<Conjunction>>> {
    let mark = executor.terms.mark();
    let mut ways = Vec::new();
    // Alternatives may overlap, so each can be split without regard to the others.
    let parts = executor.terms.parts(Junction::Any, truth);
    let mut splitter = Splitter { executor, precision: Precision::Full, cases_left: MOST_CASES };
    let mut add = |executor: &mut Executor, case: &Move| {
        if !case.tests.is_empty() {
            executor.unknown_here();
        }
        ways.push(executor.terms.assumptions(mark));
        Ok(())
    };
    for part in parts {
        if !splitter.try_split(&Move::test(part), &mut add)? {
            return Ok(None);
        }
    }
    Ok(Some(ways))
}
