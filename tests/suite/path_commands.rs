//! Path strategies on compiled problems: memory limits, endless spaces, and long rounds of IDA*.

use crate::support::command::Folder;

/// A binary tree of 4,095 states of 16 KB, with one goal at the very end.
const HEAVY_TREE: &str = "
state { node: 1..4095, ballast: array[0..<2000] of int }
start { node: 1, ballast: repeat(0, 2000) }
goal when node == 4095
operator down(side in 0..1) when node < 2048 { node = 2 * node + side }
heuristic = 0
";

/// Every round admits few more paths than the last, so the bound overshoots.
const UNEVEN_STEPS: &str = "
state { x: 0..7, y: 0..7 }
start { x: 0, y: 0 }
goal { x: 7, y: 7 }
operator step(dx in -1..1, dy in -1..1) when abs(dx) + abs(dy) == 1 and x + dx in 0..7 and y + dy in 0..7
  cost 1.0 + (x * 37 + y * 101 + dx * 13) % 29 / 29 {
  x += dx
  y += dy
}
heuristic = 0.2 * (14 - x - y)
";

const ENDLESS: &str = "
state int
start 0
goal -2
n -> n + 1 when n >= 0
0 -> -1 cost 3 | -2 cost 7
-1 -> -2
";

#[test]
fn auto_and_the_hybrids_solve_what_astar_cannot_hold() {
    let folder = Folder::with(&[("tree.space", HEAVY_TREE)]);
    let run = |strategy| folder.json(&format!("run tree.space --memory-limit 60M --strategy {strategy}"));
    assert_eq!(run("astar")["stopped"], "memory");
    let auto = run("auto");
    assert_eq!((&auto["strategy"], &auto["cost"]), (&"idastar".into(), &11.into()));
    for strategy in ["best-dfs --keep 99", "dfs-best --keep 99", "local-best --keep 99"] {
        assert_eq!(run(strategy)["cost"], 11, "{strategy}");
    }
    assert_eq!(run("staged --keep 99 --width 9")["status"], "gave-up");
}

#[test]
fn a_long_idastar_is_the_same_on_any_engine_and_threads() {
    let folder = Folder::with(&[("steps.space", UNEVEN_STEPS)]);
    let run = |options| {
        let mut result = folder.json(&format!("run steps.space --strategy {options}"));
        result["stats"]["seconds"].take();
        result
    };
    let alone = run("idastar --threads 1");
    assert!(alone["stats"]["expanded"].as_u64().unwrap() > 60_000, "{}", alone["stats"]);
    assert_eq!(alone, run("idastar --threads 3 --engine native"));
    assert_eq!(alone, run("idastar --threads 2 --engine interpreter"));
    assert_eq!(alone["path"], run("idastar --ties first")["path"]);
    assert_eq!(alone["cost"], run("ucs")["cost"]);
}

#[test]
fn an_endless_branch_hides_no_path() {
    let folder = Folder::with(&[("endless.space", ENDLESS)]);
    let solutions = folder.json("run endless.space --solutions 2")["solutions"].take();
    assert_eq!([&solutions[0]["cost"], &solutions[1]["cost"]], [4, 7]);
    for strategy in ["anytime", "idastar", "best-dfs --keep 2", "dfs-best", "local-best --keep 2"] {
        assert_eq!(folder.json(&format!("run endless.space --strategy {strategy}"))["cost"], 4, "{strategy}");
    }
}

#[test]
fn runners_up_cost_a_few_searches_however_long_the_path() {
    let folder = Folder::with(&[("steps.space", &UNEVEN_STEPS.replace(".7", ".40").replace(": 7", ": 40"))]);
    let [one, three, trees] = ["ucs", "ucs --solutions 3", "knuth --solutions 3"]
        .map(|options| folder.json(&format!("run steps.space --strategy {options}")));
    let costs = |run: &serde_json::Value| {
        [0, 1, 2].map(|rank| format!("{:.6}", run["solutions"][rank]["cost"].as_f64().unwrap()))
    };
    assert_eq!(costs(&three), costs(&trees));
    let [one, three] = [one, three].map(|run| run["stats"]["expanded"].as_u64().unwrap());
    assert!(three < 6 * one, "{three} expansions against {one}");
}

#[test]
fn names_that_are_numbers_are_ordered_by_size() {
    let folder = Folder::with(&[("a.space", "start 1\ngoal a\n1 -> a | 10 | 9 | 2")]);
    let trace = folder.json("run a.space --strategy bfs --ties name --trace")["trace"].take();
    assert_eq!([1, 2, 3, 4].map(|step| trace[step]["state"].clone()), ["2", "9", "10", "a"]);
}
