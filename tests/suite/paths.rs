//! Every path strategy, with every setting, against brute force on random graphs.

use std::num::NonZeroUsize;

use itertools::{Itertools, iproduct};
use spacec::search::{
    self, Cost, Costs, Event, Optimal, Options, Outcome, Repeats, Setting, Solution, SolutionCount, Status, Strategy,
    Ties,
};
use spacec::{Kind, Limit, Value, Watch};

use crate::support;
use crate::support::graph::Graph;

const OPTIMAL: [&str; 10] =
    ["auto", "ucs", "astar", "anytime", "bnb", "idastar", "bidirectional", "best-dfs", "dfs-best", "local-best"];
const INCOMPLETE: [&str; 3] = ["dls", "beam", "staged"];
const REPEATS: [Repeats; 5] = [Repeats::None, Repeats::Parent, Repeats::Path, Repeats::Expanded, Repeats::All];
const TIES: [Option<Ties>; 4] = [None, Some(Ties::First), Some(Ties::Last), Some(Ties::Name)];

#[test]
fn every_strategy_claims_only_what_is_true() {
    for seed in 0..400 {
        let graph = Graph::random(seed, 12);
        for (strategy, repeats) in iproduct!(strategies(&graph), REPEATS.map(Some).into_iter().chain([None])) {
            let mut options = settings(strategy, seed);
            options.repeats = repeats.filter(|_| strategy.settings.contains(&Setting::Repeats));
            let may_loop = matches!(options.repeats, Some(Repeats::None | Repeats::Parent));
            options.node_limit = may_loop.then_some(40);
            let outcome = solve(&graph, &options);
            let fault = judge(&graph, &options, &outcome);
            assert_eq!(fault, Ok(()), "{options:?}\n{graph:?}\n{outcome:?}");
        }
    }
}

#[test]
fn deepening_with_real_costs_takes_few_rounds_and_stays_optimal() {
    for (seed, name) in iproduct!(0..4, ["idastar", "best-dfs", "dfs-best", "local-best"]) {
        let cost = |node: usize| 1.0 + ((node + seed) * 7919 % 1009) as Cost / 1009.0;
        let children = |node: usize| (2 * node + 1..2 * node + 3).filter(|&to| to < 2047).map(|to| (to, cost(to)));
        let graph = Graph::new((0..2047).map(|node| children(node).collect()).collect(), (2020..2047).collect());
        let options = settings(Strategy::all().find(|strategy| strategy.name == name).unwrap(), seed as u64);
        let outcome = solve(&graph, &options);
        assert_eq!(judge(&graph, &options, &outcome), Ok(()));
        assert!(outcome.stats.expanded < 10 * 2047, "{name} expanded {}", outcome.stats.expanded);
    }
}

#[test]
fn a_trace_changes_nothing() {
    for seed in 0..100 {
        let graph = Graph::random(seed, 12);
        for strategy in strategies(&graph) {
            let (options, mut events) = (settings(strategy, seed), Vec::new());
            let traced = search::solve(&mut graph.clone(), &options, &Watch::unlimited(), Some(&mut events)).unwrap();
            assert_eq!(summary(&traced), summary(&solve(&graph, &options)));
            let expands = |event: &&Event| matches!(event, Event::Step(step) if step.action == search::Action::Expand);
            assert_eq!(events.iter().filter(expands).count() as u64, traced.stats.expanded, "{options:?}\n{graph:?}");
        }
    }
}

#[test]
fn the_cheapest_solutions_are_those_of_brute_force() {
    for (seed, name) in iproduct!(0..200, ["auto", "ucs", "astar"]) {
        let graph = Graph::random(seed, 7);
        let wanted = loop_free_costs(&graph, &mut vec![0], 0.0).into_iter().sorted_by(Cost::total_cmp).collect_vec();
        for (count, most) in [(SolutionCount::All, usize::MAX), (SolutionCount::Cheapest(size(3).unwrap()), 3)] {
            let outcome = solve(&graph, &Options { solutions: Some(count), ..Options::using(name) });
            let costs = outcome.solutions.iter().map(|solution| replay(&graph, solution).unwrap()).collect_vec();
            assert_eq!(costs.len(), wanted.len().min(most), "{graph:?}");
            assert!(costs.iter().zip(&wanted).all(|(&a, &b)| close(a, b)), "{costs:?} {wanted:?}");
        }
    }
}

#[test]
fn auto_does_not_trust_an_overestimate() {
    for seed in 0..300 {
        let mut graph = Graph::random(seed, 8);
        graph.name_states();
        graph.has_heuristic = true;
        let state = seed as usize % graph.edges.len();
        graph.estimates[state] = [4.0, 50.0, Cost::INFINITY][seed as usize % 3];
        let outcome = solve(&graph, &Options::using("auto"));
        assert_eq!(judge(&graph, &Options::using("auto"), &outcome), Ok(()), "{graph:?}");
        assert_eq!(outcome.optimal, Optimal::Yes);
    }
}

#[test]
fn a_negative_estimate_hides_no_cheaper_path() {
    for (seed, name) in iproduct!(0..100, OPTIMAL) {
        let mut graph = Graph::random(seed, 8);
        graph.name_states();
        graph.has_heuristic = true;
        graph.estimates.iter_mut().skip(seed as usize % 2).step_by(2).for_each(|estimate| *estimate -= 9.0);
        assert_eq!(
            judge(&graph, &Options::using(name), &solve(&graph, &Options::using(name))),
            Ok(()),
            "{name} {graph:?}"
        );
    }
}

