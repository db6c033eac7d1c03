//! Works out the [`Task`] of a file with typed states, by symbolic execution of its rules.
//!
//! 1. [`state`] gives the state's type its variables.
//! 2. [`moves`] has [`execute`] run each rule on a state whose numbers are [`terms`].
//! 3. [`relevance`] drops the variables that nothing reads, [`tuples`] joins some, and [`sums`] adds one for each large sum.
//! 4. [`split`] divides each move into [`operators`] that test and set one variable at a time.
//! 5. If only that step had to relax anything, [`symmetry`] finds which states still behave alike.
//!
//! Past a budget, a test is dropped, a value is left unknown and a cost is taken at its least. The task is then a
//! relaxation, from which admissible heuristics can still be derived.

mod cost_terms;
mod execute;
mod goal;
mod moves;
pub mod network;
mod objective;
mod operators;
mod precision;
mod reachable;
mod relevance;
mod split;
mod state;
mod sums;
mod symmetry;
mod terms;
#[cfg(test)]
mod tests;
mod tuples;
mod value;

pub use objective::COST_OFFSET;

use std::sync::Arc;

use execute::Executor;
use moves::SymbolicTask;
use objective::Objective;
use precision::{Precision, attempt, most_precisely};
use state::{Builder, Lists, Part, fixed_numbers};
use sums::Counter;

use crate::diagnostic::{Diagnostic, Span};
use crate::effort::Effort;
use crate::ir::{ConstantId, TypedSpace};
use crate::kernel::Word;
use crate::layout::Types;
use crate::limits::Limit;
use crate::task::symmetry::Equivalence;
use crate::task::{Feature, States, Task, Variable, reformulate};
use crate::value::Value;

/// A path problem, or an optimisation with rules, with its constants evaluated.
pub struct Source<'a> {
    pub space: &'a TypedSpace,
    pub types: &'a Types,
    pub start: &'a [Word],
    pub states: States,
    /// Gives a constant, unless it is too large or too deep to be of use.
    pub constant: &'a dyn Fn(ConstantId) -> Result<Option<Value>, Limit>,
}

const MOST_STATE_BITS: usize = 1 << 13;
const MOST_OPERATORS: usize = 100_000;

/// A result, or else what prevents any.
type Translated<T> = Result<Result<T, Diagnostic>, Limit>;

pub fn translate(source: &Source, effort: &mut Effort) -> Translated<Task> {
    if source.types.state_shape().storage().bits() > MOST_STATE_BITS {
        return Ok(Err(obstacle(source.space.state_span, format!("a state has more than {MOST_STATE_BITS} bits"))));
    }
    let lists = if source.states == States::Shared { Lists::Packed } else { Lists::Summarised };
    let mut task = with_lists(source, lists, effort)?;
    if source.space.objective.is_none() {
        task.iter_mut().try_for_each(|task| reformulate(task, source.states, effort))?;
    }
    Ok(task)
}

