//! What the command does with the knowledge that it derives from the rules.

mod styles;

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::support::command::Folder;

const TILES: &str = "paths/tiles.space --set tiles=[2,1,6,4,0,8,7,5,3]";
/// The robot takes the balls two at a time, in 3 * 16 - 1 moves. No plain search ends soon.
const GRIPPER: &str = "paths/gripper.space --set balls=16";

fn run(arguments: &str) -> Json {
    Folder::examples().json(&format!("run {arguments}"))
}

fn has_note(result: &Json, words: &str) -> bool {
    result["notes"].as_array().unwrap().iter().any(|note| note.as_str().unwrap().contains(words))
}

fn expanded(result: &Json) -> u64 {
    result["stats"]["expanded"].as_u64().unwrap()
}

#[track_caller]
pub fn assert_proved(result: &Json, cost: impl Into<Json>) {
    assert_eq!((&result["cost"], &result["optimal"]), (&cost.into(), &json!("yes")), "{result}");
}

#[test]
fn auto_proves_its_answer_from_derived_knowledge() {
    for (problem, cost) in [
        (r#"paths/blocks.space --set towers=["DGBFH","AEC"] --set wanted=["CFEDA","BHG"]"#, 9),
        ("paths/hanoi.space --set discs=11 --set pegs=4", 65),
        ("paths/pancakes.space --set order=[3,6,9,4,5,7,2,8,1,0]", 8),
        (GRIPPER, 47),
    ] {
        let result = run(&format!("{problem} --heuristic derived"));
        assert_proved(&result, cost);
        assert!(has_note(&result, "derived a task"), "{result}");
    }
}

#[test]
fn a_small_problem_and_a_named_strategy_derive_nothing() {
    for arguments in ["paths/gripper.space", "paths/gripper.space --strategy astar"] {
        assert!(!has_note(&run(arguments), "derived"), "{arguments}");
    }
}

#[test]
fn named_strategies_take_the_derived_heuristic() {
    let blind = run(&format!("{TILES} --strategy ucs"));
    for strategy in ["astar", "idastar", "anytime"] {
        let result = run(&format!("{TILES} --heuristic derived --strategy {strategy}"));
        assert_proved(&result, 18);
        assert!(5 * expanded(&result) < expanded(&blind), "{result}");
    }
}

#[test]
fn a_heuristic_in_the_file_that_is_called_derived_comes_first() {
    let text = "state 0..3\nstart 0\ngoal 3\nn -> n + 1 when n < 3\nheuristic derived = 3 - state";
    let result = Folder::with(&[("p.space", text)]).json("run p.space --heuristic derived --strategy astar");
    assert!(result["cost"] == 3 && !has_note(&result, "derived"), "{result}");
}

#[test]
fn an_odd_permutation_of_tiles_is_proved_unsolvable() {
    let puzzle = "paths/tiles.space --set side=2 --set tiles=[2,1,3,0] --set target=[1,2,3,0]";
    for options in ["--heuristic derived --strategy astar", "--strategy any", "--strategy bidirectional"] {
        let result = run(&format!("{puzzle} {options}"));
        assert_eq!((&result["status"], &result["optimal"]), (&json!("unsolvable"), &json!("yes")), "{options}");
    }
}

#[test]
fn any_gives_a_valid_plan_and_claims_nothing() {
    let folder = Folder::with(&[("p.space", &Folder::examples().read("paths/parcels.space"))]);
    let result = folder.json("run p.space --strategy any");
    assert!(result["optimal"] == "unknown" && result["cost"].as_u64() >= Some(45) && expanded(&result) < 2000);
    folder.write("plan.json", result.to_string());
    assert_eq!(folder.run("verify p.space plan.json").code, 0);
}

#[test]
fn states_that_cannot_be_analysed_are_still_searched() {
    let text =
        "state list of int\nstart [1]\ngoal when sum(state) == 12\nxs -> xs + [2 * last(xs)] | xs + [last(xs) + 1]";
    let folder = Folder::with(&[("p.space", text)]);
    assert_proved(&folder.json("run p.space --heuristic derived"), 3);
    assert_eq!(folder.json("run p.space --strategy any")["status"], "solved");
    let named = folder.json("run p.space --heuristic derived --strategy astar");
    assert!(named["cost"] == 3 && has_note(&named, "no heuristic could be derived"), "{named}");
}

#[test]
fn bidirectional_searches_typed_states() {
    let result = run("paths/rubik.space --set 'scramble=R U2 B2 R D' --strategy bidirectional");
    assert_proved(&result, 5);
    assert!(result["stats"]["stored"].as_u64() < Some(20_000));
    assert_proved(&run("paths/logistics.space --strategy bidirectional"), run("paths/logistics.space")["cost"].clone());
    // This one outgrows the search that a trace shows.
    assert_proved(&run("paths/hanoi.space --set discs=10 --set pegs=4 --strategy bidirectional"), 49);
}

#[test]
fn bidirectional_says_what_cannot_be_reversed() {
    let many = "state { a: array[0..<20] of 0..1 }\nstart { a: repeat(0, 20) }\n";
    let press = "operator press(i in 0..<20) { a[i] = 1 - a[i] }";
    let copy = "operator copy(i in 1..<20) when a[i] == 1 { a[0] = 1 }";
    let folder = Folder::with(&[
        ("unbounded.space", "state int\nstart 0\ngoal 3\nn -> n + 1"),
        ("goals.space", &format!("{many}goal when a[0] == 1\n{press}\n{copy}")),
        (
            "forgets.space",
            &format!("{many}goal when a == repeat(1, 20)\n{press}\noperator fill {{ a = repeat(1, 20) }}"),
        ),
    ]);
    let lines = ["unbounded", "goals", "forgets"].map(|name| format!("run {name}.space --strategy bidirectional"));
    assert_snapshot!(folder.transcript(&lines.each_ref().map(String::as_str)));
}

#[test]
fn at_a_limit_there_is_a_plan_and_a_bound() {
    let result = run("paths/parcels.space --heuristic derived --node-limit 6000");
    assert_eq!((&result["stopped"], &result["optimal"]), (&json!("nodes"), &json!("unknown")), "{result}");
    let [bound, cost] = ["bound", "cost"].map(|field| result[field].as_u64().unwrap());
    assert!((20..=45).contains(&bound) && cost >= 45, "{result}");
}

#[test]
fn a_second_thread_changes_no_answer() {
    for problem in [GRIPPER, "paths/top_spin.space --set tokens=[3,7,1,9,5,2,8,10,4,6]"] {
        let [alone, together] =
            [1, 2].map(|threads| run(&format!("{problem} --heuristic derived --threads {threads}")));
        assert_eq!((&alone["optimal"], &alone["cost"]), (&json!("yes"), &together["cost"]), "{problem}");
        assert_eq!(alone["path"], together["path"], "{problem}");
    }
}

#[test]
fn instances_that_share_tables_get_the_costs_that_they_get_alone() {
    let orders = ["[3,6,4,5,7,2,8,1,0]", "[8,1,5,0,7,3,6,2,4]", "[0,1,2,3,4,5,6,7,8]", "[2,0,1]"];
    let lines = orders.iter().map(|order| format!("{{\"order\": {order}}}\n")).join("");
    let folder =
        Folder::with(&[("p.space", &Folder::examples().read("paths/pancakes.space")), ("lines.jsonl", &lines)]);
    let command = "run p.space --instances lines.jsonl --heuristic derived --strategy astar --threads 1 --format json";
    let results = folder.run(command).out.lines().map(|line| line.parse::<Json>().unwrap()).collect_vec();
    for (result, order) in results.iter().zip_eq(orders) {
        assert_proved(
            result,
            folder.json(&format!("run p.space --set order={order} --strategy astar"))["cost"].clone(),
        );
    }
    // The start that is a goal would build no more than the first tables for itself.
    let alone = folder.json(&format!("run p.space --set order={} --heuristic derived --strategy astar", orders[2]));
    assert_ne!(results[2]["notes"], alone["notes"]);
}

#[test]
fn a_heuristic_that_overestimates_is_found_out_on_a_hard_problem() {
    // It says nothing of the way to go, and puts the goal much too far from every other state.
    let faulty = "heuristic = if all(place == Store for place in ball) then 0 else 1000";
    let folder = Folder::with(&[("paths/gripper.space", &(Folder::examples().read("paths/gripper.space") + faulty))]);
    let result = folder.json(&format!("run {GRIPPER}"));
    assert_proved(&result, 47);
    assert!(has_note(&result, "the heuristic was not used"), "{result}");
}

#[test]
fn when_memory_runs_out_the_answer_is_still_proved() {
    // A state is so large that few fit, and the rules change only a little of it.
    let text = "
        state { stack: permutation of 0..<11, ballast: array[0..<120] of int }
        start { stack: [9, 1, 5, 0, 7, 3, 10, 6, 2, 8, 4], ballast: repeat(0, 120) }
        goal when all(stack[i] == i for i in 0..<11) and ballast[0] == 0
        operator flip(k in 2..11) { stack[0..<k] = reversed(stack[0..<k]) }";
    let result = Folder::with(&[("p.space", text)]).json("run p.space --memory-limit 60M");
    assert_proved(&result, 12);
    assert!(has_note(&result, "derived a relaxed task"), "{result}");
}
