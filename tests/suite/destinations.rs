//! Output that loses nothing of the user's, and limits that the system sets.

use crate::support::command::Folder;

const TRIP: &str = "start  a\ngoal b\na->b\n";
#[cfg(target_os = "linux")]
const ENDLESS: &str = "state (int, int)\nstart (0, 0)\ngoal (-1, _)\n(a, b) -> (a + 1, b) | (a, b + 1)\n";

#[test]
fn an_unknown_extension_needs_a_format() {
    let folder = Folder::with(&[("a.space", TRIP)]);
    for line in ["run a.space -o a.docx", "explore a.space -o a.xlsx", "strategies -o a.odt", "new -o a.docx"] {
        let ran = folder.run(line);
        assert!(ran.code == 2 && ran.err.contains("bad-format"), "{line}");
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    for (file, options) in [("a.TXT", ""), ("result", ""), ("a.log", "--format text")] {
        folder.run(&format!("run a.space -o {file} {options}"));
        assert_eq!(folder.read(file), folder.run("run a.space").out);
    }
}

/// Runs a line of the shell, in which `$0` is the command.
#[cfg(unix)]
fn shell(folder: &Folder, line: &str) -> std::process::Output {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_spacec")]).current_dir(folder.path("")).output().unwrap()
}

#[test]
#[cfg(unix)]
fn a_log_behind_a_descriptor_is_added_to() {
    let folder = Folder::with(&[("a.space", TRIP)]);
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();
    for redirection in ["/dev/stdout >> log", "link >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        for command in ["check a.space", "new"] {
            folder.write("log", "earlier\n");
            shell(&folder, &format!("\"$0\" {command} -o {redirection}"));
            assert_eq!(folder.read("log"), format!("earlier\n{}", folder.run(command).out), "{redirection}");
        }
    }
}

#[test]
#[cfg(unix)]
fn hard_links_stay_one_file() {
    for text in ["start a\ngoal b\na->b\n", "start      a\ngoal b\na -> b\n"] {
        let folder = Folder::with(&[("a.space", text)]);
        std::fs::hard_link(folder.path("a.space"), folder.path("b.txt")).unwrap();
        assert!(folder.run("run a.space -o b.txt").err.contains("output-is-input"));
        folder.run("fmt a.space");
        assert_eq!([folder.read("a.space"), folder.read("b.txt")], ["start a\ngoal b\na -> b\n"; 2]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_fit_in_a_small_address_space() {
    let folder = Folder::with(&[("a.space", ENDLESS), ("lines.jsonl", &"{}\n".repeat(8))]);
    for options in ["--node-limit 1e6", "--node-limit 1e5 --instances lines.jsonl"] {
        let ran = shell(&folder, &format!("ulimit -v 200000; \"$0\" run a.space -s bfs --threads 64 {options}"));
        assert_eq!(ran.status.code(), Some(4), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}

/// In a mount namespace of its own, the test lays plain files over the control groups, so no real group is changed.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs unshare, and a control group below the root"]
fn the_default_memory_limit_is_that_of_the_own_control_group() {
    let script = r#"
        root=/sys/fs/cgroup; line=$(grep :memory: /proc/self/cgroup) && root=$root/memory || line=$(grep ^0:: /proc/self/cgroup)
        mount -t tmpfs none $root || exit
        group=$root${line##*:}; limit=80000000; mkdir -p $group
        while [ ${#group} -ge ${#root} ]; do
            echo $limit | tee $group/memory.max > $group/memory.limit_in_bytes
            echo 0 | tee $group/memory.current > $group/memory.usage_in_bytes
            printf 'anon 0\ntotal_rss 0\n' > $group/memory.stat
            group=$(dirname $group); limit=1000000000000
        done
        "$1" run a.space --strategy bfs --node-limit 1e7"#;
    let folder = Folder::with(&[("a.space", ENDLESS), ("mock.sh", script)]);
    let ran = shell(&folder, "unshare -rm sh mock.sh \"$0\"");
    assert!(String::from_utf8_lossy(&ran.stdout).contains("The memory limit was reached"), "{ran:?}");
}
