//! Files that the checker must accept, and what they come to: inference, conversions, layout and named states.

use serde_json::{Value, json};

use crate::support::command::Folder;

fn run(text: &str, options: &str) -> Value {
    let result = Folder::with(&[("p.space", text)]).json(&format!("run p.space {options}"));
    assert_eq!(result["status"], "solved", "{text}\n{result}");
    result
}

/// Each expression prints as expected, after these declarations.
fn prints(declarations: &str, cases: &[(&str, &str)]) {
    let items: String = cases.iter().map(|(expression, _)| format!("\"{{ {expression} }}\",\n")).collect();
    let result = run(&format!("{declarations}\nstate 0..0\nstart 0\ngoal 0 yields [{items}]"), "");
    for (at, (expression, expected)) in cases.iter().enumerate() {
        assert_eq!(result["answer"][at], *expected, "{expression}");
    }
}

#[test]
fn operators_bind_as_documented() {
    prints(
        "const n = 3",
        &[
            ("-n ^ 2", "-9"),
            ("2 ^ n ^ 2", "512"),
            ("2.0 ^ -1", "0.5"),
            ("7 - n - 1", "3"),
            ("1 + 1..<n * 2", "[2, 3, 4, 5]"),
            ("not n == 4 and false or true", "true"),
            ("0 <= n < 2.5", "false"),
            ("(1 < 2) == true", "true"),
            ("0 < n in [3] != []", "true"),
            ("if n > 0 then 1 else 2 + 10", "1"),
            ("-9223372036854775808", "-9223372036854775808"),
            ("1_000 + 2.5e3", "3500.0"),
        ],
    );
}

#[test]
fn ints_become_floats_and_fields_find_their_order_at_any_depth() {
    let declarations = "
        type Point = { x: float, y: int }
        const ints = [1, 2]
        const flipped = [({ y: 1, x: 2 }, {3})]
        const straight: list of (Point, set of float) = flipped
        fn half(p: Point) = p.x / 2
        fn mean(items: list of int) {
          let total = 0
          let copy = total
          for item in items { total += item / len(items) }
          return (total, copy)
        }
        fn sign(n: int) {
          if n > 0 { return 1 }
          return -0.5
        }";
    prints(
        declarations,
        &[
            ("straight", "[({ x: 2.0, y: 1 }, {3.0})]"),
            ("mean(ints)", "(1.5, 0.0)"),
            ("ints + [0.5]", "[1.0, 2.0, 0.5]"),
            ("half(flipped[0][0])", "1.0"),
            ("[{ a: 1, b: 2 }, { b: 3, a: 0.5 }]", "[{ a: 1.0, b: 2 }, { a: 0.5, b: 3 }]"),
            ("flipped == straight", "true"),
            ("(2.0 in ints, 1.5 in 1..2, 1 in 0.5..1.5, 1.5 in ints)", "(true, true, true, false)"),
            ("(max(1, 2.5), sign(1), index_of(ints, 2.0))", "(2.5, 1.0, 1)"),
            ("match 2.0 { 2 => 1, _ => 0.5 }", "1.0"),
            ("join(ints, \"-\")", "1-2"),
        ],
    );
}

