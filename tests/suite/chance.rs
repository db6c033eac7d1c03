//! Expected values against exact linear algebra, on small models with cycles, free loops and dead ends.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use serde_json::{Value as Json, json};
use spacec::analysis::{Verdict, verify};
use spacec::{Model, Options, Watch};

use crate::support::command::Folder;
use crate::support::rounds;

/// The states that have moves. The two after them are ends.
const INNER: usize = 4;

/// Each of a move's four outcomes has the chance 1/4.
#[derive(Clone, Copy)]
struct Move {
    cost: i64,
    outcomes: [usize; 4],
}

struct World([Vec<Move>; INNER]);

impl World {
    fn random(seed: u64, is_acyclic: bool) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        Self(std::array::from_fn(|from| {
            let draw = |_| {
                let [a, b] = [(); 2].map(|()| rng.random_range(if is_acyclic { from + 1 } else { 0 }..INNER + 2));
                let share = rng.random_range(1..7);
                Move {
                    cost: rng.random_range(-2..4).max(0),
                    outcomes: std::array::from_fn(|at| if at < share { a } else { b }),
                }
            };
            (0..2 + from % 2).map(draw).collect()
        }))
    }

    fn rules(&self, is_typed: bool) -> String {
        let rule = |(from, at, Move { cost, outcomes }): (usize, usize, &Move)| {
            let parts = match is_typed {
                true => format!("each {outcomes:?} with 1 / 4"),
                false => {
                    outcomes.iter().dedup_with_count().map(|(count, to)| format!("{to} with {count} / 4")).join(", ")
                }
            };
            format!("m{at}: {from} -> {parts} cost {cost}\n")
        };
        let moves = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(from, moves)| moves.iter().enumerate().map(move |(at, it)| (from, at, it)));
        format!("{}start 0\n{}", if is_typed { "state 0..5\n" } else { "" }, moves.map(rule).join(""))
    }

    fn policies(&self) -> impl Iterator<Item = Vec<usize>> + Clone {
        self.0.iter().map(|moves| 0..moves.len()).multi_cartesian_product()
    }

    fn reached(&self, policy: &[usize], from: usize) -> Vec<usize> {
        let step = |states: Vec<usize>, _| {
            let next =
                states.iter().filter(|&&state| state < INNER).flat_map(|&state| self.0[state][policy[state]].outcomes);
            next.chain(states.iter().copied()).unique().collect()
        };
        (0..INNER).fold(vec![from], step)
    }

    /// The mean of what the moves earn from the start, by Cramer's rule. Endless play earns nothing.
    fn expectation(&self, policy: &[usize], quadruple_earning: impl Fn(Move) -> i64) -> f64 {
        let ends = |state| self.reached(policy, state).iter().any(|&end| end >= INNER);
        let mut matrix = vec![vec![0; INNER]; INNER];
        let mut earnings = [0; INNER];
        for from in 0..INNER {
            matrix[from][from] = 4;
            let made = self.0[from][policy[from]];
            made.outcomes.into_iter().filter(|&to| to < INNER && ends(from)).for_each(|to| matrix[from][to] -= 1);
            earnings[from] = quadruple_earning(made);
        }
        let whole = determinant(&matrix);
        matrix.iter_mut().zip(earnings).for_each(|(row, earning)| row[0] = earning);
        determinant(&matrix) as f64 / whole as f64
    }

    /// The first end is the goal, and the other a dead end.
    fn least_cost(&self) -> Option<f64> {
        let is_proper = |policy: &Vec<usize>| {
            self.reached(policy, 0).into_iter().all(|it| self.reached(policy, it).contains(&INNER))
        };
        self.policies().filter(is_proper).map(|policy| self.expectation(&policy, |it| 4 * it.cost)).reduce(f64::min)
    }

    /// The value if Max, who moves in the even states, keeps to one move at the start.
    fn game_value(&self, payoffs: [i64; 2], first: Option<usize>) -> f64 {
        let earning =
            |made: Move| made.outcomes.into_iter().filter(|&to| to >= INNER).map(|end| payoffs[end - INNER]).sum();
        let allowed = self.policies().filter(|policy| first.is_none_or(|first| policy[0] == first));
        let by_max =
            allowed.map(|policy| ([policy[0], policy[2]], self.expectation(&policy, earning))).into_group_map();
        by_max.into_values().filter_map(|values| values.into_iter().reduce(f64::min)).fold(f64::NEG_INFINITY, f64::max)
    }
}

fn determinant(matrix: &[Vec<i64>]) -> i64 {
    let Some((first, rest)) = matrix.split_first() else { return 1 };
    let minor = |column: usize| rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect_vec();
    (0..first.len()).map(|column| [1, -1][column % 2] * first[column] * determinant(&minor(column))).sum()
}

