//! Heuristics, pruning methods and child searches that are given to a run from outside.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use itertools::{Itertools, iproduct};
use spacec::search::*;
use spacec::{Halt, Kind, Limit, Model, Value, Watch};

use crate::support::graph::Graph;

const OPTIMAL: [&str; 9] = ["auto", "bfs", "ucs", "astar", "ids", "idastar", "anytime", "best-dfs", "dfs-best"];

/// Some counters start at 0, and a move raises one of them. The goal has them all at `top`.
#[derive(Clone)]
struct Counters {
    facts: Facts,
    top: Word,
}

impl Counters {
    fn new(count: usize, top: Word) -> Self {
        Self { facts: Facts { costs: Costs::Constant(1.0), ..Facts::new(Kind::Path, count) }, top }
    }
}

impl Problem for Counters {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(vec![0; self.facts.width].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(state.iter().all(|&counter| counter == self.top))
    }

    /// A counter at the top goes round to 0, so that every state has a move for each counter.
    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        for raised in 0..state.len() {
            let mut next = state.to_vec();
            next[raised] = (next[raised] + 1) % (self.top + 1);
            out.push(1.0, &next);
        }
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::List(state.iter().map(|&counter| Value::Int(counter as i64)).collect()).into())
    }

    fn describe_move(&mut self, _: &[Word], choice: Choice) -> Result<Move, Halt> {
        Ok(Move { label: Some(choice.0.to_string()), ..Move::default() })
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

/// What the first counter lacks.
#[derive(Clone)]
struct FirstCounter {
    top: Word,
    is_proved: bool,
}

impl Heuristic for FirstCounter {
    fn estimate(&mut self, _: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        Ok((self.top - state[0]) as Cost)
    }

    fn fork(&self) -> Option<Box<dyn Heuristic + Send>> {
        Some(Box::new(self.clone()))
    }

    fn is_admissible(&self) -> bool {
        self.is_proved
    }
}

#[derive(Clone)]
enum Method {
    /// The counters are interchangeable.
    Symmetry,
    /// Moves commute, so they are made in the order of the counters.
    MoveOrder,
    /// A state is no better than one with the same counters in another order.
    Dominance(HashMap<Vec<Word>, Cost>),
}

impl PruningMethod for Method {
    fn canonicalise(&mut self, state: &mut [Word]) -> Result<(), Halt> {
        if let Self::Symmetry = self {
            state.sort_unstable();
        }
        Ok(())
    }

    fn prune_moves(&mut self, _: &[Word], History(last): History, moves: &mut Candidates) -> Result<(), Halt> {
        for choice in moves.choices().filter(|_| matches!(self, Self::MoveOrder)) {
            if (choice.0 as u32) < last {
                moves.remove(choice)
            } else {
                moves.keep_with(choice, History(choice.0 as u32))
            }
        }
        Ok(())
    }

    fn is_dominated(&mut self, state: &[Word], distance: Cost) -> Result<bool, Halt> {
        let Self::Dominance(least) = self else { return Ok(false) };
        let least = least.entry(state.iter().copied().sorted().collect()).or_insert(Cost::INFINITY);
        Ok(std::mem::replace(least, distance.min(*least)) <= distance)
    }

    fn restart(&mut self) {
        if let Self::Dominance(least) = self {
            least.clear();
        }
    }

    fn fork(&self) -> Option<Box<dyn PruningMethod + Send>> {
        if let Self::Dominance(_) = self { None } else { Some(Box::new(self.clone())) }
    }

    fn is_proved(&self) -> bool {
        true
    }
}

fn search(mut problem: Counters, options: &Options, mut method: Option<Method>) -> Outcome {
    let watch = Watch::unlimited();
    let mut heuristic = FirstCounter { top: problem.top, is_proved: true };
    let mut run = Run::new(&mut problem, options, &watch, "").with_heuristic(&mut heuristic);
    if let Some(method) = &mut method {
        run = run.with_pruning(method);
    }
    let outcome = Strategy::choose(options, Kind::Path).unwrap().complete(run).unwrap();
    assert_is_cheapest_path(&mut problem, &outcome);
    outcome
}

fn assert_is_cheapest_path(problem: &mut Counters, outcome: &Outcome) {
    let [Solution::Path(path)] = &outcome.solutions[..] else { panic!("{outcome:?}") };
    let mut state = vec![0; problem.facts.width];
    for step in &path.steps {
        state[step.by.label.as_ref().unwrap().parse::<usize>().unwrap()] += 1;
        assert_eq!(step.state, problem.describe(&state).unwrap(), "{}", outcome.strategy);
    }
    assert!(problem.is_goal(&state).unwrap());
    assert_eq!(outcome.optimal, Optimal::Yes, "{}", outcome.strategy);
}

#[test]
fn pruning_leaves_a_cheapest_path_of_real_moves() {
    let methods = [Method::Symmetry, Method::MoveOrder, Method::Dominance(HashMap::new())];
    for (name, method) in iproduct!(OPTIMAL, methods) {
        let options = Options::using(name);
        let unpruned = search(Counters::new(3, 2), &options, None).stats.expanded;
        let pruned = search(Counters::new(3, 2), &options, Some(method.clone())).stats.expanded;
        let must_gain = match method {
            Method::Symmetry | Method::Dominance(_) => matches!(name, "bfs" | "ucs"),
            Method::MoveOrder => matches!(name, "ids" | "idastar"),
        };
        assert!(!must_gain || pruned < unpruned, "{name}: {pruned} and {unpruned}");
    }
}

/// Any `--ties` sends a search to the general loop.
#[test]
fn the_general_and_the_specialised_loops_prune_alike() {
    let methods = [Method::Symmetry, Method::MoveOrder, Method::Dominance(HashMap::new())];
    for (name, method) in iproduct!(["bfs", "ucs", "idastar"], methods) {
        let [specialised, general] = [None, Some(Ties::First)]
            .map(|ties| search(Counters::new(3, 3), &Options { ties, ..Options::using(name) }, Some(method.clone())));
        assert_eq!(specialised.solutions, general.solutions, "{name}");
        assert_eq!(specialised.stats.expanded, general.stats.expanded, "{name}");
    }
}

#[test]
fn threads_share_the_heuristic_and_the_pruning_method() {
    let [one, three] = [1, 3].map(|threads| {
        let options = Options { threads: NonZeroUsize::new(threads), ..Options::using("idastar") };
        search(Counters::new(7, 3), &options, Some(Method::MoveOrder))
    });
    assert!(one.stats.expanded > 40_000, "{} are too few for a round to be split", one.stats.expanded);
    assert_eq!((one.solutions, one.stats.expanded), (three.solutions, three.stats.expanded));
}

#[test]
fn only_a_proved_heuristic_gives_a_proof() {
    let watch = Watch::unlimited();
    for (name, is_proved) in iproduct!(["astar", "idastar", "bnb", "aostar"], [false, true]) {
        let options = Options::using(name);
        let mut problem = Counters::new(2, 2);
        let mut heuristic = FirstCounter { top: 2, is_proved };
        let run = Run::new(&mut problem, &options, &watch, "").with_heuristic(&mut heuristic);
        let outcome = Strategy::choose(&options, Kind::Path).unwrap().complete(run).unwrap();
        assert_eq!(outcome.optimal, if is_proved { Optimal::Yes } else { Optimal::IfAdmissible }, "{name}");
    }
}

#[test]
fn overriding_estimate_is_enough_to_guide_a_search() {
    struct Guided(Counters);
    impl Problem for Guided {
        fn facts(&self) -> &Facts {
            self.0.facts()
        }
        fn start(&mut self) -> Result<Option<State>, Halt> {
            self.0.start()
        }
        fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
            self.0.is_goal(state)
        }
        fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
            self.0.successors(state, out)
        }
        fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
            self.0.describe(state)
        }
        fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
            Ok(state.iter().map(|counter| (self.0.top - counter) as Cost).sum())
        }
    }
    let blind = crate::support::solve(&mut Counters::new(3, 4), &Options::using("astar"));
    let guided = crate::support::solve(&mut Guided(Counters::new(3, 4)), &Options::using("astar"));
    assert_eq!((blind.stats.expanded, blind.optimal), (124, Optimal::Yes));
    assert_eq!((guided.stats.expanded, guided.optimal), (12, Optimal::IfAdmissible));
}

