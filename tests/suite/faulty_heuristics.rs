//! A heuristic that overestimates causes no wrong answer under `auto`, and no false `unsolvable` under any strategy.

use spacec::search::{Cost, Solution, Strategy};
use spacec::{Kind, Limit, Model, Optimal, Options, Outcome, Status};

use crate::support::graph::Graph;
use crate::support::solve;

fn run(text: &str, options: &Options) -> Outcome {
    let model: Model = text.parse().unwrap();
    solve(&mut *model.problem(None, &spacec::Watch::unlimited()).unwrap(), options)
}

fn cost(outcome: &Outcome) -> Cost {
    match outcome.solutions.first() {
        Some(Solution::Path(path)) => path.cost(),
        Some(Solution::Tree(tree)) => tree.cost(),
        _ => Cost::INFINITY,
    }
}

#[test]
fn auto_proves_small_answers_whatever_the_heuristic_says() {
    for seed in 0..600 {
        let mut graph = Graph::random(seed, 10);
        graph.facts.named_states = None;
        graph.has_heuristic = true;
        let state = seed as usize % graph.edges.len();
        graph.estimates[state] = [4.0, 50.0, Cost::INFINITY][seed as usize / 10 % 3];
        let outcome = solve(&mut graph, &Options::default());
        let (found, least) = (cost(&outcome), graph.distances()[0]);
        assert!(found == least || (found - least).abs() < 1e-9, "{graph:?}");
        assert_eq!(outcome.optimal, Optimal::Yes, "{graph:?}");
    }
}

#[test]
fn auto_proves_small_reductions_whatever_the_heuristic_says() {
    for estimate in ["50", "inf"] {
        let text = format!(
            "state 0..3; start 0; terminal 3; 0 -> 1, 1; 1 -> 3; 0 -> 3, 3 cost 10; heuristic {{ 1: {estimate}, _: 0 }}"
        );
        let outcome = run(&text, &Options::default());
        assert_eq!((cost(&outcome), outcome.optimal), (3.0, Optimal::Yes));
        assert!(outcome.notes[0].starts_with("the heuristic was not used"), "{:?}", outcome.notes);
    }
}

/// Too many states lie near the start for a small blind search to reach the goal.
fn long_walk(heuristic: &str) -> String {
    format!(
        "state (0..300, 0..300); start (0, 0); goal (300, 300)
        (x, y) -> (x + 1, y) when x < 300
        (x, y) -> (x, y + 1) when y < 300
        (0, 0) -> (299, 300) cost 700
        const far = 600
        heuristic = {heuristic} * (far - state[0] - state[1])"
    )
}

#[test]
fn auto_searches_again_without_a_heuristic_that_is_refuted() {
    let honest = run(&long_walk("1"), &Options::default());
    assert_eq!((cost(&honest), honest.optimal, honest.strategy), (600.0, Optimal::IfAdmissible, "astar"));
    let refuted = run(&long_walk("3"), &Options::default());
    assert_eq!((cost(&refuted), refuted.optimal, refuted.strategy), (600.0, Optimal::Yes, "ucs"));
    let stopped = run(&long_walk("3"), &Options { node_limit: Some(1000), ..Options::default() });
    assert_eq!((cost(&stopped), stopped.optimal, stopped.stopped), (701.0, Optimal::Unknown, Some(Limit::Nodes)));
}

#[test]
fn no_strategy_says_unsolvable_of_a_mistaken_dead_end() {
    let path = "state 0..3; start 0; goal 3; 0 -> 1; 1 -> 3; heuristic { 1: inf, _: 0 }";
    let reduction = "state 0..3; start 0; terminal 3; 0 -> 1, 1; 1 -> 3; heuristic { 1: inf, _: 0 }";
    let named = "start a; goal c; a -> b; b -> c; heuristic { b: inf, _: 0 }";
    for (text, kind) in [(path, Kind::Path), (reduction, Kind::Reduction), (named, Kind::Path)] {
        for strategy in Strategy::fitting(kind).filter(|strategy| !matches!(strategy.name, "dls" | "bidirectional")) {
            let outcome = run(text, &Options::using(strategy.name));
            let is_explained = outcome.status == Status::GaveUp && outcome.notes[0].contains("there is a solution");
            assert!(outcome.status == Status::Solved || is_explained, "{}: {outcome:?}", strategy.name);
        }
    }
}

#[test]
fn an_interrupted_bfs_has_a_bound() {
    for ties in [None, Some(spacec::search::Ties::First)] {
        let options = Options { node_limit: Some(7), ties, ..Options::using("bfs") };
        assert_eq!(run("state int; start 0; goal -1; n -> n + 1 cost 2", &options).bound, Some(14.0));
    }
}

#[test]
fn auto_keeps_its_bound_when_it_falls_back_to_idastar() {
    use spacec::Halt;
    use spacec::search::{Described, Facts, Problem, State, Successors, Word};

    /// A chain, which runs out of memory once at its hundredth state and is interrupted soon after.
    struct Chain(Facts, u32);
    impl Problem for Chain {
        fn facts(&self) -> &Facts {
            &self.0
        }
        fn start(&mut self) -> Result<Option<State>, Halt> {
            Ok(Some([0].into()))
        }
        fn is_goal(&mut self, _: &[Word]) -> Result<bool, Halt> {
            self.1 += 1;
            match self.1 {
                101 => Err(Limit::Memory.into()),
                110.. => Err(Limit::Cancelled.into()),
                _ => Ok(false),
            }
        }
        fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
            out.push(1.0, &[state[0] + 1]);
            Ok(())
        }
        fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
            Ok(spacec::Value::Int(state[0] as i64).into())
        }
    }
    let outcome = solve(&mut Chain(Facts::new(Kind::Path, 1), 0), &Options::default());
    assert_eq!((outcome.strategy, outcome.bound), ("idastar", Some(100.0)));
}
