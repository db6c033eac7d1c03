//! Checks that the brackets match and do not nest too deeply, before anything recurses on them.

use crate::diagnostic::{Diagnostic, Source, Span};

const MOST_DEPTH: usize = 200;

/// How deeply the brackets nest.
pub fn depth(source: &Source) -> Result<usize, Diagnostic> {
    let mut open = Vec::new();
    let mut deepest = 0;
    for (at, bracket) in brackets(source) {
        if bracket == b'(' {
            open.push(at);
        } else if open.pop().is_none() {
            return Err(misplaced_section(source).unwrap_or_else(|| unopened(span(source, at))));
        }
        deepest = deepest.max(open.len());
        if deepest > MOST_DEPTH {
            let message = format!("brackets nest more than {MOST_DEPTH} deep here");
            return Err(
                misplaced_section(source).unwrap_or(Diagnostic::error("too-deep", message).at(span(source, at)))
            );
        }
    }
    match open.pop() {
        Some(at) => Err(misplaced_section(source).unwrap_or_else(|| unclosed(span(source, at)))),
        None => Ok(deepest),
    }
}

/// A section such as `(:action` lies directly in `(define`. The first that does not is just after the mistake, which
/// the count of brackets would show only at the end of the file.
fn misplaced_section(source: &Source) -> Option<Diagnostic> {
    let mut open = Vec::new();
    let mut last_closing = None;
    for (at, bracket) in brackets(source) {
        if bracket == b')' {
            open.pop()?;
            last_closing = Some(at);
            continue;
        }
        if open.len() != 1 && source.text[at + 1..].starts_with(':') {
            let error = match open.last() {
                Some(&inner) => unclosed(span(source, inner)),
                None => unopened(span(source, last_closing?)),
            };
            return Some(error.label(span(source, at), "the next section begins here"));
        }
        open.push(at);
    }
    None
}

/// The brackets outside comments, with their positions.
fn brackets(source: &Source) -> impl Iterator<Item = (usize, u8)> {
    let mut in_comment = false;
    source.text.bytes().enumerate().filter(move |&(_, byte)| {
        in_comment = byte == b';' || in_comment && !matches!(byte, b'\n' | b'\r');
        !in_comment && matches!(byte, b'(' | b')')
    })
}

fn span(source: &Source, at: usize) -> Span {
    source.span(at..at + 1)
}

fn unclosed(at: Span) -> Diagnostic {
    Diagnostic::error("unclosed-bracket", "this `(`, or one inside it, is never closed").at(at)
}

fn unopened(at: Span) -> Diagnostic {
    Diagnostic::error("unopened-bracket", "there is one `)` too many, here or earlier in this section").at(at)
}
