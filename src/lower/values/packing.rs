//! Packs and unpacks values. Whatever is packed has been checked to fit.

use super::{Access, Step, Stored, Val};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Collection, Home, Order, Shape, Storage, field_offsets};
use crate::lower::{Flow, Lowerer};

/// Makes the item at a position.
type ItemAt<'b, L> = &'b mut dyn FnMut(&mut L, Reg) -> Flow<Val>;

impl Lowerer<'_> {
    /// Returns the one word of a value other than a tuple, in the form that a shape gives it.
    pub(in crate::lower) fn word_as(&mut self, val: &Val, shape: &Shape, access: Access) -> Flow<Reg> {
        let Some(collection) = shape.collection() else { return Ok(val.reg()) };
        let stored = self.stored_as(val, collection)?;
        Ok(if access == Access::Owned { self.writable(stored)? } else { stored }.word)
    }

    /// Returns a collection in whatever form is nearest to the one it has.
    pub(in crate::lower) fn materialise(&mut self, val: &Val) -> Flow<Stored> {
        match val {
            Val::Stored(stored) => Ok(stored.clone()),
            _ => self.stored_as(val, &self.collection_of(val)),
        }
    }

    /// Returns a value that is known to fit a shape, in the form that the shape gives it.
    pub(in crate::lower) fn conform(&mut self, val: &Val, shape: &Shape) -> Flow<Val> {
        match (val, shape) {
            (Val::Tuple(vals), Shape::Tuple(fields)) => vals
                .iter()
                .zip(fields.iter())
                .map(|(val, field)| self.conform(val, field))
                .collect::<Flow<_>>()
                .map(Val::Tuple),
            (_, Shape::Collection(target)) if val.edited_like(target).is_some() => Ok(val.clone()),
            (_, Shape::Collection(target)) => self.stored_as(val, target).map(Val::Stored),
            _ => Ok(val.clone()),
        }
    }

    pub(in crate::lower) fn stored_as(&mut self, val: &Val, target: &Collection) -> Flow<Stored> {
        let (word, access) = match (val, target.home, target.storage()) {
            (_, Home::Heap, _) => self.on_heap(val).map(|block| (block.word, block.access))?,
            (Val::Stored(stored), ..) if stored.collection().packs_like(target) => (stored.word, stored.access),
            _ if target.order == Order::Set => return self.bitset_of(val, target),
            (.., Storage::Bits(_)) => (self.sequence_bits(val, target)?, Access::Frozen),
            (.., Storage::Words(words)) => {
                let address = self.temporary(words);
                self.write_sequence(val, target, address)?;
                (address, Access::Frozen)
            }
        };
        Ok(Stored::new(target.clone().into(), word, access))
    }

    pub(in crate::lower) fn pack(&mut self, val: &Val, shape: &Shape) -> Flow<Reg> {
        match shape {
            Shape::Int(range) => Ok(self.code.with(Subtract, val.reg(), Shape::origin(*range))),
            Shape::Tuple(fields) => {
                let mut bits = self.code.int(0);
                for ((field, shape), offset) in val.fields().iter().zip(fields.iter()).zip(field_offsets(fields)) {
                    let packed = self.pack(field, shape)?;
                    let placed = self.code.with(ShiftLeft, packed, offset as i64);
                    bits = self.code.binary(Or, bits, placed);
                }
                Ok(bits)
            }
            Shape::Collection(packed) if packed.home == Home::Packed => Ok(self.stored_as(val, packed)?.word),
            Shape::Symbol(alphabet) => self.rank_in(val, alphabet),
            _ => self.boxed_to_keep(val),
        }
    }

    pub(in crate::lower) fn unpack(&mut self, bits: Reg, shape: &Shape) -> Flow<Val> {
        match shape {
            Shape::Int(range) => {
                let value = self.code.with(Add, bits, Shape::origin(*range));
                Ok(Val::Int(self.code.narrow(value, *range)))
            }
            Shape::Tuple(fields) => {
                let field = |(shape, offset): (&Shape, usize)| self.unpack_field(bits, offset, shape);
                Ok(Val::Tuple(fields.iter().zip(field_offsets(fields)).map(field).collect::<Flow<_>>()?))
            }
            Shape::Collection(packed) if packed.home == Home::Packed => Ok(Val::of_word(bits, shape, Access::Frozen)),
            Shape::Symbol(alphabet) => {
                Ok(Val::of_word(self.code.narrow(bits, alphabet.ranks()), shape, Access::Frozen))
            }
            _ => self.unbox(bits, shape, Access::Frozen),
        }
    }

    pub(in crate::lower) fn unpack_field(&mut self, word: Reg, offset: usize, shape: &Shape) -> Flow<Val> {
        let shift = self.code.int(offset as i64 % 64);
        let bits = self.extract(word, shift, shape.storage().bits());
        self.unpack(bits, shape)
    }

    /// Returns the packed value at an address.
    pub(in crate::lower) fn read(&mut self, address: Reg, shape: &Shape, access: Access) -> Flow<Val> {
        match (shape, shape.storage()) {
            (_, Storage::Bits(bits)) => {
                let word = self.load(Address::word(address, 0), access);
                self.code.narrow(word, Interval::of_bits(bits));
                self.unpack(word, shape)
            }
            (Shape::Tuple(fields), _) => {
                let offsets = field_offsets(fields);
                let mut vals = Vec::with_capacity(fields.len());
                for (position, (field, &offset)) in fields.iter().zip(&offsets).enumerate() {
                    let place = self.words_on(address, offset / 64);
                    let alone =
                        offset % 64 == 0 && (offsets[position + 1] / 64 > offset / 64 || position + 1 == fields.len());
                    vals.push(if alone && field.storage().bits() > 0 {
                        self.read(place, field, access)?
                    } else {
                        let word = self.load(Address::word(place, 0), access);
                        self.unpack_field(word, offset, field)?
                    });
                }
                Ok(Val::Tuple(vals.into()))
            }
            _ => Ok(Val::of_word(address, shape, access)),
        }
    }

    /// Packs a value at an address. It may lie there already, but must not overlap the place otherwise.
    pub(in crate::lower) fn write(&mut self, val: &Val, shape: &Shape, address: Reg) -> Flow {
        match (shape, shape.storage()) {
            (Shape::Tuple(fields), Storage::Words(words)) => {
                let mut shared = vec![None; words];
                for ((val, field), offset) in val.fields().iter().zip(fields.iter()).zip(field_offsets(fields)) {
                    if let Storage::Words(_) = field.storage() {
                        let place = self.words_on(address, offset / 64);
                        self.write(val, field, place)?;
                    } else if let Some(word) = shared.get_mut(offset / 64).filter(|_| field.storage().bits() > 0) {
                        let packed = self.pack(val, field)?;
                        let placed = self.code.with(ShiftLeft, packed, offset as i64 % 64);
                        *word = Some(word.map_or(placed, |others| self.code.binary(Or, others, placed)));
                    }
                }
                for (position, word) in shared.into_iter().enumerate() {
                    word.into_iter().for_each(|word| self.code.store(Address::word(address, position), word));
                }
            }
            (Shape::Collection(target), Storage::Words(_)) if val.edited_like(target).is_some() => {
                self.write_sequence(val, target, address)?;
            }
            (Shape::Collection(target), Storage::Words(words)) => {
                let stored = self.stored_as(val, target)?;
                self.move_words(address, stored.word, words, stored.access);
            }
            _ => {
                let bits = self.pack(val, shape)?;
                self.code.store(Address::word(address, 0), bits);
            }
        }
        Ok(())
    }

    /// Returns a packed sequence that fits a register.
    fn sequence_bits(&mut self, val: &Val, target: &Collection) -> Flow<Reg> {
        if let Some(edited) = val.edited_like(target) {
            return Ok(self.apply_edits(edited.base.clone(), &edited.edits)?.word);
        }
        let items = self.item_bits(val, target)?;
        if target.len_bits() == 0 {
            return Ok(items);
        }
        let len = self.len(val);
        let len = self.code.with(ShiftLeft, len, target.len_offset() as i64);
        Ok(self.code.binary(Or, items, len))
    }

    /// Returns the items of a sequence, side by side as in the target.
    fn item_bits(&mut self, val: &Val, target: &Collection) -> Flow<Reg> {
        let stride = target.stride();
        let alike = |stored: &Stored| stored.is_in_register() && stored.collection().item.packs_like(&target.item);
        match val {
            Val::Stored(stored) if alike(stored) => Ok(self.low_bits(stored.word, stored.collection().len_offset())),
            Val::View(view) if view.step != Step::Repeat && matches!(&view.base, Val::Stored(base) if alike(base)) => {
                let base = self.materialise(&view.base)?;
                Ok(self.segment_bits(&base, view.start, view.len, view.step))
            }
            Val::Concat(halves) => {
                let first = self.item_bits(&halves[0], target)?;
                let second = self.item_bits(&halves[1], target)?;
                let len = self.len(&halves[0]);
                let shift = self.code.with(Multiply, len, stride as i64);
                let second = self.code.binary(ShiftLeft, second, shift);
                Ok(self.code.binary(Or, first, second))
            }
            _ => self.scoped(|this| {
                let zero = this.int(0);
                let len = this.len(val);
                let bits = this.accumulator(zero, Shape::INT);
                this.counted(len, std::slice::from_ref(&bits), &mut |this, position| {
                    let item = this.item(val, position)?;
                    let packed = this.pack(&item, &target.item)?;
                    let shift = this.code.with(Multiply, position, stride as i64);
                    let placed = this.code.binary(ShiftLeft, packed, shift);
                    this.accumulate(&bits, Or, placed);
                    Ok(())
                })?;
                Ok(this.get(&bits).reg())
            }),
        }
    }

    /// Returns some items of a sequence in a register, moved down to its lowest bits.
    pub(super) fn segment_bits(&mut self, base: &Stored, start: Reg, len: Reg, step: Step) -> Reg {
        let stride = base.collection().stride();
        let capacity = base.collection().capacity();
        let mut word = base.word;
        let mut start = start;
        if step == Step::Backward {
            // The whole is reversed, which all the segments of one state can share.
            word = self.code.int(0);
            for position in 0..capacity {
                let from = self.code.int((position * stride) as i64);
                let item = self.extract(base.word, from, stride);
                let item = self.code.with(ShiftLeft, item, ((capacity - 1 - position) * stride) as i64);
                word = self.code.binary(Or, word, item);
            }
            let end = self.code.binary(Add, start, len);
            let capacity = self.code.int(capacity as i64);
            start = self.code.binary(Subtract, capacity, end);
        }
        let shift = self.code.with(Multiply, start, stride as i64);
        let moved = self.code.binary(ShiftRight, word, shift);
        let mask = self.mask_for(len, stride);
        self.code.binary(And, moved, mask)
    }

    fn write_sequence(&mut self, val: &Val, target: &Collection, address: Reg) -> Flow {
        if let Some(edited) = val.edited_like(target) {
            self.move_words(address, edited.base.word, target.storage().words(), Access::Frozen);
            let copy = Stored::new(target.clone().into(), address, Access::Owned);
            return self.apply_edits(copy, &edited.edits).map(drop);
        }
        let len = self.len(val);
        let built = self.cleared(target, address, len)?;
        let start = self.code.int(0);
        self.write_pieces(&built, start, val)
    }

    /// Each piece of a concatenation has a loop of its own, which need not ask where an item comes from.
    fn write_pieces(&mut self, built: &Stored, start: Reg, val: &Val) -> Flow {
        let Val::Concat(halves) = val else {
            let len = self.len(val);
            return self.put_items(built, start, len, &mut |this, position| this.item(val, position));
        };
        let len = self.len(&halves[0]);
        let middle = self.code.binary(Add, start, len);
        self.write_pieces(built, start, &halves[0])?;
        self.write_pieces(built, middle, &halves[1])
    }

    /// Writes a packed sequence of several words, an item at a time.
    pub(in crate::lower) fn write_items(
        &mut self,
        target: &Collection,
        address: Reg,
        len: Reg,
        item: ItemAt<Self>,
    ) -> Flow {
        let built = self.cleared(target, address, len)?;
        let start = self.code.int(0);
        self.put_items(&built, start, len, item)
    }

    /// Makes a packed sequence of several words that has its length, and whose items are still to be written.
    fn cleared(&mut self, target: &Collection, address: Reg, len: Reg) -> Flow<Stored> {
        self.clear(address, target.storage().words())?;
        if target.len_bits() > 0 {
            self.code.store(Address::word(address, target.len_offset() / 64), len);
        }
        Ok(Stored::new(target.clone().into(), address, Access::Owned))
    }

    fn put_items(&mut self, built: &Stored, start: Reg, len: Reg, item: ItemAt<Self>) -> Flow {
        self.scoped(|this| {
            let carried = this.keep_alive(built.word, &built.collection().item);
            this.counted(len, &carried, &mut |this, offset| {
                let item = item(this, offset)?;
                let position = this.code.binary(Add, start, offset);
                this.put_item(built.clone(), position, &item).map(drop)
            })
        })
    }
}
