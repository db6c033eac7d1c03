//! The formatter. It sets spaces and indentation, and leaves line breaks where the writer put them, since they
//! carry meaning in this language.

mod indent;
mod page;
mod spacing;

use indent::Indenter;
use page::Page;

use crate::diagnostic::{Diagnostic, Sources};
use crate::syntax::chunk::{Chunk, Chunks};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{self, MAX_ERRORS};

/// The text of a file in the standard layout, or its syntax errors.
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let source = sources.add(name, text);
    let errors = syntax::declarations(&source).flat_map(|(_, errors)| errors).take(MAX_ERRORS);
    let errors: Vec<_> = errors.map(|error| error.within(&sources)).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut page = Page::new(text);
    Chunks::new(text).for_each(|chunk| write_declaration(&chunk, &mut page));
    Ok(page.finish())
}

fn write_declaration(chunk: &Chunk, page: &mut Page) {
    let mut indenter = Indenter::default();
    for (at, token) in chunk.tokens.iter().enumerate().filter(|(_, token)| token.kind != TokenKind::LineBreak) {
        if at == 0 || page.is_on_later_line(token) {
            let indent = indenter.start_line(chunk, at, page.written_column(token));
            let comments = if token.kind == TokenKind::Close { indent + indent::STEP } else { indent };
            page.break_line(token, comments, indent);
        } else if spacing::has_space_before(chunk, at, indenter.innermost()) {
            page.space(if ends_label(chunk, at) { page.written_gap(token).max(1) } else { 1 });
        }
        indenter.note(chunk, at, page.column());
        page.write(token);
    }
}

/// The rules after labels of different lengths may be lined up.
fn ends_label(chunk: &Chunk, at: usize) -> bool {
    chunk.keyword.is_none() && matches!(chunk.tokens[..at], [_, Token { text: ":", .. }])
}