#[test]
fn a_problem_that_lacks_what_its_kind_needs_is_an_error() {
    for (kind, method) in
        [(Kind::Game, "as_game"), (Kind::Optimisation, "as_optimisation"), (Kind::Reduction, "as_reducible")]
    {
        let mut graph = Graph::new(vec![vec![(1, 1.0)], vec![]], vec![1]);
        graph.facts.kind = kind;
        let error = solve(&mut graph, &Options::default(), &Watch::unlimited(), None).unwrap_err();
        assert!(error.to_string().contains(method), "{error}");
    }
}

#[test]
fn a_child_search_has_limits_of_its_own() {
    let parent = Watch::unlimited();
    let model: Model = "state int; start 0; goal -1; n -> n + 1; n -> 2 * n + 3 when n < 1000000".parse().unwrap();
    let stop = |name, watch: &Watch| {
        let outcome = solve(&mut *model.problem(None, &parent).unwrap(), &Options::using(name), watch, None).unwrap();
        (outcome.stopped.unwrap(), outcome.stats.expanded)
    };
    for name in ["bfs", "ucs", "dfs", "idastar"] {
        assert_eq!(stop(name, &parent.child(Some(500))), (Limit::Nodes, 500), "{name}");
    }
    let split = stop("idastar", &parent.child(Some(200_000)));
    assert!(split.0 == Limit::Nodes && (200_000..210_000).contains(&split.1), "{split:?}");
    assert_eq!(stop("idastar", &parent.child(Some(200_000))), split);

    let child = parent.child(None);
    let grandchild = child.child(None);
    child.cancel();
    assert_eq!((parent.poll(), grandchild.poll()), (Ok(()), Err(Limit::Cancelled)));
    let sibling = parent.child(None);
    parent.cancel();
    assert_eq!(sibling.poll(), Err(Limit::Cancelled));
}
