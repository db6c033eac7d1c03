//! Turns boxed values into [`Value`]s.

use super::{Block, Context, Stop};
use crate::ir::{EnumId, Type};
use crate::kernel::Word;
use crate::layout::Immediate;
use crate::limits::deeper;
use crate::value::Value;

/// A [`Value`] is printed and dropped by recursion, so its depth has a limit.
const DEEPEST: usize = 2_000;

impl Context {
    /// # Safety
    /// The word must be a [live](super) value of the type.
    pub unsafe fn decode(&mut self, word: Word, ty: &Type) -> Result<Value, Stop> {
        self.decode_at(0, word, ty)
    }

    unsafe fn decode_at(&mut self, depth: usize, word: Word, ty: &Type) -> Result<Value, Stop> {
        let items = || Block(word).items();
        Ok(match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Int(_) => Value::Int(word as i64),
            Type::Float(_) => Value::Float(f64::from_bits(word)),
            Type::Str => {
                self.burn(items().len())?;
                Value::Str(items().iter().map(|&code| character(code)).collect())
            }
            Type::Tuple(fields) => Value::Tuple(self.decode_all(depth, items(), fields.iter())?),
            Type::Record(fields) => of_fields(ty, self.decode_all(depth, items(), fields.iter().map(|(_, ty)| ty))?),
            Type::Set(item) => Value::Set(self.decode_all(depth, items(), std::iter::repeat(&**item))?),
            Type::List { item, .. } | Type::Array { item, .. } | Type::Permutation(item) => {
                Value::List(self.decode_all(depth, items(), std::iter::repeat(&**item))?)
            }
            Type::Enum(id) => self.decode_variant(depth, word, *id)?,
        })
    }

    unsafe fn decode_variant(&mut self, depth: usize, word: Word, id: EnumId) -> Result<Value, Stop> {
        let types = self.types.clone();
        let form = types.enum_form(id);
        let variants = &types.program[id].variants;
        let Some(first_ranks) = &form.first_ranks else {
            let variant = &variants[Block(word).items()[0] as usize];
            let payload = deeper(|| self.decode_all(depth, &Block(word).items()[1..], variant.payload.iter()))?;
            return Ok(Value::Variant(variant.name.clone(), payload));
        };
        let position = first_ranks.partition_point(|&first| first <= word as i64) - 1;
        let numbers = form.payloads[position].unrank(&mut Immediate, word as i64 - first_ranks[position]);
        let payload = self.decode_numbers(&mut numbers.into_iter(), variants[position].payload.iter().collect())?;
        Ok(Value::Variant(variants[position].name.clone(), payload))
    }

    /// Makes fields from the numbers that a rank stands for.
    unsafe fn decode_numbers(
        &mut self,
        numbers: &mut impl Iterator<Item = i64>,
        fields: Vec<&Type>,
    ) -> Result<Vec<Value>, Stop> {
        let field = |ty: &Type| match ty {
            Type::Tuple(_) | Type::Record(_) => Ok(of_fields(ty, self.decode_numbers(numbers, ty.fields())?)),
            _ => self.decode(numbers.next().expect("a rank has a digit for each number") as Word, ty),
        };
        fields.into_iter().map(field).collect()
    }

    /// Items may share one block, so their values can be far larger than the memory that they are read from.
    unsafe fn decode_all<'a>(
        &mut self,
        depth: usize,
        words: &[Word],
        types: impl Iterator<Item = &'a Type>,
    ) -> Result<Vec<Value>, Stop> {
        if depth >= DEEPEST {
            return Err(self.error("too-deep", format!("a value to be shown is nested more than {DEEPEST} deep")));
        }
        self.burn(words.len())?;
        self.watch.reserve(words.len() * size_of::<Value>())?;
        let mut values = Vec::with_capacity(words.len());
        for (&word, ty) in words.iter().zip(types) {
            self.watch.poll()?;
            values.push(self.decode_at(depth + 1, word, ty)?);
        }
        Ok(values)
    }
}

fn character(code: Word) -> char {
    char::from_u32(code as u32).expect("a string holds only characters")
}

/// Makes a record or a tuple, as the type says.
fn of_fields(ty: &Type, values: Vec<Value>) -> Value {
    match ty {
        Type::Record(fields) => Value::Record(fields.iter().map(|(name, _)| name.clone()).zip(values).collect()),
        _ => Value::Tuple(values),
    }
}
