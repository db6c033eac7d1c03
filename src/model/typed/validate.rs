//! Tests that some words are a state of this problem, before compiled code relies on that.

use foldhash::HashSet;
use itertools::Itertools;

use super::Typed;
use crate::engine::runtime::Contents;
use crate::layout::{Collection, Guess, Home, Order, Shape, Types, field_offsets};
use crate::limits::Halt;
use crate::search::foreign::foreign_state;
use crate::search::{BitField, Trust, Word};

impl Typed {
    #[inline(always)]
    pub(super) fn admit(&self, state: &[Word]) -> Result<(), Halt> {
        if self.trust == Trust::FULL || self.is_state(state) { Ok(()) } else { Err(foreign_state()) }
    }

    #[inline(never)]
    fn is_state(&self, words: &[Word]) -> bool {
        let Some(handles) = (words.len() == self.facts.width).then(|| handles_in(words, &self.shape)).flatten() else {
            return false;
        };
        handles.is_empty() || are_live(words, &handles, &mut self.context.lock_heap(), &self.context.types)
    }
}

/// Which words of a packed value hold handles, each with the shape of its part; `None` if the words are no value of the
/// shape. Such a word may also have the bit [`Guess::OVERFLOW`], which is no part of the handle.
pub fn handles_in<'s>(words: &[Word], shape: &'s Shape) -> Option<Vec<(usize, &'s Shape)>> {
    let mut packed = Packed { words, ones_read: 0, handles: Vec::new() };
    let is_valid =
        packed.holds(shape, 0) && packed.ones_read == words.iter().map(|word| word.count_ones()).sum::<u32>();
    is_valid.then_some(packed.handles)
}

struct Packed<'w, 's> {
    words: &'w [Word],
    /// Every bit outside the fields must be zero, so the fields must account for all the ones.
    ones_read: u32,
    handles: Vec<(usize, &'s Shape)>,
}

impl<'s> Packed<'_, 's> {
    fn holds(&mut self, shape: &'s Shape, offset: usize) -> bool {
        match shape {
            Shape::Int(range) => {
                let stored = self.read(offset, range.bits());
                is_number(stored.wrapping_add(Shape::origin(*range) as Word), shape)
            }
            Shape::Never | Shape::Float => is_number(self.read(offset, shape.storage().bits() as u32), shape),
            Shape::Tuple(fields) => {
                fields.iter().zip(field_offsets(fields)).all(|(field, own)| self.holds(field, offset + own))
            }
            Shape::Collection(collection) if collection.home == Home::Packed => self.holds_items(collection, offset),
            Shape::Symbol(alphabet) => alphabet.ranks().contains(self.read(offset, alphabet.ranks().bits()) as i64),
            Shape::Guessed(guess) => {
                let last = offset / 64 + guess.words() - 1;
                if self.words[last] & Guess::OVERFLOW == 0 {
                    return self.holds(&guess.narrow, offset);
                }
                self.ones_read += self.words[last].count_ones();
                self.handles.push((last, &guess.declared));
                true
            }
            Shape::Collection(_) | Shape::Enum(_) => {
                self.handles.push((offset / 64, shape));
                self.read(offset, Word::BITS) & Guess::OVERFLOW == 0
            }
        }
    }

    fn holds_items(&mut self, collection: &'s Collection, offset: usize) -> bool {
        if collection.order == Order::Set {
            let members = collection.item.rank_count().expect("the items of a bit set have ranks") as usize;
            self.ones_read += self.span(offset, members).map(Word::count_ones).sum::<u32>();
            return true;
        }
        let len = match collection.len_bits() {
            0 => collection.capacity(),
            bits => self.read(offset + collection.len_offset(), bits) as usize,
        };
        let places = (0..len).map(|position| offset + position * collection.stride());
        let item = |place| self.span(place, collection.stride()).collect_vec();
        len <= collection.capacity()
            && (collection.order != Order::Permutation || places.clone().map(item).all_unique())
            && places.into_iter().all(|place| self.holds(&collection.item, place))
    }

    fn read(&mut self, offset: usize, bits: u32) -> Word {
        let value = self.span(offset, bits as usize).next().unwrap_or(0);
        self.ones_read += value.count_ones();
        value
    }

    /// Some bits, a word at a time. More than a word of them begin at the start of one.
    fn span(&self, offset: usize, bits: usize) -> impl Iterator<Item = Word> {
        let field = move |done: usize| BitField { offset: offset + done, bits: (bits - done).min(64) as u32 };
        (0..bits).step_by(64).map(move |done| field(done).get(self.words))
    }
}

fn is_number(word: Word, shape: &Shape) -> bool {
    match shape {
        Shape::Int(range) => (range.low..=range.high).contains(&(word as i64)),
        Shape::Float => !f64::from_bits(word).is_nan(),
        _ => false,
    }
}

/// Whether each handle stands for a block on the heap, and all that it leads to has the right shape.
fn are_live<'s>(words: &[Word], handles: &[(usize, &'s Shape)], heap: &mut Contents, types: &'s Types) -> bool {
    let addresses =
        handles.iter().map(|&(word, shape)| Some((heap.address_of(words[word] & !Guess::OVERFLOW)?, shape)));
    let Some(mut pending) = addresses.collect::<Option<Vec<_>>>() else { return false };
    let mut seen = HashSet::default();
    while let Some((address, shape)) = pending.pop() {
        if !seen.insert((address, std::ptr::from_ref(shape))) {
            continue;
        }
        let Some(parts) = heap.items_at(address).and_then(|items| parts_of(items, shape, types)) else { return false };
        for (word, shape) in parts {
            match shape.is_number() {
                true if !is_number(word, shape) => return false,
                true => {}
                false => pending.push((word, shape)),
            }
        }
    }
    true
}

/// The items of a block with their shapes; `None` if the block cannot have this shape.
fn parts_of<'s>(items: &[Word], shape: &'s Shape, types: &'s Types) -> Option<Vec<(Word, &'s Shape)>> {
    match shape {
        Shape::Tuple(fields) => {
            (items.len() == fields.len()).then(|| items.iter().copied().zip(fields.iter()).collect())
        }
        Shape::Collection(collection) => {
            let fits = (collection.len.low..=collection.len.high).contains(&(items.len() as i64));
            let is_valid = fits && (collection.order == Order::Sequence || items.iter().all_unique());
            is_valid.then(|| items.iter().map(|&item| (item, &collection.item)).collect())
        }
        Shape::Enum(id) => {
            let (&variant, payload) = items.split_first()?;
            parts_of(payload, types.enum_form(*id).payloads.get(usize::try_from(variant).ok()?)?, types)
        }
        Shape::Never | Shape::Int(_) | Shape::Float | Shape::Symbol(_) | Shape::Guessed(_) => None,
    }
}