#[test]
fn empty_collections_take_their_type_from_their_use() {
    let declarations = "
        const nothing = []
        fn distinct(items: list of str) {
          let seen = {}
          let kept = []
          for item in items {
            if item not in seen and (kept == [] or last(kept)[0] != \"stop\") { kept += [(item, len(seen))] }
            seen += {item}
          }
          return kept
        }
        fn buckets() {
          let all = repeat([], 2)
          for n in 1..3 { all[n % 2] += [n] }
          return all
        }";
    prints(
        declarations,
        &[
            ("distinct([\"a\", \"b\", \"a\"])", "[(\"a\", 0), (\"b\", 1)]"),
            ("buckets()", "[[2], [1, 3]]"),
            ("(nothing + [1], nothing + [\"a\"], len(nothing), sum(nothing))", "([1], [\"a\"], 0, 0)"),
            ("[[], [[]], [[1]]]", "[[], [[]], [[1]]]"),
        ],
    );
}

#[test]
fn arrays_keep_their_indices_and_types_list_their_values() {
    let declarations = "
        enum Side { Left, Right }
        type Pair = (Side, bool)
        param first = 0
        const days: array[1..3] of int = [10, 20, 30]
        const ways: array[Side] of str = [\"l\", \"r\"]
        const plain: array[first..1] of int = [5, 6]
        fn head(items: list of int) = items[0]";
    prints(
        declarations,
        &[
            ("(days[1], index_of(days, 30), days[2..], days == [10, 20, 30])", "(10, 3, [20, 30], true)"),
            ("(ways[Right], index_of(ways, \"l\"), list(ways)[0])", "(\"r\", Left, \"l\")"),
            ("head(plain)", "5"),
            ("(len(Pair), last(Pair), 3 in int)", "(4, (Right, true), true)"),
        ],
    );
}

#[test]
fn lines_continue_only_where_they_should() {
    let declarations = "
        const road = { to: 1
          cost: 2
          for: 3 }
        const evens = {n
          * 2
          for n in 0..3
          if n > 0}
        const choice = if road.cost > 5
          then {1}
          else {n
            for n in 1..2}; const after = 1
        fn name(n: int) = match n {
          -1 => \"minus\"
          m
            when m > 0 =>
            \"plus\"
          _ => \"zero\",
        }";
    prints(
        declarations,
        &[
            ("(road.cost, road.for, after)", "(2, 3, 1)"),
            ("(evens, choice)", "({2, 4, 6}, {1, 2})"),
            ("[name(n) for n in -1..1]", "[\"minus\", \"zero\", \"plus\"]"),
        ],
    );
}

#[test]
fn the_type_of_answers_settles_over_all_rules() {
    let text = "state 0..3\nstart 3\nn -> n - 1 as rest when n > 0 yields [n / 2] + rest\ngoal 0 yields []";
    assert_eq!(run(text, "")["answer"], json!([1.5, 1.0, 0.5]));
    let text = "state 0..3\nstart 3\nn -> each [m for m in 0..<n] as sizes yields 1 + sum(sizes)";
    assert_eq!(run(text, "")["answer"], 8);
}

#[test]
fn a_param_may_leave_its_type_to_the_command_line() {
    let text =
        "param n\nparam walls = []\nparam name = \"\"\nstate 0..0\nstart 0\ngoal 0 yields \"{n} {walls} {name}\"";
    assert_eq!(run(text, "--set n=2.5 --set 'walls=[(1, 2)]' --set name=1+1")["answer"], "2.5 [(1, 2)] 1+1");
}

#[test]
fn named_states_take_formulas_labels_and_answers() {
    let text = "
        param toll = 2
        start 1
        terminal 3 yields 30
        terminal \"-4\" yields len(state)
        split: 1 -> 2 as a, -4 as b cost toll * 1.5 yields a + b
        2 -> 3
        show = \"<{state}>\"";
    let result = run(text, "--set toll=4");
    assert_eq!(
        (&result["cost"], &result["answer"], &result["tree"][0]["operator"]),
        (&json!(7), &json!(32), &json!("split"))
    );
}

#[test]
fn named_states_serve_optimisations_and_games() {
    assert_eq!(run("maximize { a: 1, b: 3, c: -2 }", "")["best"], "b");
    assert_eq!(run("start a\na -> b\nc -> d\nminimize { a: 2, b: 1, _: 0 }", "")["best"], "b");
    let moves_twice = "start a\na -> b\nb -> c | d\npayoff { c: 1, d: 5 }";
    assert_eq!(run(moves_twice, "")["value"], 1);
    assert_eq!(run(&format!("{moves_twice}\nmaximizer a, b"), "")["value"], 5);
    assert_eq!(run("start a\na -> b\npayoff = if max_to_move then -1 else 1", "")["value"], 1);
}

#[test]
fn a_named_start_or_goal_may_be_given_bare_quoted_or_listed() {
    let text = "start a\ngoal b\na -> b cost 9 | \"c d\" cost 2\n\"c d\" -> b cost 3";
    for (options, cost) in [("--start 'c d'", 3), ("--goal 'c d'", 2), ("--goal '\"c d\"'", 2), ("--goal 'b, a'", 0)] {
        assert_eq!(run(text, options)["cost"], cost, "{options}");
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = "# Đường\nstart \"Hà Nội\"\ngoal Huế\n\"Hà Nội\" -> Vinh cost 2 |\n  Huế cost 9\nVinh -> Huế cost 3\n";
    let expected = run(clean, "")["path"].clone();
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        clean.replacen("Hà Nội", "Ha\u{300}\u{a0}No\u{323}\u{302}i", 1).replacen("Huế", "Hue\u{302}\u{301}", 1),
        format!("\u{feff}{}", clean.replace(" -> ", "\t→\u{200b}").trim_end()),
    ] {
        assert_eq!(run(&saved, "")["path"], expected, "{saved:?}");
    }
}
