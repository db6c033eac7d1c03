//! Each search, alone or with others, finds the least cost or that there is no path, and its bounds hold meanwhile.

use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};

use super::components::{Component, Method};
use super::engine::Shared;
use super::last_resort;
use super::launch::Launch;
use super::lazy_astar::Extra;
use super::turns::{Pause, Portfolio};
use super::urgency::Urgency;
use crate::effort::Work;
use crate::search::derived::{InstanceCache, MovePruning, Rng, StatePruning};
use crate::search::{Cost, Optimal, Run, is_cheaper};
use crate::specimen::{Graph, Specimen, effort, for_each};
use crate::{Halt, Limit, Options, Watch};

/// A turn of a few steps, so that every search is paused often.
const TURN: Work = 3000;
const METHODS: [Method; 7] = [
    Method::DepthFirst,
    Method::Beam,
    Method::Astar(Extra::Nothing),
    Method::Astar(Extra::LandmarkCut),
    Method::Bidirectional,
    Method::Greedy { uses_file: false },
    Method::Weighted(Extra::Nothing),
];

fn with_run<T>(specimen: &mut Specimen, options: &Options, work: impl FnOnce(&mut Run, Shared) -> T) -> T {
    let watch = Watch::unlimited();
    let mut run = Run::new(&mut *specimen.problem, options, &watch, "auto");
    let shared = Launch::of(&mut run).unwrap().unwrap().into_shared().unwrap().unwrap();
    // The tables then grow even during so small a search.
    shared.knowledge.tables.expect_reuse(100.0);
    work(&mut run, shared)
}

fn shared(specimen: &mut Specimen) -> Shared {
    with_run(specimen, &Options::default(), |_, shared| shared)
}

#[track_caller]
fn assert_bound(bound: Cost, shared: &Shared, graph: &Graph) {
    assert!(!is_cheaper(graph.distances[0], bound.min(shared.best_cost())), "{bound} is above {}", graph.distances[0]);
}

/// Runs a search until it has proved its answer, and says whether it applies.
fn finds_least(method: Method, shared: &mut Shared, graph: &Graph) -> bool {
    println!("{method:?}");
    shared.best = None;
    let mut component = Component::new(method);
    while shared.would_improve(component.bound()) {
        if !component.advance(TURN, shared).unwrap() {
            return false;
        }
        assert_bound(component.bound(), shared, graph);
        // With no memory of states, it may take very long even here.
        if method == Method::DepthFirst && component.searched > 300 * TURN {
            return false;
        }
    }
    graph.assert_least(shared.best_cost());
    true
}

#[test]
fn each_search_finds_the_least_cost() {
    let tally = for_each(128, Specimen::whole, |specimen, _, tally| {
        let mut shared = shared(specimen);
        let graph = &specimen.graph;
        let first_tables = shared.knowledge.tables.get(&mut effort()).unwrap();
        for method in METHODS {
            tally.note(format!("{method:?}"), finds_least(method, &mut shared, graph));
        }
        let samples: Vec<_> = graph.states.iter().map(|state| shared.knowledge.task().encoding.encode(state)).collect();
        let pruning = StatePruning::new(&shared.knowledge, &samples, &mut effort()).unwrap();
        tally.note("symmetries", pruning.as_ref().is_some_and(|it| !it.symmetries.is_empty()));
        tally.note("stubborn sets", pruning.is_some_and(|it| it.stubborn_sets.is_some()));
        tally.note("tables grown", !Arc::ptr_eq(&first_tables, &shared.knowledge.tables.latest().unwrap()));
        tally.note("relaxed", !shared.knowledge.task().is_exact());
        tally.note("resources", !shared.knowledge.analysed.resources.is_empty());
        tally.note("no path", shared.best.is_none());
    });
    tally.expect_each(2);
}

#[test]
fn the_named_strategies_find_the_least_cost() {
    let tally = for_each(32, Specimen::whole, |specimen, _, tally| {
        for strategy in ["ucs", "auto", "astar", "bidirectional"] {
            let options = Options::using(strategy);
            match crate::search::solve(&mut *specimen.problem, &options, &Watch::unlimited(), None) {
                Ok(outcome) => {
                    specimen.graph.assert_least(outcome.solutions.first().map_or(Cost::INFINITY, |it| it.cost()))
                }
                Err(error) => {
                    assert_eq!((strategy, error.code), ("bidirectional", "strategy-misfit"));
                    continue;
                }
            }
            tally.note(strategy, true);
        }
    });
    tally.expect_each(20);
}

