//! A typed problem's constraints as a network, and the names of its variables.

use std::sync::Arc;

use super::{Typed, rules};
use crate::effort::{Effort, Work};
use crate::ir::Type;
use crate::layout::{Order, Shape, Types, field_offsets};
use crate::limits::Limit;
use crate::lower::{Entry, Version};
use crate::optimise::Mode;
use crate::search::BitField;
use crate::task::States;
use crate::translate::Source;
use crate::translate::network::{Network, Translator};
use crate::value::Value;

impl Typed {
    /// In a run over many instances, a constraint that is the same for all is translated once.
    pub(super) fn find_network(&self, allowance: Work) -> Result<Option<Network>, Limit> {
        let setting = &self.evaluator.setting;
        let constant = &|id| rules::constant(&self.evaluator, id);
        let source = Source { space: &self.space, types: &setting.types, start: &[], states: States::Shared, constant };
        let Some(mut translator) = Translator::new(&source, Effort::new(&self.evaluator.watch), allowance) else {
            return Ok(None);
        };
        let mut conditions = Vec::new();
        for constraint in &self.space.constraints {
            let translation = setting.shared_conditions(constraint, allowance, || translator.conditions(constraint))?;
            let (own, goes_on) = &*translation;
            conditions.extend_from_slice(own);
            if !goes_on {
                break;
            }
        }
        let objective = self.space.objective.as_ref();
        let losses =
            objective.map(|(direction, objective)| translator.losses(*direction, &objective.value)).transpose()?;
        let (types, ty, shape) = (setting.types.clone(), self.space.state.clone(), self.shape.clone());
        let naming = Box::new(move |field, code| Namer { types: &types, field, code }.state(&ty, &shape));
        let allows = Version { mode: Mode::Optimised, ..self.first_version(Entry::Allows) };
        let may_fail = setting.entry(&self.space, allows, &self.evaluator.watch)?.may_fail;
        Ok(Some(Network {
            variables: translator.variables,
            conditions,
            losses: losses.unwrap_or_default(),
            naming,
            may_fail,
        }))
    }
}

/// Finds the part of the state that a field holds.
struct Namer<'a> {
    types: &'a Arc<Types>,
    field: BitField,
    code: u32,
}

impl Namer<'_> {
    fn state(&self, ty: &Type, shape: &Shape) -> (String, Value) {
        let (name, value) = self.part("state".into(), ty, shape, self.field.offset);
        (name.replace("state.", ""), value)
    }

    /// The offset counts from the start of this part.
    fn part(&self, name: String, ty: &Type, shape: &Shape, offset: usize) -> (String, Value) {
        match (shape, ty.item()) {
            (Shape::Tuple(fields), _) if shape.storage().bits() > self.field.bits as usize || name == "state" => {
                let offsets = field_offsets(fields);
                let holds = |&at: &usize| offsets[at] <= offset && fields[at].storage().bits() > 0;
                let at = (0..fields.len()).rfind(holds).unwrap_or(0);
                let name = if let Type::Record(named) = ty {
                    format!("{name}.{}", named[at].0)
                } else {
                    format!("{name}[{at}]")
                };
                self.part(name, ty.fields()[at], &fields[at], offset.saturating_sub(offsets[at]))
            }
            (Shape::Collection(set), Some(item)) if set.order == Order::Set => {
                (format!("{} in {name}", self.ranked(item, &set.item, offset as i64)), Value::Bool(self.code == 1))
            }
            (Shape::Collection(list), _) if list.len_bits() > 0 && offset == list.len_offset() => {
                (format!("len({name})"), Value::Int(self.code.into()))
            }
            (Shape::Collection(list), Some(item)) => {
                let position = offset / list.stride().max(1);
                let number = self.types.first_index(ty) + position as i64;
                let index =
                    if let Type::Array { index, .. } = ty { self.scalar(index, number) } else { Value::Int(number) };
                self.part(format!("{name}[{index}]"), item, &list.item, offset - position * list.stride())
            }
            _ => (name, self.decoded(ty, shape, self.code.into())),
        }
    }

    fn decoded(&self, ty: &Type, shape: &Shape, bits: u64) -> Value {
        match shape {
            Shape::Tuple(fields) => {
                let parts = ty.fields().into_iter().zip(fields.iter()).zip(field_offsets(fields));
                Value::Tuple(parts.map(|((ty, field), own)| self.decoded(ty, field, bits >> own)).collect())
            }
            _ => self.ranked(ty, shape, (bits & !(u64::MAX << shape.storage().bits())) as i64),
        }
    }

    fn ranked(&self, ty: &Type, shape: &Shape, mut rank: i64) -> Value {
        match shape {
            Shape::Int(range) => self.scalar(ty, range.low + rank),
            Shape::Tuple(fields) => {
                let digit = |(ty, field): (&Type, &Shape)| {
                    let count = field.rank_count().unwrap_or(1).max(1);
                    let value = self.ranked(ty, field, rank % count);
                    rank /= count;
                    value
                };
                let last_first: Vec<_> = ty.fields().into_iter().zip(fields.iter()).rev().map(digit).collect();
                Value::Tuple(last_first.into_iter().rev().collect())
            }
            _ => Value::Int(rank),
        }
    }

    /// A value of an enum with payloads goes by its rank.
    fn scalar(&self, ty: &Type, number: i64) -> Value {
        let variants = if let Type::Enum(id) = ty { &self.types.program[*id].variants[..] } else { &[] };
        match variants.get(number as usize).filter(|_| variants.iter().all(|variant| variant.payload.is_empty())) {
            Some(variant) => Value::Variant(variant.name.clone(), Vec::new()),
            None if *ty == Type::Bool => Value::Bool(number == 1),
            None => Value::Int(number),
        }
    }
}
