//! Calls of the file's functions, and variants with their payloads.

use itertools::Itertools;

use super::expr::Typed;
use super::names::Global;
use super::{Checker, Checking};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{EnumId, Expr, ExprKind, Type};
use crate::syntax::ast::{self, Word};
use crate::text::counted;

impl Checker<'_> {
    pub(super) fn call(&mut self, name: &Word, arguments: &[ast::Expr], span: Span) -> Checking<Typed> {
        match self.callee(&name.text, name.span) {
            Some(Global::Variant(id, index)) => Ok(self.variant(id, index, arguments, name.span)?.into_typed()),
            Some(Global::Function(item, id)) => {
                let result = self.type_of(item, name.span);
                let arguments = self.each(arguments, Self::expr);
                let result = result?;
                let function = &self.functions[id.0];
                let types = function.parameters.iter().map(|local| self.locals[local.0].ty.clone()).collect_vec();
                Ok((ExprKind::Call(id, self.pass(arguments?, &types, name.span)?), result))
            }
            _ if super::lambdas::takes_lambda(&name.text, arguments) => self.call_with_lambda(name, arguments, span),
            _ => {
                let arguments = self.each(arguments, Self::expr);
                self.builtin(name, arguments, span)
            }
        }
    }

    pub(super) fn variant(&mut self, id: EnumId, index: usize, payload: &[ast::Expr], span: Span) -> Checking<Expr> {
        let ty = self.type_of(self.globals.enums[&id], span);
        let payload = self.each(payload, Self::expr);
        let ty = ty?;
        let types = self.enums[id.0].variants[index].payload.clone();
        Ok(Expr { kind: ExprKind::Variant(index, self.pass(payload?, &types, span)?), ty, span })
    }

    pub(super) fn pass(&mut self, arguments: Vec<Expr>, types: &[Type], callee: Span) -> Checking<Vec<Expr>> {
        self.count_arguments(arguments.len(), types, callee)?;
        self.each(arguments.into_iter().zip(types), |checker, (argument, ty)| checker.coerce(argument, ty))
    }

    pub(super) fn count_arguments(&mut self, given: usize, types: &[Type], callee: Span) -> Checking<()> {
        if given == types.len() {
            return Ok(());
        }
        let form = match types {
            [] => "nothing".into(),
            _ => format!("`({})`", types.iter().map(|ty| self.describe_loosely(ty)).join(", ")),
        };
        self.fail(wrong_count(&self.quote(callee), types.len(), given, callee).help(format!("it takes {form}")))
    }
}

pub fn wrong_count(callee: &str, wanted: usize, given: usize, span: Span) -> Diagnostic {
    Diagnostic::error("argument-count", format!("{callee} takes {}, not {given}", counted(wanted, "value"))).at(span)
}
