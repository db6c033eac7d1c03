//! Numbers and strings that are badly written.

use super::{Failure, rewrite};
use crate::diagnostic::Diagnostic;
use crate::syntax::chunk::ends_operand;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind};
use crate::text::quoted;

pub fn decimal_comma(failure: &Failure) -> Option<Diagnostic> {
    [-1, -3].into_iter().find_map(|first| {
        let (whole, comma, part) = (failure.token(first)?, failure.token(first + 1)?, failure.token(first + 2)?);
        let is_number = |token: &Token| token.kind == TokenKind::Number;
        let touch = whole.end() + 1 == part.start();
        let is_decimal = if first == -1 { failure.text(2) != "," } else { failure.expects(Rule::COLON) };
        (is_number(whole) && comma.text == "," && is_number(part) && touch && is_decimal).then(|| {
            let span = failure.span(first).to(failure.span(first + 2));
            rewrite(
                "decimal-comma",
                "a decimal has a point, not a comma",
                span,
                &format!("{}.{}", whole.text, part.text),
            )
        })
    })
}

pub fn malformed_number(failure: &Failure) -> Option<Diagnostic> {
    let is_number = |distance| failure.is(distance, TokenKind::Number);
    let found = failure.text(0);
    if is_number(0) && found.replace('_', "").parse::<f64>().is_err() {
        let error = Diagnostic::error("malformed-number", format!("{} is neither a number nor a name", quoted(found)));
        return Some(
            error.at(failure.span(0)).help("a product needs its `*`; a name that starts with a digit goes in quotes"),
        );
    }
    let point = [0, -1].into_iter().find(|distance| failure.text(*distance) == ".")?;
    let message = "a number needs digits on both sides of its point";
    let follows_value = ends_operand(&failure.chunk.tokens[..failure.at.checked_add_signed(point)?]);
    let (whole, part) = (failure.text(point - 1), failure.text(point + 1));
    let with_part = failure.span(point).to(failure.span(point + 1));
    if is_number(point - 1) && !is_number(point + 1) {
        Some(rewrite(
            "malformed-number",
            message,
            failure.span(point - 1).to(failure.span(point)),
            &format!("{whole}.0"),
        ))
    } else if is_number(point + 1) && follows_value {
        Some(rewrite("syntax", "the parts of a tuple are taken with brackets", with_part, &format!("[{part}]")))
    } else {
        is_number(point + 1).then(|| rewrite("malformed-number", message, with_part, &format!("0.{part}")))
    }
}

pub fn faulty_string(failure: &Failure) -> Option<Diagnostic> {
    failure.token(0).filter(|token| token.kind == TokenKind::Str && failure.byte > token.start())?;
    let mut rest = failure.source.text[failure.byte..].chars();
    let span = |length| failure.source.span(failure.byte..failure.byte + length);
    Some(match (rest.next()?, rest.next()) {
        ('\\', Some(escaped)) => Diagnostic::error("unknown-escape", format!("`\\{escaped}` is not an escape"))
            .at(span(1 + escaped.len_utf8()))
            .help("the escapes are `\\n`, `\\t`, `\\\"`, `\\\\`, `\\{` and `\\}`; a backslash itself is `\\\\`")
            .fix(span(1), "\\\\"),
        (first, _) => Diagnostic::error("syntax", "in a string, `{` and `}` must hold one expression")
            .at(span(first.len_utf8()))
            .help("for the brace itself, write `\\{`"),
    })
}
