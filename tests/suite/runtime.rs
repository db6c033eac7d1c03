//! The built-in functions keep to the limits of a run, and a run needs no executable memory.

use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::support::command::Folder;

/// The compiler cannot know that `n` is a million.
const DECLARATIONS: &str = r#"
    state { n: int }
    start { n: 1000000 }
    fn text(length: int) = join(repeat("a", length), "")
"#;

/// Waits for a process, and returns the most bytes that Linux saw it hold. The peak that `wait4` gives is no use,
/// since it starts from that of this whole suite.
pub fn peak_memory(child: &mut Child) -> u64 {
    let mut kibibytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            kibibytes = peak.trim().trim_end_matches(" kB").parse().unwrap();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    kibibytes << 10
}

/// Asserts that a goal which would take hours or gigabytes ends at a limit, and in little memory.
#[track_caller]
fn assert_stops(declarations: &str, condition: &str) {
    let folder = Folder::with(&[("a.space", &format!("{DECLARATIONS}\n{declarations}\ngoal when {condition}"))]);
    let command = "run a.space --strategy bfs --memory-limit 100M --time-limit 0.5 --format json";
    let mut child = folder.command(command).spawn().unwrap();
    let peak = peak_memory(&mut child);
    let ran = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&ran.stdout).unwrap();
    assert_eq!(report["status"], "limit", "{condition}: {report}");
    assert!(peak < 200 << 20, "{condition} took {peak} bytes");
}

#[test]
fn functions_of_strings_keep_to_the_limits() {
    assert_stops("", r#"len(grid([text(n // 50)] + repeat("b", n // 5), 1)) == 0"#);
    assert_stops("", r#"len(join(repeat("", n // 5), text(n // 50))) == 0"#);
    assert_stops("", r#"len(join(repeat(text(n // 50), n // 5), "")) == 0"#);
    assert_stops("", r#"len(split(join(repeat(text(n // 1000), 7000), ""), "a")) == 0"#);
    assert_stops("fn has(a: str) = a[0..<len(a) // 2] + \"b\" in a", "has(join(repeat(text(n // 1000), 4000), \"\"))");
}

#[test]
fn printing_keeps_to_the_limits() {
    assert_stops("", r#"len("{repeat(text(n // 50), n // 5)}") == 0"#);
    let name = "A".repeat(20_000);
    assert_stops(&format!("enum Long {{ {name} }}"), &format!(r#"len("{{repeat({name}, n // 5)}}") == 0"#));
}

#[test]
fn comparisons_keep_to_the_limits() {
    // The two lists differ only at their ends. They are constants, so the items share them and take little memory.
    let near = "const NEAR = [repeat(0, 500000) + [last] for last in 1..2]";
    for function in ["sorted", "set", "min", "max"] {
        assert_stops(near, &format!("len({function}([NEAR[i % 2] for i in 0..<n // 10])) == 0"));
    }
}

#[test]
fn storing_a_state_keeps_to_the_limits() {
    let text = "state list of list of int\nstart []\ngoal when len(state) == 1\nall -> repeat(sorted(len(all)..<1000000), 1000000)";
    let report = Folder::with(&[("a.space", text)]).json("run a.space --memory-limit 100M --time-limit 0.5");
    assert_eq!(report["status"], "limit");
}

#[test]
fn the_payloads_of_variants_in_data_are_checked() {
    let text = "enum Thing { Ranked(0..3, bool), Order(permutation of 1..3), Few(list[2] of 0.0..1.0), Inside(Thing) }
        enum Small { Cell(0..3, bool) }
        param thing: Thing = Few([])
        param small: Small = Cell(0, true)
        state bool
        start true
        goal true yields (thing, small)";
    let folder = Folder::with(&[("a.space", text)]);
    for (name, fits, breaks) in [
        ("small", r#"{"Cell":[3,true]}"#, r#"{"Cell":[4,true]}"#),
        ("thing", r#"{"Order":[[3,1,2]]}"#, r#"{"Order":[[3,1,1]]}"#),
        ("thing", r#"{"Few":[[0.5,1.0]]}"#, r#"{"Few":[[0.5,1.5]]}"#),
        ("thing", r#"{"Few":[[]]}"#, r#"{"Few":[[0.5,0.5,0.5]]}"#),
        ("thing", r#"{"Inside":[{"Ranked":[0,false]}]}"#, r#"{"Inside":[{"Ranked":[-1,false]}]}"#),
    ] {
        let run = |json: &str| {
            folder.write("value.json", json);
            folder.json(&format!("run a.space --set {name}=@value.json")).to_string()
        };
        assert!(run(fits).contains(fits), "{}", run(fits));
        assert!(run(breaks).contains("does not fit its declared type"), "{}", run(breaks));
    }
}

#[test]
fn listing_the_values_of_a_type_keeps_to_the_limits() {
    for ty in ["list[1000000] of 0..0", "array[1..10000] of array[1..10000] of 0..0", "set of 1..20"] {
        assert_stops(&format!("type Many = {ty}"), "any(len(value) == -n for value in Many)");
    }
}

/// The filter fails every `mprotect` that asks for executable memory, as systemd's `MemoryDenyWriteExecute` does.
#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn the_interpreter_stands_in_where_executable_memory_is_denied() {
    use std::os::unix::process::CommandExt;

    use libc::*;

    fn deny_executable_memory() -> std::io::Result<()> {
        const PROTECTION: u32 = (std::mem::offset_of!(seccomp_data, args) + 2 * 8) as u32;
        let step = |code: u32, k, skip_unless| sock_filter { code: code as u16, jt: 0, jf: skip_unless, k };
        let mut filter = [
            step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
            step(BPF_JMP | BPF_JEQ, SYS_mprotect as u32, 3),
            step(BPF_LD | BPF_W | BPF_ABS, PROTECTION, 0),
            step(BPF_JMP | BPF_JSET, PROT_EXEC as u32, 1),
            step(BPF_RET, SECCOMP_RET_ERRNO | EPERM as u32, 0),
            step(BPF_RET, SECCOMP_RET_ALLOW, 0),
        ];
        let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: the program outlives the calls, which change only this process.
        let is_set = unsafe {
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0
        };
        if is_set { Ok(()) } else { Err(std::io::Error::last_os_error()) }
    }

    let folder =
        Folder::with(&[("a.space", "state 0..200000\nstart 0\ngoal 200000\nn -> n + 1\nn -> n * 2 when n <= 100000")]);
    for engine in ["", "--engine native"] {
        let mut command = folder.command(&format!("run a.space --strategy bfs --format json {engine}"));
        // SAFETY: the function neither allocates nor takes a lock.
        let ran = unsafe { command.pre_exec(deny_executable_memory) }.output().unwrap();
        assert_eq!(String::from_utf8_lossy(&ran.stderr), "");
        assert_eq!(serde_json::from_slice::<Value>(&ran.stdout).unwrap()["cost"], 23);
    }
}