#[test]
fn costs_too_large_to_be_exact_prove_nothing() {
    for (cost, name) in iproduct!([2f64.powi(53), Cost::MAX], OPTIMAL) {
        let mut graph = Graph::new(vec![vec![(1, cost)], vec![(2, cost)], vec![]], vec![2]);
        graph.name_states();
        let outcome = solve(&graph, &Options::using(name));
        assert_ne!(outcome.status, Status::Unsolvable, "{name}");
        assert_eq!(outcome.optimal, Optimal::Unknown, "{name}");
    }
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    const STEPS: usize = 20_000;
    let mut graph = Graph::new((0..=STEPS).map(|node| vec![((node + 1) % (STEPS + 1), 1.0)]).collect(), vec![STEPS]);
    graph.facts.costs = Costs::Constant(1.0);
    // Iterative deepening is quadratic by its definition.
    for strategy in strategies(&graph).filter(|strategy| strategy.name != "ids") {
        let depth = (strategy.name == "dls").then_some(STEPS);
        let outcome = solve(&graph, &Options { depth, ..settings(strategy, 1) });
        assert_eq!(outcome.status, Status::Solved, "{}", strategy.name);
        assert!(outcome.stats.expanded < 5 * STEPS as u64, "{} expanded {}", strategy.name, outcome.stats.expanded);
    }
}

fn strategies(graph: &Graph) -> impl Iterator<Item = &'static Strategy> {
    let for_paths = Strategy::all().filter(|strategy| strategy.kinds[0] == Kind::Path);
    for_paths.filter(|strategy| strategy.name != "bidirectional" || graph.facts.named_states.is_some())
}

/// Limits small enough to matter on a small graph.
fn settings(strategy: &Strategy, seed: u64) -> Options {
    let uses = |setting| strategy.settings.contains(&setting);
    let pick = |choices: usize| (seed / 3) as usize % choices;
    Options {
        seed,
        depth: (uses(Setting::Depth) && strategy.name != "ids").then_some(pick(5)),
        width: size(1 + pick(3)).filter(|_| uses(Setting::Width)),
        keep: size(1 + pick(7)).filter(|_| uses(Setting::Keep)),
        weight: [None, None, Some(0.5), Some(3.0)][pick(4)].filter(|_| uses(Setting::Weight)),
        no_backtrack: uses(Setting::NoBacktrack) && pick(4) == 3,
        ties: TIES[seed as usize % 4].filter(|_| uses(Setting::Ties)),
        ..Options::using(strategy.name)
    }
}

fn size(count: usize) -> Option<NonZeroUsize> {
    NonZeroUsize::new(count)
}

pub fn solve(graph: &Graph, options: &Options) -> Outcome {
    support::solve(&mut graph.clone(), options)
}

/// All of an outcome but its time.
pub fn summary(outcome: &Outcome) -> String {
    format!("{:?}", Outcome { stats: search::Stats { seconds: 0.0, ..outcome.stats.clone() }, ..outcome.clone() })
}

fn judge(graph: &Graph, options: &Options, outcome: &Outcome) -> Result<(), &'static str> {
    let name = options.strategy.as_deref().unwrap();
    let least = graph.distances()[0];
    let cost = outcome.solutions.first().map(|solution| replay(graph, solution).ok_or("the path does not replay"));
    let counts_steps = matches!(name, "bfs" | "ids") && matches!(graph.facts.costs, Costs::Constant(_));
    let must_be_optimal = counts_steps || OPTIMAL.contains(&name) && options.weight.is_none_or(|weight| weight <= 1.0);
    let claims = outcome.optimal != Optimal::Unknown;
    match (outcome.status, cost.transpose()?) {
        _ if outcome.bound.is_some_and(|bound| bound > least + 1e-9) => Err("the bound is too high"),
        (Status::Solved, Some(cost)) if claims && !close(cost, least) => Err("it claims a false optimum"),
        (Status::Solved, Some(_)) if must_be_optimal && !claims && outcome.stopped.is_none() => {
            Err("it claims nothing")
        }
        (Status::Solved, Some(_)) => Ok(()),
        (Status::Unsolvable, None) if least.is_infinite() => Ok(()),
        (Status::GaveUp, None) if INCOMPLETE.contains(&name) || options.no_backtrack => Ok(()),
        (Status::Limit, None) if outcome.stopped == Some(Limit::Nodes) => Ok(()),
        _ => Err("the status is wrong"),
    }
}

/// The cost of a solution, if it leads from the start to a goal by moves that exist.
pub fn replay(graph: &Graph, solution: &Solution<search::Described, search::Move>) -> Option<Cost> {
    let Solution::Path(path) = solution else { return None };
    let number = |state: &search::Described| if let Value::Int(number) = state.value { number as usize } else { 0 };
    let states = path.states().map(number).collect_vec();
    let exists =
        |(pair, step): (&[usize], &search::PathStep<_, _>)| graph.edges[pair[0]].contains(&(pair[1], step.cost));
    let is_right =
        states[0] == 0 && graph.goals.contains(states.last()?) && states.windows(2).zip(&path.steps).all(exists);
    is_right.then(|| path.cost())
}

fn loop_free_costs(graph: &Graph, line: &mut Vec<usize>, cost: Cost) -> Vec<Cost> {
    let last = line[line.len() - 1];
    if graph.goals.contains(&last) {
        return vec![cost];
    }
    let mut costs = Vec::new();
    for &(to, step) in &graph.edges[last] {
        if !line.contains(&to) {
            line.push(to);
            costs.extend(loop_free_costs(graph, line, cost + step));
            line.pop();
        }
    }
    costs
}

fn close(a: Cost, b: Cost) -> bool {
    (a - b).abs() < 1e-9
}
