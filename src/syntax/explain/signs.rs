//! Signs from other notations.

use super::{Failure, rewrite};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::words::Keyword;

/// Explains `start: A`, `goal = B` and `cost: 5`.
pub fn sign_after_keyword(failure: &Failure) -> Option<Diagnostic> {
    let is_label = failure.chunk.has_arrow();
    let (word, sign) = match &failure.chunk.tokens[..] {
        _ if matches!(failure.text(-1), "cost" | "when" | "yields") => (failure.token(-1)?, failure.token(0)?),
        [word, sign, ..] if Keyword::parse(word.text).is_some() && !is_label => (word, sign),
        _ => return None,
    };
    let span = sign.span(failure.source);
    if Keyword::parse(word.text).is_some_and(Keyword::is_measure) {
        let message = format!("`{}` takes `=` and a formula, or a table in braces", word.text);
        return (sign.text == ":").then(|| Diagnostic::error("extra-sign", message).at(span));
    }
    matches!(sign.text, ":" | "=").then(|| {
        Diagnostic::error("extra-sign", format!("`{}` takes no `{}` after it", word.text, sign.text))
            .at(span)
            .help(format!("remove the `{}`", sign.text))
            .fix(failure.source.span(word.end()..sign.end()), "")
    })
}

/// Explains one sign or keyword in the place of another.
pub fn wrong_token(failure: &Failure) -> Option<Diagnostic> {
    let expects = |rule| failure.expects(rule);
    let after_value = expects(Rule::comparison);
    let (code, message, ours) = match failure.text(0) {
        "=>" | ">" if expects(Rule::arrow) => ("wrong-arrow", "a rule's arrow is `->`", "->"),
        "-" if expects(Rule::arrow)
            && failure.text(1) != ">"
            && failure.text(2) != ":"
            && !failure.chunk.has_arrow() =>
        {
            ("wrong-arrow", "a road that goes both ways is `<->`, and one way is `->`", "<->")
        }
        "->" | ":" if expects(Rule::FAT_ARROW) => ("wrong-arrow", "an arm of `match` has `=>`", "=>"),
        "->" if failure.chunk.keyword == Some(Keyword::Fn) && expects(Rule::EQUALS) => {
            ("wrong-arrow", "a function's result type follows a `:`", ":")
        }
        "=" | "=>" | "->" if expects(Rule::COLON) && !expects(Rule::EQUALS) => {
            ("syntax", "here a name is followed by `:`", ":")
        }
        "=>" if after_value => ("foreign-sign", "`=>` is written `>=` here", ">="),
        "=" if after_value => ("assignment-as-test", "`=` assigns; to compare, use `==`", "=="),
        "==" if expects(Rule::EQUALS) => ("syntax", "`==` compares; to give a value, use `=`", "="),
        ":" if expects(Rule::IN) => ("syntax", "here a name takes its values with `in`", "in"),
        "if" if expects(Rule::WHEN) && !failure.chunk.tokens[failure.at..].iter().any(|token| token.text == "else") => {
            ("missing-when", "a condition here starts with `when`, not `if`", "when")
        }
        "when" if expects(Rule::IF) && after_value => ("syntax", "a comprehension filters with `if`", "if"),
        "," if expects(Rule::BAR) => ("comma-for-bar", "alternatives are separated by `|`; a comma means AND", " |"),
        "|" if after_value => {
            ("foreign-sign", "`|` only separates a rule's alternatives; `or` joins conditions, and `+` sets", "or")
        }
        ";" if expects(Rule::COMMA) => ("syntax", "items are separated by commas", ","),
        _ => return None,
    };
    Some(rewrite(code, message, failure.span(0), ours))
}
