//! Whole problems as users write them, with answers worked out by other means.

use serde_json::Value;

use crate::support::command::Folder;

/// A file of `tests/problems/` or `examples/`, any options, and its least cost or its value.
type Known = (&'static str, &'static str, f64);

#[test]
fn paths() {
    assert_solved(&[
        ("word_ladder", "", 4.0),
        ("knight", "--set n=5", 4.0),
        ("knight", "--set n=4 --set 'walls={(2, 3)}'", 2.0),
        ("water_sort", "", 7.0),
        ("farmer", "", 7.0),
        ("electric_car", "", 4.75),
        ("blocks", "", 8.0),
        ("pegs", "", 13.0),
        ("ski", "", 12.0),
        ("align", "", 5.0),
        ("paths/rush_hour", "", 8.0),
        ("paths/twenty_four", "--set numbers=[1,5,5,5]", 3.0),
    ]);
}

#[test]
fn reductions() {
    assert_solved(&[
        ("reductions/parsing", "", -(0.3 * 0.8 * 0.25 * 0.25 * 0.2_f64).ln()),
        ("counterfeit", "--set coins=3 --set weighings=2", 4.0),
        ("sequents", "", 6.0),
        ("search_tree", "", 193.0),
        ("mastermind", "", 21.0),
        ("reductions/steiner", "", 21.0),
    ]);
}

#[test]
fn optimisations() {
    assert_solved(&[
        ("send_more", "--set 'addends=[\"TO\", \"GO\"]' --set total=OUT --strategy anneal", 0.0),
        ("colouring", "--set colours=3", 3.0),
        ("schedule", "", 23.0),
        ("line_fit", "", 4.2),
        ("factory", "", 36.0),
        ("golomb", "", 11.0),
    ]);
}

#[test]
fn an_optimum_on_curved_constraints_is_reached() {
    let ball = "state array[0..<4] of -2.0..2.0\nfn inside() = sum(x^2 for x in state) <= 1\nconstraint inside()\nmaximize = sum(state)";
    let lens = "state (0.0..9.0, 0.0..9.0)\nstart (4, 1)\nconstraint all((state[0] - c)^2 + state[1]^2 <= 25 for c in [0, 8])\nmaximize = state[1]";
    let can = include_str!("../problems/can.space");
    let least_metal = 300.0 * std::f64::consts::TAU.cbrt();
    let climbs = itertools::iproduct!(["hill", "gradient"], [(can, least_metal), (ball, 2.0), (lens, 3.0)]);
    for (strategy, (text, best)) in climbs.chain(["tabu", "auto"].map(|strategy| (strategy, (can, least_metal)))) {
        let run = Folder::with(&[("a.space", text)]).json(&format!("run a.space --strategy {strategy}"));
        assert!((run["value"].as_f64().unwrap() / best - 1.0).abs() < 1e-6, "{text}: {run}");
    }
}

#[test]
fn a_climb_from_no_start_ends_at_the_top_of_its_slope() {
    let folder =
        Folder::with(&[("a.space", "state (0..20, -5.0..5.0)\nmaximize = -(state[0] - 7)^2 - (state[1] - 1)^2")]);
    for seed in 0..6 {
        let best = folder.json(&format!("run a.space --strategy gradient --seed {seed}"))["best"].take();
        assert!((best[1].as_f64().unwrap() - 1.0).abs() < 1e-4, "{best}");
    }
}

#[test]
fn a_state_that_cannot_be_drawn_needs_a_start() {
    let run = |text: String| Folder::with(&[("a.space", &text)]).json("run a.space --strategy anneal --node-limit 500");
    for ty in ["set of set of 0..2", "list[2] of Shape", "(bool, 1..0)", "2.0..1.0"] {
        let result = run(format!("enum Shape {{ Dot, Disc(0.0..1.0) }}\nstate {ty}\nminimize = 1"));
        let is_refused = result["diagnostics"].as_array().unwrap().iter().any(|it| it["severity"] == "error");
        assert!(is_refused, "{ty}: {result}");
    }
    for item in ["set of set of bool", "1..0", "2.0..1.0"] {
        let result = run(format!("state (list[2] of {item}, bool)\nstart ([], true)\nmaximize = len(state[0])"));
        assert!(result["status"] == "error" || result["value"] == 0, "{item}: {result}");
    }
}

#[test]
fn a_tree_too_dear_to_compare_exactly_is_not_called_optimal() {
    let text = "state int\nstart 99\nterminal 0\n99 -> 60 cost 2 | 60 cost 1\nn -> n - 1, n - 1 when n <= 60";
    for strategy in ["auto", "knuth", "aostar"] {
        let result = Folder::with(&[("a.space", text)]).json(&format!("run a.space --strategy {strategy}"));
        assert_eq!(result["optimal"], "unknown", "{strategy}");
    }
}

#[test]
fn crossing_is_refused_where_only_the_rules_make_states() {
    let folder = Folder::with(&[("a.space", "start a\na -> b\nmaximize { a: 1, b: 2 }")]);
    assert_eq!(
        folder.json("run a.space --strategy genetic --crossover 0.5")["diagnostics"][0]["code"],
        "unused-option"
    );
}

