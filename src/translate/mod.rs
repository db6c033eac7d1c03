//! Works out the [`Task`] of a file with typed states, by symbolic execution of its rules.
//!
//! 1. [`state`] gives the state's type its variables.
//! 2. [`execute`] runs each rule on a state whose numbers are [`terms`].
//! 3. [`split`] divides the result into cases that test and set one variable at a time.
//!
//! Past a budget, a test is dropped, a value is left unknown and a cost is taken at its least. The task is then a
//! relaxation, from which admissible heuristics can still be derived.

mod execute;
mod goal;
mod rules;
mod split;
mod state;
mod terms;
#[cfg(test)]
mod tests;
mod value;

use execute::{Executor, Flow, Stop, Undecided};
use rules::RuleTranslator;
use split::Precision;
use state::{Builder, Part};

use crate::diagnostic::{Diagnostic, Span};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::ir::{ConstantId, TypedSpace};
use crate::kernel::Word;
use crate::layout::Types;
use crate::limits::Limit;
use crate::task::{Goal, Operator, Task};
use crate::value::Value;

/// A path problem with its constants evaluated.
pub struct Source<'a> {
    pub space: &'a TypedSpace,
    pub types: &'a Types,
    pub start: &'a [Word],
    /// Gives a constant, unless it is too large or too deep to be of use.
    pub constant: &'a dyn Fn(ConstantId) -> Result<Option<Value>, Limit>,
}

const MOST_STATE_BITS: usize = 1 << 13;
const MOST_OPERATORS: usize = 100_000;
/// What one attempt at a rule or at the goal may take.
const ATTEMPT: Work = 400 * MILLISECOND;

/// The task, or else what prevents any.
pub fn translate(source: &Source, effort: &mut Effort) -> Result<Result<Task, Diagnostic>, Limit> {
    let space = source.space;
    let shape = source.types.shape(&space.state);
    if shape.storage().bits() > MOST_STATE_BITS {
        return Ok(Err(obstacle(space.state_span, format!("a state has more than {MOST_STATE_BITS} bits"))));
    }
    let mut builder = Builder::new();
    let state = builder.state(&shape);
    let Builder { terms, variables, is_complete } = builder;
    let unbounded =
        format!("a part of the state is a float, is unbounded, or has more than {} values", state::LARGEST_DOMAIN);
    let unbounded =
        obstacle(space.state_span, unbounded).help("give each number a small range, and each list a greatest length");
    if variables.is_empty() {
        return Ok(Err(unbounded));
    }
    let mut executor = Executor::new(source, terms, state.value.clone(), effort.fork());
    let parts = goal_and_operators(&mut executor, &state);
    effort.join(&executor.effort);
    let relaxed = match executor.first_unknown {
        _ if !is_complete => Some(unbounded),
        unknown => unknown.map(|span| obstacle(span, "this relates too many variables to be followed exactly")),
    };
    let width = shape.storage().words();
    let task = |(goal, operators)| Task {
        variables,
        width,
        start: source.start.into(),
        goal,
        operators,
        axioms: Vec::new(),
        relaxed,
    };
    Ok(parts?.map(task))
}

fn goal_and_operators(
    executor: &mut Executor,
    state: &Part,
) -> Result<Result<(Goal, Vec<Operator>), Diagnostic>, Limit> {
    let space = executor.source.space;
    let too_hard = |span| Ok(Err(obstacle(span, "this has too many cases to go through")));
    let Some(goal) = most_precisely(executor, &[Precision::Full, Precision::None], |executor, _| {
        goal::translate(executor, &space.goals)
    })?
    else {
        return too_hard(executor.span);
    };
    let invariants = most_precisely(executor, &[Precision::None], |executor, _| {
        let known = executor.first_unknown;
        let conjuncts = rules::conjuncts(executor, &space.constraints);
        executor.first_unknown = known;
        conjuncts
    })?;
    let invariants = &invariants.into_iter().flatten().collect();
    let mut operators = Vec::new();
    for rule in &space.rules {
        executor.span = rule.span;
        let most_operators = MOST_OPERATORS - operators.len();
        let own = most_precisely(executor, &Precision::DESCENDING, |executor, precision| {
            RuleTranslator { state, constraints: &space.constraints, invariants, precision, most_operators }
                .operators(executor, rule)
        })?;
        let Some(own) = own else { return too_hard(rule.span) };
        operators.extend(own);
    }
    Ok(Ok((goal, operators)))
}

/// The result of the first precision at which some work keeps to its budget.
fn most_precisely<T>(
    executor: &mut Executor,
    precisions: &[Precision],
    work: impl Fn(&mut Executor, Precision) -> Flow<T>,
) -> Result<Option<T>, Limit> {
    let known = executor.first_unknown;
    for &precision in precisions {
        #[cfg(test)]
        if tests::is_too_fine(precision) {
            continue;
        }
        executor.first_unknown = known;
        executor.undecided = if precision == Precision::None { Undecided::LeaveUnknown } else { Undecided::Split };
        let mut effort = executor.effort.clone();
        let attempt = effort.within(ATTEMPT, |effort| {
            std::mem::swap(effort, &mut executor.effort);
            let result = executor.tentatively(|executor| work(executor, precision));
            std::mem::swap(effort, &mut executor.effort);
            result.map_err(|stop| if let Stop::Limit(limit) = stop { limit } else { Effort::EXHAUSTED })
        });
        executor.effort = effort;
        if let Some(result) = attempt? {
            return Ok(Some(result));
        }
    }
    Ok(None)
}

fn obstacle(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning("not-derivable", message).at(span)
}
