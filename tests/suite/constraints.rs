//! Backtracking against enumeration, under every option.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use serde_json::{Value as Json, json};
use spacec::analysis::explore;
use spacec::search::{Inference, SolutionCount, VariableOrder};
use spacec::{Model, Options, Outcome, Watch};

use crate::support::command::Folder;
use crate::support::rounds;

const STATES: [&str; 4] = [
    "x: array[0..3] of -1..2, s: set of 0..2",
    "x: permutation of 0..3, s: set of 0..2",
    "x: array[0..3] of 0..2, s: list[2] of 0..2",
    "x: array[0..3] of 1..3, s: set of 0..2, p: (0..1, bool)",
];

const CONSTRAINTS: [&str; 16] = [
    "x[A] != x[B]",
    "x[A] + K <= x[B] or x[B] + K <= x[A]",
    "2 * x[A] + x[B] - x[C] == K",
    "sum(x) <= K + 3 and sum(x) > K",
    "sum(s) + x[A] >= K",
    "count(v == K for v in x) == 1",
    "len(set(x)) == 4",
    "len({x[i] + i for i in 0..2}) == 3",
    "len({x[i] % 2 + x[3] for i in 0..1}) == 2",
    "all(x[i] != x[j] for i in 0..2 for j in i + 1..2)",
    "all(x[i] >= i for i in s)",
    "x[x[A] % 4] != K",
    "x[A] * x[B] + x[C] * len(s) < K + 2",
    "0.5 * x[A] + x[B] / 3 + x[C] < K",
    "len(reachable([0], i => [x[i] % 4])) > 1",
    "any(x[i] == K for i in 0..2) and not K in s",
];

const OBJECTIVES: [&str; 6] = [
    "minimize = 3 * x[A] - 2 * x[B] + x[C] - len(s)",
    "maximize = sum((i + K) * x[i] for i in 0..3) - sum(s)",
    "minimize = sum([[4, 1, 7, 3], [2, 9, 0, 5]][i % 2][x[i] % 4] for i in 0..3)",
    "minimize = max(x[A] + x[B], 2 * x[C] - len(s))",
    "maximize = x[A] * x[B] - abs(x[C] - x[A])",
    "minimize = 0.1 * x[A] - x[B] / 3 + 0.25 * len(s)",
];

fn filled(forms: &[&str], rng: &mut Rng) -> String {
    let form = forms.choose(rng).unwrap().to_string();
    ["A", "B", "C", "K"].into_iter().fold(form, |form, slot| form.replace(slot, &rng.random_range(0..4).to_string()))
}

/// The fields of the state, and its constraints.
fn random_problem(rng: &mut Rng) -> (&'static str, String) {
    let constraints = (0..rng.random_range(1..4)).map(|_| format!("constraint {}\n", filled(&CONSTRAINTS, rng)));
    let constraints = constraints.collect();
    (STATES.choose(rng).unwrap(), constraints)
}