#[test]
fn idastar_with_move_pruning_and_a_perimeter_finds_the_least_cost() {
    let tally = for_each(64, Specimen::whole, |specimen, seed, tally| {
        let options = Options { node_limit: Some(2000), threads: 1.try_into().ok(), ..Options::default() };
        let (verdict, portfolio) = with_run(specimen, &options, |run, mut shared| {
            let mut component = Component::new(Method::Bidirectional);
            (0..=seed % 3).for_each(|_| _ = component.advance(TURN, &mut shared).unwrap());
            shared.best = None;
            let mut portfolio = Portfolio::new(shared, false);
            portfolio.perimeter = component.engine.and_then(|engine| engine.into_perimeter());
            tally.note("perimeter", portfolio.perimeter.is_some());
            (last_resort::idastar(run, &mut portfolio), portfolio)
        });
        assert_bound(portfolio.proved_bound, &portfolio.shared, &specimen.graph);
        // With no memory of states, it may take very long even here.
        if !matches!(verdict, Err(Halt::Limit(Limit::Nodes))) {
            assert_eq!(verdict.unwrap(), Optimal::Yes);
            specimen.graph.assert_least(portfolio.shared.best_cost());
            tally.note("move pruning", MovePruning::new(&portfolio.shared.knowledge, &mut effort()).unwrap().is_some());
        }
    });
    tally.expect_each(10);
}

/// The random tasks come with a heuristic that overestimates, which must never lead to a claim without its condition.
#[test]
fn a_portfolio_with_short_turns_claims_only_what_is_so() {
    let tally = for_each(128, Specimen::whole, |specimen, seed, tally| {
        let mut portfolio = Portfolio::new(shared(specimen), seed % 8 < 3);
        let Portfolio { components, shared, .. } = &mut portfolio;
        // On so small a problem, the first to have a turn would otherwise be the only one.
        components.retain_mut(|component| component.method != Method::Plain && component.advance(1, shared).unwrap());
        loop {
            let pause = portfolio.take_turns(portfolio.shared.effort.spent() + TURN).unwrap();
            assert_bound(portfolio.proved_bound, &portfolio.shared, &specimen.graph);
            tally.note("the file was trusted", pause == Pause::Decided(Optimal::IfAdmissible));
            match pause {
                Pause::Decided(Optimal::Yes) => break,
                Pause::Decided(_) => portfolio.distrust_file(),
                other => assert!(other == Pause::AllowanceSpent),
            }
        }
        specimen.graph.assert_least(portfolio.shared.best_cost());
        for strategy in ["astar", "any"] {
            tally.note(strategy, portfolio.shared.best.as_ref().is_some_and(|best| best.strategy == strategy));
        }
    });
    tally.expect_each(2);
}

#[test]
fn each_search_finds_the_least_cost_to_a_tightened_goal() {
    let tally = for_each(12, Specimen::of_spellings, |specimen, _, tally| {
        for method in METHODS {
            tally.note(format!("{method:?}"), finds_least(method, &mut shared(specimen), &specimen.graph));
        }
    });
    tally.expect_each(5);
}

#[test]
fn near_a_time_limit_no_search_for_a_proof_runs_until_there_is_a_plan() {
    let tally = for_each(32, Specimen::whole, |specimen, _, tally| {
        let mut portfolio = Portfolio::new(shared(specimen), false);
        portfolio.components.retain(|component| component.method != Method::Plain);
        portfolio.shared.urgency = Urgency::during(0.0..1.0, &Watch::new(Some(Duration::from_secs(3600)), None));
        let mut pause = Pause::AllowanceSpent;
        while pause == Pause::AllowanceSpent {
            let has_proving_begun = portfolio.components.iter().any(|it| it.method.proves() && it.engine.is_some());
            assert!(portfolio.shared.best.is_some() || !has_proving_begun);
            pause = portfolio.take_turns(portfolio.shared.effort.spent() + TURN).unwrap();
        }
        specimen.graph.assert_least(portfolio.shared.best_cost());
        tally.note("a plan", portfolio.shared.best.is_some());
        tally.note("no plan", portfolio.shared.best.is_none());
    });
    tally.expect_each(3);
}

#[test]
fn what_was_derived_for_one_start_holds_for_those_that_share_it() {
    const STARTS: usize = 4;
    let first = |seed| Some(Specimen::of_reference(Specimen::task(seed)));
    let tally = for_each(24, first, |_, seed, tally| {
        let mut task = Specimen::task(seed);
        task.instances = Some(Arc::new(InstanceCache::new(STARTS)));
        let mut rng = Rng::seed_from_u64(seed);
        let mut earlier = None;
        for _ in 0..STARTS {
            let values = task.task.variables.iter().map(|variable| rng.random_range(0..variable.size));
            let mut specimen = Specimen::of_reference(task.starting_at(values));
            let mut shared = shared(&mut specimen);
            for method in METHODS.into_iter().filter(|_| specimen.graph.is_complete) {
                finds_least(method, &mut shared, &specimen.graph);
            }
            if let Some(earlier) = earlier.replace(shared.knowledge.clone()) {
                tally.note("shared", Arc::ptr_eq(&earlier, &shared.knowledge));
                tally.note("derived anew", !Arc::ptr_eq(&earlier, &shared.knowledge));
            }
        }
    });
    tally.expect_each(20);
}
