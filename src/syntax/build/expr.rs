use std::sync::LazyLock;

use itertools::Itertools;
use pest::iterators::Pair;
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::{Builder, Parts, Rule};
use crate::diagnostic::Span;
use crate::syntax::ast::{Arithmetic, Arm, Comparison, End, Expr, ExprKind, Literal};
use crate::syntax::words::normalise;

/// The operators of a Pratt parser, from the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Assoc::Left))
        .op(Op::infix(Rule::and, Assoc::Left))
        .op(Op::prefix(Rule::not))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::range, Assoc::Left))
        .op(Op::infix(Rule::additive, Assoc::Left))
        .op(Op::infix(Rule::multiplicative, Assoc::Left))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::field) | Op::postfix(Rule::index))
});

impl Builder<'_> {
    pub fn expr(&self, pair: Pair<Rule>) -> Expr {
        if pair.as_rule() == Rule::values {
            return Expr { span: self.span(&pair), kind: ExprKind::Values(Box::new(self.ty(pair))) };
        }
        if pair.as_rule() == Rule::lambda {
            return self.primary(pair);
        }
        PRECEDENCE
            .map_primary(|primary| self.primary(primary))
            .map_prefix(|operator, operand| {
                let span = self.span(&operator).to(operand.span);
                let apply = if operator.as_rule() == Rule::not { ExprKind::Not } else { ExprKind::Negate };
                Expr { kind: apply(Box::new(operand)), span }
            })
            .map_postfix(|operand, operator| self.postfix(operand, operator))
            .map_infix(|left, operator, right| Expr {
                span: left.span.to(right.span),
                kind: infix(left, &operator, right),
            })
            .parse(pair.into_inner())
    }

    pub(super) fn primary(&self, pair: Pair<Rule>) -> Expr {
        let rule = pair.as_rule();
        let text = pair.as_str();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let inner = |pair| Box::new(self.expr(pair));
        let kind = match rule {
            Rule::number | Rule::signed_number => ExprKind::Literal(Literal::Number(text.into())),
            Rule::boolean => ExprKind::Literal(Literal::Bool(text == "true")),
            Rule::string => self.string(parts, span),
            Rule::conditional => ExprKind::If(inner(parts.one()), inner(parts.one()), inner(parts.one())),
            Rule::choice => ExprKind::Match(inner(parts.one()), parts.map(|arm| self.arm(arm, Self::expr)).collect()),
            Rule::lambda => ExprKind::Lambda(Box::new(self.pattern(parts.one())), inner(parts.one())),
            Rule::call => {
                let name = Box::new(self.word(parts.one()));
                ExprKind::Call(name, self.arguments(parts).into())
            }
            Rule::parentheses => match <[Expr; 1]>::try_from(self.arguments(parts)) {
                Ok([only]) => ExprKind::Group(Box::new(only)),
                Err(fields) => ExprKind::Tuple(fields),
            },
            Rule::brackets => self.items(parts),
            Rule::braces => ExprKind::Set(Box::new(Expr { kind: self.items(parts), span })),
            Rule::record => ExprKind::Record(self.fields(parts, Self::expr)),
            _ => ExprKind::Name(normalise(text)),
        };
        Expr { kind, span }
    }

    /// Builds a list or a comprehension.
    fn items(&self, mut parts: Parts) -> ExprKind {
        let mut items = parts.many(Rule::expr).map(|item| self.expr(item)).collect_vec();
        match parts.next() {
            Some(clauses) => self.comprehension(items.remove(0), clauses).kind,
            None => ExprKind::List(items),
        }
    }

    /// What parentheses hold, where a comprehension needs no brackets of its own.
    fn arguments(&self, mut parts: Parts) -> Vec<Expr> {
        let next = || {
            let value = self.expr(parts.next()?);
            Some(match parts.optional(Rule::clauses) {
                Some(clauses) => self.comprehension(value, clauses),
                None => value,
            })
        };
        std::iter::from_fn(next).collect()
    }

    fn comprehension(&self, value: Expr, clauses: Pair<Rule>) -> Expr {
        let span = value.span.to(self.span(&clauses));
        Expr { kind: ExprKind::Comprehension(Box::new(value), self.clauses(&mut Parts::of(clauses)).into()), span }
    }

    pub(super) fn arm<T>(&self, pair: Pair<Rule>, read: impl Fn(&Self, Pair<Rule>) -> T) -> Arm<T> {
        let mut parts = Parts::of(pair);
        let pattern = self.pattern(parts.one());
        Arm { pattern, guard: self.clause(&mut parts, Rule::guard), value: read(self, parts.one()) }
    }

    fn postfix(&self, operand: Expr, operator: Pair<Rule>) -> Expr {
        let rule = operator.as_rule();
        let span = operand.span.to(self.span(&operator));
        let operand = Box::new(operand);
        let mut parts = Parts::of(operator);
        if rule == Rule::field {
            return Expr { kind: ExprKind::Field(operand, Box::new(self.word(parts.one()))), span };
        }
        let kind = match (self.expr(parts.one()), parts.optional(Rule::open_end)) {
            (from, Some(_)) => ExprKind::Slice(operand, Box::new(from), None),
            (Expr { kind: ExprKind::Range(from, to, end), .. }, None) => {
                ExprKind::Slice(operand, from, Some((to, end)))
            }
            (index, None) => ExprKind::Index(operand, Box::new(index)),
        };
        Expr { kind, span }
    }

    fn string(&self, parts: Parts, span: Span) -> ExprKind {
        let literal = |text: &str| ExprKind::Literal(Literal::Str(normalise(text)));
        let mut pieces = Vec::new();
        let mut text = String::new();
        for part in parts {
            match (part.as_rule(), part.as_str()) {
                (Rule::text, verbatim) => text += verbatim,
                (Rule::escape, "\\n") => text += "\n",
                (Rule::escape, "\\t") => text += "\t",
                (Rule::escape, escaped) => text += &escaped[1..],
                _ => {
                    pieces.extend((!text.is_empty()).then(|| Expr { kind: literal(&std::mem::take(&mut text)), span }));
                    pieces.push(self.expr(Parts::of(part).one()));
                }
            }
        }
        if pieces.is_empty() {
            return literal(&text);
        }
        pieces.extend((!text.is_empty()).then(|| Expr { kind: literal(&text), span }));
        ExprKind::Format(pieces)
    }
}

