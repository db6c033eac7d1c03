//! Shows how a thing is written, where no one edit would mend it.

use super::Failure;
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::words::Keyword;

/// Explains an `if … then` or a `match` that has statements in it.
pub fn value_as_statement(failure: &Failure) -> Option<Diagnostic> {
    let help = match failure.statement()? {
        [Token { text: "if", .. }, rest @ ..] if rest.iter().any(|token| token.text == "then") => {
            "as a statement, `if` takes braces and no `then`: `if n > 0 { n -= 1 }`"
        }
        [Token { text: "match", .. }, ..] => "`match` only gives a value: assign or return it, or use `if`",
        _ => return None,
    };
    Some(failure.unexpected().help(help))
}

pub fn other_form(failure: &Failure) -> Option<Diagnostic> {
    let expects = |rule| failure.expects(rule);
    let before = failure.text(-1);
    let found = failure.text(0);
    let keyword = failure.chunk.keyword;
    let is_arrow = failure.is(0, TokenKind::Arrow);
    let leads_line = failure.at == 0 || failure.is(-1, TokenKind::LineBreak);
    let help = match found {
        "+" | "-" | "*" | "/" | "==" | "<" | ">" | "->" if leads_line => {
            "to continue a line, put the sign at the end of the line before"
        }
        "if" if failure.at == 0 => "a rule's condition starts with `when`",
        "=" if keyword.is_none() && failure.at == 1 => "a constant is declared as `const name = value`",
        _ if is_arrow && expects(Rule::BAR) => "a rule has one arrow: write `A -> B` and `B -> C` on two lines",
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
        "," if failure.text(2) == "in"
            && failure.chunk.tokens[..failure.at].iter().any(|token| token.text == "for") =>
        {
            "each name has its own `for`, with no comma: `for a in xs for b in ys`"
        }
        "," if expects(Rule::CLOSE_BRACKET) && keyword.is_some() && failure.text(2) == "]" => {
            "each index has its own brackets: `grid[r][c]`, of the type `array[Row] of array[Column] of …`"
        }
        "step" | "by" if expects(Rule::comparison) => "a range goes up by 1: multiply its items, or use `reversed`",
        "yields" if keyword == Some(Keyword::Operator) => {
            "an operator passes on the answer of its successor; only a rule, with `->`, has `yields`"
        }
        "{" if keyword == Some(Keyword::Enum) && expects(Rule::COMMA) => {
            "a payload goes in parentheses: `Node(Tree, Tree)`, or `Node({ left: Tree, right: Tree })`"
        }
        ".." if before == "{" => "a record gives all its fields; to change one, assign to it in a copy: `p.x = 3`",
        _ if (found == "let" && !expects(Rule::EOI) && !expects(Rule::OPEN_BRACE)
            || before == "let" && expects(Rule::COLON))
            && !(keyword == Some(Keyword::Operator) && failure.statement().is_none()) =>
        {
            "`let` gives no value: put the statements in a function, `fn name() { … }`, and call that"
        }
        "|" | ".." | "..<" if expects(Rule::FAT_ARROW) => {
            "an arm has one pattern; for several values, write `x when x in …`"
        }
        ".." | "..<" if before == "[" => "a slice says where it starts: `items[0..<to]`",
        _ if before == "return" && keyword == Some(Keyword::Operator) => {
            "an operator returns nothing; `require condition` drops the move"
        }
        "," if expects(Rule::EOI) => "a list goes in square brackets, and a tuple in parentheses",
        "when" | "cost" if keyword == Some(Keyword::Operator) && failure.statement().is_some() => {
            "an operator's clauses come before its `{`, in the order `when`, `cost`; \
             a cost that varies is `cost if condition then a else b`"
        }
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