/// Gives the result, which `verify` has accepted.
fn solved(text: &str, strategy: &str) -> Json {
    let model: Model = text.parse().unwrap_or_else(|refusal| panic!("{refusal}\n{text}"));
    let result = json!(model.solve(strategy).unwrap());
    assert_ne!(result["optimal"], "unknown", "{result}\n{text}");
    if result["status"] == "solved" {
        let verdict = verify(&model, &result, &Options::default(), &Watch::unlimited()).unwrap();
        assert!(matches!(verdict, Verdict::Valid(_)), "{verdict:?}\n{result}\n{text}");
    }
    result
}

fn is_near(found: Option<f64>, truth: Option<f64>) -> bool {
    found.zip(truth).map_or(found == truth, |(found, truth)| (found - truth).abs() <= 1e-9 * truth.abs() + 1e-12)
}

#[test]
fn policies_have_the_least_expected_cost() {
    for seed in 0..rounds(300) as u64 {
        let world = World::random(seed, false);
        let truth = world.least_cost();
        let guess = (truth.unwrap_or(9.0) * 0.9).floor();
        let text = format!("{}goal 4\nheuristic {{ 0: {guess}, _: 0 }}", world.rules(seed % 16 == 0));
        for strategy in ["auto", "value-iteration", "laostar"] {
            let result = solved(&text, strategy);
            assert!(is_near(result["cost"].as_f64(), truth), "{truth:?}\n{result}\n{text}");
        }
    }
}

#[test]
fn games_have_the_value_of_the_best_strategies() {
    for seed in 0..rounds(400) as u64 {
        let is_acyclic = seed % 4 == 0;
        let world = World::random(seed, is_acyclic);
        let payoffs = [[3, -2], [1, 4], [-1, -5]][seed as usize % 3];
        let text =
            format!("{}maximizer 0, 2\npayoff {{ 4: {}, _: {} }}", world.rules(seed % 23 == 0), payoffs[0], payoffs[1]);
        let truth = Some(world.game_value(payoffs, None));
        for strategy in &["auto", "minimax", "alphabeta"][..if is_acyclic { 3 } else { 1 }] {
            let result = solved(&text, strategy);
            let first = result["path"][1]["rule"].as_str().map(|rule| rule[1..].parse().unwrap());
            let is_best = first.is_some() && is_near(Some(world.game_value(payoffs, first)), truth);
            assert!(is_near(result["value"].as_f64(), truth) && is_best, "{truth:?}\n{result}\n{text}");
        }
    }
}

#[test]
fn laostar_solves_an_endless_space() {
    let text = "state int; start 0; goal when state >= 30; heuristic = max(30 - state, 0) / 3
        walk: n -> n + 1 cost 2; leap: n -> n + 3 with 0.75, max(n - 1, 0) with 0.25; flee: n -> n - 5 cost 4";
    let cost = solved(text, "laostar")["cost"].as_f64().unwrap();
    let bounded = solved(&text.replace("state int", "state 0..40").replace("cost 4", "when n >= 5 cost 4"), "vi");
    assert!(is_near(Some(cost), bounded["cost"].as_f64()), "{cost} {bounded}");
}

#[test]
fn what_users_see() {
    let bet = "start root\nsafe: root -> sure\nbet: root -> good with 0.25, bad with 0.75\ngood -> g1 | g2\nbad -> b1 | b2\n\
        payoff { sure: 2, g1: 20, g2: 12, b1: 0, b2: 4 }\n";
    let walk = "state 0..2\nstart 0\ngoal 2\nwalk: n -> n + 1 cost 4\njump: n -> 2 with 0.4, 0 with (1 - 0.4)\nheuristic = 4 - 2 * state\n";
    let folder = Folder::with(&[
        ("bet.space", bet),
        ("walk.space", walk),
        ("trap.space", "start a; goal g; a -> g with 0.9, trap with 0.1; trap -> trap\n"),
        ("short.space", "start a; a -> b with 0.5, c with 0.4; payoff { b: 1, c: 0 }\n"),
        ("long.space", "state 0..9; start 0; goal 9; n -> each [n, n + 1, 9] with 0.5\n"),
        ("part.space", "start a; goal b; a -> b with 1, a\n"),
        ("best.space", "state 0..9; start 0; n -> 1 with 1; maximize = state\n"),
        ("half.json", r#"{"policy": [{"state": 0, "operator": "walk"}]}"#),
    ]);
    insta::assert_snapshot!(folder.transcript(&[
        "run bet.space --strategy alphabeta --trace",
        "run bet.space --strategy expectimax",
        "run bet.space --strategy pvs",
        "run walk.space",
        "run walk.space --strategy laostar --heuristic none --trace",
        "run walk.space --format dot",
        "check walk.space",
        "verify walk.space half.json",
        "run trap.space",
        "run short.space",
        "run long.space",
        "run part.space",
        "run best.space",
    ]));
    assert_eq!(folder.json("run bet.space --strategy mcts --node-limit 20000")["path"][1]["rule"], "bet");
}
