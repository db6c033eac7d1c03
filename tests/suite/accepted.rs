//! Files at the edge of what the checker accepts, and their neighbours just beyond it.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::support::command::Folder;

fn run(text: &str, options: &str) -> Json {
    Folder::with(&[("p.space", text)]).json(&format!("run p.space {options}"))
}

/// The value of an expression, or else the code of the first error.
fn value(declarations: &str, expression: &str) -> Json {
    let result = run(&format!("{declarations}\nstate bool\nstart true\ngoal true yields {expression}"), "");
    result.get("answer").unwrap_or(&result["diagnostics"][0]["code"]).clone()
}

#[test]
fn each_takes_a_list_of_named_states() {
    let trip = "start trip\ngoal ticket yields 1\ntrip -> each [walk, map], ticket as t yields t + 1\n\
                walk -> each [] cost 5\nmap -> each [] cost 2 | ticket cost 9";
    for strategy in ["auto", "andor", "aostar"] {
        let result = run(trip, &format!("--strategy {strategy}"));
        assert_eq!([&result["cost"], &result["answer"], &result["diagnostics"]], [&json!(8), &json!(2), &json!([])]);
    }
    let folder = Folder::with(&[("p.space", trip), ("tree.json", &run(trip, "").to_string())]);
    assert_eq!(folder.json("verify p.space tree.json")["cost"], 8);
    assert_eq!(folder.json("explore p.space")["states"], 4);
    assert_eq!(run("start a\na -> each []", "")["cost"], 1);
    assert_eq!(run("start a\na <-> each []", "")["status"], "error");
}

#[test]
fn a_local_may_hide_what_is_declared_later() {
    for (function, expected) in [
        ("fn f(): int { let far = 2; return far }", json!(12)),
        ("fn f(): int { let (far, near) = (2, 3); return far * near }", json!(16)),
        ("fn f() = sum(far for far in 1..2)", json!(13)),
        ("fn f() = sum(far for n in 1..2 let far = 2 * n)", json!(16)),
        ("fn f(): int { let near = far; let far = near + 1; return far }", json!(21)),
        ("fn f() = sum(n for (far, n) in [(1, 2)])", json!("name-in-use")),
        ("fn f() = match 1 { far => far }", json!("name-in-use")),
        ("fn f(): int { let far = 1; let far = 2; return far }", json!("name-in-use")),
    ] {
        assert_eq!(value(&format!("{function}\nconst far = 10"), "f() + far"), expected, "{function}");
    }
    assert_eq!(value("const n = 3", "sum(n for n in 0..n)"), "name-in-use");
}

#[test]
fn chains_of_and_and_or_are_free() {
    let chain = |link: fn(usize) -> String, sign| (0..3000).map(link).join(sign);
    let test = |condition: String| value(&format!("fn f(n: int) = {condition}"), "[f(2999), f(3000)]");
    assert_eq!(test(chain(|at| format!("n == {at}"), " or ")), json!([true, false]));
    assert_eq!(test(chain(|at| format!("not n + 1 in [{at} + 1]"), " and ")), json!([false, true]));
    assert_eq!(test(chain(|at| format!("if n == {at} or n < 0 then true else "), "") + "false"), "too-deep");
}

#[test]
fn records_are_ranked_in_one_order_of_their_fields() {
    let records = "const a = { x: 1, y: 2 }\nconst b = { y: 1, x: 2 }";
    for unordered in ["a < b", "b >= a", "[a] < [b]", "(0, a) < (0, b)", "min(a, b)", "{ x: 1, y: 2 } < { y: 1, x: 2 }"]
    {
        assert_eq!(value(records, unordered), "bad-operands", "{unordered}");
    }
    for truth in ["a != b", "a < { y: 1, x: 2 }", "{ y: 1, x: 2 } > a", "min({ y: 1, x: 2 }, a) == a", "{a} < {b, a}"] {
        assert_eq!(value(records, truth), true, "{truth}");
    }
}
