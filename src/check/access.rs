//! Fields, items and slices.

use super::expr::Typed;
use super::names::Global;
use super::shapes::sequence_item;
use super::{Checker, Checking, Purpose, Reported};
use crate::diagnostic::Diagnostic;
use crate::ir::{End, Expr, ExprKind, SliceBounds, Type};
use crate::syntax::ast::{self, Word};

impl Checker<'_> {
    pub(super) fn field(&mut self, record: &ast::Expr, name: &Word) -> Checking<Typed> {
        if let (ast::ExprKind::Name(owner), Some(Global::Variant(id, index))) = (&record.kind, self.global(&name.text))
            && self.is_type_name(owner)
            && self.enums[id.0].name == *owner
        {
            let span = record.span.to(name.span);
            let error = Diagnostic::error("unknown-field", "a variant is written without its enum's name").at(span);
            return self.fail(error.respell(span, Some(&self.enums[id.0].variants[index].name)));
        }
        let record = self.expr(record)?;
        let (index, ty) = self.find_field(&record.ty, name)?;
        Ok((ExprKind::Field(Box::new(record), index), ty))
    }

    pub(super) fn find_field(&mut self, record: &Type, name: &Word) -> Checking<(usize, Type)> {
        let fields = if let Type::Record(fields) = record { &**fields } else { &[] };
        match fields.iter().position(|(field, _)| *field == name.text) {
            Some(index) => {
                self.index_field(name, &fields[index].1, Purpose::Use);
                Ok((index, fields[index].1.clone()))
            }
            None => Err(self.unknown_field(&name.text, name.span, record)),
        }
    }

    pub(super) fn index(&mut self, collection: &ast::Expr, index: &ast::Expr) -> Checking<Typed> {
        let collection = self.expr(collection);
        let index = self.expr(index);
        let collection = collection?;
        let index = index?;
        let refuse = |message: String| Diagnostic::error("bad-index", message).at(index.span);
        match (&collection.ty, &index.kind) {
            (Type::Tuple(fields), &ExprKind::Int(at)) if (0..fields.len() as i64).contains(&at) => {
                let ty = fields[at as usize].clone();
                return Ok((ExprKind::Field(Box::new(collection), at as usize), ty));
            }
            (Type::Tuple(fields), _) => {
                let error =
                    refuse(format!("this tuple's index must be written as a number from 0 to {}", fields.len() - 1));
                return self.fail(error.help("to choose a part as the search runs, use a list or an array"));
            }
            (Type::List { .. } | Type::Permutation(_) | Type::Str, ExprKind::Int(..0)) => {
                return self.fail(refuse("indices start at 0".into()).help("the last item is `last(items)`"));
            }
            _ => {}
        }
        let index_type = self.index_type_of(&collection)?;
        self.known_item_of(&collection)?;
        let index = self.coerce(index, &index_type)?;
        let ty = collection.ty.item().ok_or(Reported)?.clone();
        Ok((ExprKind::Index(Box::new(collection), Box::new(index)), ty))
    }

    pub(super) fn index_type_of(&mut self, collection: &Expr) -> Checking<Type> {
        match &collection.ty {
            Type::Array { index, .. } => Ok(self.erase(index)),
            ty if *ty == Type::Str || sequence_item(ty).is_some() => Ok(Type::INT),
            ty => {
                let message =
                    format!("{} is `{}`, which has no indices", self.quote(collection.span), self.describe_loosely(ty));
                let error = Diagnostic::error("bad-index", message).at(collection.span);
                self.fail(match ty {
                    Type::Set(_) => error.help("`in` tests a set, and `list(…)` lists it in ascending order"),
                    Type::Record(fields) => error.help(format!("a field is read with a point: `.{}`", fields[0].0)),
                    _ => error,
                })
            }
        }
    }

    pub(super) fn slice(
        &mut self,
        collection: &ast::Expr,
        from: &ast::Expr,
        to: Option<&(Box<ast::Expr>, End)>,
    ) -> Checking<Typed> {
        let collection = self.expr(collection);
        let from = self.expr_as(from, &Type::INT);
        let to = to.map(|(to, end)| Ok((self.expr_as(to, &Type::INT)?, *end))).transpose();
        let collection = collection?;
        let bounds = SliceBounds { from: from?, to: to? };
        if self.index_type_of(&collection)? != Type::INT {
            let error = Diagnostic::error("bad-index", "an array that an enum indexes cannot be sliced");
            return self.fail(error.at(collection.span).help("`list(…)` has the same items, indexed from 0"));
        }
        let ty = if collection.ty == Type::Str { Type::Str } else { Type::list(self.item_of(&collection)?) };
        Ok((ExprKind::Slice(Box::new(collection), Box::new(bounds)), ty))
    }
}
