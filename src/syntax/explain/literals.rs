//! Numbers and strings that are badly written.

use super::{Failure, rewrite};
use crate::diagnostic::Diagnostic;
use crate::syntax::chunk::ends_operand;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind, span_of};
use crate::text::quoted;

/// Explains `1,200`, which may also be a decimal, and `1,200,000`, which may not.
pub fn thousands_comma(failure: &Failure) -> Option<Diagnostic> {
    let tokens = &failure.chunk.tokens;
    let is_digits = |token: &Token| token.text.bytes().all(|byte| byte.is_ascii_digit());
    let is_group = |comma: usize| match tokens.get(comma - 1..=comma + 1) {
        Some([before, Token { text: ",", .. }, group]) => {
            let digits = group.text.split('.').next().filter(|digits| digits.len() == 3);
            is_digits(before)
                && before.text.len() <= 3
                && group.kind == TokenKind::Number
                && digits.is_some()
                && before.end() + 1 == group.start()
        }
        _ => false,
    };
    // In a table the group is taken for the next entry's state, and the failure comes after it.
    let comma = failure.at.checked_sub(if failure.expects(Rule::COLON) { 2 } else { 0 }).filter(|&comma| comma > 0)?;
    let groups = (comma..).step_by(2).take_while(|&comma| is_group(comma)).count();
    let span = span_of(failure.source, tokens.get(comma - 1..comma + 2 * groups)?);
    let written = Some(&failure.source[span]).filter(|written| groups > 0 && !written.starts_with('0'))?;
    let whole = written.replace(',', "");
    let message = "a number has no comma in it";
    if groups > 1 || written.contains('.') {
        return Some(rewrite("decimal-comma", message, span, &whole));
    }
    let help =
        format!("write `{whole}` if the comma marks thousands, or `{}` for a decimal", written.replace(',', "."));
    Some(Diagnostic::error("decimal-comma", message).at(span).help(help))
}

pub fn decimal_comma(failure: &Failure) -> Option<Diagnostic> {
    [-1, -3].into_iter().find_map(|first| {
        let whole = failure.token(first)?;
        let comma = failure.token(first + 1)?;
        let part = failure.token(first + 2)?;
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
    let whole = failure.text(point - 1);
    let part = failure.text(point + 1);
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
