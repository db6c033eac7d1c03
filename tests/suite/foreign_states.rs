//! No safe program can crash a model by giving it a state or a move that it did not make.

use itertools::iproduct;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::search::*;
use spacec::{Halt, Model, Watch};

use crate::support::every_setting;

/// States with every kind of part, in every kind of problem.
const MODELS: [&str; 10] = [
    "state 0..4; start 0; goal 4; const far = [4, 3, 2, 1, 0]; n -> n + 1 when n < 4; heuristic = far[state]",
    "start a; goal c; a -> b | c; b -> c; heuristic { a: 1, _: 0 }",
    "start a; terminal c; a -> b, c; b -> c",
    r#"state str; start "a"; goal "abb" yields len(state); s -> s + "b" when len(s) < 4"#,
    "state list of list of int; start [[1]]; goal when len(state) == 3; s -> s + [[len(s), s[0][0]]] when len(s) < 5",
    "state list of int; start [7]; terminal []; s -> s[1..<len(s)], [] when len(s) > 0; [7] -> [1, 2], [3]",
    "enum T { Leaf(0..2), Pair(T, T) }; state (T, bool); start (Leaf(1), true); goal when not state[1]
     (t, b) -> (Pair(t, t), b)",
    "state { order: permutation of 0..4, chosen: set of 0..5, few: list[3] of 0..2 }
     start { order: [0, 1, 2, 3, 4], chosen: {1}, few: [2] }
     operator swap(i in 0..3) { order = order[1..4] + [order[0]] }
     const weight = [5, 4, 3, 2, 1]
     constraint len(chosen) < 6
     minimize = weight[order[0]] + sum(few) + len(chosen)",
    "state (0..10, float); start (10, 0.5); (n, x) -> (n - k, x) for k in 1..3 when k <= n; payoff = 1; heuristic = state[1]",
    r#"state array[0..2] of str; start ["a", "b", "c"]; goal when state[0] == "c"; s -> [s[1], s[2], s[0]]"#,
];

fn problem_of(text: &str, inputs: &spacec::Inputs) -> Box<dyn Problem + Send> {
    let watch = Watch::unlimited();
    Model::from_text("text", text, inputs, &watch).unwrap().problem(None, &watch).unwrap()
}

/// The start, and the states a few moves from it.
fn own_states(problem: &mut dyn Problem) -> Vec<State> {
    let mut states = vec![problem.start().unwrap().unwrap()];
    for next in 0..3 {
        let Some(state) = states.get(next).cloned() else { break };
        let mut moves = Reductions::new(state.len());
        moves.append_from(problem, &state).unwrap();
        states.extend(moves.iter().flat_map(|made| made.states()).map(State::from));
    }
    states
}

/// Puts every question that takes a state, and gives the code of each error.
fn errors(problem: &mut dyn Problem, state: &[Word]) -> Vec<Option<&'static str>> {
    let width = problem.facts().width;
    let tree = Tree { nodes: vec![TreeNode { state: state.into(), reduced: None }] };
    let mut results = vec![
        problem.is_goal(state).map(drop),
        problem.describe(state).map(drop),
        problem.estimate(state).map(drop),
        problem.successors(state, &mut Successors::new(width)),
        Reductions::new(width).append_from(problem, state),
    ];
    let _ = (problem.describe_move(state, Choice(1)), problem.goal_conditions(state), problem.answer(&tree));
    if let Some(fused) = problem.as_fused() {
        results.push(fused.estimated_successors(state, 1e300, &mut Successors::new(width)));
        for depth in [0, 1, 9] {
            let line = &mut state.repeat(4);
            let mut dive = Dive {
                line,
                depth,
                avoids_ancestors: true,
                allowance: 3.0,
                least_refused: 9.0,
                expanded: 0,
                generated: 0,
            };
            let _ = fused.dive(0.0, &mut dive);
        }
    }
    if let Some(game) = problem.as_game() {
        results.extend([game.payoff(state, Player::Max).map(drop), game.value_bounds(state).map(drop)]);
    }
    if let Some(optimisation) = problem.as_optimisation() {
        results.extend([optimisation.objective(state).map(drop), optimisation.is_feasible(state).map(drop)]);
        results.push(optimisation.try_move(&mut state.to_vec(), 0.0, 9.0, 12345).map(drop));
        results.push(optimisation.apply(&mut state.to_vec(), Choice(0)));
    }
    results.into_iter().map(code).collect()
}

fn code<T>(result: Result<T, Halt>) -> Option<&'static str> {
    result.err().map(|halt| if let Halt::Error(error) = halt { error.code } else { panic!("{halt}") })
}

