//! From text to nested lists of words, with `grammar/pddl.pest`.

mod brackets;
mod list;

use std::borrow::Cow;

pub use list::Items;
use pest::Parser;
use pest::iterators::Pair;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits::{Halt, Watch};
use crate::text::normal;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pddl.pest"]
struct Grammar;

/// A word, or a list in brackets.
#[derive(Debug)]
pub struct Expr<'a> {
    pub span: Span,
    pub kind: ExprKind<'a>,
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    /// In lower case.
    Word(Cow<'a, str>),
    List(Vec<Expr<'a>>),
}

/// The parser cannot be interrupted, so the size of its input is bounded.
const MOST_BYTES: usize = 64 << 20;
/// About what the parser's tokens and the tree take.
const MEMORY_PER_BYTE: usize = 30;
/// More than the parser takes for one pair of brackets, in a debug build too.
const STACK_PER_LEVEL: usize = 32 << 10;

pub fn parse<'a>(source: &'a Source, watch: &Watch) -> Result<Vec<Expr<'a>>, Halt> {
    if source.text.len() > MOST_BYTES {
        let message = format!("`{}` is larger than the limit of {} MiB for PDDL", source.name, MOST_BYTES >> 20);
        return Err(Diagnostic::error("file-too-large", message).into());
    }
    watch.reserve(MEMORY_PER_BYTE * source.text.len())?;
    let stack = (brackets::depth(source)? + 4) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || {
        let pairs = Grammar::parse(Rule::file, &source.text).expect("any text whose brackets match is in the grammar");
        Ok(pairs
            .filter(|pair| pair.as_rule() != Rule::EOI)
            .map(|pair| build(source, pair))
            .collect::<Result<_, _>>()?)
    })
}

fn build<'a>(source: &'a Source, pair: Pair<'a, Rule>) -> Result<Expr<'a>, Diagnostic> {
    let text = pair.as_span();
    let span = source.span(text.start()..text.end());
    let kind = match pair.as_rule() {
        Rule::list => ExprKind::List(pair.into_inner().map(|item| build(source, item)).collect::<Result<_, _>>()?),
        _ => ExprKind::Word(word(text.as_str(), span)?),
    };
    Ok(Expr { span, kind })
}

fn word(text: &str, span: Span) -> Result<Cow<'_, str>, Diagnostic> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Ok(text.into());
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let error = Diagnostic::error("bad-encoding", "this name has bytes that are no character in UTF-8");
        return Err(error.at(span).help("save the file with the encoding UTF-8"));
    }
    Ok(normal(text).to_lowercase().into())
}
