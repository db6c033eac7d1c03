//! The built-in functions whose last argument is a function, `pattern => value`.

use std::sync::Arc;

use super::calls::wrong_count;
use super::expr::Typed;
use super::shapes::map_children;
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::syntax::ast::{self, Word};

pub fn takes_lambda(name: &str, arguments: &[ast::Expr]) -> bool {
    let has_lambda = matches!(arguments, [.., ast::Expr { kind: ast::ExprKind::Lambda(..), .. }]);
    matches!(name, "reachable" | "distances") || has_lambda && matches!(name, "min" | "max" | "sorted")
}

pub fn misplaced(span: Span) -> Diagnostic {
    Diagnostic::error("misplaced-function", "a function cannot be written here")
        .at(span)
        .help("`x => value` is the last argument of `min`, `max`, `sorted`, `reachable` or `distances`")
}

impl Checker<'_> {
    pub(super) fn call_with_lambda(&mut self, name: &Word, arguments: &[ast::Expr], span: Span) -> Checking<Typed> {
        match (&*name.text, arguments) {
            ("distances", [index, starts, next]) => self.distances(index, starts, next),
            ("distances", _) => self.fail(wrong_count("`distances`", 3, arguments.len(), name.span)),
            ("reachable", [starts, next]) => self.reachable(starts, next),
            (function, [items, key]) => {
                let items = self.expr(items).and_then(|items| self.listed(items));
                let (pattern, key) = self.lambda(key, items.as_ref().map(|it| it.item_type()).map_err(|_| Reported))?;
                match function {
                    "min" => self.extreme_by(Unary::Min, items?, pattern, key, span),
                    "max" => self.extreme_by(Unary::Max, items?, pattern, key, span),
                    _ => Ok(self.sorted_by(items?, pattern, key, span)),
                }
            }
            _ => self.fail(wrong_count(&self.quote(name.span), 2, arguments.len(), name.span)),
        }
    }

    fn reachable(&mut self, starts: &ast::Expr, next: &ast::Expr) -> Checking<Typed> {
        let starts = self.expr(starts);
        let item = starts.clone().and_then(|starts| self.known_item_of(&starts));
        let traversal = self.traversal(starts, next, item.clone())?;
        Ok((ExprKind::Reachable(traversal), Type::Set(Arc::new(item?))))
    }

    fn distances(&mut self, index: &ast::Expr, starts: &ast::Expr, next: &ast::Expr) -> Checking<Typed> {
        let index = self.index_argument(index);
        let starts = self.expr(starts);
        let traversal = self.traversal(starts, next, index.clone().map(|index| self.erase(&index)))?;
        Ok((ExprKind::Distances(traversal), Type::Array { index: Arc::new(index?), item: Arc::new(Type::INT) }))
    }

    /// A type that indexes an array, where the grammar has read it as a value.
    fn index_argument(&mut self, written: &ast::Expr) -> Checking<Type> {
        let kind = match written.kind.clone() {
            ast::ExprKind::Name(name) => ast::TypeKind::Name(name),
            ast::ExprKind::Range(low, high, end) => ast::TypeKind::Range(low, high, end),
            _ => ast::TypeKind::Tuple(Vec::new()),
        };
        self.array_index(&ast::Type { kind, span: written.span })
    }

    fn traversal(
        &mut self,
        starts: Checking<Expr>,
        next: &ast::Expr,
        item: Checking<Type>,
    ) -> Checking<Box<Traversal>> {
        let (pattern, next) = self.lambda(next, item.clone())?;
        let item = item?;
        let [starts, next] = [starts?, next].map(|items| self.items_as(items, &item));
        Ok(Box::new(Traversal { starts: starts?, pattern, next: next? }))
    }

    fn items_as(&mut self, items: Expr, item: &Type) -> Checking<Expr> {
        self.item_of(&items)?;
        let span = items.span;
        let (kind, ty) = if items.ty == Type::Str { self.unary(Unary::ToList, items)? } else { items.into_typed() };
        let wanted = map_children(&ty, |_| item.clone());
        self.coerce(Expr { kind, ty, span }, &wanted)
    }

    fn lambda(&mut self, written: &ast::Expr, parameter: Checking<Type>) -> Checking<(Pattern, Expr)> {
        let ast::ExprKind::Lambda(pattern, value) = &written.kind else {
            let error = Diagnostic::error(
                "type-mismatch",
                format!("expected a function, but found {}", self.quote(written.span)),
            );
            return self.fail(error.at(written.span).help("write one as `x => neighbours(x)`"));
        };
        self.scoped(|checker| {
            let pattern = checker.declaring(|checker| checker.pattern(pattern, &parameter));
            let value = checker.expr(value);
            Ok((pattern?, value?))
        })
    }
}
