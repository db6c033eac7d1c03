use pest::iterators::Pair;

use super::{Builder, Parts, Rule};
use crate::syntax::ast::{Expr, ExprKind, Pattern, PatternKind};

impl Builder<'_> {
    pub(super) fn pattern(&self, pair: Pair<Rule>) -> Pattern {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair.clone());
        let all = |parts: Parts| parts.map(|part| self.pattern(part)).collect::<Vec<_>>();
        let kind = match rule {
            Rule::pattern => return self.pattern(parts.one()),
            Rule::variant_pattern => PatternKind::Variant(Box::new(self.word(parts.one())), all(parts).into()),
            Rule::tuple_pattern => match <[Pattern; 1]>::try_from(all(parts)) {
                Ok([only]) => return only,
                Err(fields) => PatternKind::Tuple(fields),
            },
            Rule::list_pattern => PatternKind::List(all(parts)),
            Rule::rest => {
                let unnamed = Pattern { kind: PatternKind::Any, span };
                PatternKind::Rest(Box::new(parts.next().map_or(unnamed, |name| self.pattern(name))))
            }
            Rule::record_pattern => PatternKind::Record(self.fields(parts, Self::pattern)),
            Rule::listed_names => PatternKind::Braces(all(parts)),
            _ => return Pattern::from_atom(self.primary(pair)),
        };
        Pattern { kind, span }
    }
}

impl Pattern {
    /// The pattern that is written like this name, number or string.
    pub(in crate::syntax) fn from_atom(atom: Expr) -> Self {
        let kind = match atom.kind {
            ExprKind::Name(name) if &*name == "_" => PatternKind::Any,
            ExprKind::Name(name) => PatternKind::Name(name),
            ExprKind::Literal(literal) => PatternKind::Literal(literal),
            _ => PatternKind::Format,
        };
        Self { kind, span: atom.span }
    }
}
