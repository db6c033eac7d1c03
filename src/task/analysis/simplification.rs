//! Makes a task simpler and more explicit. Every path from its start to a goal remains, and no move is added.

use itertools::Itertools;

use super::goal_tightening::tighten_goal;
use super::invariants::Invariants;
use super::{Multiset, Mutexes, h2};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::kernel::Word;
use crate::limits::Limit;
use crate::task::{FactNumbering, Operator, Task};

/// The states in which some mutexes hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Reachable,
    /// Only those of them from which a goal can be reached.
    OnPaths,
}

/// Each step leaves the task and its mutexes valid, so the work may be cut short anywhere.
pub fn simplify(
    task: &mut Task,
    starts: &[Box<[Word]>],
    multisets: &[Multiset],
    found: &mut Option<Mutexes>,
    lifted: &mut Option<Task>,
    effort: &mut Effort,
) -> Result<(), Limit> {
    const MOST_ROUNDS: usize = 3;
    /// It takes ten or more passes to reach all the values of a counter.
    const MOST_OF_A_PASS: Work = 60 * MILLISECOND;
    if FactNumbering::of_basic(task).len() > Mutexes::MOST_FACTS {
        return Ok(());
    }
    if h2::least_work(task) > MOST_OF_A_PASS {
        let trivial = found.insert(Mutexes::trivial(FactNumbering::of_basic(task)));
        return effort.spend(trivial.numbering.len().pow(2) / 32);
    }
    let mutexes = found.insert(h2::forward(task, starts, None, effort)?);
    tighten_goal(task, Invariants { mutexes, multisets }, effort)?;
    // Only an operator that reads a variable into an effect can be split, so any other task needs no copy.
    let written = task.operators.iter().any(|operator| operator.sources().next().is_some()).then(|| task.clone());
    tighten(task, mutexes, Scope::Reachable, effort)?;
    // A backward mutex may hold in a state that can be reached, so only forward ones make a condition needless.
    drop_needless_conditions(task, mutexes);
    // The conditions that have been added only make operators slower to match, unless they have ruled out many.
    let before = written.map(|it| if it.operators.len() < 2 * task.operators.len() { it } else { task.clone() });
    ground(task, mutexes, effort)?;
    *lifted = before.filter(|it| 2 * it.operators.len() < task.operators.len());
    if !task.operators.iter().all(Operator::is_ground) {
        return Ok(());
    }
    for round in 0..2 * MOST_ROUNDS {
        let stronger = if round % 2 == 0 {
            h2::backward(task, mutexes, effort)
        } else {
            h2::forward(task, starts, Some(mutexes), effort)
        }?;
        if stronger == *mutexes {
            break;
        }
        *mutexes = stronger;
        *lifted = None;
        tighten(task, mutexes, Scope::OnPaths, effort)?;
    }
    Ok(())
}

/// Drops the operators that the mutexes rule out. The others get conditions on all the variables that they touch.
fn tighten(task: &mut Task, mutexes: &Mutexes, scope: Scope, effort: &mut Effort) -> Result<(), Limit> {
    let mut operators = Vec::new();
    for operator in &task.operators {
        effort.spend(mutexes.work_of_query() + 100 * (operator.conditions.len() + operator.effects.len()))?;
        let Some(facts) = mutexes.before(operator) else { continue };
        let tested = operator.conditions.iter().map(|condition| condition.variable);
        let written = operator.overwritten();
        let mut tighter = operator.clone();
        for variable in tested.chain(written).chain(operator.sources()).filter(|&it| mutexes.numbering.includes(it)) {
            let old = operator.condition(variable);
            if old.is_some_and(|old| old.single().is_some()) {
                continue;
            }
            let values = mutexes.values(&facts, variable);
            if old.is_some() || values.len() < task[variable].size as usize {
                tighter.restrict(variable, values);
            }
            // An effect that never changed anything has gone, and would leave a test that makes its variable seem a cause.
            if scope == Scope::Reachable
                && old.is_none()
                && !tighter.writes(variable)
                && !operator.sources().contains(&variable)
            {
                tighter.conditions.retain(|condition| condition.variable != variable);
            }
        }
        tighter
            .effects
            .retain(|effect| effect.conditions.is_empty() || mutexes.narrow(&mut facts.clone(), &effect.conditions));
        operators.extend(Some(tighter).filter(|tighter| !tighter.effects.is_empty()));
    }
    task.operators = operators;
    Ok(())
}

/// A condition on a variable that the operator only tests is needless if every value that can be reached meets it. One
/// that allows several values is needless too if the operator's facts imply it.
fn drop_needless_conditions(task: &mut Task, forward: &Mutexes) {
    for operator in &mut task.operators {
        let touched = operator.touched().collect_vec();
        let mut implied = forward.possible.clone();
        forward.narrow(&mut implied, operator.conditions.iter().filter(|it| it.fact().is_some()));
        operator.conditions.retain(|it| {
            let facts = if it.fact().is_some() { &forward.possible } else { &implied };
            let mut values = forward.numbering.range(it.variable).zip(0..);
            let is_needless = values.all(|(fact, value)| it.values.contains(value) || !facts.contains(fact));
            !is_needless || !forward.numbering.includes(it.variable) || touched.contains(&it.variable)
        });
    }
}

/// Splits operators by the values that their maps read, where that makes few. Cost partitioning can then tell which
/// object a move has moved.
fn ground(task: &mut Task, mutexes: &Mutexes, effort: &mut Effort) -> Result<(), Limit> {
    const MOST_CASES: usize = 1 << 10;
    let count = |operator: &Operator| {
        operator.sources().unique().map(|it| operator.allowed(task, it).len()).fold(1, usize::saturating_mul)
    };
    let copies = |operator: &Operator| {
        operator.effects.iter().any(|effect| effect.map().is_some_and(|(source, _)| source != effect.variable))
    };
    let is_simple =
        |operator: &Operator| count(operator) <= MOST_CASES && (copies(operator) || operator.sources().count() == 1);
    let all_simple = task.operators.iter().filter(|it| is_simple(it)).map(count).sum::<usize>()
        <= 4096.max(2 * task.operators.len());
    // One operator that still moves many objects would take the same cost from them all.
    let copies_are_simple = task.operators.iter().filter(|it| copies(it)).all(is_simple);
    let is_wanted =
        |operator: &Operator| is_simple(operator) && if copies(operator) { copies_are_simple } else { all_simple };
    let total: usize = task.operators.iter().filter(|it| is_wanted(it)).map(count).sum();
    if total == 0 || total > 32 * MOST_CASES {
        return Ok(());
    }
    effort.spend(1000 * total)?;
    let cases = |operator: &Operator| {
        let sources = operator.sources().unique().filter(|_| is_wanted(operator));
        sources.fold(vec![operator.clone()], |cases, source| {
            cases.iter().flat_map(|case| case.cases(task, source)).collect()
        })
    };
    task.operators = task.operators.iter().flat_map(cases).collect();
    tighten(task, mutexes, Scope::Reachable, effort)
}