fn with_lists(source: &Source, lists: Lists, effort: &mut Effort) -> Translated<Task> {
    let shape = source.types.state_shape();
    let mut builder = Builder::new(lists);
    let mut state = builder.state(shape);
    builder.fix(fixed_numbers(source.space, &state.value), source.start);
    let objective = match Objective::of(source) {
        Ok(objective) => objective,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    objective.iter().for_each(|objective| state.hold_at_zero(objective.field));
    let Builder { terms, mut variables, features, is_complete, needs_items, .. } = builder;
    if variables.is_empty() {
        return Ok(Err(unbounded(source)));
    }
    state.note_items(&mut variables);
    let blank = Task { variables, width: shape.storage().words(), start: source.start.into(), ..Task::default() };
    let mut executor = Executor::new(source, terms, state.value.clone(), effort.fork());
    executor.objective = objective;
    let mut encoded = blank.clone();
    encoded.repack(features.clone());
    let starts: Vec<_> = encoded.variable_ids().map(|variable| encoded.value(&encoded.start, variable)).collect();
    let task = match SymbolicTask::new(&mut executor, &state, &starts) {
        Ok(Ok(symbolic)) if !needs_items.get() => completed(blank, features, &state, symbolic, &mut executor),
        other => other.map(|symbolic| symbolic.map(|_| blank)),
    };
    effort.join(&executor.effort);
    let task = task?;
    if needs_items.get() {
        return with_lists(source, Lists::Itemised, effort);
    }
    let too_intricate = |span| obstacle(span, "this relates too many variables to be followed exactly");
    let relaxed = match executor.first_unknown {
        // A task that shares the problem's states would have to keep their unknown parts up to date.
        unknown if !is_complete && (unknown.is_some() || source.states == States::Shared) => Some(unbounded(source)),
        unknown => unknown.map(too_intricate),
    };
    Ok(task.map(|mut task| {
        task.relaxed = relaxed;
        // The parts that it leaves out must not tell its states apart.
        if !is_complete && task.is_exact() && task.encoding.states() == States::Shared {
            task.repack(task.present_features());
        }
        task
    }))
}

/// Gives a task that has only its variables its goal, its operators and its encoding.
fn completed(
    mut task: Task,
    mut features: Vec<Feature>,
    state: &Part,
    mut symbolic: SymbolicTask,
    executor: &mut Executor,
) -> Translated<Task> {
    let may_encode = executor.source.states == States::Encoded;
    let irrelevant = may_encode.then(|| relevance::drop_irrelevant(&mut symbolic, &mut executor.terms));
    for variable in irrelevant.into_iter().flatten() {
        task.variables[variable.index()].size = 1;
        features[variable.index()] = Feature::ZERO;
    }
    let is_followed = may_encode && executor.first_unknown.is_none() && executor.objective.is_none();
    let followed = is_followed.then(|| (task.clone(), features.clone(), symbolic.clone()));
    if features != task.present_features() {
        task.repack(features);
    }
    let counters = if may_encode { add_variables(executor, &mut symbolic, &mut task)? } else { Vec::new() };
    executor.span = symbolic.goal_span;
    let goal = most_precisely(executor, &[Precision::Full, Precision::None], |executor, precision| {
        goal::translate(executor, symbolic.goal, &counters, precision)
    })?;
    let Some(goal) = goal else { return too_hard(symbolic.goal_span) };
    let mut spare = MOST_OPERATORS - symbolic.cases().count();
    for (span, cases) in &symbolic.rules {
        executor.span = *span;
        spare += cases.len();
        let own = most_precisely(executor, &Precision::DESCENDING, |executor, precision| {
            operators::of_cases(executor, cases, precision, spare)
        })?;
        let Some(own) = own else { return too_hard(*span) };
        spare -= own.len();
        task.operators.extend(own);
    }
    if let Some((plain, features, symbolic)) = followed.filter(|_| executor.first_unknown.is_some()) {
        task.equivalence = equivalence(plain, features, state, &symbolic, executor)?.map(Arc::new);
    }
    Ok(Ok(Task { goal, ..task }))
}

/// None if it would tell all states apart.
fn equivalence(
    mut task: Task,
    features: Vec<Feature>,
    state: &Part,
    symbolic: &SymbolicTask,
    executor: &mut Executor,
) -> Result<Option<Equivalence>, Limit> {
    let forgets = features.iter().any(|it| matches!(it, Feature::Contains(..)) || *it == Feature::ZERO);
    task.repack(features);
    let found = attempt(executor, |executor| symmetry::equivalence(executor, symbolic, &task, &state.arrays()))?;
    Ok(found.filter(|it| forgets || it.generator_count() > 0))
}

/// Adds those that make the rules simpler to split, and gives the counters among them.
fn add_variables(executor: &mut Executor, symbolic: &mut SymbolicTask, task: &mut Task) -> Result<Vec<Counter>, Limit> {
    tuples::join(executor, symbolic, task)?;
    let Some((counted, counters)) = attempt(executor, |executor| sums::add_counters(executor, symbolic))? else {
        return Ok(Vec::new());
    };
    *symbolic = counted;
    if !counters.is_empty() {
        let features = task.present_features().into_iter().chain(counters.iter().map(|it| it.feature(task))).collect();
        task.variables.extend(counters.iter().map(|counter| Variable::unplaced(counter.size)));
        task.repack(features);
    }
    Ok(counters)
}

fn too_hard<T>(span: Span) -> Translated<T> {
    Ok(Err(obstacle(span, "this has too many cases to go through")))
}

fn unbounded(source: &Source) -> Diagnostic {
    let message =
        format!("a part of the state is a float, is unbounded, or has more than {} values", state::LARGEST_DOMAIN);
    obstacle(source.space.state_span, message).help("give each number a small range, and each list a greatest length")
}

fn obstacle(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning("not-derivable", message).at(span)
}
