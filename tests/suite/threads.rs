//! A search that is divided among threads gives what one thread gives.

use crate::support::command::Folder;
use crate::support::lattice::{SEARCHES, folder, lasting};

fn assert_same_on_threads(line: &str, threads: usize) {
    let folder = folder();
    let [alone, together] = [1, threads].map(|threads| lasting(folder.json(&format!("{line} --threads {threads}"))));
    assert!(alone["stats"]["expanded"].as_u64() > Some(80_000), "`{line}` is too small: {}", alone["stats"]);
    assert_eq!(alone, together, "{line}");
}

#[test]
fn threads_find_the_path_and_the_counts_of_one() {
    for (line, threads) in SEARCHES.into_iter().zip([2, 3, 5].into_iter().cycle()) {
        assert_same_on_threads(line, threads);
    }
}

#[test]
fn so_they_do_where_one_thread_has_to_go_on() {
    assert_same_on_threads("run priced.space --strategy astar --set spread=200 --set least=20 --set trust=2", 2);
    assert_same_on_threads("run priced.space --strategy astar --set spread=3 --set side=21", 2);
}

#[test]
fn an_error_on_any_thread_is_that_of_one() {
    let folder = folder();
    let faulty = folder.read("even.space").replace("at[axis] += by", "at[axis] += by + 0 // (sum(at) - 42)");
    folder.write("faulty.space", faulty);
    for strategy in ["bfs", "astar"] {
        let [alone, together] = [1, 3].map(|it| folder.run(&format!("run faulty.space -s {strategy} --threads {it}")));
        assert_eq!((alone.code, &alone.err), (2, &together.err));
    }
}

#[test]
fn layers_that_become_narrow_are_left_to_one_thread() {
    let funnel = "state 0..200000; start 1; goal 200000
        operator fork(k in 0..1) when state < 65536 { state = 2 * state + k }
        operator walk when state >= 131071 and state < 200000 { state += 1 }";
    let folder = Folder::with(&[("funnel.space", funnel)]);
    let [alone, together] = [1, 2].map(|it| lasting(folder.json(&format!("explore funnel.space --threads {it}"))));
    assert_eq!((&alone["states"], &alone), (&200_000.into(), &together));
}

/// `--ties first` is the default order, but takes the general loop. The goals lie in layers that grow, and in some that do not.
#[test]
fn an_early_goal_test_finds_the_same_path_sooner() {
    let tree = "param end = 1; state int; start 1; goal when state == end
        n -> 3 * n + k for k in -1..1 when n < 80000
        n -> n + 1000000 when n < 3000000";
    let folder = Folder::with(&[("tree.space", tree)]);
    for (end, is_sooner) in [(1, false), (4, false), (4000, true), (9000, true), (99_999, true), (3_200_000, false)] {
        let run = |options| lasting(folder.json(&format!("run tree.space --set end={end} {options}")));
        let [late, auto] = ["-s bfs", "--heuristic none --threads 1"].map(run);
        let expanded = [&auto, &late].map(|it| it["stats"]["expanded"].as_u64());
        assert_eq!((&auto["path"], expanded[0] < expanded[1]), (&late["path"], is_sooner), "{end}");
        assert_eq!(auto, run("--heuristic none --threads 3"), "{end}");
        assert_eq!(run("-s bfs --goal-test generated"), run("-s bfs --goal-test generated --ties first"), "{end}");
    }
}
