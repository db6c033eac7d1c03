//! The reduction strategies against brute force, on AND/OR graphs with cycles and shared subproblems.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::search::*;
use spacec::{Halt, Kind, Value};

use crate::support::graph::Graph;
use crate::support::solve;

const CHEAPEST: [&str; 3] = ["auto", "aostar", "knuth"];
const ALL: [&str; 5] = ["auto", "aostar", "knuth", "andor", "andor-ids"];

/// A terminal has no list of rules.
type Node = Option<Vec<(Cost, Vec<Word>)>>;

/// The states are numbers, the start is 0, and a move's label is its position.
struct AndOr<F> {
    facts: Facts,
    node: F,
    estimates: Vec<Cost>,
}

fn and_or<F: Fn(Word) -> Node>(node: F) -> AndOr<F> {
    AndOr { facts: Facts::new(Kind::Reduction, 1), node, estimates: Vec::new() }
}

impl<F: Fn(Word) -> Node> Problem for AndOr<F> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([0].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok((self.node)(state[0]).is_none())
    }

    fn successors(&mut self, _: &[Word], _: &mut Successors) -> Result<(), Halt> {
        unreachable!("a reduction is never asked for successors")
    }

    fn as_reducible(&mut self) -> Option<&mut dyn Reducible> {
        Some(self)
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.estimates.get(state[0] as usize).copied().unwrap_or(NO_ESTIMATE))
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }

    fn describe_move(&mut self, _: &[Word], choice: Choice) -> Result<Move, Halt> {
        Ok(Move { label: Some(choice.0.to_string()), ..Move::default() })
    }
}

impl<F: Fn(Word) -> Node> Reducible for AndOr<F> {
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt> {
        let rules = (self.node)(state[0]).expect("a terminal is not reduced");
        rules.iter().for_each(|(cost, parts)| out.push(*cost, parts));
        Ok(())
    }
}

impl<F: Fn(Word) -> Node> AndOr<F> {
    /// The outcome, and the cost of each of its trees, which are replayed.
    fn solve(&mut self, options: Options) -> (Outcome, Vec<Cost>) {
        let outcome = solve(self, &options);
        let costs = outcome.solutions.iter().map(|solution| self.replay(solution)).collect();
        (outcome, costs)
    }

    fn replay(&self, solution: &Solution<Described, Move>) -> Cost {
        let Solution::Tree(tree) = solution else { panic!("{solution:?} is no tree") };
        let number = |index: usize| match tree.nodes[index].state.value {
            Value::Int(number) => number as Word,
            _ => panic!("a state is a number"),
        };
        assert_eq!(number(0), 0);
        let mut subtrees = std::collections::HashSet::new();
        for (index, node) in tree.nodes.iter().enumerate() {
            let used = node.reduced.as_ref().map(|rule| (&rule.by.label, &rule.children));
            assert!(subtrees.insert((number(index), used)), "a subtree is listed twice");
            let rules = (self.node)(number(index));
            assert_eq!(rules.is_some(), used.is_some());
            if let Some((rules, rule)) = rules.zip(node.reduced.as_ref()) {
                assert!(rule.children.iter().all(|&child| child > index));
                let parts = rule.children.iter().map(|&child| number(child)).collect();
                assert_eq!(rules[rule.by.label.as_ref().unwrap().parse::<usize>().unwrap()], (rule.cost, parts));
            }
        }
        tree.cost()
    }
}

fn random_nodes(dice: &mut Xoshiro256PlusPlus, most: Word) -> Vec<Node> {
    let count = dice.random_range(1..=most);
    let rule = |dice: &mut Xoshiro256PlusPlus| {
        let parts = [1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 0][dice.random_range(0..13)];
        (Cost::from(dice.random_range(0..8)) / 2.0, (0..parts).map(|_| dice.random_range(0..count)).collect())
    };
    let node = |_| dice.random_bool(0.85).then(|| (0..dice.random_range(0..5)).map(|_| rule(dice)).collect());
    (0..count).map(node).collect()
}

/// The least cost of each subproblem, by relaxing every rule until nothing changes.
fn least_costs(nodes: &[Node]) -> Vec<Cost> {
    let mut costs = vec![Cost::INFINITY; nodes.len()];
    loop {
        let sum = |(cost, parts): &(Cost, Vec<Word>)| parts.iter().fold(*cost, |sum, &part| sum + costs[part as usize]);
        let least =
            |node: &Node| node.as_ref().map_or(0.0, |rules| rules.iter().map(sum).fold(Cost::INFINITY, Cost::min));
        let next: Vec<_> = nodes.iter().map(least).collect();
        if next == costs {
            return costs;
        }
        costs = next;
    }
}

#[test]
fn every_strategy_agrees_with_brute_force() {
    for seed in 0..1500 {
        let dice = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let nodes = random_nodes(dice, if seed % 25 == 0 { 800 } else { 14 });
        let least = least_costs(&nodes);
        let mut problem = and_or(|state| nodes[state as usize].clone());
        if dice.random_bool(0.5) {
            problem.estimates =
                least.iter().map(|cost| cost.min([0.0, 2.0, Cost::INFINITY][dice.random_range(0..3)])).collect();
        }
        for strategy in ALL {
            let (outcome, costs) = problem.solve(Options::using(strategy));
            let status = if least[0].is_finite() { Status::Solved } else { Status::Unsolvable };
            assert_eq!(outcome.status, status, "{strategy}, seed {seed}");
            if status == Status::Solved && CHEAPEST.contains(&strategy) {
                assert_eq!(costs, [least[0]], "{strategy}, seed {seed}");
            }
            let is_guided = outcome.strategy == "aostar" && !problem.estimates.is_empty();
            match strategy {
                "auto" => assert!(is_guided || outcome.optimal == Optimal::Yes, "seed {seed}"),
                _ => assert_eq!(outcome.optimal == Optimal::IfAdmissible, is_guided),
            }
        }
    }
}

