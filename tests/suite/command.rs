//! The command's options, exit codes and care for files and terminals.

use std::io::Read;

use insta::assert_snapshot;
use serde_json::{Value as Json, json};

use crate::support::command::Folder;

const COUNT: &str =
    "param to: int\nparam by = 1\nstate 0..99\nstart 0\ngoal when state == to\nn -> n + by when n < 90\n";
const ENDLESS: &str = "state (int, int)\nstart (0, 0)\ngoal (-1, _)\n(a, b) -> (a + 1, b) | (a, b + 1)\n";

#[test]
fn mistakes_on_the_command_line() {
    assert_snapshot!(Folder::examples().transcript(&[
        "paths/romania.space",
        "run",
        "run paths/romanai.space",
        "run paths",
        "run paths/romania.space --stratgy bfs",
        "run paths/romania.space --strategy astra",
        "run paths/romania.space --strategy bfs --weight 2",
        "run paths/romania.space --strategy bfs --heuristic straight_line",
        "run paths/romania.space --lang fr",
        "run paths/romania.space --memory-limit 500",
        "run paths/romania.space --time-limit soon --format json",
        "run paths/romania.space --output nowhere/route.txt",
        "run paths/romania.space --output route.png",
        "check paths/romania.space --format svg",
        "compare paths/romania.space --strategy bfs,dfs --width 2",
        "compare paths/romania.space --strategy bfs,dfs --heuristic straight_line",
        "play -",
        "play games/caro.space --strategy retrograde --heuristic heuristic",
        "run paths/romania.space --threads 0",
        "run paths/romania.space --output paths",
    ]));
}

#[test]
fn each_status_has_its_words_and_its_exit_code() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run paths/romania.space --strategy greedy",
        "run paths/romania.space --solutions 2",
        "run paths/best_first.space --strategy hill --no-backtrack",
        "run paths/romania.space --strategy astar --node-limit 2",
        "run paths/romania.space --format markdown",
        "run reduction.space --format csv",
        "explore paths/jugs.space",
        "strategies astar",
    ]));
}

#[test]
fn json_has_the_documented_fields() {
    let mut result = Folder::examples().json("run reduction.space --strategy andor");
    assert!(result["stats"].take()["seconds"].is_f64());
    assert_snapshot!(serde_json::to_string_pretty(&result).unwrap());
}

#[test]
fn instances_come_in_order_and_fail_alone() {
    let lines = "{\"to\": 80, \"by\": 2}\n\n{\"to\": 3}\n{\"to\": \"far\"}\n{\"to\"\n{\"to\": 3, \"by\": 2}\n{\"by\": 2}\n{\"to\": 5}\n";
    let folder = Folder::with(&[("count.space", COUNT), ("lines.jsonl", lines)]);
    assert_snapshot!(folder.transcript(&["run count.space --instances lines.jsonl"]));
    folder.run("run count.space --instances lines.jsonl --output results.jsonl");
    let results: Vec<Json> = folder.read("results.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    let column = |field: &str| results.iter().map(|result| result[field].clone()).collect::<Json>();
    assert_eq!(column("line"), json!([1, 3, 4, 5, 6, 7, 8]));
    assert_eq!(column("cost"), json!([40, 3, null, null, null, null, 5]));
}

#[test]
fn output_never_replaces_an_input_or_leaves_a_failure_behind() {
    let files = [
        ("roads.space", include_str!("../../examples/paths/roads.space")),
        ("roads.csv", include_str!("../../examples/paths/roads.csv")),
        ("given.json", "{}"),
        ("old.txt", "old"),
    ];
    let folder = Folder::with(&files);
    for target in ["roads.space", "./roads.csv", "given.json", "old.txt --set origin=@absent"] {
        assert_eq!(folder.run(&format!("run roads.space --data given.json --output {target}")).code, 2, "{target}");
    }
    assert_eq!(folder.run("new --output old.txt").code, 2);
    files.iter().for_each(|&(name, text)| assert_eq!(folder.read(name), text));
    assert_eq!(folder.run("run roads.space --output old.txt").out, "");
    assert_eq!(folder.read("old.txt"), folder.run("run roads.space").out);
    assert_eq!(folder.path("").read_dir().unwrap().count(), files.len());
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let shouting = "param word: str\nstate 0..1\nstart 0\ngoal 1 yields word\nn -> 1\nshow = word\n";
    let folder = Folder::with(&[
        ("a.space", shouting),
        ("a.json", "{\"word\": \"\\u001b[2J\\u009b\\u0007\\r\"}"),
        ("b.space", "start \u{1b}[2J\u{9b} b\u{7}"),
    ]);
    let formats = ["text", "json", "csv", "markdown", "dot", "svg", "html"];
    let runs = formats.map(|format| format!("run a.space --data a.json --trace --format {format}"));
    for line in runs.iter().map(String::as_str).chain(["run b.space", "run b.space --format json", "run \u{1b}"]) {
        let ran = folder.run(line);
        assert!(!(ran.out + &ran.err).contains(|it: char| it.is_control() && it != '\n'), "{line}");
    }
}

#[test]
fn a_line_of_a_megabyte_is_clipped() {
    let folder = Folder::with(&[("a.space", &format!("start a\ngoal b\na -> {0} ) {0}", "b | ".repeat(150_000)))]);
    let ran = folder.run("run a.space");
    assert!(ran.code == 2 && ran.err.len() < 5000, "{} bytes", ran.err.len());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("long.space", "state int\nstart 0\ngoal 20000\nn -> n + 1")]);
    let mut child = folder.command("run long.space --format json").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn limits_still_report_statistics() {
    let folder = Folder::with(&[("endless.space", ENDLESS)]);
    for (option, stopped) in
        [("--time-limit 0.5", "time"), ("--memory-limit 60M", "memory"), ("--node-limit 9", "nodes")]
    {
        let result = folder.json(&format!("run endless.space --strategy bfs {option}"));
        assert_eq!((&result["status"], &result["stopped"]), (&json!("limit"), &json!(stopped)));
        assert!(result["stats"]["expanded"].is_u64());
    }
}

