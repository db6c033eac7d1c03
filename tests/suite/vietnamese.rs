//! `--lang vi`: nothing that it promises is missing from the catalogue, `src/locale/vi.po`.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use itertools::Itertools;
use spacec::Language;
use spacec::search::Strategy;

use crate::support::behaviour::messages;
use crate::support::command::Folder;
use crate::support::files::texts_under;

/// Where the messages that a file of named states can meet are made.
const MAKERS: [&str; 9] = [
    "src/syntax/explain",
    "src/check/named",
    "src/check/outline.rs",
    "src/model/named",
    "src/search/strategy.rs",
    "src/analysis/unsolvable.rs",
    "src/analysis/heuristic.rs",
    "src/analysis/verify/replay.rs",
    "src/data/answers.rs",
];

struct Entry {
    is_pattern: bool,
    english: String,
    vietnamese: String,
}

fn catalogue() -> Vec<Entry> {
    let catalogue = polib::po_file::parse_from_reader(&include_bytes!("../../src/locale/vi.po")[..]).unwrap();
    let entries = catalogue.messages().map(|it| Entry {
        is_pattern: it.msgctxt().is_some(),
        english: it.msgid().into(),
        vietnamese: it.msgstr().unwrap().into(),
    });
    entries.collect()
}

#[test]
fn the_catalogue_has_just_the_phrases_that_the_source_says() {
    let sources = texts_under("src", "rs").into_iter().filter(|(path, _)| !path.ends_with("locale/mod.rs"));
    let phrases = |call: &str| {
        let argument = call.split_once(',').unwrap().1.trim_start();
        if argument.starts_with('[') {
            literals(argument.split_once(']').unwrap().0).collect_vec()
        } else {
            literals(argument).take(1).collect()
        }
    };
    let said: BTreeSet<_> =
        sources.flat_map(|(_, text)| text.split("say!(").skip(1).flat_map(phrases).collect_vec()).collect();
    let listed: BTreeSet<_> = catalogue().into_iter().filter(|it| !it.is_pattern).map(|it| it.english).collect();
    assert_eq!(said.difference(&listed).collect_vec(), [""; 0], "add these to src/locale/vi.po");
    assert_eq!(listed.difference(&said).collect_vec(), [""; 0], "remove these from src/locale/vi.po");
}

#[test]
fn every_translation_keeps_its_slots() {
    let slots = |text: &str| pieces(text).skip(1).step_by(2).map(String::from).collect::<BTreeSet<_>>();
    for Entry { english, vietnamese, .. } in catalogue() {
        assert!(!vietnamese.is_empty() && slots(&vietnamese).is_subset(&slots(&english)), "{english}");
        assert!(english.contains(" similar ") || slots(&english) == slots(&vietnamese), "{english}");
    }
}

#[test]
fn every_message_about_named_states_is_in_the_catalogue() {
    let patterns = catalogue().into_iter().map(|entry| entry.english).join("\n");
    let sources = texts_under("src", "rs")
        .into_iter()
        .filter(|(path, _)| MAKERS.iter().any(|maker| path.ancestors().any(|it| it.ends_with(maker))));
    let is_for_users = |line: &&str| {
        !line.trim_start().starts_with("//")
            && !line.contains("expect(")
            && !line.contains("unreachable!")
            && !line.contains("'\"'")
    };
    let texts = sources.flat_map(|(_, text)| literals(&text.lines().filter(is_for_users).join("\n")).collect_vec());
    let fixed = texts.flat_map(|text| {
        pieces(&text).step_by(2).map(|piece| piece.trim().replace("{{", "{").replace("}}", "}")).collect_vec()
    });
    let is_prose =
        |piece: &String| piece.split(' ').filter(|word| word.bytes().all(|it| it.is_ascii_lowercase())).count() > 3;
    let missing = fixed.filter(|piece| is_prose(piece) && !patterns.contains(piece)).collect_vec();
    assert_eq!(missing, [""; 0], "add these to src/locale/vi.po");
}

#[test]
fn every_faulty_file_of_named_states_is_told_its_mistakes_in_vietnamese() {
    let is_named = |text: &str| {
        !text.lines().any(|line| {
            ["state", "operator", "fn ", "const", "param", "type", "enum"].iter().any(|word| line.starts_with(word))
        })
    };
    let files = texts_under("tests/faulty", "space").into_iter().filter(|(_, text)| is_named(text));
    let lines = files.flat_map(|(_, text)| messages(&text)).flat_map(|found| {
        let texts = found.labels.iter().map(|label| &label.text).chain(&found.help).chain([&found.message]);
        texts.flat_map(|text| text.lines().map(String::from)).collect_vec()
    });
    let lines: BTreeSet<_> = lines.collect();
    assert!(lines.len() > 80, "only {} lines were found", lines.len());
    assert_eq!(untranslated(lines.iter().map(String::as_str)), [""; 0], "add these to src/locale/vi.po");
}

