//! Types, and which values they hold.

use std::fmt::{self, Display};

use itertools::Itertools;
use spacec::Value;

use super::values::{int, real};

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Bool,
    Int,
    Range(i64, i64),
    Float,
    /// The floats from -8 to 8.
    SmallFloat,
    Str,
    Enum(usize),
    Tuple(Vec<Ty>),
    Record(Vec<Ty>),
    List(Box<Ty>, Length),
    Set(Box<Ty>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Any,
    AtMost(usize),
    /// An array, with its first index.
    From(i64, usize),
    /// An array indexed by this enum.
    ByEnum(usize, usize),
    Permutation(usize),
}

impl Length {
    pub fn exact(self) -> Option<usize> {
        match self {
            Self::Any | Self::AtMost(_) => None,
            Self::From(_, len) | Self::ByEnum(_, len) | Self::Permutation(len) => Some(len),
        }
    }

    pub fn first(self) -> i64 {
        if let Self::From(first, _) = self { first } else { 0 }
    }

    pub fn serves_as_list(self) -> bool {
        self.first() == 0 && !matches!(self, Self::ByEnum(..))
    }

    /// The type of an array's indices.
    pub fn index(self) -> Option<Ty> {
        match self {
            Self::ByEnum(id, _) => Some(Ty::Enum(id)),
            _ => self.exact().filter(|&len| len > 0).map(|len| Ty::Range(self.first(), self.first() + len as i64 - 1)),
        }
    }
}

impl Ty {
    pub fn list(self) -> Self {
        Self::List(self.into(), Length::Any)
    }

    pub fn item(&self) -> Option<&Ty> {
        match self {
            Self::List(item, _) | Self::Set(item) => Some(item),
            Self::Str => Some(self),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Ty] {
        if let Self::Tuple(fields) | Self::Record(fields) = self { fields } else { &[] }
    }

    /// This type and all that are inside it.
    pub fn parts(&self) -> Vec<Ty> {
        let inner = self.item().filter(|_| *self != Self::Str).into_iter().chain(self.fields());
        [self.clone()].into_iter().chain(inner.flat_map(Self::parts)).collect()
    }

    /// Without ranges and lengths, as it would be inferred.
    pub fn plain(&self) -> Self {
        match self {
            Self::Range(..) => Self::Int,
            Self::SmallFloat => Self::Float,
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(Self::plain).collect()),
            Self::Record(fields) => Self::Record(fields.iter().map(Self::plain).collect()),
            Self::List(item, length) if length.serves_as_list() => item.plain().list(),
            Self::List(item, length) => Self::List(item.plain().into(), *length),
            Self::Set(item) => Self::Set(item.plain().into()),
            other => other.clone(),
        }
    }

    pub fn within(&self, outer: &Self) -> bool {
        match (self, outer) {
            _ if self.plain() != outer.plain() => false,
            (Self::Range(a, b), Self::Range(low, high)) => low <= a && b <= high,
            (Self::List(a, ours), Self::List(b, theirs)) => a.within(b) && (ours == theirs || *theirs == Length::Any),
            (Self::Set(a), Self::Set(b)) => a.within(b),
            (Self::Tuple(a) | Self::Record(a), _) => a.iter().zip(outer.fields()).all(|(a, b)| a.within(b)),
            _ => self == outer || self.plain() == *outer,
        }
    }

    pub fn holds(&self, value: &Value) -> bool {
        let parts = value.parts();
        match self {
            Self::Range(low, high) => (*low..=*high).contains(&int(value)),
            Self::SmallFloat => real(value).abs() <= 8.0,
            Self::List(_, length) if length.exact().is_some_and(|len| len != parts.len()) => false,
            Self::List(_, Length::AtMost(most)) if parts.len() > *most => false,
            Self::List(_, Length::Permutation(_)) if !parts.iter().map(ToString::to_string).all_unique() => false,
            Self::List(item, _) | Self::Set(item) => parts.iter().all(|part| item.holds(part)),
            _ => self.fields().iter().zip(parts).all(|(field, part)| field.holds(part)),
        }
    }
}

impl Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(out, "bool"),
            Self::Int => write!(out, "int"),
            Self::Range(low, high) => write!(out, "{low}..{high}"),
            Self::Float => write!(out, "float"),
            Self::SmallFloat => write!(out, "-8.0..8.0"),
            Self::Str => write!(out, "str"),
            Self::Enum(id) => write!(out, "E{id}"),
            Self::Tuple(fields) => write!(out, "({})", fields.iter().format(", ")),
            Self::Record(fields) => {
                write!(out, "{{ {} }}", fields.iter().enumerate().map(|(at, ty)| format!("f{at}: {ty}")).format(", "))
            }
            Self::List(item, Length::Any) => write!(out, "list of {item}"),
            Self::List(item, Length::AtMost(most)) => write!(out, "list[{most}] of {item}"),
            Self::List(item, Length::From(first, len)) => {
                write!(out, "array[{first}..<{}] of {item}", first + *len as i64)
            }
            Self::List(item, Length::ByEnum(id, _)) => write!(out, "array[E{id}] of {item}"),
            Self::List(item, Length::Permutation(_)) => write!(out, "permutation of {item}"),
            Self::Set(item) => write!(out, "set of {item}"),
        }
    }
}