#[test]
fn a_limit_while_showing_a_solution_says_that_there_was_one() {
    let text = "fn spin(): str { while true { } }\nstate bool\nstart true\ngoal true\nshow = spin()";
    let result = Folder::with(&[("spin.space", text)]).json("run spin.space --time-limit 1");
    assert_eq!(result["status"], "limit");
    assert!(result["notes"].to_string().contains("a solution was found"), "{result}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_is_reported_as_a_limit_and_then_kills() {
    use std::os::unix::process::ExitStatusExt;
    let spinning = "param to = 1\nstate int\nstart 0\ngoal when state == to\nn -> n + 1";
    let folder = Folder::with(&[("spin.space", spinning), ("lines.jsonl", "{}\n{\"to\": -1}\n")]);
    let mut child = folder.command("run spin.space --instances lines.jsonl --format json").spawn().unwrap();
    let mut results = serde_json::Deserializer::from_reader(child.stdout.take().unwrap()).into_iter::<Json>();
    // The first result shows that the program is listening.
    assert_eq!(results.next().unwrap().unwrap()["status"], "solved");
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(results.next().unwrap().unwrap()["stopped"], "cancelled");
    assert_eq!(child.wait().unwrap().signal(), Some(2));
}

#[test]
fn the_time_limit_holds_while_standard_input_is_silent() {
    let mut child = Folder::examples().command("run - --time-limit 0.05").spawn().unwrap();
    let _still_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(4));
}

#[test]
fn every_command_that_searches_takes_the_limits_and_the_seed() {
    let folder = Folder::with(&[
        ("a.space", "start a\ngoal c\na -> b\nb -> c\nheuristic = 0"),
        ("a.json", r#"{"path": ["a", "b", "c"]}"#),
    ]);
    for command in ["run a.space", "check a.space", "explore a.space", "verify a.space a.json"] {
        let codes =
            ["1e3", "1"].map(|nodes| folder.run(&format!("{command} --threads 1 --seed 7 --node-limit {nodes}")).code);
        assert_eq!(codes, [0, 4], "{command}");
    }
}

#[test]
fn a_limit_while_loading_has_the_fields_of_any_other() {
    let text = "fn spin(): int { while true { } }\nconst first = spin()\nstate int\nstart first\ngoal 0";
    let result = Folder::with(&[("spin.space", text)]).json("run spin.space --time-limit 0.1");
    let fields = ["status", "strategy", "optimal", "stopped"].map(|field| result.get(field).cloned());
    assert_eq!(fields, [json!("limit"), Json::Null, json!("unknown"), json!("time")].map(Some));
}

#[test]
fn a_dash_is_standard_output_and_strategies_have_their_textbook_names() {
    let run = |options| Folder::examples().run(&format!("run paths/romania.space {options}")).out;
    assert_eq!(run("--strategy A* --output -"), run("--strategy astar"));
    assert!(run("--strategy Dijkstra").contains("Solved by ucs"));
}

#[test]
#[cfg(target_os = "linux")]
fn fmt_keeps_control_codes_from_a_terminal_but_not_from_a_pipe() {
    let text = "start a # \u{1b}[2J\n";
    let folder = Folder::with(&[("a.space", text)]);
    assert_eq!(folder.run_with_input("fmt -", text).out.matches('\u{1b}').count(), 1);
    let line = format!("'{}' fmt - < a.space", env!("CARGO_BIN_EXE_spacec"));
    let mut on_terminal = std::process::Command::new("script");
    let shown = on_terminal.args(["-qc", &line, "/dev/null"]).current_dir(folder.path("")).output().unwrap().stdout;
    assert!(String::from_utf8(shown).unwrap().contains("# \u{fffd}[2J"));
}

#[test]
fn every_starter_is_solved_without_a_warning() {
    let folder = Folder::with(&[]);
    for kind in ["path", "puzzle", "reduction", "optimisation", "game"] {
        let starter = folder.run(&format!("new {kind}")).out;
        for command in ["check -", "run -"] {
            let ran = folder.run_with_input(command, &starter);
            assert!(ran.code == 0 && !ran.err.contains("warning"), "{kind}: {}", ran.err);
        }
    }
}

#[test]
fn help_and_completions_know_the_options() {
    for line in ["run --help", "completions bash"] {
        let ran = Folder::examples().run(line);
        assert!(ran.code == 0 && ran.out.contains("--memory-limit"), "{line}");
    }
}

#[test]
fn a_comparison_shows_what_a_heuristic_gains_and_survives_an_endless_run() {
    let line = "compare paths/tiles.space --set tiles=[2,1,6,4,0,8,7,5,3] --strategy astar,dfs --repeats parent --node-limit 20000";
    let result = Folder::examples().json(&format!("{line} --time-limit 60"));
    let [manhattan, misplaced, dfs] = &result["runs"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!((&manhattan["cost"], &misplaced["cost"], &dfs["status"]), (&json!(18), &json!(18), &json!("limit")));
    assert!(manhattan["stats"]["expanded"].as_u64() < misplaced["stats"]["expanded"].as_u64());
    assert!(manhattan["branching"].as_f64() < misplaced["branching"].as_f64());
}
