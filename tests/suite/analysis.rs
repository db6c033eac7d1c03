//! Mistakes in a model: its heuristics, its lack of a solution, and solutions claimed for it.

use insta::assert_snapshot;
use serde_json::json;
use spacec::Watch;
use spacec::analysis::test_heuristic;

use crate::support::command::Folder;
use crate::support::graph::Graph;

#[test]
fn heuristics_are_judged_as_brute_force_judges_them() {
    for seed in 0..300 {
        let mut graph = Graph::random(seed, 10);
        graph.name_states();
        let (distances, victim) = (graph.distances(), seed as usize % graph.edges.len());
        graph.estimates[victim] += (seed % 3) as f64;
        let h = graph.estimates.clone();
        let admissible = h.iter().zip(&distances).all(|(h, distance)| *h <= distance + 1e-9);
        let mut inner = graph.edges.iter().enumerate().filter(|(from, _)| !graph.goals.contains(from));
        let consistent = inner.all(|(from, edges)| edges.iter().all(|&(to, cost)| h[from] <= cost + h[to] + 1e-9));
        let test = test_heuristic("h", &mut graph, &Default::default(), &Watch::unlimited()).unwrap();
        assert_eq!(
            (test.admissible, test.consistent),
            (Some(admissible), Some(admissible && consistent)),
            "seed {seed}"
        );
    }
}

#[test]
fn check_shows_the_smallest_counterexample() {
    let examples = [
        "check paths/romania.space",
        "check paths/shortest.space",
        "check paths/best_first.space",
        "check games/tictactoe.space",
    ];
    let folder =
        Folder::with(&[("tree.space", "start a\nterminal b, c\na -> b, d\nd -> b, c\nheuristic { a: 2, d: 2, _: 0 }")]);
    assert_snapshot!(Folder::examples().transcript(&examples) + &folder.transcript(&["check tree.space"]));
}

#[test]
fn a_sample_can_refute_a_heuristic_but_not_prove_it() {
    let line = "state int\nstart 0\ngoal 9\nn -> n + 1 | n - 1\nheuristic fair = abs(9 - state)\nheuristic = 2 * abs(9 - state)";
    let tests = Folder::with(&[("line.space", line)]).json("check line.space")["heuristics"].take();
    let verdicts =
        [0, 1].map(|index| json!([tests[index]["exact"], tests[index]["admissible"], tests[index]["consistent"]]));
    assert_eq!(verdicts, [json!([false, null, null]), json!([false, false, false])]);
}

#[test]
fn a_limit_ends_the_sample_but_not_the_verdict() {
    let line = "state int\nstart 0\ngoal 9\nn -> n + 1 | n - 1\nheuristic = 2 * abs(9 - state)";
    let result = Folder::with(&[("line.space", line)]).json("check line.space --node-limit 50");
    let fields = json!([result["status"], result["stopped"], result["heuristics"][0]["admissible"]]);
    assert_eq!(fields, json!(["limit", "nodes", false]));
}

#[test]
fn check_tries_the_rules_of_a_file_without_a_heuristic() {
    let code = |goal: i32| {
        let text = format!("state 0..4\nstart 0\ngoal {goal}\nn -> n + 2");
        Folder::with(&[("a.space", &text)]).json("check a.space")["diagnostics"][0]["code"].clone()
    };
    assert_eq!([code(3), code(4)], [json!("out-of-range"), json!(null)]);
}

#[test]
fn an_unsolvable_problem_says_why() {
    let files = [
        ("apart.space", "start A\ngoal D\nA <-> B\nC -> D"),
        (
            "never.space",
            "state { x: 0..9, y: 0..9 }\nstart { x: 0, y: 0 }\ngoal when x == 4 and y == 3\noperator right when x < 9 { x += 1 }\noperator up when y < 8 { y += 2 }",
        ),
        ("together.space", "state 0..3\nstart 0\ngoal when state > 2 and state % 2 == 0\nn -> n + 1 when n < 3"),
        ("comma.space", "start A\ngoal G\nA -> B, C\nB -> G"),
        ("circle.space", "start p\nterminal t\nR1: p -> t, q\nR2: q -> p"),
    ];
    let lines = files.map(|(name, _)| format!("run {name}"));
    assert_snapshot!(Folder::with(&files).transcript(&lines.each_ref().map(String::as_str)));
}

