//! Types as messages and editors show them.

use super::Checker;
use super::shapes::is_unknown;
use crate::ir::{Bounds, ConstantId, End, Type};
use crate::text::{abridged, clipped};

impl Checker<'_> {
    pub(super) fn describe_loosely(&self, ty: &Type) -> String {
        self.describe(&self.erase(ty))
    }

    /// Writes a type as the user would, but cuts it short if it is long.
    pub(super) fn describe(&self, ty: &Type) -> String {
        clipped(&self.spell_out(ty), 200).into()
    }

    fn spell_out(&self, ty: &Type) -> String {
        const MOST_FIELDS: usize = 8;
        let bound = |bound: ConstantId| self.text(self.constants[bound.0].span);
        match ty {
            _ if is_unknown(ty) => "anything".into(),
            Type::Int(Some(Bounds { low, high, end })) | Type::Float(Some(Bounds { low, high, end })) => {
                format!("{}{}{}", bound(*low), if *end == End::Included { ".." } else { "..<" }, bound(*high))
            }
            Type::Bool => "bool".into(),
            Type::Int(None) => "int".into(),
            Type::Float(None) => "float".into(),
            Type::Str => "str".into(),
            Type::Enum(id) => self.enums[id.0].name.to_string(),
            Type::Tuple(fields) => format!("({})", abridged(fields.iter().map(|ty| self.describe(ty)), MOST_FIELDS)),
            Type::Record(fields) => {
                format!(
                    "{{ {} }}",
                    abridged(fields.iter().map(|(name, ty)| format!("{name}: {}", self.describe(ty))), MOST_FIELDS)
                )
            }
            Type::List { item, capacity: None } => format!("list of {}", self.describe(item)),
            Type::List { item, capacity: Some(most) } => format!("list[{}] of {}", bound(*most), self.describe(item)),
            Type::Array { index, item } => format!("array[{}] of {}", self.describe(index), self.describe(item)),
            Type::Permutation(item) => format!("permutation of {}", self.describe(item)),
            Type::Set(item) => format!("set of {}", self.describe(item)),
        }
    }
}
