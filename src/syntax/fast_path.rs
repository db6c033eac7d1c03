//! A short cut past the grammar for what very large files are made of: edges and tables of bare names and numbers.
//! It gives the same AST many times faster, and leaves anything else to the grammar.

use itertools::{Either, Itertools};

use super::ast::*;
use super::chunk::Chunk;
use super::token::{Token, TokenKind, Tokens, goes_both_ways, span_of};
use super::words::normalise;
use crate::diagnostic::Source;

pub fn declaration(source: &Source, chunk: &Chunk) -> Option<DeclarationKind> {
    match chunk.keyword {
        None => edges(source, &chunk.tokens).map(DeclarationKind::Rule),
        Some(keyword) if keyword.is_measure() => table(source, &chunk.tokens[1..]).map(DeclarationKind::Measure),
        Some(_) => None,
    }
}

fn edges(source: &Source, tokens: &[Token]) -> Option<Rule> {
    let (label, tokens) = match tokens {
        [label, colon, rest @ ..] if colon.text == ":" => (Some(word(source, label)?), rest),
        _ => (None, tokens),
    };
    let [from, arrow @ Token { kind: TokenKind::Arrow, .. }, rest @ ..] = tokens else { return None };
    Some(Rule {
        label,
        pattern: pattern(source, from)?,
        both_ways: goes_both_ways(arrow.text).then(|| arrow.span(source)),
        alternatives: rest
            .split(|token| token.text == "|")
            .map(|part| alternative(source, part))
            .collect::<Option<_>>()?,
    })
}

fn alternative(source: &Source, tokens: &[Token]) -> Option<Alternative> {
    let (names, cost) = match tokens {
        [names @ .., keyword, cost] if keyword.text == "cost" => (names, Some(atom(source, cost)?)),
        _ => (tokens, None),
    };
    let part = |tokens: &[Token]| match tokens {
        [name] => Some(Part { each: None, value: atom(source, name)?, chance: None, answer: None }),
        _ => None,
    };
    let parts = names.split(|token| token.text == ",").map(part).collect::<Option<_>>()?;
    Some(Alternative { parts, clauses: Vec::new(), cost, yields: None, span: span_of(source, tokens) })
}

fn table(source: &Source, tokens: &[Token]) -> Option<Measure> {
    let (name, tokens) = match tokens {
        [name, rest @ ..] if name.kind == TokenKind::Word => (Some(word(source, name)?), rest),
        _ => (None, tokens),
    };
    let [Token { text: "{", .. }, entries @ .., Token { text: "}", .. }] = tokens else { return None };
    let is_separator = |token: &Token| token.text == "," || token.kind == TokenKind::LineBreak;
    let entries = entries.split_last().filter(|(last, _)| last.text == ",").map_or(entries, |(_, before)| before);
    let is_bare_entry = |tokens: &[Token]| {
        let mut tokens = tokens.iter().copied();
        entry(source, &mut tokens).is_some() && tokens.next().is_none()
    };
    let body = entries
        .split(is_separator)
        .all(is_bare_entry)
        .then(|| MeasureBody::Table(Table::Unparsed(span_of(source, entries))))?;
    Some(Measure { name, body })
}

impl Table {
    pub fn entries<'a>(&'a self, file: &'a Source) -> impl Iterator<Item = (Pattern, Expr)> {
        match self {
            Self::Parsed(entries) => Either::Left(entries.iter().cloned()),
            Self::Unparsed(span) => {
                let is_layout = |token: &Token| {
                    matches!(token.kind, TokenKind::LineBreak | TokenKind::Comment) || token.text == ","
                };
                let mut tokens = Tokens::within(&file.text, file.bytes(*span)).filter(move |token| !is_layout(token));
                Either::Right(std::iter::from_fn(move || entry(file, &mut tokens)))
            }
        }
    }
}

fn entry<'a>(source: &Source, tokens: &mut impl Iterator<Item = Token<'a>>) -> Option<(Pattern, Expr)> {
    let (state, Token { text: ":", .. }, first) = tokens.next_tuple()? else { return None };
    let value = if first.text == "-" {
        let operand = atom(source, &tokens.next()?)?;
        Expr { span: first.span(source).to(operand.span), kind: ExprKind::Negate(Box::new(operand)) }
    } else {
        atom(source, &first)?
    };
    Some((pattern(source, &state)?, value))
}

fn word(source: &Source, token: &Token) -> Option<Word> {
    token.is_name().then(|| Word { text: normalise(token.text), span: token.span(source) })
}

fn atom(source: &Source, token: &Token) -> Option<Expr> {
    let kind = match token.kind {
        TokenKind::Number if token.text.parse::<f64>().is_ok() => ExprKind::Literal(Literal::Number(token.text.into())),
        TokenKind::Str if !token.text.contains(['\\', '{']) => {
            ExprKind::Literal(Literal::Str(normalise(&token.text[1..token.text.len() - 1])))
        }
        _ => ExprKind::Name(word(source, token)?.text),
    };
    Some(Expr { kind, span: token.span(source) })
}

fn pattern(source: &Source, token: &Token) -> Option<Pattern> {
    atom(source, token).map(Pattern::from_atom)
}
