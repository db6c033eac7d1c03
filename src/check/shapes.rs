//! How types relate, with no regard to their ranges and lengths.

use std::sync::Arc;

use foldhash::HashMap;

use crate::ir::Type;

/// The item type of `[]` and `{}` until their use tells more. No user can write it: a tuple has two fields or more.
pub fn unknown() -> Type {
    Type::Tuple(Arc::new([Type::Bool]))
}

pub fn is_unknown(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(fields) if fields.len() == 1)
}

pub fn has_unknown(ty: &Type) -> bool {
    ty.contains(&is_unknown)
}

/// The item of a list, an array or a permutation.
pub fn sequence_item(ty: &Type) -> Option<&Type> {
    ty.item().filter(|_| !matches!(ty, Type::Str | Type::Set(_)))
}

/// The type of some consecutive items of a sequence or a string.
pub fn slice_of(ty: &Type) -> Type {
    sequence_item(ty).cloned().map_or_else(|| ty.clone(), Type::list)
}

/// The same kind of compound, with each of its [`Type::children`] replaced.
pub fn map_children(ty: &Type, mut replace: impl FnMut(&Type) -> Type) -> Type {
    match ty {
        Type::Tuple(fields) => Type::Tuple(fields.iter().map(replace).collect()),
        Type::Record(fields) => Type::Record(fields.iter().map(|(name, ty)| (name.clone(), replace(ty))).collect()),
        Type::List { item, .. } | Type::Permutation(item) => Type::list(replace(item)),
        Type::Array { index, item } => Type::Array { index: index.clone(), item: Arc::new(replace(item)) },
        Type::Set(item) => Type::Set(Arc::new(replace(item))),
        Type::Int(_) => Type::INT,
        Type::Float(_) => Type::FLOAT,
        Type::Bool | Type::Str | Type::Enum(_) => ty.clone(),
    }
}

/// The type of a value that has not been checked against `ty` yet. It has no ranges, and lists for all arrays.
pub fn loosen(ty: &Type) -> Type {
    match sequence_item(ty) {
        Some(item) => Type::list(loosen(item)),
        None => map_children(ty, loosen),
    }
}

/// Whether values of the two types look the same at run time.
pub fn same_form(a: &Type, b: &Type) -> bool {
    match (a, b) {
        _ if a == b => true,
        (Type::Int(_), Type::Int(_)) | (Type::Float(_), Type::Float(_)) => true,
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| same_form(a, b)),
        (Type::Record(a), Type::Record(b)) => {
            a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.0 == b.0 && same_form(&a.1, &b.1))
        }
        (Type::Set(a), Type::Set(b)) => same_form(a, b),
        _ => sequence_item(a).zip(sequence_item(b)).is_some_and(|(a, b)| same_form(a, b)),
    }
}

/// The type that values of both can take, with the fields of records in the order of `a`.
pub fn join(a: &Type, b: &Type) -> Option<Type> {
    Some(match (a, b) {
        _ if a == b || is_unknown(b) => a.clone(),
        _ if is_unknown(a) => b.clone(),
        (Type::Int(_), Type::Int(_)) => Type::INT,
        _ if a.is_number() && b.is_number() => Type::FLOAT,
        (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
            Type::Tuple(a.iter().zip(&**b).map(|(a, b)| join(a, b)).collect::<Option<_>>()?)
        }
        (Type::Record(a), Type::Record(b)) if a.len() == b.len() => {
            let theirs: HashMap<_, _> = b.iter().map(|(name, ty)| (name, ty)).collect();
            let fields = a.iter().map(|(name, ty)| Some((name.clone(), join(ty, theirs.get(name)?)?)));
            Type::Record(fields.collect::<Option<_>>()?)
        }
        (Type::Set(a), Type::Set(b)) => Type::Set(Arc::new(join(a, b)?)),
        _ => {
            let item = join(sequence_item(a)?, sequence_item(b)?)?;
            map_children(if matches!(a, Type::Array { .. }) { a } else { b }, |_| item.clone())
        }
    })
}

/// Whether a value of one type can be made into one of the other.
pub fn converts(from: &Type, to: &Type) -> bool {
    join(to, from).is_some_and(|joined| same_form(&joined, to))
}
