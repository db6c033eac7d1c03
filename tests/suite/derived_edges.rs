//! Models at the edges of what can be derived. None may give a wrong answer, a panic or a hang.

use serde_json::Value as Json;

use crate::derived::assert_proved;
use crate::support::command::Folder;

const GUIDED: &str = "--strategy astar --heuristic derived";

fn run(text: &str, options: &str) -> Json {
    Folder::with(&[("p.space", text)]).json(&format!("run p.space {options}"))
}

#[track_caller]
fn assert_agrees_with_ucs(text: &str, all_options: &[&str]) {
    let expected = run(text, "--strategy ucs");
    assert!(expected["status"] == "solved" || expected["status"] == "unsolvable", "{expected}");
    for options in all_options {
        let result = run(text, options);
        assert_eq!((&result["status"], &result["cost"]), (&expected["status"], &expected["cost"]), "{options}: {text}");
    }
}

#[test]
fn degenerate_models_are_solved() {
    for text in [
        "state 3..3\nstart 3\ngoal 3\nn -> n",
        "state 0..3\nstart 0\ngoal 3",
        "state 0..3\nstart 0\ngoal when false\nn -> 3 - n",
        "state 0..3\nstart 0\ngoal 3\nn -> (n + 1) % 4 cost 0",
        "const m = -9223372036854775807 - 1\nstate m..m + 3\nstart m\ngoal when state == m + 3\nn -> n + 1 when n < m + 3",
    ] {
        assert_agrees_with_ucs(text, &[GUIDED, "--strategy any", "--strategy bidirectional"]);
    }
    let empty = "state (list[2] of 0..<0, set of 0..<0, 0..3)\nstart ([], {}, 0)\ngoal (_, _, 3)\n(a, b, n) -> (a, b, n + 1) when n < 3";
    assert_agrees_with_ucs(empty, &[GUIDED, "--strategy any"]);
}

#[test]
fn a_path_whose_cost_overflows_is_still_a_path() {
    for text in [
        "state 0..3\nstart 0\ngoal 3\nn -> n + 1 when n < 3 cost 1e308",
        "state (0..3, float)\nstart (0, 1e308)\ngoal (3, _)\n(n, price) -> (n + 1, price) when n < 3 cost price",
    ] {
        assert_agrees_with_ucs(text, &[GUIDED, "--strategy any"]);
    }
}

#[test]
fn a_float_beside_an_error_is_still_compared_as_a_float() {
    let goal = "goal when (if state > 8 then -items[state + 1] else -float(state)) < -2.5";
    let text = format!("const items = [1.0]\nstate 0..9\nstart 0\n{goal}\nn -> n + 1 when n < 5");
    assert_agrees_with_ucs(&text, &[GUIDED, "--strategy any", "--strategy bidirectional"]);
}

#[test]
fn a_state_whose_goal_test_fails_is_no_solution() {
    let text =
        "const items = [0]\nstate 0..3\nstart 0\ngoal when items[state] == 1 or state == 1\nn -> n + 1 when n < 3";
    for options in ["--strategy ucs", GUIDED, "--strategy any", "--strategy bidirectional"] {
        assert_eq!(run(text, options)["status"], "error", "{options}");
    }
}

#[test]
fn an_error_that_lies_beyond_the_goal_is_not_met() {
    let text = "state (int, 0..3)\nstart (2, 0)\ngoal (_, 3)\n(n, k) -> (n * n, (k + 1) % 4)";
    assert_agrees_with_ucs(text, &[GUIDED]);
    // The greedy search takes the move that is too dear for the others, and overflows there.
    let trap = "
        state { lit: set of 0..<12, n: int, trapped: bool }
        start { lit: {}, n: 2, trapped: false }
        goal when len(lit) == 12
        operator light(i in 0..<12) when i not in lit { lit = lit + {i} }
        operator trap cost 100 { trapped = true }
        operator leap when trapped { n, lit = n ^ 99, set(0..<12) }";
    assert_agrees_with_ucs(trap, &["--heuristic derived"]);
}

#[test]
fn a_huge_value_in_a_branch_that_is_never_taken_does_no_harm() {
    let declarations = "
        enum Tree { Leaf, One(Tree), Two(Tree, Tree) }
        fn grown(levels: int, forks: bool): Tree {
          let tree = Leaf
          for _ in 0..<levels { tree = if forks then Two(tree, tree) else One(tree) }
          return tree
        }
        fn nested() = repeat(repeat(repeat(repeat(0, 1000), 1000), 1000), 1000)";
    for huge in [
        "int(grown(30000, false) == Leaf)",
        "len([grown(60, true)])",
        "len({nested(), nested()})",
        "len(sorted([nested(), nested()]))",
        "len(repeat(n, 13000000))",
        "sum(0..1000000000000)",
    ] {
        let text = format!("{declarations}\nstate 0..9\nstart 0\ngoal 3\nn -> n + 1 + (if n > 7 then {huge} else 0)");
        assert_eq!(run(&text, "--strategy any --memory-limit 200M")["cost"], 3, "{huge}");
    }
}

#[test]
fn an_endless_recursion_in_a_branch_that_is_never_taken_does_no_harm() {
    let endless = "fn endless(n: int): int = if n == 0 then 0 else endless(n + 1)";
    let text = format!("{endless}\nstate 0..9\nstart 0\ngoal 3\nn -> n + 1 + (if n > 7 then endless(n) else 0)");
    assert_eq!(run(&text, "--strategy any")["cost"], 3);
}

#[test]
fn an_endless_count_at_or_beyond_the_goal_is_never_made() {
    let rule = "n -> n + 1 + (if n >= 3 then count(it % 9 == n for it in 0..10 ^ 15) else 0)";
    for start in [0, 3] {
        let text = format!("state 0..9\nstart {start}\ngoal 3\n{rule}");
        for options in ["--strategy any", GUIDED, "--strategy idastar --heuristic derived", "--heuristic derived"] {
            assert_eq!(run(&text, &format!("{options} --time-limit 60"))["cost"], 3 - start, "{options}");
        }
    }
}

#[test]
fn a_very_long_time_limit_is_no_limit() {
    assert_proved(
        &run("state 0..3\nstart 0\ngoal 3\nn -> n + 1 when n < 3", &format!("{GUIDED} --time-limit 1e12")),
        3,
    );
}

#[test]
fn instances_whose_states_differ_in_width_share_nothing() {
    let text = "
        param spare = 1
        state { n: 0..3, rest: array[0..<spare] of int }
        start { n: 0, rest: repeat(0, spare) }
        goal when n == 3
        operator up when n < 3 { n += 1 }";
    let folder = Folder::with(&[("p.space", text), ("lines.jsonl", "{\"spare\": 1}\n{\"spare\": 5}\n")]);
    let out = folder.run(&format!("run p.space --instances lines.jsonl {GUIDED} --threads 1 --format json")).out;
    assert_eq!(out.lines().map(|line| assert_proved(&line.parse().unwrap(), 3)).count(), 2);
}

/// Each operator leads from every value to every other, which is far too many transitions to list.
#[test]
fn a_large_variable_with_unknown_values_is_not_projected_on() {
    let text = "state (0..4095, 0..99, int)\nstart (0, 0, 0)\ngoal (105, _, _)\n\
                (_, _, k) -> ((7 * k + i) % 4096, i, k + 1) for i in 0..99";
    assert_agrees_with_ucs(text, &[GUIDED]);
}
