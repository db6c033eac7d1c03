//! A typed problem's `prefer`, `canonical` and accumulators, in terms of its packed states.

use super::Typed;
use crate::engine::runtime::Block;
use crate::kind::Direction;
use crate::layout::{Home, Order, Shape, field_offsets};
use crate::limits::Halt;
use crate::lower::{Entry, arguments};
use crate::search::{Assumption, BitField, Claims, Classifier, Preference, Scale, Word};

impl Typed {
    pub(super) fn find_claims(&self) -> Claims {
        let space = &self.space;
        let accumulators = self.evaluator.setting.accumulators(space);
        let prefer = space.preferences.iter().map(|preference| (Assumption::Prefer, preference.span));
        Claims {
            preferences: space.preferences.iter().flat_map(|it| self.preferences_at(&it.path, it.direction)).collect(),
            accumulators: accumulators
                .into_iter()
                .flat_map(|(field, direction)| self.preferences_at(&[field], direction))
                .collect(),
            classifier: space.canonical.as_ref().map(|_| Box::new(self.copy()) as Box<dyn Classifier>),
            spans: prefer.chain(space.canonical.iter().map(|value| (Assumption::Canonical, value.span))).collect(),
        }
    }

    fn preferences_at(&self, path: &[usize], direction: Direction) -> Vec<Preference> {
        let (shape, offset) = path.iter().fold((&self.shape, 0), |(shape, offset), &field| {
            (&shape.fields()[field], offset + field_offsets(shape.fields())[field])
        });
        let fields = ordered_fields(shape, offset).into_iter().filter(|(field, _)| field.bits > 0);
        fields.map(|(field, scale)| Preference { field, scale, direction }).collect()
    }
}

/// A part that lies on the heap is left out, so it must be equal.
fn ordered_fields(shape: &Shape, offset: usize) -> Vec<(BitField, Scale)> {
    let bits = |offset, count: usize| BitField { offset, bits: count.min(64) as u32 };
    match shape {
        Shape::Int(range) => vec![(
            bits(offset, range.bits() as usize),
            if range.bits() == 64 { Scale::Signed } else { Scale::Unsigned },
        )],
        Shape::Float => vec![(bits(offset, 64), Scale::Float)],
        Shape::Tuple(fields) => fields
            .iter()
            .zip(field_offsets(fields))
            .flat_map(|(field, own)| ordered_fields(field, offset + own))
            .collect(),
        Shape::Collection(set) if set.home == Home::Packed && set.order == Order::Set => {
            let count = set.bit_count() as usize;
            (0..count).step_by(64).map(|done| (bits(offset + done, count - done), Scale::Set)).collect()
        }
        Shape::Collection(array) if array.home == Home::Packed => (0..array.capacity())
            .flat_map(|position| ordered_fields(&array.item, offset + position * array.stride()))
            .collect(),
        Shape::Never | Shape::Collection(_) | Shape::Enum(_) | Shape::Symbol(_) | Shape::Guessed(_) => Vec::new(),
    }
}

impl Classifier for Typed {
    fn key(&mut self, state: &[Word], key: &mut Vec<Word>) -> Result<(), Halt> {
        let block = Block(self.ask(Entry::Canonical, state, arguments::NONE)?);
        key.clear();
        // SAFETY: the entry has just made the block.
        key.extend_from_slice(unsafe { block.items() });
        Ok(())
    }
}
