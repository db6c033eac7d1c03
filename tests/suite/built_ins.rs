//! The built-in functions that take a function, those of pairs and text, and `match` as a statement.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value as Json, json};
use spacec::{Model, Watch};

use crate::support::command::Folder;
use crate::support::{every_setting, rounds};

/// The value of an expression of `state`, which is 0, as the successor's guard and the answer both work it out.
fn value(declarations: &str, expression: &str) -> Json {
    let text = format!(
        "{declarations}\nstate 0..3; start 0; goal 1 yields \"\"\nconst unused_by_rules = 0\n\
         n -> 1 for shown in [\"{{{expression}}}\"] when n == unused_by_rules yields shown"
    );
    let answers = every_setting().map(|inputs| {
        let model =
            Model::from_text("text", &text, &inputs, &Watch::unlimited()).unwrap_or_else(|it| panic!("{it}\n{text}"));
        json!(model.solve("bfs").unwrap_or_else(|it| panic!("{it}\n{text}")))["answer"].clone()
    });
    answers.into_iter().all_equal_value().unwrap()
}

#[test]
fn a_list_equals_its_sorted_copy_just_when_it_is_in_order() {
    for (items, ascends, descends) in [
        ("[state + 1, 1, 2]", true, false),
        ("[2, state, 1]", false, false),
        ("[1, 1, 1][0..<state]", true, true),
        ("[(2, \"a\"), (1, \"b\"), (state + 1, \"a\")]", false, true),
        ("[-0.0, 0.0, state + 0.5]", true, false),
        ("[{1, 3}, {state + 2}]", true, false),
        ("{2, state, 1}", true, false),
        ("\"cba\"[state..]", false, true),
    ] {
        let declarations = format!("fn items() = {items}");
        let tests = "(list(items()) == sorted(items()), reversed(sorted(items())) != list(items()))";
        assert_eq!(value(&declarations, tests), format!("({ascends}, {})", !descends), "{items}");
    }
    assert_eq!(value("", "[] == sorted([])"), "true");
}

#[test]
fn keys_pairs_and_text() {
    let fruit = "const fruit = [\"pear\", \"Fig\", \"plum\"]; const line = \"x=-3, y=14 2-4 --5\"; enum Side { L, R }";
    for (expression, wanted) in [
        ("(min(fruit, w => len(w)), max(fruit, w => len(w)))", "(\"Fig\", \"pear\")"),
        ("sorted(fruit, w => -len(w) - state)", "[\"pear\", \"plum\", \"Fig\"]"),
        ("sorted(enumerate(fruit), (_, w) => lower(w))[0]", "(1, \"Fig\")"),
        ("max((k * k for k in 0..4), k => (k % 3, 0.5))", "1"),
        ("min(set(1..9), k => abs(k - 4 - state))", "4"),
        ("zip(Side, upper(fruit[1]))", "[(L, \"F\"), (R, \"I\")]"),
        ("sorted((k * 7 % 3, state - k) for k in 0..3)", "[(0, -3), (0, 0), (1, -1), (2, -2)]"),
        ("ints(line)", "[-3, 14, 2, 4, -5]"),
        ("distances(Side, [R], s => [])", "[-1, 0]"),
        ("distances(2..5, [state + 3], k => [k + 1 for _ in 0..0 if k < 5])", "[-1, 0, 1, 2]"),
        ("reachable([fruit[state]], w => [w[min(1, len(w))..]])", "{\"\", \"ar\", \"ear\", \"pear\", \"r\"}"),
        ("len(reachable([(state, 0)], (x, y) => [(x + 1, y), (x, y + 1)][0..<2 * int(x + y < 40)]))", "861"),
    ] {
        assert_eq!(value(fruit, expression), wanted, "{expression}");
    }
}

#[test]
fn traversals_agree_with_breadth_first_search() {
    for seed in 0..rounds(8) as u64 {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let count = [5, 60, 150, 3000][seed as usize % 4];
        let edges = (0..count)
            .map(|_| (0..dice.random_range(1..4)).map(|_| dice.random_range(0..count)).collect_vec())
            .collect_vec();
        let mut far = vec![-1; count];
        let mut queue = std::collections::VecDeque::from([(0, 0), (2, 0)]);
        while let Some((node, distance)) = queue.pop_front() {
            if far[node] < 0 {
                far[node] = distance;
                queue.extend(edges[node].iter().filter(|&&next| next != 1).map(|&next| (next, distance + 1)));
            }
        }
        let declarations = format!("type Node = 0..<{count}; const edges = {edges:?}");
        let arguments = "[state, 2], c => [next for next in edges[c] if next != state + 1]";
        let reached = far.iter().positions(|&distance| distance >= 0).join(", ");
        let both = format!("(reachable({arguments}), distances(Node, {arguments}))");
        assert_eq!(value(&declarations, &both), format!("({{{reached}}}, {far:?})"), "{seed}");
    }
}

#[test]
fn a_match_statement_runs_its_first_arm_that_fits() {
    let function = "fn tally(xs: list of (int, int)): int {\n\
          let total = 0\n\
          for x in xs {\n\
            match x {\n\
              (0, _) => { continue }\n\
              (a, b) when a > b => { total += a; total += b }, (9, 9) => { break }\n\
              (_, b) => {\n match b { 7 => { return -total }; _ => { total += match b { 2 => 100, _ => 0 } } }\n }\n\
            }\n\
          }\n\
          match total { t => { return t } }\n\
        }";
    assert_eq!(value(function, "tally([(state, 5), (3, 1), (1, 2), (9, 9), (5, 1)])"), "104");
    assert_eq!(value(function, "tally([(3, 1), (1, 7)])"), "-4");
}

#[test]
fn mistakes() {
    let with = |line: &str| format!("state 0..3; start 0; goal 3\nn -> n + 1 when n < 3\n{line}\n");
    let folder = Folder::with(&[
        ("sum.space", &with("heuristic = sum([1], x => x)")),
        ("bare.space", &with("heuristic = len(reachable([1], [2]))")),
        ("index.space", &with("heuristic = distances(int, [1], x => [x])[0]")),
        ("outside.space", &with("heuristic = distances(0..2, [state], x => [x + 1])[0]")),
        ("empty.space", &with("heuristic = min(1..state, x => x)")),
        ("arm.space", &with("operator go { match state { 1 => { state = 2 } } }")),
    ]);
    let runs = ["sum", "bare", "index", "outside", "empty", "arm"].map(|name| format!("run {name}.space"));
    insta::assert_snapshot!(folder.transcript(&runs.each_ref().map(String::as_str)));
}
