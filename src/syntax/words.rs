//! The words of the language.

use crate::text::normal;
use crate::value::{Name, Value};

pub const RESERVED: [&str; 23] = [
    "and", "as", "break", "continue", "cost", "each", "else", "false", "for", "if", "in", "let", "match", "not", "of",
    "or", "require", "return", "then", "true", "when", "while", "yields",
];

macro_rules! keywords {
    ($($keyword:ident $text:literal)*) => {
        /// A word that starts a declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword { $($keyword),* }

        impl Keyword {
            pub const ALL: &[Self] = &[$(Self::$keyword),*];

            pub fn parse(word: &str) -> Option<Self> {
                match word {
                    $($text => Some(Self::$keyword),)*
                    _ => None,
                }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$keyword => $text),* }
            }
        }
    };
}

keywords! {
    Param "param" Const "const" Type "type" Enum "enum" Fn "fn" Require "require" State "state" Start "start"
    Goal "goal" Terminal "terminal" Constraint "constraint" Operator "operator" Heuristic "heuristic"
    Minimize "minimize" Maximize "maximize" Payoff "payoff" Show "show" Maximizer "maximizer" Prefer "prefer" Canonical "canonical"
}

impl Keyword {
    pub fn is_measure(self) -> bool {
        matches!(self, Self::Heuristic | Self::Minimize | Self::Maximize | Self::Payoff | Self::Show)
    }
}

pub fn is_reserved(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase()) && RESERVED.contains(&word)
}

pub fn starts_word(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphabetic() || character == '_'
    } else {
        pest::unicode::XID_START(character)
    }
}

pub fn continues_word(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        pest::unicode::XID_CONTINUE(character)
    }
}

/// Whether the text can be written as a name, without quotes.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word) && !is_reserved(text) && text != "_"
}

/// A named state as it is written: in quotes only if it must be.
pub fn as_state(name: &str) -> String {
    let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    if is_name(name) || is_number { name.into() } else { Value::str(name).to_string() }
}

/// The one spelling of names and strings that look alike.
pub fn normalise(text: &str) -> Name {
    normal(text).into()
}
