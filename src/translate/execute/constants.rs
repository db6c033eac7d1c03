//! Between symbolic values and those that the engine works out: constants, variants, finite types and strings.

use itertools::Itertools;

use super::{Executor, Flow, Stop, items_of};
use crate::ir::{ConstantId, Expr, LibraryBody, LibraryFunction, Type};
use crate::layout::Shape;
use crate::limits::{Halt, deeper};
use crate::translate::terms::{Op, Term, float_bits};
use crate::translate::value::{Item, Symbolic};
use crate::value::Value;

impl Executor<'_> {
    pub(super) fn constant(&mut self, id: ConstantId) -> Flow {
        if let Some(known) = self.constants.get(&id) {
            return Ok(known.clone());
        }
        let value = (self.source.constant)(id)?.ok_or(Stop::Unknown)?;
        let symbolic = self.import(&value, &self.source.types.program[id].ty)?;
        self.constants.insert(id, symbolic.clone());
        Ok(symbolic)
    }

    fn import(&mut self, value: &Value, ty: &Type) -> Flow {
        self.spend(80)?;
        let mut import_all = |types: &mut dyn Iterator<Item = &Type>| {
            deeper(|| {
                value.parts().into_iter().zip(types).map(|(part, ty)| self.import(part, ty)).collect::<Flow<Vec<_>>>()
            })
        };
        Ok(match (value, ty) {
            (Value::Bool(truth), _) => Symbolic::int((*truth).into()),
            (Value::Int(number), _) => Symbolic::int(*number),
            (Value::Float(number), _) => Symbolic::Float(Term::of(float_bits(*number))),
            (Value::Str(string), _) => text(string),
            (Value::Tuple(_) | Value::Record(_), _) => {
                Symbolic::Tuple(import_all(&mut ty.fields().into_iter())?.into())
            }
            (Value::List(_), _) => Symbolic::list(import_all(&mut ty.item().into_iter().cycle())?),
            (Value::Set(_), _) => {
                Symbolic::Set(import_all(&mut ty.item().into_iter().cycle())?.into_iter().map(Item::present).collect())
            }
            (Value::Variant(name, _), Type::Enum(id)) => {
                let mut variants = self.source.types.program[*id].variants.iter();
                let (position, variant) =
                    variants.find_position(|it| it.name == *name).expect("the enum has the variant");
                let payload = value.parts().into_iter().zip(&variant.payload);
                let payload = deeper(|| payload.map(|(part, ty)| self.import(part, ty)).collect::<Flow<_>>())?;
                self.variant(ty, position, payload)?
            }
            (Value::Variant(..), _) => unreachable!("a variant has the type of its enum"),
        })
    }

    /// A value that a built-in function can take: a number, a string or a list of such.
    fn export(&mut self, value: &Symbolic, ty: &Type) -> Flow<Value> {
        Ok(match ty {
            Type::Bool => Value::Bool(self.decide(value.term())? == 1),
            Type::Int(_) => Value::Int(self.decide(value.term())?),
            Type::Float(_) => Value::Float(f64::from_bits(self.decide(value.term())? as u64)),
            Type::Str => {
                let codes = self.definite(items_of(value)?)?.into_iter().map(|code| self.decide(code.term()));
                Value::Str(codes.map_ok(|code| char::from_u32(code as u32)).flatten_ok().try_collect()?)
            }
            Type::List { item, .. } => {
                Value::List(self.definite(items_of(value)?)?.iter().map(|it| self.export(it, item)).try_collect()?)
            }
            _ => return Err(Stop::Unknown),
        })
    }

    fn exported(&mut self, exprs: &[Expr]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.expr(expr).and_then(|value| self.export(&value, &expr.ty))).collect()
    }

    pub(super) fn format(&mut self, parts: &[Expr]) -> Flow {
        Ok(text(&self.exported(parts)?.iter().map(Value::bare).join("")))
    }

    pub(super) fn library(&mut self, function: &LibraryFunction, arguments: &[Expr]) -> Flow {
        let LibraryBody::Values { signature, apply } = function.body else { unreachable!("the others are operations") };
        match apply(&self.exported(arguments)?, self.effort.watch()) {
            Ok(result) => self.import(&result, &signature().1),
            Err(Halt::Error(_)) => Err(Stop::Error),
            Err(Halt::Limit(limit)) => Err(limit.into()),
        }
    }

    pub(super) fn variant(&mut self, ty: &Type, position: usize, payload: Vec<Symbolic>) -> Flow {
        let Type::Enum(id) = ty else { unreachable!("a variant has the type of its enum") };
        let form = self.source.types.enum_form(*id);
        let Some(first_ranks) = &form.first_ranks else {
            let value = Symbolic::Tuple([Symbolic::Tag(position)].into_iter().chain(payload).collect());
            return self.require_small(&value).map(|()| value);
        };
        let shape = &form.payloads[position];
        let rank = shape.rank(&mut self.terms, &Symbolic::Tuple(payload.into()).numbers(shape));
        Ok(Symbolic::Int(self.terms.apply(Op::Add, rank, Term::Constant(first_ranks[position]))))
    }

    pub(super) fn values_of(&mut self, ty: &Type) -> Flow {
        let shape = self.source.types.shape(ty);
        self.reserve_items(self.source.types.count(ty) as u128)?;
        let mut values = match (shape.rank_count(), ty) {
            (Some(count), _) => return Ok(Symbolic::list(values_by_rank(self, &shape, count))),
            (_, Type::Set(item)) => self.values_of(item).and_then(|items| self.subsets(items_of(&items)?, None))?,
            (_, Type::Permutation(item)) => {
                self.values_of(item).and_then(|items| self.permutations(items_of(&items)?))?
            }
            _ => return Err(Stop::Unknown),
        };
        values.sort_by(|a, b| a.value.order(&b.value));
        Ok(Symbolic::List(values.into_iter().collect()))
    }
}

fn values_by_rank(executor: &mut Executor, shape: &Shape, count: i64) -> Vec<Symbolic> {
    (0..count).map(|rank| Symbolic::unrank(&mut executor.terms, shape, Term::Constant(rank))).collect()
}

pub fn text(string: &str) -> Symbolic {
    Symbolic::list(string.chars().map(|character| Symbolic::int(u32::from(character).into())))
}

/// Whether two tuples have the same structure. Only the variants of an enum can differ in that.
pub fn are_one_variant(a: &[Symbolic], b: &[Symbolic]) -> bool {
    !matches!((a.first(), b.first()), (Some(Symbolic::Tag(a)), Some(Symbolic::Tag(b))) if a != b)
}
