//! Invariants hold, estimates are admissible and pruning keeps the least cost, on problems that can be enumerated.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use itertools::Itertools;

use super::abstraction::TableBuilder;
use super::{Experience, Knowledge, LandmarkCut, Lookup, RelaxedPlanner, Starts, Threads};
use crate::Options;
use crate::effort::{MILLISECOND, Work};
use crate::search::{Cost, State, is_cheaper};
use crate::specimen::{Graph, Specimen, effort, for_each, is_goal};
use crate::task::States;
use crate::task::analysis::{Analysed, StubbornSets};

/// The specimen's states are replaced by the task's. Two may then be one, so they are told apart by a further word.
fn knowledge(specimen: &mut Specimen) -> Arc<Knowledge> {
    let graph = &mut specimen.graph;
    let knowledge = specimen
        .problem
        .derivation()
        .unwrap()
        .knowledge(graph.start(), States::Encoded, &mut effort())
        .unwrap()
        .unwrap();
    let encoded =
        |(state, number): (&State, u64)| [&*knowledge.task().encoding.encode(state), &[number]].concat().into();
    graph.states = graph.states.iter().zip(0..).map(encoded).collect();
    knowledge
}

#[test]
fn invariants_hold_on_every_path_to_a_goal() {
    let tally = for_each(160, Specimen::whole, |specimen, _, tally| {
        let translated = specimen.translated(States::Encoded).unwrap();
        let knowledge = knowledge(specimen);
        let Analysed { task, tokens, .. } = &*knowledge.analysed;
        for (state, _) in specimen.graph.alive() {
            assert!(knowledge.analysed.holds_from(state), "{state:?}");
            for token in tokens {
                assert_eq!(token.facts.iter().filter(|it| task.value(state, it.variable) == it.value).count(), 1);
            }
        }
        tally.note("tokens", !tokens.is_empty());
        tally.note("operators dropped", task.operators.len() < translated.operators.len());
    });
    tally.expect_each(3);
}

#[test]
fn a_tightened_goal_keeps_every_reachable_goal_state() {
    let tally = for_each(40, Specimen::of_spellings, |specimen, _, tally| {
        let Some(translated) = specimen.translated_within(300 * MILLISECOND, States::Encoded) else { return };
        let knowledge = knowledge(specimen);
        let Analysed { task, multisets, .. } = &*knowledge.analysed;
        let reversal = knowledge.reversal(Work::MAX, &mut effort()).unwrap();
        for state in &specimen.graph.states {
            assert!(multisets.iter().all(|multiset| multiset.holds(task, state)), "{state:?}");
            assert_eq!(is_goal(task, state), is_goal(&translated, state), "{state:?}");
            if let (Ok(reversal), true) = (&reversal, is_goal(task, state)) {
                assert!(reversal.goals.iter().any(|goal| state.starts_with(goal)), "{state:?}");
            }
        }
        tally.note("multisets", !multisets.is_empty());
        tally.note("tightened", task.goal != translated.goal);
        tally.note("reversed", reversal.is_ok());
    });
    tally.expect_each(10);
}

#[test]
fn pattern_databases_never_overestimate() {
    // The methods take their first two rounds in turn.
    const ROUNDS: usize = 11;
    let tally = for_each(64, Specimen::whole, |specimen, _, tally| {
        let knowledge = knowledge(specimen);
        let symmetries = knowledge.symmetries(&mut effort()).unwrap().a_few();
        let graph = &specimen.graph;
        let states = graph.states.iter().step_by(1 + graph.states.len() / 16).cloned().collect_vec();
        let experience = Experience { states, starts: Starts::One, rise: Some(0.0), expanded: 1 << 12 };
        let mut builder = TableBuilder::new(&knowledge.analysed, &mut effort()).unwrap();
        let first = admissible_estimates(Lookup::new(builder.tables()), graph);
        let mut last = first.clone();
        for _ in 0..ROUNDS {
            if builder.next_work().is_some() {
                builder.improve(&experience, &symmetries, Threads::of(&Options::default()), &mut effort()).unwrap();
                last = admissible_estimates(Lookup::new(builder.tables()), graph);
            }
        }
        tally.note("raised by the rounds", last.iter().zip(&first).any(|(last, first)| last > first));
        tally.note("dead ends", last.contains(&Cost::INFINITY));
    });
    tally.expect_each(10);
}

#[test]
fn tables_and_their_work_do_not_depend_on_the_threads() {
    const ROUNDS: usize = 12;
    let tally = for_each(32, Specimen::whole, |specimen, _, tally| {
        let knowledge = knowledge(specimen);
        let graph = &specimen.graph;
        let states = graph.states.iter().step_by(1 + graph.states.len() / 16).cloned().collect_vec();
        let experience = Experience { states, starts: Starts::One, rise: Some(0.0), expanded: 1 << 12 };
        let [alone, together] = [1, 12].map(|count| {
            let threads = Threads::of(&Options { threads: NonZeroUsize::new(count), ..Options::default() });
            let effort = &mut effort();
            let mut builder = TableBuilder::new(&knowledge.analysed, effort).unwrap();
            (0..ROUNDS).for_each(|_| _ = builder.improve(&experience, &[], threads, effort).unwrap());
            (admissible_estimates(Lookup::new(builder.tables()), graph), effort.spent())
        });
        assert_eq!(alone, together);
        tally.note("many states", graph.states.len() > 256);
    });
    tally.expect_each(3);
}

