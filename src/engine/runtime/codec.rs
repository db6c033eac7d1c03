//! Between boxed values and [`Value`]s.

use super::{Block, Context, Stop};
use crate::ir::{EnumId, Type};
use crate::kernel::Word;
use crate::layout::{Order, Shape};
use crate::limits::deeper;
use crate::value::Value;

/// A [`Value`] is printed and dropped by recursion, so its depth has a limit.
const DEEPEST: usize = 2_000;

impl Context {
    pub fn decode(&self, word: Word, ty: &Type) -> Result<Value, Stop> {
        self.decode_at(0, word, ty)
    }

    fn decode_at(&self, depth: usize, word: Word, ty: &Type) -> Result<Value, Stop> {
        let items = || Block(word).items();
        Ok(match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Int(_) => Value::Int(word as i64),
            Type::Float(_) => Value::Float(f64::from_bits(word)),
            Type::Str => Value::Str(items().iter().filter_map(|&code| char::from_u32(code as u32)).collect()),
            Type::Tuple(fields) => Value::Tuple(self.decode_all(depth, items(), fields.iter())?),
            Type::Record(fields) => {
                let values = self.decode_all(depth, items(), fields.iter().map(|(_, ty)| ty))?;
                Value::Record(fields.iter().map(|(name, _)| name.clone()).zip(values).collect())
            }
            Type::Set(item) => Value::Set(self.decode_all(depth, items(), std::iter::repeat(&**item))?),
            Type::List { item, .. } | Type::Array { item, .. } | Type::Permutation(item) => {
                Value::List(self.decode_all(depth, items(), std::iter::repeat(&**item))?)
            }
            Type::Enum(id) => self.decode_variant(depth, word, *id)?,
        })
    }

    fn decode_variant(&self, depth: usize, word: Word, id: EnumId) -> Result<Value, Stop> {
        let form = self.types.enum_form(id);
        let variants = &self.types.program[id].variants;
        let Some(first_ranks) = &form.first_ranks else {
            let variant = &variants[Block(word).items()[0] as usize];
            let payload = &Block(word).items()[1..];
            let payload = deeper(|| self.decode_all(depth, payload, variant.payload.iter()))?;
            return Ok(Value::Variant(variant.name.clone(), payload));
        };
        let position = first_ranks.partition_point(|&first| first <= word as i64) - 1;
        let variant = &variants[position];
        let mut rank = word as i64 - first_ranks[position];
        let payload = self.decode_ranked(&mut rank, variant.payload.iter().collect())?;
        Ok(Value::Variant(variant.name.clone(), payload))
    }

    /// Takes the digits of some fields off a rank, the last field's first.
    fn decode_ranked(&self, rank: &mut i64, fields: Vec<&Type>) -> Result<Vec<Value>, Stop> {
        let mut values = Vec::new();
        for ty in fields.into_iter().rev() {
            values.push(match (self.types.shape(ty), ty) {
                (Shape::Int(range), _) => {
                    let count = range.count() as i64;
                    self.decode((range.low + std::mem::replace(rank, *rank / count) % count) as Word, ty)?
                }
                (_, Type::Record(names)) => {
                    let names = names.iter().map(|(name, _)| name.clone());
                    Value::Record(names.zip(self.decode_ranked(rank, ty.fields())?).collect())
                }
                _ => Value::Tuple(self.decode_ranked(rank, ty.fields())?),
            });
        }
        values.reverse();
        Ok(values)
    }

    fn decode_all<'a>(
        &self,
        depth: usize,
        words: &[Word],
        types: impl Iterator<Item = &'a Type>,
    ) -> Result<Vec<Value>, Stop> {
        if depth >= DEEPEST {
            return Err(self.error("too-deep", format!("a value to be shown is nested more than {DEEPEST} deep")));
        }
        self.watch.reserve(words.len() * size_of::<Value>())?;
        words.iter().zip(types).map(|(&word, ty)| self.decode_at(depth + 1, word, ty)).collect()
    }

    /// The boxed form in scratch memory of a value of the type, whose ranges it may still break.
    pub fn encode(&mut self, value: &Value, ty: &Type) -> Result<Word, Stop> {
        self.encode_with(value, ty, &mut |context, text| {
            let block = context.allocate(text.chars().count(), 0)?;
            block.items_mut().iter_mut().zip(text.chars()).for_each(|(item, code)| *item = code.into());
            Ok(block)
        })
    }

    /// The same with its strings interned, as data holds the same names many times over.
    pub fn encode_data(&mut self, value: &Value, ty: &Type) -> Result<Word, Stop> {
        let mut codes = smallvec::SmallVec::<[Word; 32]>::new();
        self.encode_with(value, ty, &mut |context, text| {
            codes.clear();
            codes.extend(text.chars().map(Word::from));
            Ok(context.lock_heap().intern(&codes, &context.watch)?)
        })
    }

    /// A new block of items as a value of a collection type: a set's are put in order.
    pub fn as_collection(&self, items: Block, ty: &Type) -> Block {
        if let Type::Set(item) = ty {
            items.resize(self.sort_distinct(items.items_mut(), &self.types.shape(item).boxed()), 0);
        }
        items
    }

    fn encode_with(&mut self, value: &Value, ty: &Type, text: &mut TextEncoder) -> Result<Word, Stop> {
        let block = match (value, ty) {
            (Value::Bool(truth), _) => return Ok((*truth).into()),
            (Value::Int(number), _) => return Ok(*number as Word),
            (Value::Float(number), _) => return Ok((number + 0.0).to_bits()),
            (Value::Variant(name, payload), Type::Enum(id)) => return self.encode_variant(name, payload, *id, text),
            (Value::Str(string), _) => text(self, string)?,
            (Value::Record(values), Type::Record(fields)) => {
                self.encode_all(values.iter().zip(fields.iter()).map(|((_, value), (_, ty))| (value, ty)), text)?
            }
            (Value::Tuple(values), Type::Tuple(fields)) => self.encode_all(values.iter().zip(fields.iter()), text)?,
            (Value::List(items) | Value::Set(items), _) if let Some(item) = ty.item() => {
                let block = self.encode_all(items.iter().map(|value| (value, item)), text)?;
                self.as_collection(block, ty)
            }
            _ => return Err(self.misfit(value)),
        };
        Ok(block.0)
    }

    fn encode_variant(
        &mut self,
        name: &str,
        payload: &[Value],
        id: EnumId,
        text: &mut TextEncoder,
    ) -> Result<Word, Stop> {
        let types = self.types.clone();
        let form = types.enum_form(id);
        let variants = &types.program[id].variants;
        let position = variants.iter().position(|variant| &*variant.name == name);
        let whole = || Value::Variant(name.into(), payload.to_vec());
        let position = position.ok_or_else(|| self.misfit(&whole()))?;
        if !payload.iter().zip(&variants[position].payload).all(|(value, ty)| self.floats_fit(value, ty)) {
            return Err(self.misfit(&whole()));
        }
        let payload = deeper(|| self.encode_all(payload.iter().zip(&variants[position].payload), text))?;
        let shape = &form.payloads[position];
        match (&form.first_ranks, Block::rank(payload.0, shape)) {
            (Some(first_ranks), Some(rank)) => Ok((first_ranks[position] + rank) as Word),
            (None, _) if self.fits(payload.0, shape) => {
                Ok(self.block_of(&[&[position as Word], payload.items()].concat())?.0)
            }
            _ => Err(self.misfit(&whole())),
        }
    }

    fn encode_all<'a>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (&'a Value, &'a Type)>,
        text: &mut TextEncoder,
    ) -> Result<Block, Stop> {
        self.watch.poll()?;
        let block = self.allocate(parts.len(), 0)?;
        for (item, (value, ty)) in block.items_mut().iter_mut().zip(parts) {
            *item = self.encode_with(value, ty, text)?;
        }
        Ok(block)
    }

    /// Compiled code trusts a variant's payload, so its ranges and lengths are checked as it is made.
    fn fits(&self, word: Word, shape: &Shape) -> bool {
        match shape {
            Shape::Int(range) => range.contains(word as i64),
            Shape::Tuple(fields) => {
                Block(word).items().iter().zip(fields.iter()).all(|(&word, field)| self.fits(word, field))
            }
            Shape::Collection(inner) => {
                let items = Block(word).items();
                let repeats = inner.order == Order::Permutation
                    && self.sort_distinct(&mut items.to_vec(), &inner.item) < items.len();
                !repeats
                    && inner.len.contains(items.len() as i64)
                    && items.iter().all(|&item| self.fits(item, &inner.item))
            }
            _ => true,
        }
    }

    /// Shapes do not know the ranges of floats.
    fn floats_fit(&self, value: &Value, ty: &Type) -> bool {
        match (value, ty) {
            (Value::Float(number), Type::Float(Some(bounds))) => {
                let (low, high) = self.types.float_range(*bounds);
                (low..=high).contains(number)
            }
            (Value::Variant(..), _) => true,
            _ => value
                .parts()
                .into_iter()
                .enumerate()
                .all(|(at, part)| self.floats_fit(part, ty.item().unwrap_or_else(|| ty.field(at)))),
        }
    }

    fn misfit(&self, value: &Value) -> Stop {
        self.error("out-of-range", format!("{value} does not fit its declared type"))
    }
}

type TextEncoder<'a> = dyn FnMut(&mut Context, &str) -> Result<Block, Stop> + 'a;