/// The cost of every tree in which no subproblem is its own ancestor.
fn all_costs(nodes: &[Node], state: Word, ancestors: &[Word]) -> Vec<Cost> {
    let Some(rules) = &nodes[state as usize] else { return vec![0.0] };
    if ancestors.contains(&state) {
        return Vec::new();
    }
    let ancestors = [ancestors, &[state]].concat();
    let extend = |sums: Vec<Cost>, &part: &Word| {
        all_costs(nodes, part, &ancestors).iter().flat_map(|cost| sums.iter().map(move |sum| sum + cost)).collect()
    };
    rules.iter().flat_map(|(cost, parts)| parts.iter().fold(vec![*cost], extend)).collect()
}

#[test]
fn the_cheapest_few_trees_are_those_of_brute_force() {
    for seed in 0..400 {
        let nodes = random_nodes(&mut Xoshiro256PlusPlus::seed_from_u64(seed), 4);
        let mut all = all_costs(&nodes, 0, &[]);
        all.sort_by(Cost::total_cmp);
        let count = if all.len() < 30 { SolutionCount::All } else { SolutionCount::Cheapest(30.try_into().unwrap()) };
        all.truncate(30);
        for strategy in ["auto", "aostar", "knuth", "ucs"] {
            let mut problem = and_or(|state| nodes[state as usize].clone());
            let (outcome, costs) = problem.solve(Options { solutions: Some(count), ..Options::using(strategy) });
            assert_eq!(costs, all, "{strategy}, seed {seed}");
            assert!(outcome.solutions.iter().array_combinations().all(|[a, b]| a != b));
        }
    }
}

#[test]
fn path_strategies_find_trees() {
    for seed in 0..300 {
        let nodes = random_nodes(&mut Xoshiro256PlusPlus::seed_from_u64(seed), 5);
        let least = least_costs(&nodes)[0];
        for strategy in ["bfs", "dfs", "ids", "greedy", "ucs", "astar", "idastar", "bnb"] {
            let (outcome, costs) = and_or(|state| nodes[state as usize].clone()).solve(Options::using(strategy));
            assert_eq!(outcome.status == Status::Unsolvable, least.is_infinite(), "{strategy}, seed {seed}");
            assert!(costs.iter().all(|&cost| cost == least || outcome.optimal == Optimal::Unknown));
        }
    }
}

#[test]
fn they_solve_path_problems() {
    for seed in 0..300 {
        let mut graph = Graph::random(seed, 12);
        let distance = graph.distances()[0];
        for strategy in &ALL[1..] {
            let outcome = solve(&mut graph, &Options::using(strategy));
            match &outcome.solutions[..] {
                [Solution::Path(path)] if CHEAPEST.contains(strategy) => assert!(!is_cheaper(distance, path.cost())),
                [Solution::Path(path)] => assert!(!is_cheaper(path.cost(), distance)),
                _ => assert_eq!((outcome.status, distance), (Status::Unsolvable, Cost::INFINITY)),
            }
        }
    }
}

#[test]
fn dense_cycles_take_polynomial_work() {
    let mut problem = and_or(|state| Some((0..40).map(|other| (1.0, vec![other, (state + other) % 40])).collect()));
    for strategy in ALL {
        let (outcome, _) = problem.solve(Options { node_limit: Some(40 * 40), ..Options::using(strategy) });
        assert_eq!(outcome.status, Status::Unsolvable, "{strategy}");
    }
}

#[test]
fn a_long_chain_takes_linear_work_and_no_stack() {
    const LENGTH: Word = 20_000;
    let mut problem = and_or(|state| (state < LENGTH).then(|| vec![(1.0, vec![state + 1, LENGTH])]));
    for strategy in ALL {
        let (outcome, costs) = problem.solve(Options { node_limit: Some(6 * LENGTH), ..Options::using(strategy) });
        assert_eq!((outcome.stopped, costs), (None, vec![LENGTH as Cost]), "{strategy}");
    }
}

#[test]
fn a_cost_too_large_to_hold_is_still_a_solution() {
    let mut problem = and_or(|state| (state < 1100).then(|| vec![(1.0, vec![state + 1, state + 1])]));
    for strategy in CHEAPEST {
        assert_eq!(problem.solve(Options::using(strategy)).0.status, Status::Solved, "{strategy}");
    }
}

#[test]
fn an_endless_branch_hides_no_tree() {
    for step_cost in [0.0, 1.0] {
        let mut problem = and_or(|state| match state {
            0 => Some(vec![(step_cost, vec![10]), (3000.0 * step_cost, vec![1, 1])]),
            1..4 => Some(vec![(0.0, vec![state + 1])]),
            4 => None,
            _ => Some(vec![(step_cost, vec![state + 1])]),
        });
        for strategy in ["auto", "aostar", "andor-ids"] {
            assert_eq!(problem.solve(Options::using(strategy)).1, [3000.0 * step_cost], "{strategy}");
        }
    }
}

#[test]
fn a_limit_leaves_the_best_tree_so_far() {
    let mut problem = and_or(|state| (state != 1).then(|| vec![(1.0, vec![state + 2]), (1e9, vec![1, 1])]));
    for strategy in CHEAPEST {
        let (outcome, costs) = problem.solve(Options { node_limit: Some(50), ..Options::using(strategy) });
        assert_eq!((outcome.status, outcome.optimal, costs), (Status::Solved, Optimal::Unknown, vec![1e9]));
    }
}
