//! Turns the goals of a file into that of a task.

use super::execute::{Executor, Flow, Stop};
use super::split::{Move, Precision, Splitter};
use super::terms::{Mark, Term};
use crate::effort::Effort;
use crate::ir;
use crate::task::{Conjunction, Goal};

/// The most cases of the goal as a whole, and of each of its conjuncts.
const MOST_CASES: usize = 8_000;

pub fn translate(executor: &mut Executor, goals: &[ir::Goal]) -> Flow<Goal> {
    let mut truths = Vec::new();
    for goal in goals {
        executor.span = goal.span;
        truths.push(executor.merged(&|executor| match executor.admits(&goal.clauses) {
            Err(Stop::Unknown) => Ok(executor.unknown_here().term()),
            other => other,
        })?);
    }
    let whole = executor.terms.any(truths);
    executor.tentatively(|executor| {
        if executor.require(whole).is_err() {
            return Ok(Goal { conditions: Vec::new(), disjunctions: vec![Vec::new()] });
        }
        let tests = executor.frame.tests.clone();
        Ok(Goal {
            conditions: executor.terms.assumptions(Mark::default()),
            disjunctions: disjunctions(executor, &tests)?,
        })
    })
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
    let mut splitter = Splitter { executor, precision: Precision::Full, cases_left: MOST_CASES };
    let result = splitter.split(&Move::test(truth), &mut |executor, case| {
        if !case.tests.is_empty() {
            executor.unknown_here();
        }
        ways.push(executor.terms.assumptions(mark));
        Ok(())
    });
    match result {
        Err(Stop::Limit(Effort::EXHAUSTED)) if splitter.cases_left == 0 => Ok(None),
        other => other.map(|()| Some(ways)),
    }
}
