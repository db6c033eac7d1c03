//! The built-in functions that go through a collection by position. Each is written in terms of comprehensions.

use super::expr::Typed;
use super::{Checker, Checking};
use crate::diagnostic::Span;
use crate::ir::*;

/// A collection, as a list that has a name and so is worked out once.
pub struct Listed {
    name: Pattern,
    value: Expr,
    list: Expr,
}

impl Checker<'_> {
    pub(super) fn enumerate(&mut self, items: Expr, span: Span) -> Checking<Typed> {
        let items = self.listed(items)?;
        let (clause, position) = self.positions(items.len(), span);
        Ok(items.within(comprehension(&[clause], pair(position.clone(), items.at(position)))).into_typed())
    }

    pub(super) fn zip(&mut self, left: Expr, right: Expr, span: Span) -> Checking<Typed> {
        let left = self.listed(left);
        let right = self.listed(right)?;
        let left = left?;
        let lengths = Expr { kind: ExprKind::List(vec![left.len(), right.len()]), ty: Type::list(Type::INT), span };
        let (clause, position) = self.positions(applied(Unary::Min, lengths, Type::INT), span);
        let pairs = comprehension(&[clause], pair(left.at(position.clone()), right.at(position)));
        Ok(left.within(right.within(pairs)).into_typed())
    }

    /// `min` or `max` by a key: the item at the first position of the extreme key.
    pub(super) fn extreme_by(
        &mut self,
        extreme: Unary,
        items: Listed,
        pattern: Pattern,
        key: Expr,
        span: Span,
    ) -> Checking<Typed> {
        let key_type = self.erase(&key.ty);
        let (clause, position) = self.positions(items.len(), span);
        let keys = self.listed(comprehension(&[clause, Clause::Let(pattern, items.at(position))], key))?;
        let best = Expr { span, ..applied(extreme, keys.list.clone(), key_type) };
        let found = ExprKind::Binary(Binary::IndexOf, keys.list.clone().into(), best.into());
        Ok(items.within(keys.within(items.at(Expr { kind: found, ty: Type::INT, span }))).into_typed())
    }

    /// The position that is sorted with each key keeps equal items in their order.
    pub(super) fn sorted_by(&mut self, items: Listed, pattern: Pattern, key: Expr, span: Span) -> Typed {
        let (clause, position) = self.positions(items.len(), span);
        let keyed = comprehension(&[clause, Clause::Let(pattern, items.at(position.clone()))], pair(key, position));
        let ty = self.erase(&keyed.ty);
        let (name, position) = self.temporary(&Type::INT, span);
        let clause = Clause::For(Pattern::Tuple(vec![Pattern::Any, name]), applied(Unary::Sorted, keyed, ty));
        items.within(comprehension(&[clause], items.at(position))).into_typed()
    }

    /// Whether a comparison, such as `<=`, holds between each item and the next.
    pub(super) fn is_in_order(&mut self, items: Expr, link: Comparison) -> Checking<Expr> {
        let span = items.span;
        let items = self.listed(items)?;
        let int = |kind| Expr { kind, ty: Type::INT, span };
        let by_one = |op, number: Expr| int(ExprKind::Binary(op, number.into(), int(ExprKind::Int(1)).into()));
        let (clause, position) = self.positions(by_one(Binary::Subtract, items.len()), span);
        let next = items.at(by_one(Binary::Add, position.clone()));
        let kind = ExprKind::Compare(items.at(position).into(), vec![(link, next)]);
        Ok(items.within(applied(Unary::All, comprehension(&[clause], Expr { kind, ty: Type::Bool, span }), Type::Bool)))
    }

    pub(super) fn listed(&mut self, items: Expr) -> Checking<Listed> {
        let ty = Type::list(self.known_item_of(&items)?);
        let (name, list) = self.temporary(&ty, items.span);
        Ok(Listed { name, value: applied(Unary::ToList, items, ty), list })
    }

    /// `for position in 0..<count`, and that position.
    fn positions(&mut self, count: Expr, span: Span) -> (Clause, Expr) {
        let (name, position) = self.temporary(&Type::INT, span);
        let zero = Expr { kind: ExprKind::Int(0), ty: Type::INT, span };
        let range = ExprKind::Range(zero.into(), count.into(), End::Excluded);
        (Clause::For(name, Expr { kind: range, ty: Type::list(Type::INT), span }), position)
    }
}

impl Listed {
    pub fn item_type(&self) -> Type {
        self.list.ty.item().expect("it is a list").clone()
    }

    fn len(&self) -> Expr {
        applied(Unary::Len, self.list.clone(), Type::INT)
    }

    fn at(&self, position: Expr) -> Expr {
        Expr {
            kind: ExprKind::Index(self.list.clone().into(), position.into()),
            ty: self.item_type(),
            span: self.list.span,
        }
    }

    /// An expression that reads the list, with the list bound round it.
    fn within(&self, body: Expr) -> Expr {
        let Expr { ty, span, .. } = body.clone();
        let arm = Arm { pattern: self.name.clone(), guard: None, value: body };
        Expr { kind: ExprKind::Match(self.value.clone().into(), vec![arm]), ty, span }
    }
}

fn applied(function: Unary, argument: Expr, ty: Type) -> Expr {
    Expr { span: argument.span, kind: ExprKind::Unary(function, argument.into()), ty }
}

fn pair(first: Expr, second: Expr) -> Expr {
    let ty = Type::Tuple([first.ty.clone(), second.ty.clone()].into());
    Expr { span: first.span, kind: ExprKind::Tuple(vec![first, second]), ty }
}
