use pest::iterators::Pair;

use super::{Builder, Parts, Rule};
use crate::syntax::ast::{Type, TypeKind};
use crate::syntax::words::normalise;

impl Builder<'_> {
    pub(super) fn ty(&self, pair: Pair<Rule>) -> Type {
        let pair = Parts::of(pair).one();
        let rule = pair.as_rule();
        let text = pair.as_str();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let inner = |pair| Box::new(self.ty(pair));
        let kind = match rule {
            Rule::range_type => {
                let low = self.expr(parts.one());
                let end = super::expr::end(&parts.one());
                TypeKind::Range(Box::new(low), Box::new(self.expr(parts.one())), end)
            }
            Rule::array_type => TypeKind::Array { index: inner(parts.one()), item: inner(parts.one()) },
            Rule::list_type => TypeKind::List {
                capacity: parts.optional(Rule::expr).map(|capacity| Box::new(self.expr(capacity))),
                item: inner(parts.one()),
            },
            Rule::set_type | Rule::subsets => TypeKind::Set(inner(parts.one())),
            Rule::permutation_type | Rule::orderings => TypeKind::Permutation(inner(parts.one())),
            Rule::tuple_type => match <[Type; 1]>::try_from(parts.map(|ty| self.ty(ty)).collect::<Vec<_>>()) {
                Ok([only]) => only.kind,
                Err(fields) => TypeKind::Tuple(fields),
            },
            Rule::record_type => TypeKind::Record(self.fields(parts, Self::ty)),
            _ => TypeKind::Name(normalise(text)),
        };
        Type { kind, span }
    }

    pub(super) fn annotation(&self, parts: &mut Parts) -> Option<Type> {
        parts.inside(Rule::annotation).map(|ty| self.ty(ty))
    }
}
