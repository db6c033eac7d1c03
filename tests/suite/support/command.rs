//! Runs the `spacec` binary as a user would.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder in which commands run.
pub struct Folder {
    path: PathBuf,
    _scratch: Option<TempDir>,
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    /// The project's `examples/`, to read only.
    pub fn examples() -> Self {
        Self { path: Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"), _scratch: None }
    }

    /// A new folder with these files in it.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let folder = Self { path: scratch.path().to_owned(), _scratch: Some(scratch) };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Spaces part the arguments, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let pieces = line.split('\'').enumerate();
        let arguments =
            pieces.flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let mut command = Command::new(env!("CARGO_BIN_EXE_spacec"));
        command
            .args(arguments)
            .env_remove("SPACEC_LANG")
            .current_dir(&self.path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let done = child.wait_with_output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: done.status.code().unwrap_or_else(|| panic!("`{line}` crashed: {err}")), out, err }
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        let ran = self.run(&format!("{line} --format json"));
        serde_json::from_str(&ran.out).unwrap_or_else(|error| panic!("`{line}`: {error}: {}{}", ran.out, ran.err))
    }

    /// Each command with what it prints, but for the line of statistics, and its exit code unless that is 0.
    pub fn transcript(&self, lines: &[&str]) -> String {
        let entry = |line: &&str| {
            let Ran { code, out, err } = self.run(line);
            let is_statistics = |line: &str| {
                line.starts_with(|first: char| first.is_ascii_digit())
                    && (line.ends_with(" ms") || line.ends_with(" s"))
            };
            let err: String = err.lines().filter(|line| !is_statistics(line)).map(|line| format!("{line}\n")).collect();
            let code = if code == 0 { String::new() } else { format!("[exit {code}]\n") };
            format!("$ spacec {line}\n{err}{out}{code}\n")
        };
        lines.iter().map(entry).collect()
    }
}
