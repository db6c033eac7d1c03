//! `docs/diagnostics.md` lists exactly the codes in `src/`, and its examples give them.

use std::collections::BTreeSet;

use spacec::search::{Described, Facts, Options, Problem, State, Successors, Word, solve};
use spacec::{Halt, Kind, Value, Watch};

use crate::support::command::Folder;
use crate::support::files::texts_under;
use crate::support::graph::Graph;

const PAGE: &str = include_str!("../../docs/diagnostics.md");

/// Each of these has a test of its own.
const NEED_MORE_THAN_A_FILE: [&str; 5] =
    ["file-too-large", "foreign-state", "bad-option", "fickle-problem", "ranks-differ"];
/// Only a fault in the program, a library or the network brings these about.
const FAULTS: [&str; 3] = ["picture-failed", "cluster-failed", "internal"];
/// Its message is shown only as a part of another, without the code.
const QUOTED: &str = "not-derivable";

/// Each code with its example.
fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGE.lines().filter_map(|line| {
        let (code, rest) = line.strip_prefix("| `")?.split_once("` | ")?;
        Some((code, rest.strip_suffix(" |")?.split_once(" | ")?.1))
    })
}

#[test]
fn each_example_gives_its_code() {
    let is_shown = |code| code != QUOTED && (code != "editor-protocol" || cfg!(feature = "lsp"));
    let examples =
        rows().filter(|(code, _)| !NEED_MORE_THAN_A_FILE.contains(code) && !FAULTS.contains(code) && is_shown(*code));
    let gives =
        |code, said: &str| said.contains(&format!("[{code}]")) || said.contains(&format!("\"code\":\"{code}\""));
    let wrong = examples.map(|(code, example)| (code, run(example))).filter(|(code, said)| !gives(*code, said));
    let wrong: String = wrong.map(|(code, said)| format!("not {code}:\n{said}\n")).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_file_of_over_512_mib_is_too_large() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path("p.space")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_eq!(folder.json("run p.space")["diagnostics"][0]["code"], "file-too-large");
}

#[test]
fn a_negative_weight_is_a_bad_option() {
    let options = Options { weight: Some(-1.0), ..Options::using("astar") };
    let error = solve(&mut Graph::random(0, 3), &options, &Watch::unlimited(), None).unwrap_err();
    assert_eq!(error.code, "bad-option");
}

#[test]
fn a_move_that_is_offered_only_once_makes_a_fickle_problem() {
    struct Fickle(Facts, Option<Word>);
    impl Problem for Fickle {
        fn facts(&self) -> &Facts {
            &self.0
        }
        fn start(&mut self) -> Result<Option<State>, Halt> {
            Ok(Some([0].into()))
        }
        fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
            Ok(state == [1])
        }
        fn successors(&mut self, _: &[Word], out: &mut Successors) -> Result<(), Halt> {
            self.1.take().into_iter().for_each(|next| out.push(1.0, &[next]));
            Ok(())
        }
        fn describe(&mut self, _: &[Word]) -> Result<Described, Halt> {
            Ok(Value::Int(0).into())
        }
    }
    let mut problem = Fickle(Facts::new(Kind::Path, 1), Some(1));
    let error = solve(&mut problem, &Options::using("bfs"), &Watch::unlimited(), None).unwrap_err();
    assert_eq!(error.code, "fickle-problem");
}

fn run(example: &str) -> String {
    let folder = Folder::with(&[]);
    let (mut problem, mut command) = (String::new(), "run p.space".to_string());
    let example = example.replace("\\|", "|").replace('⏎', "\n").replace('␀', "\0");
    let pieces: Vec<_> = example.split('`').collect();
    for window in pieces.windows(3).step_by(2) {
        let (before, text, after) = (window[0].trim(), window[1], window[2].trim());
        if let Some(file) = before.strip_suffix(':') {
            folder.write(file, text);
            if file.starts_with("d.") {
                problem = PAGE.split("```").find_map(|block| block.strip_prefix("space fragment")).unwrap().into();
                command += &format!(" --set d=@{file}");
            }
        } else if let Some(arguments) = text.strip_prefix("spacec ") {
            command = arguments.into();
        } else {
            problem += &text.repeat(after.strip_prefix("× ").map_or(1, |times| times.parse().unwrap()));
        }
    }
    folder.write("p.space", &problem);
    let ran = command
        .strip_suffix(" < p.space")
        .map_or_else(|| folder.run(&command), |line| folder.run_with_input(line, &problem));
    ran.out + &ran.err
}

#[test]
fn the_page_and_the_source_have_the_same_codes() {
    let read = |folder| texts_under(folder, "rs").iter().flat_map(|(_, text)| text.split_whitespace()).collect();
    let (source, syntax): (String, String) = (read("src"), read("src/syntax"));
    let listed: BTreeSet<_> = rows().map(|(code, _)| code).collect();
    let made = ["error(\"", "warning(\"", "ErrorKind(\""].into_iter().flat_map(|maker| words_after(&source, maker));
    // The hints for habits keep their codes in tables.
    let tabled = words_after(&syntax, "(\"").filter(|word| word.contains('-'));
    let unlisted: BTreeSet<_> = made.chain(tabled).filter(|code| !listed.contains(code)).collect();
    assert!(unlisted.is_empty(), "add these to docs/diagnostics.md: {unlisted:?}");
    let stale: Vec<_> = listed.iter().filter(|code| !source.contains(&format!("\"{code}\""))).collect();
    assert!(stale.is_empty(), "remove these from docs/diagnostics.md: {stale:?}");
}

fn words_after<'a>(source: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    let words = source.split(opening).skip(1).filter_map(|rest| Some(rest.split_once("\",")?.0));
    words.filter(|word| word.split('-').all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase())))
}
