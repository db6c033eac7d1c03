//! The formatter keeps meaning and comments, and settles at once.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::{Engine, format};

use crate::support::behaviour::{Behaviour, timely_behaviour};
use crate::support::files::texts_under;
use crate::support::mutate::{Sort, mutate, pieces};
use crate::support::rounds;

#[test]
fn the_examples_are_formatted() {
    for (path, text) in texts_under("examples", "space") {
        assert_eq!(format("example", &text).unwrap(), text, "{}", path.display());
    }
}

#[test]
fn an_untidy_file() {
    insta::assert_snapshot!(format("untidy", include_str!("untidy.space")).unwrap());
}

#[test]
fn windows_line_ends_stay() {
    assert_eq!(format("crlf", "start  a # here\r\n\r\n\r\ngoal b").unwrap(), "start a  # here\r\n\r\ngoal b\r\n");
}

#[test]
fn formatting_keeps_meaning_and_comments_and_is_idempotent() {
    let mut texts: Vec<_> = texts_under("examples", "space").into_iter().map(|(_, text)| text).collect();
    texts.push(include_str!("untidy.space").into());
    let (mut dice, mut formatted_count) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for round in 0..rounds(300) {
        let text = &texts[round % texts.len()];
        let text = ruffle(&if round % 3 == 0 { mutate(text, text, &mut dice) } else { text.clone() }, &mut dice);
        let Ok(formatted) = format("ruffled", &text) else { continue };
        formatted_count += 1;
        assert_eq!(lines(&formatted), lines(&text), "{text}");
        if let (Some(after), Some(before)) = (meaning(&formatted), meaning(&text)) {
            assert_eq!(after, before, "{text}");
        }
        assert_eq!(format("formatted", &formatted).unwrap(), formatted, "{text}");
    }
    assert!(formatted_count > 100, "only {formatted_count} texts parsed");
}

/// Adds spaces, comments and now and then a line break.
fn ruffle(text: &str, dice: &mut impl Rng) -> String {
    let (mut ruffled, mut copied) = (String::new(), 0);
    for (sort, piece) in pieces(text) {
        ruffled += &text[copied..piece.start];
        ruffled += match (sort, dice.random_range(0..300)) {
            (Sort::LineBreak, 0..30) => " # after",
            (Sort::LineBreak, 30..60) => "\n\n\n   # between\n",
            (_, 0) => "\n",
            (_, 1) => " # within\n                ",
            (_, 2..20) => "   ",
            (_, 20..25) => "\t\u{a0}",
            _ => "",
        };
        copied = piece.end;
        ruffled += &text[piece];
    }
    ruffled
}

/// What the first few states do, and the codes of the messages.
fn meaning(text: &str) -> Option<(String, Vec<&'static str>)> {
    timely_behaviour(text, Engine::Interpreter).map(Behaviour::meaning)
}

/// The code and the comment of each line, without their spaces.
fn lines(text: &str) -> Vec<String> {
    let lines = text.split(['\n', '\r', ';', '#']).map(|line| line.split_whitespace().collect::<String>());
    lines.filter(|line| !line.is_empty()).collect()
}
