//! Notations of logic and of textbooks, which this language writes another way.

use super::Failure;
use crate::diagnostic::Diagnostic;
use crate::syntax::chunk::Chunk;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind, span_of};
use crate::text::quoted;

/// Explains `a, b -> c`, as logic writes "a and b give c". A rule for each would say that either is enough.
pub fn premises_before_arrow(failure: &Failure) -> Option<Diagnostic> {
    let tokens = &failure.chunk.tokens;
    let arrow = tokens.iter().position(|token| token.kind == TokenKind::Arrow)?;
    (failure.text(0) == "," && failure.expects(Rule::arrow) && failure.at < arrow).then_some(())?;
    let first = if tokens[1].text == ":" { 2 } else { 0 };
    let is_conclusion = |token: &&Token| !matches!(token.text, "cost" | "for" | "let" | "when" | "yields" | "|");
    let conclusion = &tokens[arrow + 1..][..tokens[arrow + 1..].iter().take_while(is_conclusion).count()];
    let text =
        |tokens: &[Token]| if tokens.is_empty() { "…" } else { &failure.source[span_of(failure.source, tokens)] };
    let turned = quoted(&format!("{} -> {}", text(conclusion), text(&tokens[first..arrow])));
    Some(
        failure
            .unexpected()
            .help(format!(
                "the left of a rule is the one state that it solves; if that needs all of these, write {turned}"
            ))
            .help("if each of these leads there alone, write a rule for each; a tuple goes in parentheses"),
    )
}

/// Explains `h(A) = 3`, as a textbook gives a heuristic, and `f(x) = x + 1`.
pub fn equation(failure: &Failure) -> Option<Diagnostic> {
    let Chunk { tokens, keyword: None, .. } = failure.chunk else { return None };
    let sign =
        tokens.iter().position(|token| matches!(token.text, "=" | ":")).filter(|_| !failure.chunk.has_arrow())?;
    let help = match &tokens[..sign] {
        [Token { text: "h" | "H", .. }] => {
            "a heuristic is `heuristic = formula`, or `heuristic { A: 3, B: 1 }`; a constant is `const h = value`"
                .into()
        }
        [name, Token { kind: TokenKind::Open, .. }, argument @ .., Token { kind: TokenKind::Close, .. }]
            if name.is_name() =>
        {
            let entry = match (argument, &tokens[sign + 1..]) {
                ([state], [value, ..]) if value.kind == TokenKind::Number => format!("{}: {}", state.text, value.text),
                _ => "A: 3".into(),
            };
            let table = quoted(&format!("heuristic {{ {entry}, … }}"));
            format!(
                "a heuristic is one table, {table}, or `heuristic = formula`; a function is `fn name(x: int) = value`"
            )
        }
        _ => return None,
    };
    Some(failure.unexpected().help(help))
}
