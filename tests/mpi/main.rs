//! The command under `mpirun`, against the command alone. `cargo test --features mpi --test mpi` needs Open MPI.

#[allow(dead_code)]
#[path = "../suite/support/command.rs"]
mod command;
#[path = "../suite/support/lattice.rs"]
mod lattice;

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command::{Folder, Ran};
use itertools::Itertools;
use lattice::{SEARCHES, folder, lasting};
use serde_json::Value;

const SPACEC: &str = env!("CARGO_BIN_EXE_spacec");
const ENDLESS: &str = "state int; start 0; goal -1; operator grow(k in 1..4) { state = (4 * state + k) % 1000000007 }";

/// `arguments` are those of `mpirun`. The ranks talk through shared memory.
fn launch(folder: &Folder, arguments: &str) -> Child {
    let mut mpirun = Command::new("mpirun");
    mpirun.args(["--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]);
    mpirun.args(arguments.split_whitespace().map(|word| if word == "spacec" { SPACEC } else { word }));
    mpirun.current_dir(folder.path(".")).env_remove("SPACEC_LANG").stdin(Stdio::null());
    mpirun.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mpirun: Child) -> Ran {
    let done = mpirun.wait_with_output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: done.status.code().unwrap(), out, err }
}

fn on_ranks(folder: &Folder, ranks: usize, line: &str) -> Ran {
    finish(launch(folder, &format!("-n {ranks} spacec {line}")))
}

fn json_on_ranks(folder: &Folder, ranks: usize, line: &str) -> Value {
    let Ran { out, err, .. } = on_ranks(folder, ranks, &format!("{line} --format json"));
    serde_json::from_str(&out).unwrap_or_else(|error| panic!("`{line}`: {error}: {out}{err}"))
}

/// Starts a search that does not end, and signals the rank that was started last once it is dealing with states.
fn signal_a_rank(signal: &str) -> Ran {
    let folder = Folder::with(&[("endless.space", ENDLESS)]);
    let mpirun = launch(&folder, "-n 3 spacec run endless.space --strategy bfs --time-limit 100");
    let read = |path: String| std::fs::read_to_string(path).unwrap();
    let last_rank =
        || Some(read(format!("/proc/{0}/task/{0}/children", mpirun.id())).split_whitespace().nth(2)?.to_owned());
    let pages = |rank: &String| read(format!("/proc/{rank}/statm")).split(' ').nth(1).unwrap().parse::<u64>().unwrap();
    let rank = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(50)))
        .find_map(|()| last_rank().filter(|rank| pages(rank) > 15_000));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", rank.unwrap())]).status().unwrap().success()
    );
    finish(mpirun)
}

#[test]
fn ranks_find_the_path_and_the_counts_of_one_process() {
    let folder = folder();
    let others = ["run even.space --heuristic none", "run even.space --strategy idastar --set side=7 --set seed=2"];
    for (line, ranks) in SEARCHES.into_iter().chain(others).zip([2, 3, 4].into_iter().cycle()).chain([(SEARCHES[0], 1)])
    {
        assert_eq!(lasting(json_on_ranks(&folder, ranks, line)), lasting(folder.json(line)), "{line}");
    }
}

#[test]
fn ranks_find_as_cheap_a_path_where_they_cannot_keep_the_order() {
    let folder = folder();
    for line in ["run priced.space --strategy astar --set spread=3", "run priced.space --set spread=200 --set least=50"]
    {
        assert_eq!(json_on_ranks(&folder, 3, line)["cost"], folder.json(line)["cost"], "{line}");
    }
}

#[test]
fn ranks_send_unbounded_parts_by_content() {
    let words = r#"state str; start ""; goal "aadcbbacd"; operator add(c in ["a", "b", "c", "d"]) { state += c }"#;
    let folder = Folder::with(&[("words.space", words)]);
    let line = "run words.space --strategy bfs";
    assert_eq!(on_ranks(&folder, 3, line).out, folder.run(line).out);
}

#[test]
fn one_rank_prints_and_gives_the_exit_code() {
    let folder = folder();
    folder.write("sides.jsonl", (2..14).map(|side| format!("{{\"side\": {side}}}\n")).join("") + "{\"size\": 1}\n");
    for line in [
        "run even.space --strategy astar --instances sides.jsonl",
        "run even.space --strategy bfs --set hole=1",
        "run even.space --strategy bfs --node-limit 90000",
        "run even.space --heuristic absent",
        "run absent.space",
        "run --absent",
        "strategies",
    ] {
        let (alone, together) = (folder.run(line), on_ranks(&folder, 3, line));
        assert_eq!((alone.code, alone.out), (together.code, together.out), "{line}");
        assert_eq!(alone.err.matches("error[").collect_vec(), together.err.matches("error[").collect_vec(), "{line}");
        assert!(!together.err.contains("ranks-differ"), "{line}");
    }
}

#[test]
fn memory_adds_up() {
    let wide = "state { digits: array[0..<16] of 0..2 ^ 60 }; start { digits: repeat(0, 16) }; goal when digits[0] > 99
        operator raise(at in 0..<3) when digits[at] < 89 { digits[at] += 1 }";
    let folder = Folder::with(&[("wide.space", wide)]);
    let line = "explore wide.space --memory-limit 100M";
    assert_eq!(folder.json(line)["stopped"], "memory");
    let together = json_on_ranks(&folder, 4, line);
    assert_eq!((&together["stopped"], &together["states"]), (&Value::Null, &Value::from(90 * 90 * 90)));
}

#[test]
fn limits_stop_every_rank() {
    let folder = Folder::with(&[("endless.space", ENDLESS)]);
    for (options, limit) in [("-s ucs --time-limit 2", "time"), ("-s bfs --memory-limit 70M", "memory")] {
        assert_eq!(json_on_ranks(&folder, 3, &format!("run endless.space {options}"))["stopped"], limit);
    }
}

#[test]
fn an_interrupt_of_any_rank_is_reported() {
    let Ran { out, err, .. } = signal_a_rank("INT");
    assert!(out.contains("The run was interrupted"), "{out}{err}");
}

#[test]
fn a_rank_that_dies_ends_the_run_without_an_answer() {
    let Ran { code, out, err } = signal_a_rank("KILL");
    assert!(code > 4 && (out.is_empty() || out.contains("interrupted")), "{code}: {out}{err}");
}

#[test]
fn ranks_with_other_files_are_refused() {
    let folder = Folder::with(&[("a/p.space", "start A; goal B; A -> B"), ("b/p.space", "start A; goal B; B -> A")]);
    let ran = finish(launch(&folder, "-n 1 --wdir a spacec run p.space : -n 1 --wdir b spacec run p.space"));
    assert!(ran.code == 2 && ran.err.contains("[ranks-differ]"), "{}", ran.err);
}
