//! From text to an AST, a declaration at a time, so that one mistake hides no other.

pub mod ast;
mod build;
pub mod chunk;
mod explain;
mod fast_path;
mod grammar;
mod nesting;
pub mod token;
pub mod words;

use ast::{Declaration, DeclarationKind, Expr, Selection};
use build::Builder;
use chunk::{Chunk, Chunks};
use grammar::Rule;
use token::{TokenKind, span_of};
pub use words::Keyword;

use crate::diagnostic::{Diagnostic, Source};

/// After this many errors, a file is read no further.
pub const MAX_ERRORS: usize = 100;

/// Each declaration with its syntax errors. One that has any is [`DeclarationKind::Broken`].
pub fn declarations(source: &Source) -> impl Iterator<Item = (Declaration, Vec<Diagnostic>)> {
    let mut broken_margin = None;
    Chunks::new(&source.text).filter_map(move |chunk| {
        let span = span_of(source, &chunk.tokens);
        let parsed = match fast_path::declaration(source, &chunk) {
            Some(kind) => Ok(kind),
            None => grammar::parse(source, &chunk, Rule::whole_declaration, Builder::declaration),
        };
        let may_be_remainder = parsed.is_err() || chunk.keyword == Some(Keyword::Require);
        match parsed {
            _ if may_be_remainder && broken_margin.is_some_and(|margin| is_remainder(&chunk, margin)) => None,
            Ok(kind) => {
                broken_margin = None;
                Some((Declaration { keyword: chunk.keyword, kind, span }, Vec::new()))
            }
            Err(errors) => {
                broken_margin = Some(chunk.margin);
                let keyword = explain::intended_keyword(&chunk);
                let kind = DeclarationKind::Broken(explain::declared_names(source, &chunk, keyword));
                Some((Declaration { keyword, kind, span }, errors))
            }
        }
    })
}

/// Whether a chunk is the rest of the broken declaration before it.
fn is_remainder(chunk: &Chunk, margin: usize) -> bool {
    chunk.margin > margin || chunk.tokens[0].kind == TokenKind::Close
}

/// Whether the file's states have a type, rather than names.
pub fn has_typed_states(text: &str) -> bool {
    const SIGNS: [Keyword; 3] = [Keyword::State, Keyword::Operator, Keyword::Constraint];
    SIGNS.iter().any(|sign| text.contains(sign.text()))
        && Chunks::new(text).any(|chunk| chunk.keyword.is_some_and(|keyword| SIGNS.contains(&keyword)))
}

/// Parses a text that is one expression.
pub fn expression(source: &Source) -> Result<Expr, Vec<Diagnostic>> {
    grammar::parse(source, &whole(source)?, Rule::whole_expr, Builder::expr)
}

/// Parses a text that could follow `goal`.
pub fn selection(source: &Source) -> Result<Selection, Vec<Diagnostic>> {
    grammar::parse(source, &whole(source)?, Rule::whole_selection, Builder::selection)
}

fn whole(source: &Source) -> Result<Chunk<'_>, Vec<Diagnostic>> {
    let mut chunks = Chunks::new(&source.text);
    let complain = |message: &str, span| vec![Diagnostic::error("syntax", message).at(span)];
    match (chunks.next(), chunks.next()) {
        (Some(mut chunk), None) => {
            chunk.keyword = None;
            Ok(chunk)
        }
        (None, _) => Err(complain(&format!("`{}` needs a value", source.name), source.whole())),
        (_, Some(extra)) => Err(complain("expected one value, but more follows", span_of(source, &extra.tokens))),
    }
}