#[test]
fn what_run_finds_verify_accepts() {
    let examples = Folder::examples();
    for file in [
        "paths/sokoban",
        "paths/maze",
        "paths/ban_do",
        "reductions/integral",
        "reductions/matrix_chain",
        "games/game_tree",
        "games/nim",
        "optimisation/knapsack",
        "optimisation/rosenbrock",
    ] {
        let solution = examples.run(&format!("run {file}.space --format json")).out;
        let ran = examples.run_with_input(&format!("verify {file}.space -"), &solution);
        assert_eq!(ran.code, 0, "{file}: {}", ran.err);
    }
}

#[test]
fn verify_names_the_first_wrong_step() {
    let node = |state: &str, children: &[usize]| json!({ "state": state, "children": children });
    let claims = [
        ("road", json!({ "path": ["A", "B", "C"], "cost": 5 })),
        ("road", json!({ "path": ["B", "C"] })),
        ("road", json!({ "path": ["A", "C"] })),
        ("road", json!({ "path": ["A", "B"] })),
        (
            "road",
            json!({ "path": [{ "state": "A" }, { "state": "B", "cost": 3, "operator": "go" }, { "state": "C" }] }),
        ),
        ("road", json!({ "path": ["A", "B", "C"], "cost": 4 })),
        ("road", json!({ "route": [] })),
        ("tree", json!({ "tree": [node("p", &[1, 2]), node("t", &[]), node("q", &[1])] })),
        ("tree", json!({ "tree": [node("p", &[1, 2]), node("q", &[]), node("t", &[])] })),
        ("tree", json!({ "tree": [node("p", &[1]), node("t", &[])] })),
        ("tree", json!({ "tree": [node("p", &[1, 2]), node("q", &[0]), node("t", &[])] })),
        ("tree", json!({ "tree": [node("p", &[7])] })),
        ("game", json!({ "path": ["A", "B", "x"], "value": 3 })),
        ("game", json!({ "path": ["A", "B", "x"], "value": 5 })),
        ("game", json!({ "path": ["A", "B", "y"], "value": 3 })),
        ("game", json!({ "path": ["A", "c"], "value": 2.5, "optimal": "unknown" })),
        ("game", json!({ "path": ["A", "x"] })),
        ("best", json!({ "best": 6, "value": 36 })),
        ("best", json!({ "best": 6, "value": 37 })),
        ("best", json!({ "best": 5 })),
        ("best", json!({ "best": 8 })),
        ("best", json!({ "best": 10 })),
        ("best", json!({ "best": "six" })),
        ("best", json!({ "path": [0] })),
        ("peak", json!({ "best": "the top" })),
        ("peak", json!({ "best": "sky" })),
        ("wide", json!({ "best": vec![1; 1000] })),
    ];
    let folder = Folder::with(&[
        ("road.space", "start A\ngoal C\ngo: A -> B cost 2\nB -> C cost 3 | A cost 1"),
        ("tree.space", "start p\nterminal t\np -> q, t\nq -> p | t"),
        ("game.space", "start A\nA -> B | c\nB -> x | y\npayoff { x: 3, y: 5, c: 2 }"),
        ("best.space", "state 0..9\nstart 0\nconstraint state != 8\nn -> n + 2 when n < 8\nmaximize = state^2"),
        ("peak.space", "start foot\nfoot -> \"the top\"\nmaximize { foot: 0, _: 9 }"),
        (
            "wide.space",
            "state array[0..<1000] of int\nstart repeat(0, 1000)\noperator up(i in 0..<1000, by in 1..9) { state[i] += by }\nmaximize = state[0]",
        ),
    ]);
    let verdicts = claims.map(|(problem, claim)| {
        folder.write("claim.json", claim.to_string());
        format!("{:.200}\n{}", claim.to_string(), folder.transcript(&[&format!("verify {problem}.space claim.json")]))
    });
    assert_snapshot!(verdicts.concat());
}
