//! Recognises what the writer of a faulty line meant, mostly a habit from another notation.

use itertools::Itertools;

use super::explain::{Failure, quoted, span_of};
use super::grammar::Rule;
use super::layout::{Chunk, ends_operand};
use super::token::{Token, TokenKind};
use super::words::{Keyword, is_reserved};
use crate::diagnostic::{Diagnostic, Source, Span, closest};

/// The first that fits counts.
const HABITS: &[fn(&Failure) -> Option<Diagnostic>] = &[
    wrong_keyword,
    sign_after_keyword,
    decimal_comma,
    malformed_number,
    goal_without_when,
    value_as_statement,
    wrong_token,
    reserved_word,
    wrong_word,
    name_with_space,
    edge_without_cost,
    other_form,
];

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    HABITS.iter().find_map(|habit| habit(failure))
}

/// The keyword that a declaration has, or seems to have been meant to have.
pub fn intended_keyword(chunk: &Chunk) -> Option<Keyword> {
    let first = chunk.tokens[0].text.to_lowercase();
    let is_rule = |token: &Token| token.kind == TokenKind::Arrow || token.text == "=>";
    if chunk.keyword.is_some() || chunk.tokens.iter().take_while(|token| token.text != "(").any(is_rule) {
        return chunk.keyword;
    }
    let assigns = chunk.tokens.get(1).is_some_and(|second| second.text == "=");
    let misspelt = || closest(&first, Keyword::ALL.iter().map(|keyword| keyword.text())).and_then(Keyword::parse);
    match first.as_str() {
        "let" | "var" | "val" | "define" if !assigns => Some(Keyword::Const),
        "def" | "function" | "func" | "fun" => Some(Keyword::Fn),
        "action" | "op" => Some(Keyword::Operator),
        "init" | "initial" | "begin" | "source" if !assigns => Some(Keyword::Start),
        "target" | "end" | "finish" if !assigns && chunk.tokens.len() > 1 => Some(Keyword::Goal),
        _ if first.len() < 4 || assigns => {
            Keyword::parse(&first).or_else(|| misspelt().filter(|word| word.is_measure() && first.len() > 5))
        }
        _ => Keyword::parse(&first).or_else(misspelt),
    }
}

/// `//`, `/*`, `--` or `%` where a comment would be.
pub fn foreign_comment(source: &Source, chunk: &Chunk) -> Option<Diagnostic> {
    let is_word =
        |at: usize| chunk.tokens.get(at).is_some_and(|token| token.kind == TokenKind::Word && !is_reserved(token.text));
    chunk.tokens.iter().enumerate().find_map(|(at, token)| {
        let rest = &source.text[token.start as usize..];
        let sign = ["//", "/*", "-- ", "%"].into_iter().find(|sign| rest.starts_with(sign))?.trim_end();
        let leads = at == 0 || sign == "//" && !ends_operand(&chunk.tokens[..at]);
        let span = source.span(token.start as usize..token.start as usize + sign.len());
        (leads || sign == "/*" || sign == "//" && is_word(at + 1) && is_word(at + 2)).then(|| {
            Diagnostic::error("foreign-comment", format!("a comment starts with `#`, not `{sign}`"))
                .at(span)
                .fix(span, "#")
        })
    })
}

fn rewrite(code: &'static str, message: impl Into<String>, span: Span, replacement: &str) -> Diagnostic {
    Diagnostic::error(code, message).at(span).help(format!("write {}", quoted(replacement))).fix(span, replacement)
}

fn wrong_keyword(failure: &Failure) -> Option<Diagnostic> {
    let Chunk { tokens, keyword: None, .. } = failure.chunk else { return None };
    let is_declaration = failure.expects(Rule::arrow) || failure.expects(Rule::rewrite) || tokens.get(1)?.text == ":";
    let meant = intended_keyword(failure.chunk).filter(|meant| is_declaration && meant.text() != tokens[0].text)?;
    let message = format!("no declaration starts with {}", quoted(tokens[0].text));
    Some(rewrite("unknown-keyword", message, span_of(failure.source, &tokens[..1]), meant.text()))
}