#[test]
fn every_strategy_and_starter_is_described_in_vietnamese() {
    let starters = texts_under("src/cli/new", "space");
    let facts = Strategy::all().flat_map(|it| [it.summary, it.complete, it.optimal, it.memory]);
    let comments = starters.iter().flat_map(|(_, text)| text.lines()).filter(|line| line.starts_with('#'));
    assert_eq!(untranslated(facts.chain(comments)), [""; 0], "add these to src/locale/vi.po");
}

#[test]
fn every_command_speaks_vietnamese() {
    let folder = Folder::with(&[
        (
            "a.space",
            "start cost_\ngoal goal_\ncost_ -> depth cost 2 | yes cost 1\ndepth -> goal_\nheuristic { cost_: 9, _: 0 }\n",
        ),
        ("b.space", "start A\ngoal C\nA -> B 5\nB => C\n"),
        ("c.space", "start A\ngoal C\nA -> B\nC -> A\n"),
        ("s.json", r#"{"path": ["cost_", "goal_"]}"#),
        ("t.csv", "Họ và tên;Đường đi;Chi phí\nAn;cost_ depth goal_;3\nBình;cost_ yes;3\n"),
    ]);
    let lines = [
        "run a.space",
        "run b.space",
        "run c.space -s bfs --trace",
        "run a.space -s bfs --width 2",
        "run a.space --depth x",
        "run a.space --stratgy bfs",
        "run a.space -s dfs --node-limit 0",
        "check a.space",
        "explore a.space",
        "verify a.space s.json",
        "mark a.space t.csv -s ucs",
        "draw a.space --format dot",
        "strategies bfs",
        "play a.space",
        "fmt b.space",
    ];
    let lines = lines.map(|line| format!("{line} --lang vi"));
    assert_snapshot!(folder.transcript(&lines.each_ref().map(String::as_str)));
}

#[test]
fn the_environment_sets_the_language_and_the_option_outranks_it() {
    let folder = Folder::with(&[("a.space", "start A; goal A")]);
    let said = |variable, line| {
        let ran = folder.command(line).env("SPACEC_LANG", variable).output().unwrap();
        String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap()
    };
    assert!(said("vi", "run a.space").contains("Đã giải"));
    assert!(said("vi_VN.UTF-8", "compare a.space -s bfs").contains("Chiến lược"));
    assert!(said("vi", "--lang en run a.space").contains("Solved"));
    assert!(said("fr", "run a.space").contains("SPACEC_LANG is `fr`"));
}

#[test]
fn a_long_list_says_how_many_states_are_left() {
    let moves = (0..31).map(|to| format!("s{to}")).join(" | ");
    let folder = Folder::with(&[("a.space", &format!("start a; goal s0; a -> {moves}"))]);
    assert!(folder.run("run a.space -s bfs --trace --lang vi").out.contains("… còn 1 trạng thái nữa"));
}

fn untranslated<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.filter(|line| Language::Vi.translate(line) == *line).unique().collect()
}

/// The string literals of some Rust.
fn literals(source: &str) -> impl Iterator<Item = String> {
    let mut characters = source.chars().peekable();
    std::iter::from_fn(move || {
        characters.find(|&character| character == '"')?;
        let mut literal = String::new();
        loop {
            match characters.next()? {
                '"' => return Some(literal),
                '\\' if characters.peek() == Some(&'\n') => {
                    while characters.next_if(|it| it.is_whitespace()).is_some() {}
                }
                '\\' => literal.extend(characters.next()),
                character => literal.push(character),
            }
        }
    })
}

/// Fixed text and the names of slots, in turn.
fn pieces(template: &str) -> impl Iterator<Item = &str> {
    let slot_at = |(at, _): (usize, &str)| {
        let name = template[at + 1..].split_once('}')?.0;
        name.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_').then_some([
            at,
            at + 1,
            at + 1 + name.len(),
            at + 2 + name.len(),
        ])
    };
    let cuts = [0].into_iter().chain(template.match_indices('{').filter_map(slot_at).flatten()).chain([template.len()]);
    cuts.tuples().map(|(from, to)| &template[from..to]).collect_vec().into_iter()
}
