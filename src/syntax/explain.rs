//! Says why a declaration does not parse.

use itertools::Itertools;

use super::ast::Word;
use super::grammar::Rule;
use super::layout::{Chunk, Imbalance, closer_of};
use super::nesting::{BRACKET_DEPTH, MAX_DEPTH};
use super::token::{FOREIGN_SIGNS, Token, TokenKind};
use super::words::{Keyword, normalise};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::clipped;

/// Where the grammar could not go on.
pub struct Failure<'a> {
    pub source: &'a Source,
    pub chunk: &'a Chunk<'a>,
    /// The position of the token that does not fit; their number, if the declaration ended too soon.
    pub at: usize,
    byte: usize,
    expected: Vec<Rule>,
}

impl<'a> Failure<'a> {
    pub fn new(source: &'a Source, chunk: &'a Chunk, byte: usize, expected: Vec<Rule>) -> Self {
        let at = chunk.tokens.partition_point(|token| token.end() <= byte);
        Self { source, chunk, at, byte, expected }
    }

    pub fn explain(&self) -> Diagnostic {
        match self.token(0) {
            Some(string) if string.kind == TokenKind::Str && self.byte > string.start as usize => self.in_string(),
            _ => super::habits::recognise(self).unwrap_or_else(|| self.unexpected()),
        }
    }

    /// The token this far from the one that does not fit.
    pub fn token(&self, distance: isize) -> Option<&'a Token<'a>> {
        self.chunk.tokens.get(self.at.checked_add_signed(distance)?)
    }

    pub fn text(&self, distance: isize) -> &'a str {
        self.token(distance).map_or("", |token| token.text)
    }

    /// The span of a token or, where the line or the declaration ends, of the one before.
    pub fn span(&self, distance: isize) -> Span {
        let upto = self.at.saturating_add_signed(distance).min(self.chunk.tokens.len() - 1);
        let token = self.chunk.tokens[..=upto].iter().rfind(|token| token.kind != TokenKind::LineBreak);
        self.source.span(token.unwrap_or(&self.chunk.tokens[0]).bytes())
    }

    /// What came before the failure in its statement, if it is in one.
    pub fn statement(&self) -> Option<&'a [Token<'a>]> {
        // For each open bracket that is a block, where its last statement starts.
        let mut starts: Vec<Option<usize>> = Vec::new();
        for (at, token) in self.chunk.tokens[..self.at].iter().enumerate() {
            match (token.kind, starts.last_mut()) {
                (TokenKind::Open, _) => starts.push(self.chunk.opens_block(at).then_some(at + 1)),
                (TokenKind::Close, _) => _ = starts.pop(),
                (kind, Some(Some(start))) if kind == TokenKind::LineBreak || token.text == ";" => *start = at + 1,
                _ => {}
            }
        }
        Some(&self.chunk.tokens[starts.into_iter().flatten().next_back()?..self.at])
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn at_line_end(&self) -> bool {
        self.token(0).is_none_or(|token| token.kind == TokenKind::LineBreak)
    }

    pub fn unexpected(&self) -> Diagnostic {
        let wanted = self.wanted();
        let (before, found) = (quoted(self.text(-1)), quoted(self.text(0)));
        let message = match &wanted {
            _ if self.at == 0 && self.expects(Rule::rewrite) => format!("a declaration cannot start with {found}"),
            Some(wanted) if self.at_line_end() => format!("expected {wanted} after {before}"),
            Some(wanted) => format!("expected {wanted}, but found {found}"),
            None if self.at_line_end() => format!("the line ends too soon after {before}"),
            None => format!("{found} cannot follow {before}"),
        };
        Diagnostic::error("syntax", message).at(self.span(0))
    }

    /// What has to come, leaving out all that merely could.
    fn wanted(&self) -> Option<String> {
        if self.expects(Rule::assign) {
            return Some("`=`".into());
        }
        if self.expects(Rule::EOI) {
            return None;
        }
        // A keyword before an arrow is a state's name, but few mean that.
        let is_likely = |rule: &&Rule| **rule != Rule::arrow || self.chunk.keyword.is_none();
        let wanted =
            self.expected.iter().filter(is_likely).filter_map(|rule| description(*rule)).unique().collect_vec();
        let wanted = match ["a type", "a statement", "a value", "a pattern"].iter().find(|whole| wanted.contains(whole))
        {
            Some(whole) => vec![*whole],
            None => wanted,
        };
        let (last, others) = wanted.split_last()?;
        Some(if others.is_empty() { last.to_string() } else { format!("{} or {last}", others.join(", ")) })
    }

    fn in_string(&self) -> Diagnostic {
        let mut rest = self.source.text[self.byte..].chars();
        let first = rest.next().unwrap_or(' ');
        let span = |length| self.source.span(self.byte..self.byte + length);
        if let ('\\', Some(escaped)) = (first, rest.next()) {
            return Diagnostic::error("unknown-escape", format!("`\\{escaped}` is not an escape"))
                .at(span(1 + escaped.len_utf8()))
                .help("the escapes are `\\n`, `\\t`, `\\\"`, `\\\\` and `\\{`; a backslash itself is `\\\\`")
                .fix(span(1), "\\\\");
        }
        Diagnostic::error("syntax", "in a string, `{` and `}` must hold one expression")
            .at(span(first.len_utf8()))
            .help("for the brace itself, write `\\{`")
    }
}