/// `start: A`, `goal = B`, `cost: 5`.
fn sign_after_keyword(failure: &Failure) -> Option<Diagnostic> {
    let tokens = &failure.chunk.tokens;
    let is_label = tokens.iter().any(|token| token.kind == TokenKind::Arrow);
    let (word, sign) = match &tokens[..] {
        _ if matches!(failure.text(-1), "cost" | "when" | "yields") => (failure.token(-1)?, failure.token(0)?),
        [word, sign, ..] if Keyword::parse(word.text).is_some() && !is_label => (word, sign),
        _ => return None,
    };
    let span = failure.source.span(sign.bytes());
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

fn decimal_comma(failure: &Failure) -> Option<Diagnostic> {
    [-1, -3].into_iter().find_map(|first| {
        let (whole, comma, part) = (failure.token(first)?, failure.token(first + 1)?, failure.token(first + 2)?);
        let is_number = |token: &Token| token.kind == TokenKind::Number;
        let touch = whole.end() + 1 == part.start as usize;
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

fn malformed_number(failure: &Failure) -> Option<Diagnostic> {
    let is_number = |distance| failure.token(distance).is_some_and(|token| token.kind == TokenKind::Number);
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

fn goal_without_when(failure: &Failure) -> Option<Diagnostic> {
    let keyword =
        failure.chunk.keyword.filter(|word| matches!(word, Keyword::Goal | Keyword::Terminal | Keyword::Maximizer))?;
    let tokens = &failure.chunk.tokens;
    let has_clause = tokens.iter().any(|token| matches!(token.text, "when" | "yields" | "if"));
    let tests =
        |token: &Token| matches!(token.text, "==" | "=" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" | "for");
    (!has_clause && tokens.iter().any(tests) && tokens[1].text != "{").then(|| {
        let condition = span_of(failure.source, &tokens[1..]);
        let text = failure.source.text[failure.source.bytes(condition)].to_string();
        let message = format!("a condition after `{}` needs `when`", keyword.text());
        rewrite("missing-when", message, condition, &format!("when {}", text.replace(" = ", " == ")))
    })
}

/// `if … then` or `match` with statements in it.
fn value_as_statement(failure: &Failure) -> Option<Diagnostic> {
    let help = match failure.statement()? {
        [Token { text: "if", .. }, rest @ ..] if rest.iter().any(|token| token.text == "then") => {
            "as a statement, `if` takes braces and no `then`: `if n > 0 { n -= 1 }`"
        }
        [Token { text: "match", .. }, ..] => "`match` only gives a value: assign or return it, or use `if`",
        _ => return None,
    };
    Some(failure.unexpected().help(help))
}

/// One sign or keyword in the place of another.
fn wrong_token(failure: &Failure) -> Option<Diagnostic> {
    let expects = |rule| failure.expects(rule);
    let after_value = expects(Rule::comparison);
    let (code, message, ours) = match failure.text(0) {
        "=>" | ">" if expects(Rule::arrow) => ("wrong-arrow", "a rule's arrow is `->`", "->"),
        "-" if expects(Rule::arrow) && failure.text(1) != ">" && failure.text(2) != ":" && !has_arrow(failure) => {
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
    let error = Diagnostic::error(code, message).at(failure.span(0));
    Some(error.help(format!("write `{}`", ours.trim())).fix(failure.span(0), ours))
}

fn has_arrow(failure: &Failure) -> bool {
    failure.chunk.tokens.iter().any(|token| token.kind == TokenKind::Arrow)
}

fn reserved_word(failure: &Failure) -> Option<Diagnostic> {
    let word = failure.text(0);
    let wants_name =
        [Rule::name, Rule::variant, Rule::parameter, Rule::pattern, Rule::binder].map(|rule| failure.expects(rule));
    let stands_alone =
        failure.token(1).is_none_or(|next| !matches!(next.kind, TokenKind::Word | TokenKind::Number | TokenKind::Str));
    let wants_value =
        [Rule::expr, Rule::part, Rule::alternative, Rule::selection, Rule::statement, Rule::rewrite, Rule::number];
    let misplaced = wants_name.contains(&true) && !failure.expects(Rule::number)
        || wants_value.iter().any(|rule| failure.expects(*rule));
    (is_reserved(word) && stands_alone && misplaced).then(|| {
        Diagnostic::error("reserved-word", format!("`{word}` is a reserved word, so it cannot be a name"))
            .at(failure.span(0))
            .help(format!(
                "choose another name; a state may be called `\"{word}\"`, and a field is read as `state.{word}`"
            ))
    })
}

/// A misspelt or foreign word where one of ours could come.
fn wrong_word(failure: &Failure) -> Option<Diagnostic> {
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
    let found = failure.token(0).filter(|token| token.kind == TokenKind::Word && !is_reserved(token.text))?.text;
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

fn name_with_space(failure: &Failure) -> Option<Diagnostic> {
    let tokens = &failure.chunk.tokens;
    let is_word = |token: &&Token| token.kind == TokenKind::Word && !is_reserved(token.text);
    let first = failure.at.checked_sub(1).filter(|first| *first > 0 || failure.chunk.keyword.is_none())?;
    let words = tokens[first..].iter().take_while(is_word).map(|token| token.text).collect_vec();
    let is_declared =
        first == 1 && !matches!(failure.chunk.keyword, None | Some(Keyword::Start | Keyword::Goal | Keyword::Terminal));
    let may_be_state = match failure.chunk.keyword {
        None => has_arrow(failure) && tokens[..first].iter().all(|token| !matches!(token.text, "when" | "for" | "(")),
        Some(Keyword::Start | Keyword::Goal | Keyword::Terminal) => {
            tokens.iter().all(|token| !matches!(token.text, "when" | ":"))
        }
        Some(keyword) => keyword.is_measure() && failure.expects(Rule::COLON),
    };
    if words.len() < 2 || !(is_declared || may_be_state) {
        return None;
    }
    let span = span_of(failure.source, &tokens[first..first + words.len()]);
    let (spaced, joined) = (format!("\"{}\"", words.join(" ")), words.join("_"));
    let error =
        Diagnostic::error("name-with-space", format!("the name {} has a space in it", quoted(&words.join(" "))))
            .at(span);
    Some(if is_declared {
        error.help(format!("write {}", quoted(&joined))).fix(span, joined)
    } else {
        let help = format!(
            "write {} or {}; if these are separate states, put `|` or `,` between them",
            quoted(&spaced),
            quoted(&joined)
        );
        error.help(help).fix(span, spaced)
    })
}

/// `A -> B 5` and `A -> B: 5`.
fn edge_without_cost(failure: &Failure) -> Option<Diagnostic> {
    let distance = isize::from(failure.text(0) == ":");
    let number = failure.token(distance).filter(|token| token.kind == TokenKind::Number)?;
    (failure.expects(Rule::COST) && failure.expects(Rule::BAR)).then(|| {
        let gap = failure.source.span(failure.token(-1).map_or(0, Token::end)..number.start as usize);
        Diagnostic::error("missing-cost", "a move's cost needs the word `cost`")
            .at(failure.span(distance))
            .help(format!("write {}", quoted(&format!("{} cost {}", failure.text(-1), number.text))))
            .fix(gap, " cost ")
    })
}

/// Shows how the thing is written, where no one edit would mend it.
fn other_form(failure: &Failure) -> Option<Diagnostic> {
    let expects = |rule| failure.expects(rule);
    let (before, found, keyword) = (failure.text(-1), failure.text(0), failure.chunk.keyword);
    let is_arrow = failure.token(0).is_some_and(|token| token.kind == TokenKind::Arrow);
    let leads_line = failure.at == 0 || failure.token(-1).is_some_and(|token| token.kind == TokenKind::LineBreak);
    let help = match found {
        "+" | "-" | "*" | "/" | "==" | "<" | ">" | "->" if leads_line => {
            "to continue a line, put the sign at the end of the line before"
        }
        "if" if failure.at == 0 => "a rule's condition starts with `when`",
        "=" if keyword.is_none() && failure.at == 1 => "a constant is declared as `const name = value`",
        _ if is_arrow && expects(Rule::BAR) => "a rule has one arrow: write `A -> B` and `B -> C` on two lines",
        "," if expects(Rule::arrow) && has_arrow(failure) => "a rule has one state on its left: write a rule for each",
        "+" | "-" | "*" if expects(Rule::arrow) => {
            "the left of a rule is a pattern, and cannot compute; a name with a sign in it goes in quotes"
        }
        _ if expects(Rule::arrow) && keyword.is_none() => {
            "a move is written `A -> B`, and a choice of moves `A -> B cost 2 | C cost 5`"
        }
        "," if keyword == Some(Keyword::Start) => "there is one start; a tuple goes in parentheses",
        "," if expects(Rule::IN) && keyword != Some(Keyword::Operator)
            || expects(Rule::EQUALS) && failure.text(-2) == "let" =>
        {
            "several names go in parentheses: `(a, b)`"
        }
        "," if matches!(failure.statement(), Some([Token { text: "return", .. }, ..])) => {
            "several results go in parentheses: `return (a, b)`"
        }
        "|" | ".." | "..<" if expects(Rule::FAT_ARROW) => {
            "an arm has one pattern; for several values, write `x when x in …`"
        }
        ".." | "..<" if before == "[" => "a slice says where it starts: `items[0..<to]`",
        _ if before == "return" && keyword == Some(Keyword::Operator) => {
            "an operator returns nothing; `require condition` drops the move"
        }
        "," if expects(Rule::EOI) => "a list goes in square brackets, and a tuple in parentheses",
        "for" | "let" | "when" | "cost" if expects(Rule::EOI) || expects(Rule::OPEN_BRACE) => {
            "the clauses come once each, in the order `for`, `when`, `cost`, `yields`; join conditions with `and`"
        }
        "if" | "?" if expects(Rule::comparison) => "a choice is written `if condition then a else b`",
        _ if expects(Rule::THEN) || expects(Rule::ELSE) && expects(Rule::comparison) => {
            "as a value, a choice is `if condition then a else b`, with both branches"
        }
        "then" | ":" if expects(Rule::OPEN_BRACE) => "the statements go in braces: `{ … }`",
        ":" if expects(Rule::CLOSE_BRACE) && expects(Rule::comparison) => {
            "there are no dictionaries: use an array, a list of pairs, or a function with `match`"
        }
        ":" if expects(Rule::open_end) => "a slice is written `items[from..<to]`",
        "(" if failure.text(-2) == "." => "there are no methods: write `len(items)`, or `items += [item]` to add one",
        "=" if matches!(before, "*" | "/" | "%" | "//") => "only `+=` and `-=` exist: write `x = x * y`",
        _ if expects(Rule::OF) || expects(Rule::OPEN_BRACKET) => {
            "types are written `list of int`, `set of str`, `array[0..<9] of bool`"
        }
        "of" if matches!(before, "set" | "list" | "permutation") => {
            "to use a type as a value, name it: `type Choice = set of 1..3`"
        }
        "of" if before == "]" => "an array's index is a range, such as `array[0..<9] of int`",
        _ if expects(Rule::COLON) && keyword == Some(Keyword::Fn) && !expects(Rule::EQUALS) => {
            "each parameter has a type: `fn double(n: int) = 2 * n`"
        }
        _ if expects(Rule::IN) && keyword == Some(Keyword::Operator) => {
            "each parameter says what it ranges over: `operator move(to in 0..<9)`"
        }
        _ if expects(Rule::assign) && keyword == Some(Keyword::Fn) => {
            "a block gives its result with `return`; `=` assigns and `==` compares"
        }
        _ if expects(Rule::assign) => {
            "a statement changes something, with `=`, `+=` or `-=`; a condition for the move goes after `require`"
        }
        _ if expects(Rule::EQUALS) && keyword.is_some_and(Keyword::is_measure) => {
            "a measure is `= formula` or a table `{ state: value, … }`; it takes no parameter, and reads `state`"
        }
        "=" if keyword == Some(Keyword::Enum) => "an enum is written `enum Side { Left, Right }`",
        _ if expects(Rule::EOI) && keyword == Some(Keyword::State) => {
            "`state` takes a type, such as `0..9` or `{ x: int, y: int }`; named states need no declaration"
        }
        _ => return None,
    };
    Some(failure.unexpected().help(help))
}
