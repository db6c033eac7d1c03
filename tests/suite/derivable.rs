//! What `check` says can be derived from the rules.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::command::Folder;

const EXACT: &str = "\
state { a: 0..3, b: 0..3 }
start { a: 0, b: 0 }
goal when a == 3 and b == 3
operator left when a < 3 { a += 1 }
operator right when b < 3 { b += 1 }";

const RELAXED: &str = "\
# The clock has no bound.
state { place: 0..3, clock: int }
start { place: 0, clock: 0 }
goal when place == 3
operator walk when place < 3 and clock < 60 { place += 1; clock += 5 }";

const MANY_GOALS: &str = "\
state { place: 0..1, a: 0..299, b: 0..299 }
start { place: 0, a: 0, b: 0 }
goal when place == 1
operator left when a < 299 { a += 1 }
operator right when b < 299 { b += 1 }
operator leave when a > 0 and b > 0 { place = 1 }";

const FLOAT: &str = "state float\nstart 1.0\ngoal when state > 5.0\nx -> 2.0 * x when x < 9.0";

fn folder() -> Folder {
    Folder::with(&[
        ("exact.space", EXACT),
        ("relaxed.space", RELAXED),
        ("many_goals.space", MANY_GOALS),
        ("float.space", FLOAT),
        ("named.space", "start A; goal B; A -> B"),
    ])
}

#[test]
fn check_says_what_is_derived_or_what_prevents_it() {
    let lines = ["exact", "relaxed", "many_goals", "float", "named"].map(|name| format!("check {name}.space"));
    assert_snapshot!(folder().transcript(&lines.each_ref().map(String::as_str)));
}

#[test]
fn an_obstacle_has_a_place_and_is_no_warning() {
    let folder = folder();
    let result = folder.json("check relaxed.space");
    let derived = &result["derived"];
    let found = json!([derived["exact"], derived["reversible"], derived["obstacle"]["line"], result["diagnostics"]]);
    assert_eq!(found, json!([false, false, 2, []]));
    assert_eq!(folder.run("check float.space").code, 0);
    assert_eq!(folder.json("check exact.space")["derived"]["obstacle"], json!(null));
    assert_eq!(folder.json("check named.space").get("derived"), None);
}

#[test]
fn the_warning_of_no_heuristic_offers_the_derived_one_for_typed_states() {
    let offers =
        |name| folder().run(&format!("run {name}.space --strategy greedy")).err.contains("--heuristic derived");
    assert_eq!([offers("exact"), offers("named")], [true, false]);
}
