//! Words that are wrong, missing or out of place.

use itertools::Itertools;

use super::intended_keyword;
use super::{Failure, rewrite};
use crate::diagnostic::Diagnostic;
use crate::syntax::chunk::Chunk;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind, span_of};
use crate::syntax::words::{Keyword, is_reserved};
use crate::text::quoted;

pub fn wrong_keyword(failure: &Failure) -> Option<Diagnostic> {
    let Chunk { tokens, keyword: None, .. } = failure.chunk else { return None };
    let is_declaration = failure.expects(Rule::arrow) || failure.expects(Rule::rewrite) || tokens.get(1)?.text == ":";
    let meant = intended_keyword(failure.chunk).filter(|meant| is_declaration && meant.text() != tokens[0].text)?;
    let message = format!("no declaration starts with {}", quoted(tokens[0].text));
    Some(rewrite("unknown-keyword", message, tokens[0].span(failure.source), meant.text()))
}

/// Explains a misspelt or foreign word where a word of the language could come.
pub fn wrong_word(failure: &Failure) -> Option<Diagnostic> {
    const OURS: [(Rule, &str, &[&str]); 9] = [
        (Rule::COST, "cost", &["weight", "distance", "length", "price", "costs"]),
        (Rule::WHEN, "when", &["where", "pre", "requires"]),
        (Rule::YIELDS, "yields", &[]),
        (Rule::THEN, "then", &[]),
        (Rule::ELSE, "else", &["otherwise"]),
        (Rule::and, "and", &[]),
        (Rule::or, "or", &[]),
        (Rule::multiplicative, "%", &["mod"]),
        (Rule::comparison, "==", &["is", "equals"]),
    ];
    let found = failure.token(0).filter(|token| token.is_name())?.text;
    let lower = found.to_lowercase();
    let ends_here = failure.token(1).is_none_or(|next| matches!(next.text, "cost" | "|" | "," | "->" | "<->"));
    let fits = |ours: &str, others: &[&str]| {
        lower == ours || others.contains(&lower.as_str()) || ours.len() > 3 && strsim::osa_distance(&lower, ours) == 1
    };
    let ours = match OURS.iter().find(|(rule, ours, others)| failure.expects(*rule) && !ends_here && fits(ours, others))
    {
        Some((_, ours, _)) => ours,
        None if matches!(found, "elif" | "elsif" | "elseif") => "else if",
        None => return None,
    };
    Some(rewrite("unknown-keyword", format!("{} is not a word of the language", quoted(found)), failure.span(0), ours))
}

pub fn reserved_word(failure: &Failure) -> Option<Diagnostic> {
    let word = failure.text(0);
    let wants_name = [Rule::name, Rule::variant, Rule::parameter, Rule::pattern, Rule::binder];
    let stands_alone =
        failure.token(1).is_none_or(|next| !matches!(next.kind, TokenKind::Word | TokenKind::Number | TokenKind::Str));
    let wants_value =
        [Rule::expr, Rule::part, Rule::alternative, Rule::selection, Rule::statement, Rule::rewrite, Rule::number];
    let misplaced = wants_name.into_iter().chain(wants_value).any(|rule| failure.expects(rule));
    (is_reserved(word) && stands_alone && misplaced).then(|| {
        Diagnostic::error("reserved-word", format!("`{word}` is a reserved word, so it cannot be a name"))
            .at(failure.span(0))
            .help(format!(
                "choose another name; a state may be called `\"{word}\"`, and a field is read as `state.{word}`"
            ))
    })
}

pub fn name_with_space(failure: &Failure) -> Option<Diagnostic> {
    let tokens = &failure.chunk.tokens;
    let first = failure.at.checked_sub(1).filter(|first| *first > 0 || failure.chunk.keyword.is_none())?;
    let words = tokens[first..].iter().take_while(|token| token.is_name()).map(|token| token.text).collect_vec();
    let is_declared =
        first == 1 && !matches!(failure.chunk.keyword, None | Some(Keyword::Start | Keyword::Goal | Keyword::Terminal));
    let may_be_state = match failure.chunk.keyword {
        None => {
            failure.chunk.has_arrow() && tokens[..first].iter().all(|token| !matches!(token.text, "when" | "for" | "("))
        }
        Some(Keyword::Start | Keyword::Goal | Keyword::Terminal) => !failure.chunk.has_any(&["when", ":"]),
        Some(keyword) => keyword.is_measure() && failure.expects(Rule::COLON),
    };
    if words.len() < 2 || !(is_declared || may_be_state) {
        return None;
    }
    let span = span_of(failure.source, &tokens[first..first + words.len()]);
    let spaced = format!("\"{}\"", words.join(" "));
    let joined = words.join("_");
    let error =
        Diagnostic::error("name-with-space", format!("the name {} has a space in it", quoted(&words.join(" "))))
            .at(span);
    Some(if is_declared {
        error.rewrite(span, &joined)
    } else {
        let help = format!(
            "write {} or {}; if these are separate states, put `|` or `,` between them",
            quoted(&spaced),
            quoted(&joined)
        );
        error.help(help).fix(span, spaced)
    })
}

pub fn goal_without_when(failure: &Failure) -> Option<Diagnostic> {
    let keyword =
        failure.chunk.keyword.filter(|word| matches!(word, Keyword::Goal | Keyword::Terminal | Keyword::Maximizer))?;
    let tokens = &failure.chunk.tokens;
    let has_clause = failure.chunk.has_any(&["when", "yields", "if"]);
    let has_test = failure.chunk.has_any(&["==", "=", "!=", "<", "<=", ">", ">=", "in", "not", "for"]);
    (!has_clause && has_test && tokens[1].text != "{").then(|| {
        let condition = span_of(failure.source, &tokens[1..]);
        let text = &failure.source[condition];
        let message = format!("a condition after `{}` needs `when`", keyword.text());
        rewrite("missing-when", message, condition, &format!("when {}", text.replace(" = ", " == ")))
    })
}

/// Explains `A -> B 5` and `A -> B: 5`.
pub fn edge_without_cost(failure: &Failure) -> Option<Diagnostic> {
    let distance = isize::from(failure.text(0) == ":");
    let number = failure.token(distance).filter(|token| token.kind == TokenKind::Number)?;
    (failure.expects(Rule::COST) && failure.expects(Rule::BAR)).then(|| {
        let gap = failure.source.span(failure.token(-1).map_or(0, Token::end)..number.start());
        Diagnostic::error("missing-cost", "a move's cost needs the word `cost`")
            .at(failure.span(distance))
            .help(format!("write {}", quoted(&format!("{} cost {}", failure.text(-1), number.text))))
            .fix(gap, " cost ")
    })
}
