//! Turns [`Value`]s into boxed values in scratch memory.

use smallvec::SmallVec;

use super::{Block, Context, Stop, rank_of};
use crate::ir::{EnumId, Type};
use crate::kernel::Word;
use crate::limits::deeper;
use crate::value::Value;

/// One variant of one enum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariantId {
    pub of: EnumId,
    pub position: usize,
}

/// Says whether a boxed payload keeps to the ranges and lengths that its variant declares.
type PayloadCheck<'a> = &'a mut dyn FnMut(&mut Context, VariantId, Block) -> Result<bool, Stop>;

enum Origin<'a> {
    /// The program made the value, so its payloads have been checked.
    Program,
    /// Compiled code trusts the payload of a variant, so one that comes from data is checked as it is made.
    Data(PayloadCheck<'a>),
}

impl Context {
    /// Boxes a value that the program has made.
    pub fn encode(&mut self, value: &Value, ty: &Type) -> Result<Word, Stop> {
        self.encode_from(&mut Origin::Program, value, ty)
    }

    /// Boxes a value that was read from data. Outside its variants, it may still break the ranges of the type.
    pub fn encode_data(&mut self, value: &Value, ty: &Type, check: PayloadCheck) -> Result<Word, Stop> {
        self.encode_from(&mut Origin::Data(check), value, ty)
    }

    /// Makes a block of items into a value of a collection type, by putting those of a set in order.
    ///
    /// # Safety
    /// The block must be new, and its items must be [live](super) items of the type.
    pub unsafe fn as_collection(&self, items: Block, ty: &Type) -> Result<Block, Stop> {
        if let Type::Set(item) = ty {
            let shape = self.types.shape(item).boxed();
            items.resize(self.comparing(|order| order.sort_distinct(items.items_mut(), &shape))?, 0);
        }
        Ok(items)
    }

    pub(super) fn encode_text(&mut self, text: &str) -> Result<Block, Stop> {
        const BETWEEN_POLLS: usize = 1 << 16;
        let block = self.allocate(text.chars().count(), 0)?;
        let mut characters = text.chars();
        // SAFETY: the block is new.
        for items in unsafe { block.items_mut() }.chunks_mut(BETWEEN_POLLS) {
            items.iter_mut().zip(&mut characters).for_each(|(item, character)| *item = character.into());
            if items.len() == BETWEEN_POLLS {
                self.watch.poll()?;
            }
        }
        Ok(block)
    }

    fn encode_from(&mut self, origin: &mut Origin, value: &Value, ty: &Type) -> Result<Word, Stop> {
        let block = match (value, ty) {
            (Value::Bool(truth), Type::Bool) => return Ok((*truth).into()),
            (Value::Int(number), Type::Int(_)) => return Ok(*number as Word),
            (Value::Float(number), Type::Float(_)) => return Ok((number + 0.0).to_bits()),
            (Value::Variant(name, payload), Type::Enum(id)) => {
                return self.encode_variant(origin, name, payload, *id)?.ok_or_else(|| self.misfit(value));
            }
            // Data holds the same names many times over.
            (Value::Str(text), Type::Str) if let Origin::Data(_) = origin => {
                let codes: SmallVec<[Word; 32]> = text.chars().map(Word::from).collect();
                self.lock_heap().intern(&codes, &self.watch)?
            }
            (Value::Str(text), Type::Str) => self.encode_text(text)?,
            (Value::Record(values), Type::Record(fields)) if values.len() == fields.len() => {
                self.encode_all(origin, values.iter().zip(fields.iter()).map(|((_, value), (_, ty))| (value, ty)))?
            }
            (Value::Tuple(values), Type::Tuple(fields)) if values.len() == fields.len() => {
                self.encode_all(origin, values.iter().zip(fields.iter()))?
            }
            (Value::List(items) | Value::Set(items), _) if let Some(item) = ty.member() => {
                let block = self.encode_all(origin, items.iter().map(|value| (value, item)))?;
                // SAFETY: the block has just been made of items of this type.
                unsafe { self.as_collection(block, ty)? }
            }
            _ => return Err(self.misfit(value)),
        };
        Ok(block.0)
    }

    /// Returns `None` if the enum has no such value.
    fn encode_variant(
        &mut self,
        origin: &mut Origin,
        name: &str,
        payload: &[Value],
        id: EnumId,
    ) -> Result<Option<Word>, Stop> {
        let types = self.types.clone();
        let variants = &types.program[id].variants;
        let position = variants.iter().position(|it| &*it.name == name && it.payload.len() == payload.len());
        let Some(position) = position else { return Ok(None) };
        let declared = &variants[position].payload;
        let payload = deeper(|| self.encode_all(origin, payload.iter().zip(declared)))?;
        if let Origin::Data(check) = origin
            && declared.iter().any(Type::has_bounds)
            && !check(self, VariantId { of: id, position }, payload)?
        {
            return Ok(None);
        }
        let form = types.enum_form(id);
        // SAFETY: the payload has just been made of values of its declared types.
        unsafe {
            Ok(match &form.first_ranks {
                Some(first) => {
                    rank_of(payload.0, &form.payloads[position]).map(|rank| (first[position] + rank) as Word)
                }
                None => Some(self.block_of(&[&[position as Word], payload.items()].concat())?.0),
            })
        }
    }

    fn encode_all<'a>(
        &mut self,
        origin: &mut Origin,
        parts: impl ExactSizeIterator<Item = (&'a Value, &'a Type)>,
    ) -> Result<Block, Stop> {
        let block = self.allocate(parts.len(), 0)?;
        // SAFETY: the block is new, and what is allocated meanwhile lies above it.
        for (item, (value, ty)) in unsafe { block.items_mut() }.iter_mut().zip(parts) {
            self.watch.poll()?;
            *item = self.encode_from(origin, value, ty)?;
        }
        Ok(block)
    }

    fn misfit(&self, value: &Value) -> Stop {
        self.error("out-of-range", format!("{value} does not fit its declared type"))
    }
}