#[test]
fn games() {
    assert_solved(&[
        ("games/kalah", "", 4.0),
        ("grundy", "", -1.0),
        ("chomp", "", 1.0),
        ("ghost", "", 1.0),
        ("hackenbush", "--set depth=3", 1.0),
        ("games/dots_and_boxes", "--set rows=1 --set columns=3", -1.0),
        ("coins_row", "", -5.15),
    ]);
}

#[test]
fn constraints_that_chance_never_meets_are_worked_towards() {
    let queens = "state array[0..<12] of 0..<12
        fn attack(a: int, b: int) = abs(state[a] - state[b]) in {0, b - a}
        constraint not any(attack(a, b) for b in 0..<12 for a in 0..<b)
        minimize = 0";
    let guarded = "state array[0..<12] of 0..20
        constraint all(state[i] < 12 and state[state[i]] == i and state[i] != i for i in 0..<12 if i % 4 == 0)
        constraint sum(state) >= 158 or state[0] > 20
        minimize = 0";
    for text in [queens, guarded] {
        assert_eq!(
            Folder::with(&[("a.space", text)]).json("run a.space --strategy hill")["status"],
            "solved",
            "{text}"
        );
    }
}

#[test]
fn an_answer_may_grow_along_a_long_path() {
    let typed = "state 0..6000\nstart 0\ngoal 6000 yields []\nn -> n + 1 as rest yields [n] + rest";
    let forked = "state (bool, 0..3000)
        start (false, 0)
        terminal (true, 3000) yields []
        (false, _) -> (true, 0) as a, (true, 1) as b yields a + [3000] + [n + 3000 for n in b]
        (true, n) -> (true, n + 1) as rest when n < 3000 yields [n] + rest";
    for text in [typed, forked] {
        let answer = &Folder::with(&[("a.space", text)]).json("run a.space")["answer"];
        assert!(*answer == Value::from_iter(0..6000), "{text}");
    }
}

/// Copies of the rest would take gigabytes.
#[test]
fn recursion_on_a_slice_copies_nothing() {
    let text = r#"param last = 1
        fn total(xs: list of int): int = match xs { [] => 1 // last, [x, ..rest] => x + total(rest) }
        fn mirrored(s: str): bool = match s { [a, ..inner, z] => a == z and mirrored(inner), _ => true }
        state int
        start 30_000
        goal _ yields (total(list(1..state)), mirrored(join(repeat("aba", state), "")))"#;
    let run =
        |options: &str| Folder::with(&[("a.space", text)]).json(&format!("run a.space --memory-limit 1G {options}"));
    for engine in ["--engine native", "--engine interpreter"] {
        assert_eq!(run(engine)["answer"].to_string(), "[450015001,true]");
    }
    assert_eq!(run("--set last=0")["diagnostics"][0]["code"], "division-by-zero");
}

/// The 16,000 states of 16 kB each do not fit the limit.
#[test]
fn depth_first_searches_free_the_lists_that_they_leave() {
    let text = "state { padding: list of int, word: str }
        start { padding: repeat(0, 2000), word: \"\" }
        goal when word == \"bbbbbbbbbbbbb\" yields sum(padding)
        operator add(letter in \"ab\") when len(word) < 13 {
          padding[len(word)] = index_of(\"-ab\", letter)
          word += letter
        }";
    let folder = Folder::with(&[("a.space", text)]);
    for strategy in ["ids", "bnb", "idastar"] {
        let run = folder.json(&format!("run a.space --strategy {strategy} --memory-limit 150M"));
        assert_eq!((&run["answer"], &run["stopped"]), (&26.into(), &Value::Null), "{strategy}");
    }
}

#[test]
fn a_search_ends_at_zero_only_if_nothing_can_be_less() {
    let run = |objective: &str| {
        let text = format!("state array[0..<20] of 0..3\n{objective}");
        let run = Folder::with(&[("a.space", &text)]).json("run a.space --node-limit 30000");
        (run["value"].as_i64().unwrap(), run["optimal"] == "yes", run["stats"]["expanded"].as_u64() < Some(20_000))
    };
    assert_eq!(run("minimize = count(x != 1 for x in state) + sum((x - 1)^2 for x in state)"), (0, true, true));
    assert_eq!(run("minimize = count(x != 1 for x in state) - 1"), (-1, true, true));
    assert_eq!(run("maximize = count(x == 1 for x in state)"), (20, true, true));
}

/// Each engine finds the answer, and no strategy fails or claims another.
fn assert_solved(problems: &[Known]) {
    let folder = Folder::examples();
    for &(name, options, known) in problems {
        let file = if name.contains('/') { format!("{name}.space") } else { format!("../tests/problems/{name}.space") };
        let is_right = |run: &Value| {
            let found = run["cost"].as_f64().or(run["value"].as_f64());
            found.is_some_and(|found| (found - known).abs() <= 1e-3 * known.abs())
        };
        for engine in ["native", "interpreter"] {
            let run = folder.json(&format!("run {file} {options} --engine {engine} --threads 1 --node-limit 20000"));
            assert!(is_right(&run), "{name} on {engine}: {run}");
        }
        let compared = folder.json(&format!("compare {file} {options} --engine interpreter --node-limit 200"));
        for run in compared["runs"].as_array().unwrap() {
            let is_proof = run["optimal"].as_str().is_some_and(|optimal| optimal != "unknown");
            assert!(run["status"] != "error" && (!is_proof || is_right(run)), "{name}: {run}");
        }
    }
}
