//! An exact task has the moves and the goals of the compiled rules, and a relaxed one has at least those.

use std::cell::Cell;

use itertools::Itertools;

use super::precision::Precision;
use crate::effort::MILLISECOND;
use crate::search::{Cost, Word, is_cheaper};
use crate::specimen::{Graph, Specimen, Tally, cost_of, for_each, holds, is_goal, outcome};
use crate::task::symmetry::Equivalence;
use crate::task::{CompiledTask, States, Task};

thread_local! {
    /// Few small rules exceed a budget, so the test makes the finer precisions fail.
    static FINEST: Cell<Precision> = const { Cell::new(Precision::Full) };
}

pub fn is_too_fine(precision: Precision) -> bool {
    (precision as u8) < FINEST.get() as u8
}

#[test]
fn random_programs_have_their_tasks() {
    for_each(60, Specimen::program, at_each_precision).expect_each(3);
}

#[test]
fn random_puzzles_have_their_tasks() {
    for_each(24, Specimen::puzzle, at_each_precision).expect_each(3);
}

#[test]
fn tests_that_relate_many_variables_keep_their_meaning() {
    for_each(40, Specimen::of_spellings, |specimen, _, tally| {
        let Some(task) = specimen.translated_within(300 * MILLISECOND, States::Encoded) else { return };
        compare(&task, &specimen.graph);
        tally.note("exact", task.is_exact());
    })
    .expect_each(50);
}

fn at_each_precision(specimen: &mut Specimen, _: u64, tally: &mut Tally) {
    for (precision, states) in
        Precision::DESCENDING.into_iter().map(|it| (it, States::Encoded)).chain([(Precision::Full, States::Shared)])
    {
        FINEST.set(precision);
        let task = specimen.translated(states);
        FINEST.set(Precision::Full);
        let Some(task) = task else { continue };
        println!("{precision:?}");
        compare(&task, &specimen.graph);
        tally.note(format!("moves at {precision:?}"), !task.operators.is_empty());
        tally.note("exact", task.is_exact() && precision == Precision::Full);
        tally.note("encoded", task.encoding.states() == States::Encoded);
        tally.note("relaxed", !task.is_exact());
        tally
            .note("equivalent states", task.equivalence.as_ref().is_some_and(|it| merges_soundly(it, &specimen.graph)));
        tally.note("conditional effects", task.has_conditional_effects());
    }
}

fn compare(task: &Task, graph: &Graph) {
    let compiled = task.is_exact().then(|| CompiledTask::new(task));
    for ((state, moves), &is_real_goal) in graph.states.iter().zip(&graph.moves).zip(&graph.is_goal).take(150) {
        let state = &task.encoding.encode(state);
        let is_met = is_goal(task, state);
        assert!(is_real_goal.is_none_or(|real| real == is_met || is_met && !task.is_exact()), "the goal in {state:?}");
        let Some(moves) = moves else { continue };
        let successors = moves.iter().map(|&(to, _)| task.encoding.encode(&graph.states[to])).collect_vec();
        let moves = successors.iter().zip(moves).map(|(to, &(_, cost))| (&**to, cost)).collect_vec();
        assert_covered(task, state, &moves);
        if let Some(compiled) = &compiled {
            assert_eq!(compiled.is_goal(state), is_met);
            assert_same(compiled, state, &moves);
        }
    }
}

/// States with one key must be goals alike, and have the same moves. It says whether any two have.
fn merges_soundly(equivalence: &Equivalence, graph: &Graph) -> bool {
    let key = |state: usize| equivalence.key(&graph.states[state]);
    let behaviour = |state: usize| {
        let moves = graph.moves.get(state)?.as_ref()?.iter().map(|&(to, cost)| (key(to), format!("{cost:.9}")));
        Some((graph.is_goal[state]?, moves.sorted().dedup().collect_vec()))
    };
    let classes = (0..graph.states.len()).into_group_map_by(|&state| key(state));
    for class in classes.values() {
        assert!(class.iter().filter_map(|&state| behaviour(state)).all_equal(), "the states {class:?}");
    }
    classes.len() < graph.states.len()
}

/// Each move that changes a variable is a possible outcome of an operator that costs no more.
fn assert_covered(task: &Task, state: &[Word], moves: &[(&[Word], Cost)]) {
    let values = |state| task.variable_ids().map(|variable| task.value(state, variable)).collect_vec();
    let applicable = task.operators.iter().filter(|operator| holds(task, &operator.conditions, state));
    let outcomes =
        applicable.map(|operator| (outcome(task, operator, state), cost_of(task, operator, state))).collect_vec();
    for &(successor, cost) in moves {
        let real = values(successor);
        let fits =
            |outcome: &[Option<u32>]| outcome.iter().zip(&real).all(|(it, &real)| it.is_none_or(|it| it == real));
        let is_covered =
            real == values(state) || outcomes.iter().any(|(outcome, own)| !is_cheaper(cost, *own) && fits(outcome));
        assert!(is_covered, "no operator leads from {:?} to {real:?} for {cost}: {outcomes:?}", values(state));
    }
}

fn assert_same(compiled: &CompiledTask, state: &[Word], moves: &[(&[Word], Cost)]) {
    let mut own = Vec::new();
    compiled.for_each_applicable(state, |it| own.push((compiled.successor(it, state), compiled.cost(it, state))));
    let [own, real] = [own, moves.iter().map(|&(to, cost)| (to.into(), cost)).collect()].map(|moves| {
        let changes = moves.into_iter().filter(|(to, _)| **to != *state);
        changes.map(|(to, cost)| (to, format!("{cost:.9e}"))).sorted().dedup().collect_vec()
    });
    assert_eq!(own, real, "the moves from {state:?}");
}
