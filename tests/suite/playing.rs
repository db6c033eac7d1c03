//! Games and optimisations with known answers, and `spacec play`, through the command.

use serde_json::{Value, json};

use crate::support::command::Folder;

fn run(line: &str) -> Value {
    Folder::examples().json(&format!("run {line}"))
}

fn exact_value(line: &str) -> Value {
    let result = run(line);
    assert_eq!(result["optimal"], "yes", "{line}");
    result["value"].clone()
}

#[test]
fn nim_follows_the_nim_sum() {
    for heaps in [[3, 4, 5], [1, 2, 3], [2, 5, 7], [0, 6, 1]] {
        let result = run(&format!("games/nim.space --set 'heaps={heaps:?}'"));
        let is_won = heaps[0] ^ heaps[1] ^ heaps[2] != 0;
        assert_eq!(result["value"], if is_won { 1 } else { -1 });
        let left = result["path"][1]["state"]["left"].as_array().unwrap();
        assert_eq!(left.iter().fold(0, |sum, heap| sum ^ heap.as_i64().unwrap()) == 0, is_won);
    }
}

#[test]
fn the_first_player_wins_dodgem_on_three_by_three() {
    for strategy in ["auto", "retrograde"] {
        assert_eq!(exact_value(&format!("games/dodgem.space --strategy {strategy}")), 1);
    }
}

#[test]
fn the_longest_rook_ending_is_a_mate_in_sixteen() {
    let result = run("games/rook_ending.space --strategy retrograde");
    assert_eq!((&result["value"], result["path"].as_array().unwrap().len() - 1), (&json!(1), 31));
}

#[test]
fn caro_blocks_an_open_three() {
    let opening = "[(7, 7), (0, 0), (7, 8), (0, 14), (7, 9)]";
    for depth in [2, 3] {
        let result = run(&format!("games/caro.space --set 'opening={opening}' --depth {depth}"));
        let block = result["path"][1]["operator"].as_str().unwrap();
        assert!(["play(7, 6)", "play(7, 10)"].contains(&block), "{block}");
    }
}

#[test]
fn connect_four_endings_have_their_published_values() {
    for (opening, value) in [("7422341735647741166133573473242566", 1), ("5554224333234511764415115", -4)] {
        assert_eq!(exact_value(&format!("games/connect_four.space --set opening={opening}")), value);
    }
}

#[test]
fn optimisers_reach_known_optima() {
    for strategy in ["hill --restarts 50", "anneal", "tabu", "genetic", "exhaustive"] {
        assert_eq!(run(&format!("optimisation/queens.space --strategy {strategy}"))["value"], 0, "{strategy}");
        assert_eq!(run(&format!("optimisation/knapsack.space --strategy {strategy}"))["value"], 90, "{strategy}");
    }
    for (strategy, most) in [("gradient", 1e-10), ("anneal", 1e-2), ("genetic", 1e-2)] {
        let value = run(&format!("optimisation/rosenbrock.space --strategy {strategy}"))["value"].as_f64().unwrap();
        assert!(value < most, "{strategy} reached {value}");
    }
}

#[test]
fn gradient_stops_at_a_bound_and_slides_along_it() {
    let file = "state { x: 1.0..4.0, y: -9.0..9.0 }\nstart { x: 3.0, y: -7.0 }\nminimize = x^2 + (y - 2 * x)^2";
    let result = Folder::with(&[("edge.space", file)]).json("run edge.space --strategy gradient");
    assert_eq!(result["best"]["x"], 1.0);
    assert!((result["best"]["y"].as_f64().unwrap() - 2.0).abs() < 1e-5);
}

#[test]
fn a_depth_limit_is_quick_where_a_position_occurs_at_many_depths() {
    let result = run("games/nim.space --set heaps=[5,6,7] --depth 9 --node-limit 20000");
    assert_eq!((&result["status"], &result["stopped"]), (&json!("solved"), &Value::Null));
}

fn play(line: &str, input: &str) -> String {
    let ran = Folder::examples().run_with_input(&format!("play {line}"), input);
    format!("$ spacec play {line}\n(typed: {input:?})\n{}{}[exit {}]\n\n", ran.err, ran.out, ran.code)
}

#[test]
fn a_person_plays() {
    let sittings = [
        play("games/nim.space --set heaps=[1,3] --time-limit 60", "undo\nhint\n9\n1 3\nundo\ntake(1, 2)\n1\nhint\n"),
        play("games/game_tree.space --as min --strategy alphabeta", "b2\nrestart\nquit\n"),
        play("paths/best_first.space", "hint\nC\nmoves\nundo\nE\nG\nB\n"),
        play("paths/jugs.space --as max", ""),
        play("reduction.space", ""),
    ];
    insta::assert_snapshot!(sittings.concat());
}
