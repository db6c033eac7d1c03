//! Runs the pest grammar on one chunk.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::build::Builder;
use super::chunk::Chunk;
use super::explain::{self, Failure};
use super::nesting;
use super::token::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, Source};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/space.pest"]
struct Grammar;

/// This is more stack than the parser takes for one level of [`nesting::depth`], in a debug build too.
const STACK_PER_LEVEL: usize = 48 << 10;
const MAX_ERRORS_IN_DECLARATION: usize = 10;

pub fn parse<'a, T>(
    source: &'a Source,
    chunk: &Chunk,
    rule: Rule,
    build: impl FnOnce(&Builder<'a>, Pair<Rule>) -> T,
) -> Result<T, Vec<Diagnostic>> {
    let flaws = explain::flaws(source, chunk, MAX_ERRORS_IN_DECLARATION);
    if !flaws.is_empty() {
        return Err(flaws);
    }
    let depth = nesting::depth(&chunk.tokens).map_err(|token| vec![explain::too_deep(token.span(source))])?;
    let stack = (depth + 4) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || {
        let builder = Builder { source, offset: chunk.tokens[0].start() };
        match Grammar::parse(rule, &flatten(&chunk.tokens)) {
            Ok(mut pairs) => Ok(build(&builder, pairs.next().expect("an entry rule holds one rule"))),
            Err(error) => Err(all_errors(source, chunk.clone(), rule, error)),
        }
    })
}

/// Writes the tokens at their offsets in the source, with nothing but spaces between them.
fn flatten(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text.extend(std::iter::repeat_n(' ', token.start() - tokens[0].start() - text.len()));
        text.push_str(if token.kind == TokenKind::LineBreak { "\n" } else { token.text });
    }
    text
}

/// Finds the mistakes on the later lines of a block or a table too, by leaving out each faulty line in turn.
fn all_errors(source: &Source, mut chunk: Chunk, rule: Rule, mut error: pest::error::Error<Rule>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    loop {
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        let ErrorVariant::ParsingError { positives, .. } = error.variant else {
            return vec![explain::too_deep(chunk.tokens[0].span(source))];
        };
        let failure = Failure::new(source, &chunk, chunk.tokens[0].start() + position, positives);
        errors.push(failure.explain());
        let Some(line) = faulty_line(&chunk.tokens, failure.at).filter(|_| errors.len() < MAX_ERRORS_IN_DECLARATION)
        else {
            return errors;
        };
        chunk.tokens.drain(line);
        match Grammar::parse(rule, &flatten(&chunk.tokens)) {
            Ok(_) => return errors,
            Err(next) => error = next,
        }
    }
}

/// The line within braces that holds this token, with the break after it, if it can be left out.
fn faulty_line(tokens: &[Token], at: usize) -> Option<std::ops::RangeInclusive<usize>> {
    let is_break = |token: &Token| token.kind == TokenKind::LineBreak;
    let last = at + tokens[at..].iter().position(is_break)?;
    let mut depth = 0;
    for first in (1..last).rev() {
        depth -= tokens[first].depth_change();
        let starts_line = is_break(&tokens[first - 1]) || tokens[first - 1].text == "{";
        if depth < 0 || first <= at && depth == 0 && starts_line {
            return (depth == 0).then_some(first..=last);
        }
    }
    None
}

impl Rule {
    /// Whether it is one of the grammar's tokens, which hold nothing that the AST needs.
    pub fn is_token(self) -> bool {
        self >= Self::PARAM || self == Self::EOI
    }
}
