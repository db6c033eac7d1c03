//! `prefer`, which names the parts of a state that can be better or worse.

use foldhash::HashMap;
use itertools::Itertools;

use crate::check::names::duplicate;
use crate::check::types::Floats;
use crate::check::{Checker, Checking};
use crate::diagnostic::Diagnostic;
use crate::ir::{Preference, Type};
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn preferences(&mut self, written: &[&ast::Preference]) -> Checking<Vec<Preference>> {
        let preferences = self.each(written, |checker, preference| checker.preference(preference))?;
        let overlap = |(a, b): &(&Preference, &Preference)| a.path.starts_with(&b.path) || b.path.starts_with(&a.path);
        match preferences.iter().sorted_by_key(|it| &it.path).tuple_windows().find(overlap) {
            Some((first, again)) => {
                self.fail(duplicate(&format!("a preference for {}", self.quote(again.span)), again.span, first.span))
            }
            None => Ok(preferences),
        }
    }

    fn preference(&mut self, ast::Preference { direction, field }: &ast::Preference) -> Checking<Preference> {
        let field = self.expr(field)?;
        let (lack, help) = match field.state_path() {
            None => ("is not a field of the state", "name a whole field, as in `prefer less time`"),
            Some(path) if self.is_comparable(&field.ty)? => {
                return Ok(Preference { path, direction: *direction, span: field.span });
            }
            Some(_) => {
                ("cannot be compared item by item", "use numbers, truths, arrays, and sets whose items have a range")
            }
        };
        self.fail(
            Diagnostic::error("bad-preference", format!("{} {lack}", self.quote(field.span))).at(field.span).help(help),
        )
    }

    fn is_comparable(&mut self, ty: &Type) -> Checking<bool> {
        match ty {
            Type::Str | Type::List { .. } => Ok(false),
            Type::Set(item) if item.contains(&|part| part.item().is_some()) => Ok(false),
            Type::Set(_) | Type::Enum(_) => self.is_bounded(ty, Floats::Infinite, &mut HashMap::default()),
            _ => Ok(!self.each(ty.children(), Self::is_comparable)?.contains(&false)),
        }
    }
}