/// Chains of `and`, of `or` and of comparisons stay flat.
fn infix(left: Expr, operator: &Pair<Rule>, right: Expr) -> ExprKind {
    fn pushed<T>(mut items: Vec<T>, last: T) -> Vec<T> {
        items.push(last);
        items
    }
    let link = |right| (comparison(operator.as_str()), right);
    match (operator.as_rule(), left.kind) {
        (Rule::or, ExprKind::Or(earlier)) => ExprKind::Or(pushed(earlier, right)),
        (Rule::and, ExprKind::And(earlier)) => ExprKind::And(pushed(earlier, right)),
        (Rule::comparison, ExprKind::Compare(first, links)) => ExprKind::Compare(first, pushed(links, link(right))),
        (rule, kind) => {
            let left = Expr { kind, span: left.span };
            match (rule, Arithmetic::parse(operator.as_str())) {
                (_, Some(operator)) => ExprKind::Arithmetic(operator, Box::new(left), Box::new(right)),
                (Rule::or, _) => ExprKind::Or(vec![left, right]),
                (Rule::and, _) => ExprKind::And(vec![left, right]),
                (Rule::range, _) => ExprKind::Range(Box::new(left), Box::new(right), end(operator)),
                _ => ExprKind::Compare(Box::new(left), vec![link(right)]),
            }
        }
    }
}

fn comparison(sign: &str) -> Comparison {
    match sign {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        "in" => Comparison::In,
        _ if sign.starts_with("not") => Comparison::NotIn,
        _ => unreachable!("the grammar has no comparison `{sign}`"),
    }
}

pub(super) fn end(range: &Pair<Rule>) -> End {
    if range.as_str() == ".." { End::Included } else { End::Excluded }
}
