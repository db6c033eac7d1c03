//! Reads the types that users write.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::items::ItemKind;
use super::scope::Context;
use super::{Checker, Checking, Purpose};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Bounds, Constant, ConstantId, Definition, End, EnumId, Expr, ExprKind, Role, Type};
use crate::syntax::ast::{self, TypeKind, Word};

pub const PRIMITIVES: [(&str, Type); 4] =
    [("bool", Type::Bool), ("int", Type::INT), ("float", Type::FLOAT), ("str", Type::Str)];

const MAX_TYPE_DEPTH: usize = 64;
const MAX_TYPE_PARTS: usize = 100_000;

impl Checker<'_> {
    pub(super) fn ty(&mut self, ty: &ast::Type) -> Checking<Type> {
        let resolved = self.descend(|checker| checker.resolve_type(ty))?;
        self.limit_size(resolved, ty.span)
    }

    fn resolve_type(&mut self, ty: &ast::Type) -> Checking<Type> {
        Ok(match &ty.kind {
            TypeKind::Name(name) => self.type_named(name, ty.span)?,
            TypeKind::Range(low, high, end) => self.range_type(low, high, *end)?,
            TypeKind::Tuple(fields) => Type::Tuple(self.each(fields, Self::ty)?.into()),
            TypeKind::Record(fields) => {
                let types = self.each(fields, |checker, (name, ty)| {
                    let ty = checker.ty(ty)?;
                    checker.index_field(name, &ty, Purpose::Declaration);
                    Ok((name.text.clone(), ty))
                });
                self.distinct(fields.iter().map(|(name, _)| name), "field")?;
                Type::Record(types?.into())
            }
            TypeKind::Array { index, item } => {
                let index = self.array_index(index);
                let item = self.ty(item);
                Type::Array { index: Arc::new(index?), item: Arc::new(item?) }
            }
            TypeKind::List { capacity, item } => {
                let capacity =
                    capacity.as_ref().map(|most| self.bound(most, |this, most| this.coerce(most, &Type::INT)));
                Type::List { item: Arc::new(self.ty(item)?), capacity: capacity.transpose()? }
            }
            TypeKind::Set(item) => Type::Set(Arc::new(self.ty(item)?)),
            TypeKind::Permutation(item) => {
                let resolved = self.ty(item)?;
                self.require_finite(&resolved, item.span)?;
                Type::Permutation(Arc::new(resolved))
            }
        })
    }

    fn range_type(&mut self, low: &ast::Expr, high: &ast::Expr, end: End) -> Checking<Type> {
        let (low, high) = (self.bound(low, Self::numeric), self.bound(high, Self::numeric));
        let bounds = Bounds { low: low?, high: high?, end };
        if [bounds.low, bounds.high].iter().all(|bound| self.constants[bound.0].ty == Type::INT) {
            return Ok(Type::Int(Some(bounds)));
        }
        for bound in [bounds.low, bounds.high] {
            if let Definition::Expr(value) = self.constants[bound.0].definition.clone() {
                self.constants[bound.0].definition = Definition::Expr(self.coerce(value, &Type::FLOAT)?);
                self.constants[bound.0].ty = Type::FLOAT;
            }
        }
        Ok(Type::Float(Some(bounds)))
    }

    fn bound(
        &mut self,
        value: &ast::Expr,
        admit: impl FnOnce(&mut Self, Expr) -> Checking<Expr>,
    ) -> Checking<ConstantId> {
        let id = ConstantId(self.constants.len());
        let span = value.span;
        self.constants.push(Constant { role: Role::Bound, ty: Type::INT, definition: Definition::Missing, span });
        let item = self.add_item(ItemKind::Bound(id), None, span);
        self.note_use(item, span);
        let is_literal = matches!(value.kind, ast::ExprKind::Literal(_));
        let locals =
            if is_literal { Vec::new() } else { self.scope.bindings.keys().rev().take(100).cloned().collect() };
        let value = self.within(item, Context::Constant, |checker| {
            checker.scope.inaccessible_locals = locals;
            let value = checker.expr(value)?;
            admit(checker, value)
        })?;
        self.constants[id.0].ty = self.erase(&value.ty);
        self.constants[id.0].definition = Definition::Expr(value);
        Ok(id)
    }

    pub(super) fn array_index(&mut self, index: &ast::Type) -> Checking<Type> {
        match self.ty(index)? {
            ty @ Type::Int(Some(_)) => Ok(ty),
            Type::Enum(id) if self.has_no_payloads(id) => Ok(Type::Enum(id)),
            _ => self.fail(
                Diagnostic::error("bad-index-type", format!("{} cannot index an array", self.quote(index.span)))
                    .at(index.span)
                    .help("an index is a range of whole numbers, such as `0..<9`, or an enum without payloads")
                    .help("for two dimensions, write `array[Row] of array[Column] of …`"),
            ),
        }
    }

    pub(super) fn numeric(&mut self, value: Expr) -> Checking<Expr> {
        if value.ty.is_number() {
            return Ok(value);
        }
        let message =
            format!("expected a number, but {} is `{}`", self.quote(value.span), self.describe_loosely(&value.ty));
        let error = Diagnostic::error("type-mismatch", message).at(value.span);
        self.fail(match value.ty {
            Type::Bool => error.help("to make it a number, write `if … then 1 else 0`"),
            Type::Enum(id) => error.help(format!("`index_of({}, …)` numbers a variant", self.enums[id.0].name)),
            _ => error,
        })
    }

    pub(super) fn distinct<'w>(&mut self, names: impl Iterator<Item = &'w Word>, what: &str) -> Checking<()> {
        let mut seen = HashMap::default();
        let checked = self.each(names, |checker, name| match seen.insert(&name.text, name.span) {
            Some(first) => {
                checker.fail(super::names::duplicate(&format!("the {what} `{}`", name.text), name.span, first))
            }
            None => Ok(()),
        });
        checked.map(drop)
    }

    /// The value of a bound that is written as a whole number.
    pub(super) fn literal(&self, bound: ConstantId) -> Option<i64> {
        match self.constants[bound.0].definition {
            Definition::Expr(Expr { kind: ExprKind::Int(number), .. }) => Some(number),
            _ => None,
        }
    }

    pub(super) fn require_finite(&mut self, ty: &Type, span: Span) -> Checking<()> {
        if self.is_bounded(ty, Floats::Infinite, &mut HashMap::default())? {
            return Ok(());
        }
        self.fail(
            Diagnostic::error("infinite-type", format!("{} has too many values to list", self.quote(span)))
                .at(span)
                .help("use a type with bounds, such as `0..<10`"),
        )
    }

    /// `enums` has those met so far; one that is met again within itself is recursive.
    pub(super) fn is_bounded(
        &mut self,
        ty: &Type,
        floats: Floats,
        enums: &mut HashMap<EnumId, bool>,
    ) -> Checking<bool> {
        let parts = match ty {
            Type::Int(bounds) => return Ok(bounds.is_some()),
            Type::Float(bounds) => return Ok(bounds.is_some() && floats == Floats::BoundedByRange),
            Type::Str | Type::List { capacity: None, .. } => return Ok(false),
            Type::Enum(id) => {
                if let Some(known) = enums.get(id) {
                    return Ok(*known);
                }
                enums.insert(*id, false);
                self.resolve_enum(*id)?;
                self.enums[id.0].variants.iter().flat_map(|variant| variant.payload.clone()).collect_vec()
            }
            _ => ty.children().into_iter().cloned().collect(),
        };
        let floats = if matches!(ty, Type::Set(_)) { Floats::Infinite } else { floats };
        let bounded =
            self.each(&parts, |checker, part| checker.descend(|checker| checker.is_bounded(part, floats, enums)))?;
        let bounded = !bounded.contains(&false);
        if let Type::Enum(id) = ty {
            enums.insert(*id, bounded);
        }
        Ok(bounded)
    }

    /// Types built from one another can double at each step.
    pub(super) fn limit_size(&mut self, ty: Type, span: Span) -> Checking<Type> {
        fn fits(ty: &Type, depth: usize, parts: &mut usize) -> bool {
            *parts += 1;
            depth <= MAX_TYPE_DEPTH
                && *parts <= MAX_TYPE_PARTS
                && ty.children().iter().all(|ty| fits(ty, depth + 1, parts))
        }
        if fits(&ty, 0, &mut 0) {
            return Ok(ty);
        }
        let help =
            format!("a type may be {MAX_TYPE_DEPTH} levels deep and have {MAX_TYPE_PARTS} parts; use lists or an enum");
        self.fail(Diagnostic::error("type-too-large", "this type is too large").at(span).help(help))
    }
}

/// A range of floats cannot be listed, but a value can be drawn from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    Infinite,
    BoundedByRange,
}
