//! Types. The ends of a range are constants, whose values the checker does not know.

use std::sync::Arc;

use super::{ConstantId, EnumId};
pub use crate::syntax::ast::End;
use crate::value::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int(Option<Bounds>),
    Float(Option<Bounds>),
    Str,
    Enum(EnumId),
    Tuple(Arc<[Type]>),
    Record(Arc<[(Name, Type)]>),
    List {
        item: Arc<Type>,
        capacity: Option<ConstantId>,
    },
    /// The index is a range of integers or an enum without payloads.
    Array {
        index: Arc<Type>,
        item: Arc<Type>,
    },
    Permutation(Arc<Type>),
    Set(Arc<Type>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: ConstantId,
    pub high: ConstantId,
    pub end: End,
}

impl Type {
    pub const INT: Self = Self::Int(None);
    pub const FLOAT: Self = Self::Float(None);

    pub fn list(item: Type) -> Self {
        Self::List { item: Arc::new(item), capacity: None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_))
    }

    /// Returns what iterating over a value of this type gives.
    pub fn item(&self) -> Option<&Type> {
        match self {
            Self::List { item, .. } | Self::Array { item, .. } | Self::Permutation(item) | Self::Set(item) => {
                Some(item)
            }
            Self::Str => Some(self),
            _ => None,
        }
    }

    /// Returns the type of the [items](Self::item) of any collection but a string.
    pub fn member(&self) -> Option<&Type> {
        self.item().filter(|_| *self != Self::Str)
    }

    /// Returns the types of the values directly inside a value. It does not look into enums.
    pub fn children(&self) -> Vec<&Type> {
        self.member().map_or_else(|| self.fields(), |item| vec![item])
    }

    /// Returns whether this type, or one of its [`children`](Self::children) at any depth, passes a test.
    pub fn contains(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|part| part.contains(test))
    }

    /// Returns whether it has ranges or lengths that a value could break.
    pub fn has_bounds(&self) -> bool {
        use Type::*;
        self.contains(&|part| {
            matches!(
                part,
                Int(Some(_)) | Float(Some(_)) | List { capacity: Some(_), .. } | Array { .. } | Permutation(_)
            )
        })
    }

    /// Returns one field of a tuple or a record.
    pub fn field(&self, position: usize) -> &Type {
        match self {
            Self::Tuple(fields) => &fields[position],
            Self::Record(fields) => &fields[position].1,
            _ => self,
        }
    }

    /// Returns the fields of a tuple or a record.
    pub fn fields(&self) -> Vec<&Type> {
        match self {
            Self::Tuple(fields) => fields.iter().collect(),
            Self::Record(fields) => fields.iter().map(|(_, ty)| ty).collect(),
            _ => Vec::new(),
        }
    }
}