/// The rounds keep a collection only if it pays, and here each is tested. A short allowance leaves the program unsolved.
#[test]
fn optimal_cost_partitions_never_overestimate() {
    let tally = for_each(96, Specimen::whole, |specimen, seed, tally| {
        let knowledge = knowledge(specimen);
        let graph = &specimen.graph;
        let samples = graph.states.iter().step_by(1 + graph.states.len() / 4).cloned().collect_vec();
        let mut builder = TableBuilder::new(&knowledge.analysed, &mut effort()).unwrap();
        let first = admissible_estimates(Lookup::new(builder.tables()), graph);
        for tables in builder.optimal_and_residual(&samples, 200_000 << (2 * (seed % 3))) {
            let estimates = admissible_estimates(Lookup::new(Arc::new(tables)), graph);
            tally.note("above saturated costs", estimates[0] > first[0]);
        }
    });
    tally.expect_each(10);
}

#[test]
fn the_least_estimate_over_the_ways_to_meet_a_goal_never_overestimates() {
    let tally = for_each(96, Specimen::whole, |specimen, _, tally| {
        let builder = TableBuilder::new(&knowledge(specimen).analysed, &mut effort()).unwrap();
        let Some(tables) = builder.alternatives() else { return };
        let [first, own] =
            [builder.tables(), Arc::new(tables)].map(|it| admissible_estimates(Lookup::new(it), &specimen.graph));
        tally.note("above the first tables", own.iter().zip(&first).any(|(own, first)| own > first));
    });
    tally.expect_each(4);
}

#[test]
fn patterns_of_whole_parts_never_overestimate() {
    let tally = for_each(24, Specimen::of_parts, |specimen, _, tally| {
        let mut builder = TableBuilder::new(&knowledge(specimen).analysed, &mut effort()).unwrap();
        let first = admissible_estimates(Lookup::new(builder.tables()), &specimen.graph);
        for tables in builder.of_scopes(&specimen.graph.states[0]) {
            let own = admissible_estimates(Lookup::new(Arc::new(tables)), &specimen.graph);
            tally.note("above the first tables", own.iter().zip(&first).any(|(own, first)| own > first));
        }
    });
    tally.expect_each(10);
}

/// The estimate of each state, which must not depend on the state that it is worked out from.
fn admissible_estimates(mut lookup: Lookup, graph: &Graph) -> Vec<Cost> {
    let estimates = graph.states.iter().map(|state| lookup.rebase(state)).collect_vec();
    for (position, (&estimate, &distance)) in estimates.iter().zip(&graph.distances).enumerate() {
        assert!(!is_cheaper(distance, estimate), "{estimate} for {:?}, at {distance}", graph.states[position]);
    }
    for (state, moves) in graph.states.iter().zip(graph.moves.iter().flatten()).take(30) {
        lookup.rebase(state);
        moves.iter().for_each(|&(to, _)| lookup.announce(&graph.states[to]));
        for (position, &(to, _)) in moves.iter().enumerate() {
            assert_eq!(lookup.estimate_announced(position), estimates[to]);
        }
    }
    estimates
}

#[test]
fn the_relaxation_never_overestimates_or_takes_a_live_state_for_a_dead_end() {
    let tally = for_each(64, Specimen::whole, |specimen, _, tally| {
        let relaxed = knowledge(specimen).relaxed(&mut effort()).unwrap();
        let graph = &specimen.graph;
        let mut cut = LandmarkCut::new(&relaxed);
        let mut planner = RelaxedPlanner::new(&relaxed, |_| 1);
        for (state, distance) in graph.alive() {
            let estimate = cut.estimate(state, Cost::INFINITY);
            assert!(!is_cheaper(distance, estimate), "{estimate} for {state:?}, at {distance}");
            assert!(planner.solve(state), "{state:?}");
        }
        tally.note("dead ends", graph.states.iter().any(|state| !planner.solve(state)));
        tally.note("landmarks", (0.1..Cost::MAX).contains(&cut.estimate(graph.start(), Cost::INFINITY)));
    });
    tally.expect_each(10);
}

/// A search uses them only where they pay, and here they are used wherever they apply.
#[test]
fn symmetries_and_stubborn_sets_keep_the_least_cost() {
    let tally = for_each(96, Specimen::whole, |specimen, _, tally| {
        let knowledge = knowledge(specimen);
        let task = knowledge.task();
        if !task.is_exact() {
            return;
        }
        let compiled = knowledge.compiled(&mut effort()).unwrap();
        let symmetries = knowledge.symmetries(&mut effort()).unwrap();
        let mut stubborn_sets = StubbornSets::new(task);
        let mut costs = BTreeMap::from([(task.start.clone(), 0.0)]);
        let mut pending = std::collections::VecDeque::from_iter(costs.keys().cloned());
        let [mut has_pruned, mut has_mapped] = [false; 2];
        while let Some(state) = pending.pop_front() {
            let members = stubborn_sets.as_mut().map(|sets| sets.compute(task, &state));
            compiled.for_each_applicable(&state, |operator| {
                if members.is_some_and(|members| !members.contains(operator.index())) {
                    return has_pruned = true;
                }
                let mut successor = compiled.successor(operator, &state);
                symmetries.canonicalise(&mut successor);
                has_mapped |= successor != compiled.successor(operator, &state);
                let cost = costs[&state] + compiled.cost(operator, &state);
                if costs.get(&successor).is_none_or(|&known| cost < known) {
                    costs.insert(successor.clone(), cost);
                    pending.push_back(successor);
                }
            });
        }
        let goals = costs.iter().filter(|(state, _)| compiled.is_goal(state));
        specimen.graph.assert_least(goals.map(|(_, &cost)| cost).fold(Cost::INFINITY, Cost::min));
        tally.note("stubborn sets", has_pruned);
        tally.note("symmetries", has_mapped);
    });
    tally.expect_each(3);
}
