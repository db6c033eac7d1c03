//! Records are ordered field by field, so values that are ranked against each other must agree on which comes first.

use super::shapes::join;
use super::{Checker, Checking};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, ExprKind, Type};

impl Checker<'_> {
    /// A value that is written out takes the field order of the others. Any other disagreement is an error.
    pub(super) fn in_one_field_order(&mut self, values: Vec<Expr>) -> Checking<Vec<Expr>> {
        let records = || values.iter().filter(|value| has_records(value));
        let Some(leader) = records().find(|value| !is_written_out(value)).or(records().next()).cloned() else {
            return Ok(values);
        };
        let leading = self.erase(&leader.ty);
        self.each(values, |checker, value| match join(&leading, &checker.erase(&value.ty)) {
            Some(ty) if orders_differ(&leading, &value.ty) && is_written_out(&value) && !is_written_out(&leader) => {
                checker.coerce(value, &ty)
            }
            Some(_) if orders_differ(&leading, &value.ty) => checker.fail(checker.unordered(&leader, &value)),
            _ => Ok(value),
        })
    }

    fn unordered(&self, first: &Expr, second: &Expr) -> Diagnostic {
        Diagnostic::error("bad-operands", "these records have their fields in different orders, so neither comes first")
            .label(first.span, format!("`{}`", self.describe_loosely(&first.ty)))
            .label(second.span, format!("`{}`", self.describe_loosely(&second.ty)))
            .help("write the fields in one order, or give both values one declared type")
    }
}

/// Whether every record in the value is a literal, whose fields may be given in any order.
fn is_written_out(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Tuple(parts) | ExprKind::List(parts) => parts.iter().all(is_written_out),
        _ => !has_records(value),
    }
}

fn has_records(value: &Expr) -> bool {
    value.ty.contains(&|part| matches!(part, Type::Record(_)))
}

fn orders_differ(first: &Type, second: &Type) -> bool {
    match (first, second) {
        (Type::Record(ours), Type::Record(theirs)) if ours.iter().zip(&**theirs).any(|(a, b)| a.0 != b.0) => true,
        _ => first.children().into_iter().zip(second.children()).any(|(ours, theirs)| orders_differ(ours, theirs)),
    }
}