fn description(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::ty => "a type",
        Rule::statement => "a statement",
        Rule::expr | Rule::exprs | Rule::number | Rule::bound | Rule::part | Rule::alternative => "a value",
        Rule::pattern | Rule::binder | Rule::selection | Rule::entry | Rule::arm => "a pattern",
        Rule::name | Rule::field_name | Rule::variant | Rule::parameter => "a name",
        Rule::field_type | Rule::field_value | Rule::field_pattern => "a name",
        Rule::arrow => "`->`",
        Rule::assign | Rule::EQUALS => "`=`",
        Rule::block | Rule::table | Rule::OPEN_BRACE => "`{`",
        Rule::parameters | Rule::OPEN_PAREN => "`(`",
        Rule::OPEN_BRACKET => "`[`",
        Rule::CLOSE_PAREN => "`)`",
        Rule::CLOSE_BRACKET => "`]`",
        Rule::CLOSE_BRACE => "`}`",
        Rule::COMMA => "`,`",
        Rule::COLON => "`:`",
        Rule::FAT_ARROW => "`=>`",
        Rule::IN => "`in`",
        Rule::OF => "`of`",
        Rule::THEN => "`then`",
        Rule::ELSE => "`else`",
        _ => return None,
    })
}

/// The mistakes that show without the grammar.
pub fn flaws(source: &Source, chunk: &Chunk, most: usize) -> Vec<Diagnostic> {
    if let Some(comment) = super::habits::foreign_comment(source, chunk) {
        return vec![comment];
    }
    let foreign = chunk.tokens.iter().filter(|token| token.kind == TokenKind::Foreign);
    let flaws =
        foreign.take(most).map(|token| foreign_token(source, token)).dedup_by(|a, b| is_noise(a) && is_noise(b));
    let mut flaws = flaws.collect_vec();
    if flaws.is_empty() {
        flaws.extend(chunk.imbalance.map(|imbalance| unbalanced(source, imbalance)));
    }
    flaws
}

fn is_noise(flaw: &Diagnostic) -> bool {
    flaw.code == "unexpected-character"
}

fn foreign_token(source: &Source, token: &Token) -> Diagnostic {
    let (span, text) = (source.span(token.bytes()), token.text);
    let ours = FOREIGN_SIGNS.iter().chain(&[("!", "not")]).find(|(sign, _)| *sign == text);
    if let Some((_, ours)) = ours {
        let is_word = |character: char| character.is_alphanumeric();
        let gap = |touches: bool| if touches && ours.starts_with(['a', 'i', 'n', 'o']) { " " } else { "" };
        let (before, after) = (&source.text[..token.start as usize], &source.text[token.end()..]);
        return Diagnostic::error("foreign-sign", format!("`{text}` is written `{ours}` here"))
            .at(span)
            .fix(span, format!("{}{ours}{}", gap(before.ends_with(is_word)), gap(after.starts_with(is_word))));
    }
    let mut inside = text.chars();
    match (inside.next(), inside.next_back()) {
        (Some('"'), _) => {
            let help = if text.contains('{') {
                "in a string, `{` starts an expression; for the brace itself, write `\\{`"
            } else {
                "end it with a straight `\"` on the same line"
            };
            Diagnostic::error("unclosed-string", "this string never ends").at(span).help(help)
        }
        (Some(_), Some(_)) => {
            let straight = format!("\"{}\"", inside.as_str());
            Diagnostic::error("foreign-quotes", "a string needs straight double quotes")
                .at(span)
                .help(format!("write {}", quoted(&straight)))
                .fix(span, straight)
        }
        _ => Diagnostic::error("unexpected-character", format!("`{}` has no meaning here", escaped(text)))
            .at(span)
            .help(match text {
                "?" => "a choice is written `if condition then a else b`",
                _ => "a name that holds such a character goes in double quotes, and a comment starts with `#`",
            }),
    }
}

/// Shows what has no shape of its own.
fn escaped(character: &str) -> String {
    if character.starts_with(|first: char| first.is_ascii_graphic()) {
        character.into()
    } else {
        character.escape_debug().to_string()
    }
}

fn unbalanced(source: &Source, imbalance: Imbalance) -> Diagnostic {
    match imbalance {
        Imbalance::Unopened(closer) => {
            Diagnostic::error("unopened-bracket", format!("this `{}` closes nothing", closer.text))
                .at(source.span(closer.bytes()))
                .help("remove it, or add the opening bracket")
        }
        Imbalance::Unclosed(opener, found) => {
            let closer = closer_of(opener.text);
            let error = Diagnostic::error("unclosed-bracket", format!("this `{}` is never closed", opener.text))
                .at(source.span(opener.bytes()))
                .help(format!("add the missing `{closer}`"));
            match found {
                Some(found) => error.label(source.span(found.bytes()), format!("`{closer}` must come before this")),
                None => error,
            }
        }
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    let brackets = MAX_DEPTH / BRACKET_DEPTH;
    Diagnostic::error("too-deep", "this expression is too long or too deeply nested")
        .at(span)
        .help(format!("the limit is {MAX_DEPTH} operators in a chain, or {brackets} brackets inside one another"))
        .help("split it with `const` or `fn`, or put the terms in a list and use `sum`")
}

/// The names that a broken declaration was to declare, whose uses are therefore not mistakes.
pub fn declared_names(source: &Source, chunk: &Chunk, keyword: Option<Keyword>) -> Vec<Word> {
    let words = chunk.tokens.iter().filter(|token| token.kind == TokenKind::Word);
    let count = match keyword {
        Some(Keyword::Enum | Keyword::State | Keyword::Type) => usize::MAX,
        Some(Keyword::Param | Keyword::Const | Keyword::Fn) | None => 3,
        Some(_) => 0,
    };
    words.take(count).map(|token| Word { text: normalise(token.text), span: source.span(token.bytes()) }).collect()
}

/// From the first of some tokens to the last.
pub fn span_of(source: &Source, tokens: &[Token]) -> Span {
    source.span(tokens[0].start as usize..tokens[tokens.len() - 1].end())
}

/// The user's text in a message, cut if it is long.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clipped(text, 60))
}