#[test]
fn each_method_takes_a_state_or_all_refuse_it() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let of_others = MODELS.map(|text| own_states(&mut *problem_of(text, &Default::default()))).concat();
    for (text, inputs) in iproduct!(MODELS, every_setting()) {
        let problem = &mut *problem_of(text, &inputs);
        let own = own_states(problem);
        assert!(own.iter().all(|state| !errors(problem, state).contains(&Some("foreign-state"))), "{text}");
        let mut made_up = vec![State::default(), vec![Word::MAX; problem.facts().width].into()];
        for mut state in own.iter().cycle().take(150).cloned() {
            let word = &mut state[rng.random_range(0..own[0].len())];
            *word = if rng.random() { *word ^ 1 << rng.random_range(0..64) } else { rng.random_range(0..40) };
            made_up.push(state);
        }
        let mut refused = 0;
        for state in made_up.iter().chain(&of_others) {
            let errors = errors(problem, state);
            let refusals = errors.iter().filter(|&&code| code == Some("foreign-state")).count();
            assert!(refusals == 0 || refusals == errors.len(), "{text}: {state:?} {errors:?}");
            refused += usize::from(refusals > 0);
        }
        assert!(refused > 20, "{text}");
    }
}

#[test]
fn a_made_up_move_or_tree_is_refused() {
    for text in MODELS {
        let problem = &mut *problem_of(text, &Default::default());
        let start = problem.start().unwrap().unwrap();
        assert_eq!(code(problem.describe_move(&start, Choice(99))), Some("foreign-state"), "{text}");
    }
    let problem = &mut *problem_of(MODELS[3], &Default::default());
    let state = problem.start().unwrap().unwrap();
    let reduced = Some(Application { by: Choice(0), cost: 1.0, children: vec![5] });
    assert_eq!(code(problem.answer(&Tree { nodes: vec![TreeNode { state, reduced }] })), Some("foreign-state"));
}

#[test]
fn a_state_that_was_given_back_to_the_heap_is_refused() {
    let problem = &mut *problem_of(MODELS[6], &Default::default());
    let last = own_states(problem).pop().unwrap();
    let mut moves = Successors::new(last.len());
    // Code that is compiled on first use may keep states, so both entries are used beforehand.
    let start = problem.start().unwrap().unwrap();
    problem.successors(&start, &mut moves).unwrap();
    problem.describe(&last).unwrap();
    moves.clear();
    problem.as_state_heap().unwrap().backtrack(0);
    problem.successors(&last, &mut moves).unwrap();
    assert!(problem.describe(moves.get(0).state).is_ok());
    problem.as_state_heap().unwrap().backtrack(0);
    assert_eq!(code(problem.describe(moves.get(0).state)), Some("foreign-state"));
}

#[test]
fn a_search_lets_in_no_foreign_state() {
    struct Vandal;
    impl PruningMethod for Vandal {
        fn canonicalise(&mut self, state: &mut [Word]) -> Result<(), Halt> {
            state[0] = 1 << 40;
            Ok(())
        }
        fn is_proved(&self) -> bool {
            true
        }
    }
    let watch = Watch::unlimited();
    let problem = &mut *problem_of(MODELS[3], &Default::default());
    let from = Some(Position { state: [1 << 40].into(), player: Player::Max });
    assert_eq!(
        solve(problem, &Options { from, ..Options::default() }, &watch, None).unwrap_err().code,
        "foreign-state"
    );

    let options = Options::default();
    let auto = Strategy::choose(&options, spacec::Kind::Path).unwrap();
    let refusal = auto.complete(Run::new(problem, &options, &watch, "").with_pruning(&mut Vandal)).unwrap_err();
    assert_eq!(refusal.code, "foreign-state");

    let own = Strategy { search: |run| run.problem.describe(&[1 << 40]).map(|_| Conclusion::GaveUp), ..*auto };
    assert_eq!(own.run(problem, &options, &watch, None).unwrap_err().code, "foreign-state");

    assert_eq!(solve(problem, &options, &watch, None).unwrap().status, Status::Solved);
    assert_eq!(code(problem.describe(&[1 << 40])), Some("foreign-state"));
}

#[test]
fn a_planning_task_refuses_foreign_states_and_moves() {
    let text = "(define (domain walk) (:predicates (at ?place) (road ?from ?to))
          (:action go :parameters (?from ?to)
            :precondition (and (at ?from) (road ?from ?to)) :effect (and (not (at ?from)) (at ?to))))
        (define (problem trip) (:domain walk) (:objects a b c)
          (:init (at a) (road a b) (road b c)) (:goal (at c)))";
    let watch = Watch::unlimited();
    let model = Model::from_text("trip.pddl", text, &Default::default(), &watch).unwrap();
    let problem = &mut *model.problem(None, &watch).unwrap();
    let start = problem.start().unwrap().unwrap();
    assert!(problem.describe(&start).is_ok());
    let refusals = [
        problem.describe(&[]).map(drop),
        problem.describe(&[Word::MAX]).map(drop),
        problem.describe_move(&start, Choice(9)).map(drop),
    ];
    assert_eq!(refusals.map(code), [Some("foreign-state"); 3]);
}