fn run(text: &str, options: &Options) -> Outcome {
    let model: Model = text.parse().unwrap_or_else(|refusal| panic!("{refusal}\n{text}"));
    let watch = Watch::unlimited();
    let outcome = spacec::search::solve(&mut *model.problem(None, &watch).unwrap(), options, &watch, None);
    outcome.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn backtrackings() -> impl Iterator<Item = Options> {
    let inferences = [Inference::None, Inference::Forward, Inference::Arc];
    let settings = inferences.into_iter().cartesian_product([VariableOrder::File, VariableOrder::Fewest]);
    settings.map(|(inference, order)| Options {
        inference: Some(inference),
        variables: Some(order),
        ..Options::using("backtrack")
    })
}

#[test]
fn every_option_finds_just_the_states_that_enumeration_does() {
    for seed in 0..rounds(40) as u64 {
        let (fields, constraints) = random_problem(&mut Rng::seed_from_u64(seed));
        let text = format!("state {{ {fields} }}\n{constraints}");
        let watch = Watch::unlimited();
        let problem = text.parse::<Model>().unwrap_or_else(|refusal| panic!("{refusal}\n{text}")).problem(None, &watch);
        let count = explore(&mut *problem.unwrap(), &Options::default(), &watch).unwrap().states as usize;
        for options in backtrackings().chain([Options::default()]) {
            let all = run(&text, &Options { solutions: Some(SolutionCount::All), ..options.clone() }).solutions;
            let distinct = all.iter().map(ToString::to_string).unique().count();
            assert_eq!([all.len(), distinct], [count; 2], "{options:?}\n{text}");
        }
        assert_eq!(run(&text, &Options::default()).solutions.len(), count.min(1), "{text}");
    }
}

#[test]
fn every_option_finds_the_optimum_that_enumeration_does() {
    let claim = |outcome: Outcome| {
        let result = json!(outcome);
        (
            result["status"].clone(),
            result["optimal"].clone(),
            result["value"].as_f64().map(|value| (value * 1e6).round()),
        )
    };
    for seed in 0..rounds(40) as u64 {
        let rng = &mut Rng::seed_from_u64(seed);
        let (fields, constraints) = random_problem(rng);
        let rest = constraints + &filled(&OBJECTIVES, rng);
        let text = format!("state {{ {fields} }}\n{rest}");
        let truth = claim(run(&text, &Options::using("exhaustive")));
        for options in backtrackings() {
            assert_eq!(claim(run(&text, &options)), truth, "{options:?}\n{text}");
        }
        // With these, the states are too many for `auto` to list.
        let padded = format!("state {{ {fields}, pad: array[0..29] of 0..1 }}\nconstraint sum(pad) == 0\n{rest}");
        assert_eq!(claim(run(&padded, &Options::default())), truth, "{padded}");
    }
}

#[test]
fn the_linear_relaxation_never_hides_an_optimum() {
    for seed in 0..rounds(40) as u64 {
        let rng = &mut Rng::seed_from_u64(seed);
        let mut sum = || (0..5).map(|i| format!("{} * x[{i}]", rng.random_range(-4..10))).join(" + ");
        let relation = ["==", "<=", ">="][seed as usize % 3];
        let rest = format!("constraint {} {relation} 21 and {} <= 30\nmaximize = {}", sum(), sum(), sum());
        let value = |text: String, strategy| json!(run(&text, &Options::using(strategy)))["value"].clone();
        let truth = value(format!("state {{ x: array[0..4] of 0..4 }}\n{rest}"), "exhaustive");
        let padded = format!("state {{ x: array[0..4] of 0..4, pad: array[0..29] of 0..1 }}\n{rest} - sum(pad)");
        assert_eq!(value(padded, "auto"), truth, "{rest}");
    }
}

#[test]
fn neighbourhoods_keep_to_equalities() {
    let text = "state array[0..7] of array[0..7] of 0..1
        constraint all(sum(state[i]) == 1 and sum(state[j][i] for j in 0..7) == 1 for i in 0..7)
        minimize = sum(state[i][j] * state[i + 1][k] * abs(j - (k + 3) % 8) for i in 0..6 for j in 0..7 for k in 0..7)";
    let value = |nodes| -> Json {
        json!(run(text, &Options { node_limit: Some(nodes), ..Options::using("lns") }))["value"].clone()
    };
    assert!(value(30).as_i64() > Some(0) && value(5000) == 0);
}

#[test]
fn what_users_see() {
    let folder = Folder::with(&[
        (
            "map.space",
            "enum Colour { Red, Green }\nstate { a: Colour, b: Colour, c: Colour }\nconstraint a != b and b != c\n",
        ),
        (
            "clash.space",
            "state array[1..4] of 0..3\nconstraint state[4] > 0\nconstraint all(state[i] < state[i + 1] for i in 1..2)\nconstraint state[1] == 2\n",
        ),
        ("best.space", "state { x: 0..2, y: 0..2 }\nconstraint x + y <= 3\nmaximize = 2 * x + y\n"),
        ("past.space", "state array[0..2] of 0..3\nconstraint all(state[i] < state[i + 1] for i in 0..2)\n"),
        ("real.space", "state { x: 0.0..4.0 }\nconstraint x > 1\n"),
        ("wrong.json", r#"{"best": {"a": "Red", "b": "Red", "c": "Green"}}"#),
    ]);
    insta::assert_snapshot!(folder.transcript(&[
        "run map.space --solutions all",
        "run map.space --strategy backtrack --inference forward --variables file --trace",
        "run map.space --strategy backtrack --trace --format dot",
        "check map.space",
        "verify map.space wrong.json",
        "run clash.space",
        "run best.space --strategy backtrack --trace",
        "run past.space",
        "run real.space --strategy backtrack",
    ]));
    assert_eq!(folder.json("run real.space")["status"], "solved");
}
