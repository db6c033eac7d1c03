//! Lowers patterns.

use super::collections::{as_item, item_type};
use crate::ir::{Pattern, Type};
use crate::kernel::BinaryOp::*;
use crate::lower::control::Label;
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Step, Val};
use crate::lower::{Flow, Lowerer, Variable};

impl Lowerer<'_> {
    /// Goes on, with the pattern's names declared, if the value matches.
    pub(in crate::lower) fn bind(&mut self, pattern: &Pattern, val: Val, ty: &Type, otherwise: Label) -> Flow {
        match (pattern, ty) {
            (Pattern::Any, _) => {}
            (Pattern::Bind(id), _) => _ = self.declare(Variable::Local(*id), val),
            (Pattern::Literal(literal), _) => {
                let wanted = self.expr(literal)?;
                let same = self.equal(&val, &wanted)?;
                self.require(same, otherwise)?;
            }
            (Pattern::Variant(position, parts), Type::Enum(id)) => {
                let payload = self.payload(&val, *id, *position, otherwise)?;
                self.bind_all(parts, &payload, &self.program[*id].variants[*position].payload, otherwise)?;
            }
            (Pattern::Tuple(parts) | Pattern::Variant(_, parts), _) => {
                self.bind_all(parts, &val, ty.fields(), otherwise)?
            }
            (Pattern::List { before, rest, after }, _) => {
                let len = self.len(&val);
                let fixed = (before.len() + after.len()) as i64;
                let spare = self.code.with(Subtract, len, fixed);
                let short = self.code.with(Less, len, fixed);
                let exact = self.code.with(Equal, len, fixed);
                if rest.is_some() {
                    self.forbid(short, otherwise)?
                } else {
                    self.require(exact, otherwise)?
                }
                let positions = (0..).zip(before).chain((before.len() as i64..).zip(after));
                for (place, part) in positions {
                    let skipped = if place < before.len() as i64 { self.code.int(0) } else { spare };
                    let position = self.code.with(Add, skipped, place);
                    let item = as_item(self.item(&val, position)?, ty);
                    self.bind(part, item, item_type(ty), otherwise)?;
                }
                if let Some(rest) = rest {
                    let start = self.code.int(before.len() as i64);
                    let middle = self.view(&val, start, spare, Step::Forward)?;
                    self.bind(rest, middle, ty, otherwise)?;
                }
            }
        }
        Ok(())
    }

    fn bind_all<'t>(
        &mut self,
        parts: &[Pattern],
        tuple: &Val,
        types: impl IntoIterator<Item = &'t Type>,
        otherwise: Label,
    ) -> Flow {
        let mut fields = parts.iter().zip(tuple.fields()).zip(types);
        fields.try_for_each(|((part, field), ty)| self.bind(part, field.clone(), ty, otherwise))
    }

    /// Declares the pattern's names; it is an error if the value does not match.
    pub(super) fn bind_or_fail(&mut self, pattern: &Pattern, val: Val, ty: &Type) -> Flow {
        let mismatch = self.label();
        let outside = self.names.len();
        let matched = self.bind(pattern, val.clone(), ty, mismatch).map(|()| self.code.current());
        let names = self.names.split_off(outside);
        let scope = self.scope.clone();
        if self.enter(mismatch).is_ok() {
            self.fail(ErrorKind("no-match", None), "{} does not match the pattern", &[(val, ty.clone())]);
        }
        self.code.resume(matched?);
        self.names.extend(names);
        self.scope = scope;
        Ok(())
    }
}
