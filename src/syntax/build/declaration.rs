use pest::iterators::Pair;

use super::{Builder, Parts, Rule};
use crate::kind::Direction;
use crate::syntax::ast::{self, *};
use crate::syntax::token::goes_both_ways;

impl Builder<'_> {
    pub fn declaration(&self, pair: Pair<Rule>) -> DeclarationKind {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        match rule {
            Rule::constant => DeclarationKind::Constant(Constant {
                name: self.word(parts.one()),
                ty: self.annotation(&mut parts),
                value: parts.next().map(|value| self.expr(value)),
            }),
            Rule::alias => DeclarationKind::Alias(self.word(parts.one()), self.ty(parts.one())),
            Rule::enumeration => {
                DeclarationKind::Enum(self.word(parts.one()), parts.map(|pair| self.variant(pair)).collect())
            }
            Rule::function => DeclarationKind::Function(self.function(parts)),
            Rule::requirement => DeclarationKind::Require(self.expr(parts.one())),
            Rule::state => DeclarationKind::State(self.ty(parts.one())),
            Rule::start => DeclarationKind::Start(self.expr(parts.one())),
            Rule::goal => DeclarationKind::Goal(self.selection(parts.one())),
            Rule::maximizer => DeclarationKind::Maximizer(self.selection(parts.one())),
            Rule::constraint => DeclarationKind::Constraint(self.expr(parts.one())),
            Rule::operator => DeclarationKind::Operator(Operator {
                name: self.word(parts.one()),
                clauses: self.clauses(&mut parts),
                cost: self.clause(&mut parts, Rule::cost),
                body: self.block(parts.one()),
            }),
            Rule::preferences => DeclarationKind::Prefer(parts.map(|it| self.preference(Parts::of(it))).collect()),
            Rule::canonical => DeclarationKind::Canonical(self.expr(parts.one())),
            Rule::measure => DeclarationKind::Measure(self.measure(parts)),
            _ => DeclarationKind::Rule(self.rule(parts)),
        }
    }

    pub fn selection(&self, pair: Pair<Rule>) -> Selection {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let patterns = parts.many(Rule::pattern).map(|pattern| self.pattern(pattern)).collect();
        let guard = self.clause(&mut parts, Rule::guard);
        Selection { patterns, guard, yields: self.clause(&mut parts, Rule::yields), span }
    }

    fn preference(&self, mut parts: Parts) -> Preference {
        let direction = if parts.one().as_str() == "less" { Direction::Minimize } else { Direction::Maximize };
        Preference { direction, field: self.expr(parts.one()) }
    }

    fn variant(&self, pair: Pair<Rule>) -> Variant {
        let mut parts = Parts::of(pair);
        Variant { name: self.word(parts.one()), payload: parts.map(|ty| self.ty(ty)).collect() }
    }

    fn function(&self, mut parts: Parts) -> Function {
        let name = self.word(parts.one());
        let parameters = self.fields(Parts::of(parts.one()), Self::ty);
        let result = self.annotation(&mut parts);
        let body = match parts.optional(Rule::expr).map(|value| self.expr(value)) {
            Some(value) => vec![Statement { span: value.span, kind: StatementKind::Return(value) }],
            None => self.block(parts.one()),
        };
        Function { name, parameters, result, body }
    }

    fn measure(&self, mut parts: Parts) -> Measure {
        let name = parts.optional(Rule::name).map(|name| self.word(name));
        let entry = |mut entry: Parts| (self.pattern(entry.one()), self.expr(entry.one()));
        let body = match parts.optional(Rule::table) {
            Some(table) => MeasureBody::Table(Table::Parsed(Parts::of(table).map(Parts::of).map(entry).collect())),
            None => MeasureBody::Formula(self.expr(parts.one())),
        };
        Measure { name, body }
    }

    fn rule(&self, mut parts: Parts) -> ast::Rule {
        ast::Rule {
            label: parts.inside(Rule::label).map(|name| self.word(name)),
            pattern: self.pattern(parts.one()),
            both_ways: parts.next().filter(|arrow| goes_both_ways(arrow.as_str())).map(|arrow| self.span(&arrow)),
            alternatives: parts.map(|alternative| self.alternative(alternative)).collect(),
        }
    }

    fn alternative(&self, pair: Pair<Rule>) -> Alternative {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let part = |mut part: Parts| Part {
            each: part.optional(Rule::each).map(|each| self.span(&each)),
            value: self.expr(part.one()),
            chance: part
                .optional(Rule::chance)
                .and_then(|chance| Parts::of(chance).last())
                .map(|it| self.expr(it).into()),
            answer: part.next().map(|name| self.word(name)),
        };
        Alternative {
            parts: parts.many(Rule::part).map(Parts::of).map(part).collect(),
            clauses: self.clauses(&mut parts),
            cost: self.clause(&mut parts, Rule::cost),
            yields: self.clause(&mut parts, Rule::yields),
            span,
        }
    }

    /// The `for`s, `let`s and conditions that come next.
    pub(super) fn clauses(&self, parts: &mut Parts) -> Vec<Clause> {
        let next = || {
            if let Some(mut binder) = parts.optional(Rule::binder).map(Parts::of) {
                return Some(Clause::For(self.pattern(binder.one()), self.expr(binder.one())));
            }
            if let Some(mut definition) = parts.optional(Rule::definition).map(Parts::of) {
                return Some(Clause::Let(self.pattern(definition.one()), self.expr(definition.one())));
            }
            let condition = parts.inside(Rule::guard).or_else(|| parts.optional(Rule::expr))?;
            Some(Clause::When(self.expr(condition)))
        };
        std::iter::from_fn(next).collect()
    }

    /// The expression after a keyword such as `cost`, if that comes next.
    pub(super) fn clause(&self, parts: &mut Parts, rule: Rule) -> Option<Expr> {
        parts.inside(rule).map(|value| self.expr(value))
    }
}
