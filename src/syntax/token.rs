//! Cuts text into tokens, for everything that must work on text that does not parse.

use std::ops::Range;

use super::words::{continues_word, is_reserved, starts_word};
use crate::diagnostic::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    start: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    /// A whole string, with the expressions in it.
    Str,
    Open,
    Close,
    Arrow,
    Symbol,
    LineBreak,
    Comment,
    /// Text that the language does not have.
    Foreign,
}

impl Token<'_> {
    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        self.start() + self.text.len()
    }

    pub fn span(&self, source: &Source) -> Span {
        source.span(self.start()..self.end())
    }

    /// Whether it is a word that is not reserved.
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !is_reserved(self.text)
    }

    /// How many more brackets are open after it than before.
    pub fn depth_change(&self) -> i32 {
        i32::from(self.kind == TokenKind::Open) - i32::from(self.kind == TokenKind::Close)
    }
}

/// The span from the first of some tokens to the last.
pub fn span_of(source: &Source, tokens: &[Token]) -> Span {
    source.span(tokens[0].start()..tokens[tokens.len() - 1].end())
}

pub fn goes_both_ways(arrow: &str) -> bool {
    matches!(arrow, "<->" | "↔")
}

/// Signs from other notations, each with ours. Of two that start alike, the longer is first.
#[rustfmt::skip]
pub const FOREIGN_SIGNS: &[(&str, &str)] = &[
    ("<-->", "<->"), ("<=>", "<->"), ("⇔", "<->"), ("⟷", "<->"), ("⇄", "<->"), ("--->", "->"), ("-->", "->"),
    ("==>", "->"), ("–>", "->"), ("—>", "->"), ("⟶", "->"), ("⇒", "->"), ("➔", "->"), ("➝", "->"),
    ("&&", "and"), ("∧", "and"), ("||", "or"), ("∨", "or"), ("¬", "not"), ("∈", "in"), ("∉", "not in"),
    ("===", "=="), ("!==", "!="), ("<>", "!="), ("≠", "!="), ("=<", "<="), ("≤", "<="), ("≥", ">="), (":=", "="),
    ("**", "^"), ("×", "*"), ("÷", "/"), ("−", "-"), ("–", "-"), ("—", "-"), ("∞", "inf"), ("²", "^2"),
    ("...", ".."), ("..=", ".."), ("…", ".."), ("++", "+= 1"), ("，", ","), ("：", ":"),
];

#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::within(text, 0..text.len())
    }

    pub fn within(text: &'a str, bytes: Range<usize>) -> Self {
        Self { text: &text[..bytes.end], position: bytes.start }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.text[self.position..].trim_start_matches(is_space);
        let start = self.text.len() - rest.len();
        let (kind, length) = measure(rest, rest.chars().next()?);
        self.position = start + length;
        Some(Token { kind, text: &rest[..length], start: start as u32 })
    }
}

fn is_space(character: char) -> bool {
    match character {
        '\n' | '\r' => false,
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => true,
        _ => character.is_whitespace(),
    }
}

/// The kind and the length of the token that `rest` starts with.
fn measure(rest: &str, first: char) -> (TokenKind, usize) {
    match first {
        '\n' | '\r' => (TokenKind::LineBreak, if rest.starts_with("\r\n") { 2 } else { 1 }),
        '#' => (TokenKind::Comment, line(rest).len()),
        '(' | '[' | '{' => (TokenKind::Open, 1),
        ')' | ']' | '}' => (TokenKind::Close, 1),
        ',' | ';' => (TokenKind::Symbol, 1),
        '0'..='9' => (TokenKind::Number, number_length(rest)),
        '"' => match scan_string(rest, |_, _| {}) {
            Some(length) => (TokenKind::Str, length),
            None => (TokenKind::Foreign, line(rest).len()),
        },
        '\'' | '‘' | '’' | '“' | '”' | '„' | '«' | '`' => {
            (TokenKind::Foreign, quotation_length(rest, first))
        }
        _ if starts_word(first) => (TokenKind::Word, word_length(rest)),
        _ => sign(rest, first),
    }
}

fn sign(rest: &str, first: char) -> (TokenKind, usize) {
    let prefix = |signs: &[&str]| signs.iter().find(|sign| rest.starts_with(**sign)).map(|sign| sign.len());
    if let Some(length) = prefix(&["->", "<->", "→", "↔"]) {
        return (TokenKind::Arrow, length);
    }
    let stands_alone = first.is_ascii() && rest[1..].starts_with(' ');
    if !stands_alone {
        if let Some((sign, _)) = FOREIGN_SIGNS.iter().find(|(sign, _)| rest.starts_with(sign)) {
            return (TokenKind::Foreign, sign.len());
        }
        if let Some(length) = prefix(&["..<", "..", "==", "!=", "<=", ">=", "=>", "+=", "-=", "//"]) {
            return (TokenKind::Symbol, length);
        }
    }
    (if "+-*/%&^<>=|:.".contains(first) { TokenKind::Symbol } else { TokenKind::Foreign }, first.len_utf8())
}

fn line(rest: &str) -> &str {
    rest.split(['\n', '\r']).next().unwrap_or(rest)
}

fn word_length(rest: &str) -> usize {
    rest.find(|character| !continues_word(character)).unwrap_or(rest.len())
}

/// Letters that follow the digits count, so that `2nd` is one mistake.
fn number_length(rest: &str) -> usize {
    let digit_after = |at: usize, signs: &[char]| {
        rest[at..].strip_prefix(signs).is_some_and(|after| after.starts_with(|next: char| next.is_ascii_digit()))
    };
    let mut length = word_length(rest);
    if digit_after(length, &['.']) {
        length += 1 + word_length(&rest[length + 1..]);
    }
    if rest[..length].ends_with(['e', 'E']) && digit_after(length, &['+', '-']) {
        length += 1 + word_length(&rest[length + 1..]);
    }
    length
}

/// The length of the string that `rest` starts with, unless the line ends first. `visit` gets its bytes, each with
/// whether it is inside `{}`.
pub fn scan_string(rest: &str, mut visit: impl FnMut(u8, bool)) -> Option<usize> {
    let mut open = vec![b'"'];
    let mut bytes = rest.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match (byte, open.last()?) {
            (b'\n' | b'\r', _) => return None,
            (b'\\', b'"') => drop(bytes.next().filter(|(_, escaped)| !b"\n\r".contains(escaped))?),
            (b'"', b'"') | (b'}', b'{') => drop(open.pop()),
            (b'"' | b'{', _) => open.push(byte),
            _ => {}
        }
        if open.is_empty() {
            return Some(at + 1);
        }
        visit(byte, open.len() > 1);
    }
    None
}

/// Text in quotes that are not ours; or the one quote, if nothing near it closes it.
fn quotation_length(rest: &str, quote: char) -> usize {
    const LONGEST: usize = 200;
    let closers = if "'‘’`".contains(quote) { "'‘’`" } else { "\"“”»" };
    let mut inside = rest.char_indices().skip(1).take(LONGEST).take_while(|(_, next)| !"\n\r".contains(*next));
    inside.find(|(_, next)| closers.contains(*next)).map_or(quote.len_utf8(), |(at, closer)| at + closer.len_utf8())
}
