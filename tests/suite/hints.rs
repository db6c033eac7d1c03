//! Advice that leads to what the user meant.

use crate::support::command::Folder;

fn said(text: &str, options: &str) -> String {
    Folder::with(&[("p.space", text)]).json(&format!("run p.space {options}"))["diagnostics"].to_string()
}

#[test]
fn a_habit_gets_the_form_that_keeps_its_meaning() {
    for (line, advice) in [
        ("a, b -> c", "write `c -> a, b`"),
        ("R1: a, b, d -> c cost 2", "write `c -> a, b, d`"),
        ("h(A) = 3", "`heuristic { A: 3, … }`"),
        ("h[\"Hà Nội\"] = 12", "Hà Nội\\\": 12"),
        ("h = { A: 3 }", "`heuristic = formula`"),
        ("f(x) = x + 1", "`fn name"),
        ("A -> B cost 1,200", "write `1200` if the comma marks thousands, or `1.200`"),
        ("heuristic { A: 1,200, B: 0 }", "write `1200` if"),
        ("A -> B cost 1,200,000", "write `1200000`"),
        ("A -> B cost 1,200.5", "write `1200.5`"),
        ("A -> B cost 0,200", "write `0.200`"),
    ] {
        let said = said(&format!("start A\ngoal B\n{line}"), "");
        assert!(said.contains(advice), "{line}: {said}");
    }
}

#[test]
fn the_long_name_of_a_strategy_suggests_its_own() {
    for (given, meant) in [
        ("hill-climbing", "hill"),
        ("Beam_Search", "beam"),
        ("breadth-first", "bfs"),
        ("depth-first-search", "dfs"),
        ("uniform-cost", "ucs"),
        ("simulated-annealing", "anneal"),
    ] {
        let said = said("start A; goal A", &format!("--strategy {given}"));
        assert!(said.contains(&format!("did you mean `{meant}`")), "{said}");
    }
}

#[test]
fn a_missing_file_finds_its_namesake_with_another_extension() {
    let folder = Folder::with(&[("a.space.txt", ""), ("b.space", ""), ("maze.space", "")]);
    assert!(folder.run("run a.space").err.contains("did you mean `a.space.txt`"));
    assert!(folder.run("run maze").err.contains("did you mean `maze.space`"));
}

#[test]
fn a_search_that_only_follows_a_heuristic_warns_that_there_is_none() {
    let warns =
        |more: &str, options| said(&format!("start A; goal B; A -> B; {more}"), options).contains("no-heuristic");
    assert!(warns("", "-s greedy") && warns("", "-s hill") && warns("", "-s beam --width 2"));
    assert!(warns("", "-s astar --heuristic derived") && !warns("heuristic derived = 0", "--heuristic derived"));
    assert!(!warns("heuristic = 0", "-s greedy") && !warns("", "-s greedy --heuristic none") && !warns("", "-s astar"));
}
