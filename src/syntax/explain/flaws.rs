//! The mistakes that show without the grammar: foreign text, brackets that do not pair up, and depth.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::syntax::chunk::{Chunk, Imbalance, closer_of, ends_operand};
use crate::syntax::nesting::{BRACKET_DEPTH, MAX_DEPTH};
use crate::syntax::token::{FOREIGN_SIGNS, Token, TokenKind};

pub fn flaws(source: &Source, chunk: &Chunk, most: usize) -> Vec<Diagnostic> {
    if let Some(comment) = foreign_comment(source, chunk) {
        return vec![comment];
    }
    let foreign = chunk.tokens.iter().filter(|token| token.kind == TokenKind::Foreign);
    let flaws = foreign
        .take(most)
        .map(|token| foreign_token(source, token))
        .dedup_by(|a, b| is_unexpected_character(a) && is_unexpected_character(b));
    let mut flaws = flaws.collect_vec();
    if flaws.is_empty() {
        flaws.extend(chunk.imbalance.map(|imbalance| unbalanced(source, imbalance)));
    }
    flaws
}

fn is_unexpected_character(flaw: &Diagnostic) -> bool {
    flaw.code == "unexpected-character"
}

/// Finds a `//`, `/*`, `--` or `%` where a comment would be.
fn foreign_comment(source: &Source, chunk: &Chunk) -> Option<Diagnostic> {
    let is_word = |at: usize| chunk.tokens.get(at).is_some_and(Token::is_name);
    chunk.tokens.iter().enumerate().find_map(|(at, token)| {
        let rest = &source.text[token.start()..];
        let sign = ["//", "/*", "-- ", "%"].into_iter().find(|sign| rest.starts_with(sign))?.trim_end();
        let leads = at == 0 || sign == "//" && !ends_operand(&chunk.tokens[..at]);
        let span = source.span(token.start()..token.start() + sign.len());
        (leads || sign == "/*" || sign == "//" && is_word(at + 1) && is_word(at + 2)).then(|| {
            Diagnostic::error("foreign-comment", format!("a comment starts with `#`, not `{sign}`"))
                .at(span)
                .fix(span, "#")
        })
    })
}

fn foreign_token(source: &Source, token: &Token) -> Diagnostic {
    let span = token.span(source);
    let text = token.text;
    let ours = FOREIGN_SIGNS.iter().chain(&[("!", "not")]).find(|(sign, _)| *sign == text);
    if let Some((_, ours)) = ours {
        let is_word = |character: char| character.is_alphanumeric();
        let gap = |touches: bool| if touches && ours.starts_with(['a', 'i', 'n', 'o']) { " " } else { "" };
        let (before, after) = (&source.text[..token.start()], &source.text[token.end()..]);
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
                .rewrite(span, &straight)
        }
        _ => Diagnostic::error("unexpected-character", format!("`{}` has no meaning here", escaped(text)))
            .at(span)
            .help(match text {
                "?" => "a choice is written `if condition then a else b`",
                _ => "a name that holds such a character goes in double quotes, and a comment starts with `#`",
            }),
    }
}

/// Escapes a character that would be invisible.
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
                .at(closer.span(source))
                .help("remove it, or add the opening bracket")
        }
        Imbalance::Unclosed(opener, found) => {
            let closer = closer_of(opener.text);
            let error = Diagnostic::error("unclosed-bracket", format!("this `{}` is never closed", opener.text))
                .at(opener.span(source))
                .help(format!("add the missing `{closer}`"));
            match found {
                Some(found) => error.label(found.span(source), format!("`{closer}` must come before this")),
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
