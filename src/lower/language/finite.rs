//! The values of a finite type, as a list.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::ir::Type;
use crate::layout::{Collection, Shape, Types};
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Range, Val};
use crate::lower::{Flow, Lowerer};
use crate::value::Value;

impl Lowerer<'_> {
    pub(super) fn values_of(&mut self, ty: &Type) -> Flow<Val> {
        let item = self.types.shape(ty);
        if let Some(count) = item.rank_count() {
            let first = if let Shape::Int(range) = item { range.low } else { 0 };
            return Ok(Val::Range(Rc::new(Range { first: self.code.int(first), len: self.code.int(count), item })));
        }
        if self.types.count(ty) > Collection::MOST_LISTED {
            let message =
                format_args!("this type has too many values to go through; the limit is {}", Collection::MOST_LISTED);
            return Err(self.fail(ErrorKind("too-many-items", None), message, &[]));
        }
        let set = self.literal(&Value::Set(every_value(ty, self.types)), &Type::Set(Arc::new(ty.clone())))?;
        self.sequence(&set)
    }
}

/// In no particular order.
fn every_value(ty: &Type, types: &Types) -> Vec<Value> {
    let all = |ty: &Type| every_value(ty, types);
    let product = |parts: Vec<&Type>| parts.into_iter().map(all).multi_cartesian_product();
    match ty {
        _ if types.count(ty) == 0 => Vec::new(),
        Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Type::Int(Some(bounds)) => {
            (types.int_range(*bounds).low..=types.int_range(*bounds).high).map(Value::Int).collect()
        }
        Type::Tuple(_) => product(ty.fields()).map(Value::Tuple).collect(),
        Type::Record(fields) => {
            let named = |values| Value::Record(fields.iter().map(|(name, _)| name.clone()).zip(values).collect());
            product(ty.fields()).map(named).collect()
        }
        Type::Enum(id) => {
            let variants = types.program[*id].variants.iter();
            let payloads = variants
                .flat_map(|variant| product(variant.payload.iter().collect()).map(move |payload| (variant, payload)));
            payloads.map(|(variant, payload)| Value::Variant(variant.name.clone(), payload)).collect()
        }
        Type::Array { index, item } => product(vec![item; types.count(index) as usize]).map(Value::List).collect(),
        Type::List { item, .. } => {
            let longest = types.shape(ty).collection().map_or(0, |list| list.capacity());
            (0..=longest).flat_map(|len| product(vec![item; len])).map(Value::List).collect()
        }
        Type::Permutation(item) => {
            all(item).into_iter().permutations(types.count(item) as usize).map(Value::List).collect()
        }
        Type::Set(item) => all(item).into_iter().powerset().map(Value::Set).collect(),
        Type::Int(None) | Type::Float(_) | Type::Str => Vec::new(),
    }
}
