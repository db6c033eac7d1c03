//! Lists the values of a finite type.

use std::iter::repeat_n;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::ir::{Type, Variant};
use crate::kernel::Interval;
use crate::layout::{Collection, Shape, Types};
use crate::limits::{Limit, Watch};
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
        let values = self.precomputed(every_value(ty, self.types, self.watch))?;
        let set = self.literal(&Value::Set(values), &Type::Set(Arc::new(ty.clone())))?;
        self.sequence(&set)
    }
}

/// Lists the values of a finite type, in no particular order.
fn every_value(ty: &Type, types: &Types, watch: &Watch) -> Result<Vec<Value>, Limit> {
    if types.count(ty) == 0 {
        return Ok(Vec::new());
    }
    // The limits are polled between the values, and making one takes a few copies of it.
    watch.reserve(most_parts(ty, types).saturating_mul(4 * size_of::<Value>()))?;
    let all = |ty: &Type| every_value(ty, types, watch);
    let product = |parts: Vec<&Type>| -> Result<_, Limit> {
        Ok(parts.into_iter().map(all).collect::<Result<Vec<_>, _>>()?.into_iter().multi_cartesian_product())
    };
    let polled = |values: &mut dyn Iterator<Item = Value>| values.map(|value| watch.poll().map(|()| value)).collect();
    match ty {
        Type::Bool => Ok(vec![Value::Bool(false), Value::Bool(true)]),
        Type::Int(Some(bounds)) => {
            polled(&mut (types.int_range(*bounds).low..=types.int_range(*bounds).high).map(Value::Int))
        }
        Type::Tuple(_) => polled(&mut product(ty.fields())?.map(Value::Tuple)),
        Type::Record(fields) => {
            let named = |values| Value::Record(fields.iter().map(|(name, _)| name.clone()).zip(values).collect());
            polled(&mut product(ty.fields())?.map(named))
        }
        Type::Enum(id) => {
            let mut values = Vec::new();
            for Variant { name, payload } in &types.program[*id].variants {
                let payloads = product(payload.iter().collect())?;
                values.extend(polled(&mut payloads.map(|payload| Value::Variant(name.clone(), payload)))?);
            }
            Ok(values)
        }
        Type::Array { item, .. } | Type::List { item, .. } => {
            let lengths = lengths_of(ty, types);
            let items = if lengths.high > 0 { all(item)? } else { Vec::new() };
            let lists = |len| repeat_n(items.iter().cloned(), len as usize).multi_cartesian_product();
            polled(&mut (lengths.low..=lengths.high).flat_map(lists).map(Value::List))
        }
        Type::Permutation(item) => {
            polled(&mut all(item)?.into_iter().permutations(types.count(item) as usize).map(Value::List))
        }
        Type::Set(item) => polled(&mut all(item)?.into_iter().powerset().map(Value::Set)),
        Type::Int(None) | Type::Float(_) | Type::Str => unreachable!("{ty:?} is not finite"),
    }
}

/// Returns the most [`Value`]s that one value of a finite type is made of.
fn most_parts(ty: &Type, types: &Types) -> usize {
    let together = |parts: Vec<&Type>| parts.into_iter().map(|ty| most_parts(ty, types)).fold(1, usize::saturating_add);
    match (ty, ty.member()) {
        (Type::Enum(id), _) => {
            let variants = types.program[*id].variants.iter();
            variants.map(|variant| together(variant.payload.iter().collect())).fold(1, usize::max)
        }
        (_, Some(item)) => most_parts(item, types).saturating_mul(lengths_of(ty, types).high as usize).max(1),
        (_, None) => together(ty.fields()),
    }
}

fn lengths_of(collection: &Type, types: &Types) -> Interval {
    match collection {
        Type::Set(item) => Interval::new(0, types.count(item)),
        Type::List { item, .. } if types.count(item) == 0 => Interval::only(0),
        _ => types.shape(collection).collection().map_or(Interval::EMPTY, |shape| shape.len),
    }
}
