//! Every example's solution on both engines, and the textbooks' traces.

use insta::assert_snapshot;

use crate::support::command::Folder;

#[test]
fn every_example_has_one_solution_on_both_engines() {
    let examples = Folder::examples();
    insta::glob!("../../examples", "**/*.space", |file| {
        let file = file.strip_prefix(examples.path("").canonicalize().unwrap()).unwrap().to_str().unwrap();
        let line = format!("run {file} --threads 1 {}", effort(file));
        let [native, interpreted] =
            ["native", "interpreter"].map(|engine| examples.run(&format!("{line} --engine {engine}")));
        assert_eq!((native.code, &native.out), (0, &interpreted.out), "{file}: {}", native.err);
        insta::with_settings!({ snapshot_path => "../solutions", prepend_module_to_snapshot => false }, {
            assert_snapshot!("solution", native.out);
        });
    });
}

/// Options that keep a large example quick.
fn effort(file: &str) -> &'static str {
    match file {
        "games/caro.space" => "--depth 1",
        "games/rook_ending.space" => "--depth 3 --strategy alphabeta",
        "paths/parcels.space" => "--set origin=[4,0] --set target=[1,1]",
        "optimisation/rosenbrock.space" => "--node-limit 20000",
        _ => "",
    }
}

#[test]
fn uninformed_traces() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run paths/best_first.space --trace --strategy bfs",
        "run paths/best_first.space --trace --strategy dfs",
        "run paths/best_first.space --trace --strategy ids",
        "run paths/shortest.space --trace --strategy ucs",
    ]));
}

#[test]
fn informed_traces() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run paths/best_first.space --trace --strategy greedy",
        "run paths/best_first.space --trace --strategy hill",
        "run paths/best_first.space --trace --strategy beam --width 2",
        "run paths/shortest.space --trace --strategy astar --repeats none --ties first",
        "run paths/shortest.space --trace --strategy bnb",
        "run paths/shortest.space --trace --strategy idastar",
        "run paths/tiles.space --trace --strategy astar",
    ]));
}

#[test]
fn reduction_and_game_traces() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run reduction.space --trace --strategy andor",
        "run reduction.space --trace --strategy aostar",
        "run games/game_tree.space --trace --strategy minimax",
        "run games/game_tree.space --trace --strategy alphabeta",
    ]));
}

#[test]
fn traces_of_the_strong_searches_and_of_an_optimiser() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run games/game_tree.space --strategy retrograde --trace",
        "run games/game_tree.space --strategy pvs --trace",
        "run optimisation/queens.space --strategy hill --restarts 1 --trace",
    ]));
}

#[test]
fn traces_for_a_report() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run paths/ban_do.space --trace --strategy astar --lang vi",
        "run reduction.space --trace --strategy andor --lang vi",
        "run paths/best_first.space --trace --strategy hill --format markdown",
        "run paths/best_first.space --trace --strategy hill --format csv",
    ]));
}

#[test]
fn an_endless_trace_is_cut_and_says_so() {
    let folder = Folder::with(&[("up.space", "state int\nstart 0\ngoal -1\nn -> n + 1")]);
    let result = folder.json("run up.space --strategy bfs --trace --node-limit 30000");
    assert_eq!((&result["trace_complete"], &result["stats"]["expanded"]), (&false.into(), &30_000.into()));
    assert_eq!(result["trace"].as_array().unwrap().len(), 20_000);
}

#[test]
fn trees_are_printed_in_proportion_to_their_distinct_nodes() {
    let doubling = Folder::examples().run("run reductions/hanoi_reduction.space --set discs=70 --strategy andor").out;
    assert!(doubling.contains(&format!("cost {}", (1_u128 << 70) - 1)), "{doubling}");
    assert!(doubling.lines().count() < 1000);
    let chain = "state 0..5000\nstart 5000\nterminal 0\nn -> n - 1, 0 when n > 0";
    let deep = Folder::with(&[("chain.space", chain)]).run("run chain.space --strategy andor").out;
    assert!(deep.lines().count() > 10_000 && deep.lines().all(|line| line.chars().count() < 100));
}
