//! The formatter keeps meaning and comments, and settles at once.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::diagnostic::Sources;
use spacec::format;
use spacec::syntax::ast::{DeclarationKind, Measure, MeasureBody};
use spacec::syntax::declarations;
use spacec::syntax::token::{TokenKind, Tokens};

use crate::support::mutate::{mutate, space_files};

#[test]
fn the_examples_are_formatted() {
    for (path, text) in space_files("examples") {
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
    let mut texts: Vec<_> = space_files("examples").into_iter().map(|(_, text)| text).collect();
    texts.push(include_str!("untidy.space").into());
    let (mut dice, mut formatted_count) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for round in 0..super::fuzz::rounds(300) {
        let text = &texts[round % texts.len()];
        let text = ruffle(&if round % 3 == 0 { mutate(text, text, &mut dice) } else { text.clone() }, &mut dice);
        let Ok(formatted) = format("ruffled", &text) else { continue };
        formatted_count += 1;
        assert_eq!(meaning(&formatted), meaning(&text), "{text}");
        assert_eq!(comments(&formatted), comments(&text), "{text}");
        assert_eq!(format("formatted", &formatted).unwrap(), formatted, "{text}");
    }
    assert!(formatted_count > 100, "only {formatted_count} texts parsed");
}

/// Adds spaces, comments and now and then a line break.
fn ruffle(text: &str, dice: &mut impl Rng) -> String {
    let (mut ruffled, mut copied) = (String::new(), 0);
    for token in Tokens::new(text) {
        ruffled += &text[copied..token.start as usize];
        ruffled += match (token.kind, dice.random_range(0..300)) {
            (TokenKind::LineBreak, 0..30) => " # after",
            (TokenKind::LineBreak, 30..60) => "\n\n\n   # between\n",
            (_, 0) => "\n",
            (_, 1) => " # within\n                ",
            (_, 2..20) => "   ",
            (_, 20..25) => "\t\u{a0}",
            _ => "",
        };
        ruffled += token.text;
        copied = token.end();
    }
    ruffled
}

/// The AST, printed without its spans.
fn meaning(text: &str) -> String {
    let source = Sources::default().add("text", text);
    let print = |kind| match kind {
        DeclarationKind::Measure(Measure { name, body: MeasureBody::Table(table) }) => {
            format!("{name:?} {:?}", table.entries(&source).collect::<Vec<_>>())
        }
        kind => format!("{kind:?}"),
    };
    let printed: String =
        declarations(&source).map(|(it, _)| format!("{:?} {}\n", it.keyword, print(it.kind))).collect();
    printed.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)).collect()
}

fn comments(text: &str) -> Vec<&str> {
    Tokens::new(text).filter(|token| token.kind == TokenKind::Comment).map(|token| token.text.trim_end()).collect()
}
