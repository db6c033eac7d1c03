//! Sets: bits where the items are few, and sorted blocks elsewhere.

use std::rc::Rc;
use std::sync::Arc;

use super::{Access, Loose, Stored, Val};
use crate::engine::runtime::routines;
use crate::ir::Binary;
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{Interval, Reg, Routine, UnaryOp, Width};
use crate::layout::{Collection, Home, Order, Shape, Storage};
use crate::lower::loops::{Body, Carry};
use crate::lower::{Flow, Lowerer};
use crate::optimise::Mode;

/// Runs a body for each of some items.
type Source<'b, L> = &'b mut dyn FnMut(&mut L, &[Carry], Body<L, Val>) -> Flow;

/// How a set whose type has no bounds is held, given what its items can be.
pub(in crate::lower) fn shape_for_set(item: &Shape) -> Collection {
    const WIDEST_UNDECLARED: i64 = 2048;
    Collection::bitset(item, WIDEST_UNDECLARED).unwrap_or_else(|| Collection::on_heap(Order::Set, item.boxed()))
}

impl Lowerer<'_> {
    pub(in crate::lower) fn set_of(&mut self, val: &Val) -> Flow<Val> {
        const MOST_LOOSE: usize = 8;
        let shape = self.collection_of(val);
        match val {
            _ if shape.order == Order::Set => Ok(val.clone()),
            Val::Items(items) if items.len() <= MOST_LOOSE => {
                let present = self.code.int(1);
                Ok(Val::Loose(Rc::new(Loose {
                    bits: None,
                    items: items.iter().map(|item| (present, item.clone())).collect(),
                })))
            }
            _ => match shape_for_set(&shape.item) {
                bits if bits.home == Home::Packed => self.bitset_of(val, &bits).map(Val::Stored),
                _ => self.sorted_block(val, &routines::TO_SET, Order::Set).map(Val::Stored),
            },
        }
    }

    /// The items of a collection, put in order by a routine.
    pub(in crate::lower) fn sorted_block(
        &mut self,
        val: &Val,
        routine: &'static Routine,
        order: Order,
    ) -> Flow<Stored> {
        let block = self.on_heap(val)?;
        let shape = block.collection();
        let item = self.descriptor(&shape.item);
        let len = if order == Order::Set { Interval::new(shape.len.low.min(1), shape.len.high) } else { shape.len };
        let sorted = self.call(routine, &[block.word, item])?;
        Ok(Stored::new(Collection { order, len, ..shape.clone() }.into(), sorted, block.access.min(Access::Borrowed)))
    }

    pub(super) fn loose_on_heap(&mut self, set: &Loose) -> Flow<Stored> {
        let mut list = match &set.bits {
            Some(bits) => self.sequence(&Val::Stored(bits.clone()))?,
            None => Val::Items(Rc::new([])),
        };
        for (present, item) in &set.items {
            let (one, start) = (Val::Items(Rc::new([item.clone()])), self.code.int(0));
            let perhaps = self.view(&one, start, *present, super::Step::Forward)?;
            list = self.concat(list, perhaps)?;
        }
        match &list {
            Val::Items(items) if items.len() <= 1 => Ok(self.on_heap(&list)?.reordered(Order::Set)),
            _ => self.sorted_block(&list, &routines::TO_SET, Order::Set),
        }
    }

    /// Those items of any collection that have a bit in the target.
    pub(super) fn bitset_of(&mut self, val: &Val, target: &Collection) -> Flow<Stored> {
        let every_len = Collection { len: Interval::new(0, target.item.ranks().unwrap_or(0)), ..target.clone() };
        let shape = Shape::from(every_len);
        match val {
            Val::Stored(set)
                if set.is_packed() && set.collection().order == Order::Set && set.shape.packs_like(&shape) =>
            {
                Ok(Stored { shape, ..set.clone() })
            }
            Val::Stored(block) if let (false, Some(address)) = (block.is_packed(), self.code.known(block.word)) => {
                let words = self.constant_bitset(address as u64, target);
                let word = if let [only] = words[..] { self.word(only) } else { self.constant_words(words) };
                Ok(Stored::new(shape, word, Access::Frozen))
            }
            Val::Loose(set) => {
                let mut bits = match &set.bits {
                    Some(bits) => self.bitset_of(&Val::Stored(bits.clone()), target)?,
                    None => self.empty_bitset(shape)?,
                };
                for (present, item) in &set.items {
                    bits = self.with_bit(bits, item, *present, Binary::Union)?;
                }
                self.settled(&Val::Stored(bits).disowned(Access::Frozen))
            }
            _ => self.bitset_from(shape, &mut |this, carried, add| this.for_each(val, carried, add)),
        }
    }

    /// A set of those items that `source` gives and that have a bit in it.
    pub(in crate::lower) fn bitset_from(&mut self, shape: Shape, source: Source<Self>) -> Flow<Stored> {
        self.scoped(|this| {
            let (empty, present) = (this.empty_bitset(shape.clone())?, this.code.int(1));
            let bits = this.accumulator(Val::Stored(empty), shape);
            source(this, std::slice::from_ref(&bits), &mut |this, item| {
                let before = this.settled(&this.get(&bits))?;
                let after = this.with_bit(before, &item, present, Binary::Union)?;
                this.set(&bits, Val::Stored(after));
                Ok(())
            })?;
            this.settled(&this.get(&bits).disowned(Access::Frozen))
        })
    }

    fn empty_bitset(&mut self, shape: Shape) -> Flow<Stored> {
        let Storage::Words(words) = shape.storage() else {
            return Ok(Stored::new(shape, self.code.int(0), Access::Frozen));
        };
        let address = self.temporary(words);
        self.clear(address, words)?;
        Ok(Stored::new(shape, address, Access::Owned))
    }

    /// Sets or clears an item's bit, if it has one and `wanted` holds.
    fn with_bit(&mut self, set: Stored, item: &Val, wanted: Reg, op: Binary) -> Flow<Stored> {
        let (has_bit, position) = self.bit_position(&set, item);
        let wanted = self.code.binary(And, wanted, has_bit);
        let (set, bit) = (self.writable(set)?, self.code.binary(ShiftLeft, wanted, position));
        Ok(self.change_word(set, position, |this, word| this.combine_words(op, word, bit)))
    }

    /// Whether an item has a bit in the set, and its position; or else some position that is safe to look at.
    fn bit_position(&mut self, set: &Stored, item: &Val) -> (Reg, Reg) {
        let items = &set.collection().item;
        let (has_bit, rank, zero) = (self.has_rank(item, items), self.rank(item, items), self.code.int(0));
        let in_register = matches!(set.shape.storage(), Storage::Bits(_));
        (has_bit, if in_register { rank } else { self.code.select(has_bit, rank, zero) })
    }

    pub(in crate::lower) fn set_contains(&mut self, set: &Val, item: &Val) -> Flow<Reg> {
        match set {
            Val::Loose(set) => {
                let mut found = match &set.bits {
                    Some(bits) => self.has_bit(bits, item),
                    None => self.code.int(0),
                };
                for (present, member) in &set.items {
                    let same = self.equal(member, item)?;
                    let here = self.code.binary(And, *present, same);
                    found = self.code.binary(Or, found, here);
                }
                Ok(found)
            }
            Val::Stored(bits) if bits.is_packed() => Ok(self.has_bit(bits, item)),
            _ if let Some(found) = self.constant_contains(set, item) => found,
            _ => {
                let shape = self.descriptor(&self.collection_of(set).item.join(&self.shape_of(item)));
                let (set, item) = (self.boxed(set)?, self.boxed(item)?);
                let found = self.call_surely(&routines::IS_MEMBER, &[set, item, shape]);
                Ok(self.code.narrow(found, Interval::TRUTH))
            }
        }
    }

    /// Looks in any constant collection through a table of bits or, if that is too large, an index.
    pub(in crate::lower) fn constant_contains(&mut self, collection: &Val, item: &Val) -> Option<Flow<Reg>> {
        const WIDEST_TABLE: i64 = 1 << 24;
        let Val::Stored(block) = collection else { return None };
        self.code.known(block.word).filter(|_| !block.is_packed() && self.mode == Mode::Fast)?;
        // A table over all that the item can be needs no test that it is in range.
        let (members, asked) = (&block.collection().item, self.shape_of(item));
        let Some(table) = Collection::bitset(&asked, 4096).or_else(|| Collection::bitset(members, WIDEST_TABLE)) else {
            let count = self.positions_in_constant(collection, item)?.map(|positions| self.len(&positions));
            return Some(count.map(|count| self.code.with(Min, count, 1)));
        };
        Some(self.bitset_of(collection, &table).map(|bits| self.has_bit(&bits, item)))
    }

    fn has_bit(&mut self, set: &Stored, item: &Val) -> Reg {
        let (has_bit, position) = self.bit_position(set, item);
        let word = self.word_holding(set, position);
        let moved = self.code.binary(ShiftRight, word, position);
        self.code.binary(And, moved, has_bit)
    }

    /// The union, difference or intersection. An owned first set may be changed in place, and the result may be owned.
    pub(in crate::lower) fn combine(&mut self, op: Binary, a: &Val, b: &Val) -> Flow<Val> {
        if let Val::Loose(few) = b
            && few.bits.is_none()
            && op != Binary::Intersection
        {
            return few
                .items
                .iter()
                .try_fold(a.clone(), |set, (present, item)| self.with_member(op, &set, *present, item));
        }
        let (ours, theirs) = (self.collection_of(a), self.collection_of(b));
        let packed = |side: &Collection| side.home == Home::Packed;
        let items = match op {
            Binary::Union if !theirs.item.within(&ours.item) => ours.item.join(&theirs.item),
            Binary::Intersection if !packed(&ours) && packed(&theirs) => theirs.item.clone(),
            _ => ours.item.clone(),
        };
        match Collection::bitset(&items, Collection::WIDEST_SET).filter(|_| packed(&ours) || packed(&theirs)) {
            Some(target) => self.combine_bits(op, a, b, &target),
            None => {
                let (item, op) = (self.descriptor(&ours.item.join(&theirs.item)), self.address_of(Arc::new(op)));
                let (a, b) = (self.on_heap(a)?, self.on_heap(b)?);
                let block = self.call(&routines::COMBINE, &[a.word, b.word, item, op])?;
                let access =
                    if items.is_number() { Access::Frozen } else { a.access.max(b.access).min(Access::Borrowed) };
                Ok(Val::of_word(block, &Collection::on_heap(Order::Set, items.boxed()).into(), access))
            }
        }
    }

    /// Adds an item to a set or takes it away, if `present` holds.
    fn with_member(&mut self, op: Binary, set: &Val, present: Reg, item: &Val) -> Flow<Val> {
        let mut loose = match set {
            Val::Loose(loose) => (**loose).clone(),
            Val::Stored(bits) if bits.is_packed() => Loose { bits: Some(bits.clone()), items: Vec::new() },
            _ => return self.with_block_member(op, set, present, item),
        };
        let has_bit = loose.bits.as_ref().is_some_and(|bits| self.shape_of(item).within(&bits.collection().item));
        if op == Binary::Difference {
            for (stays, member) in &mut loose.items {
                let same = self.equal(member, item)?;
                let goes = self.code.binary(And, same, present);
                *stays = self.combine_words(op, *stays, goes);
                self.code.narrow(*stays, Interval::TRUTH);
            }
        }
        if op == Binary::Difference || has_bit {
            loose.bits = loose.bits.map(|bits| self.with_bit(bits, item, present, op)).transpose()?;
        } else {
            loose.items.push((present, self.snapshot(item)?));
        }
        Ok(match loose.bits {
            Some(bits) if loose.items.is_empty() => Val::Stored(bits),
            bits => {
                let lent = if set.access() == Access::Owned { Access::Borrowed } else { Access::Frozen };
                let bits =
                    bits.map(|bits| if bits.access == Access::Owned { Stored { access: lent, ..bits } } else { bits });
                Val::Loose(Rc::new(Loose { bits, ..loose }))
            }
        })
    }

    fn with_block_member(&mut self, op: Binary, set: &Val, present: Reg, item: &Val) -> Flow<Val> {
        let items = self.collection_of(set).item.join(&self.shape_of(item)).boxed();
        let (shape, descriptor) = (Collection::on_heap(Order::Set, items.clone()).into(), self.descriptor(&items));
        let set = self.owned_on_heap(set)?.word;
        let routine = if op == Binary::Union { &routines::INSERT } else { &routines::REMOVE };
        let change = |this: &mut Self| {
            let item = this.boxed_to_keep(item)?;
            this.call(routine, &[set, item, descriptor]).map(Val::Int)
        };
        let block = self.either(|this, no| this.require(present, no), change, |_| Ok(Val::Int(set)))?;
        Ok(Val::of_word(block.reg(), &shape, Access::Owned))
    }

    fn combine_bits(&mut self, op: Binary, a: &Val, b: &Val, target: &Collection) -> Flow<Val> {
        let (a, b) = (self.bitset_of(a, target)?, self.bitset_of(b, target)?);
        let Storage::Words(words) = target.storage() else {
            return Ok(Val::Stored(Stored { word: self.combine_words(op, a.word, b.word), ..a }));
        };
        let (result, words) = (self.temporary(words), self.code.int(words as i64));
        self.counted(words, &[], &mut |this, position| {
            let (ours, theirs) = (this.word_at(&a, position), this.word_at(&b, position));
            let (word, at) = (this.combine_words(op, ours, theirs), this.element(result, position, Width::Eight));
            this.code.store(at, word);
            Ok(())
        })?;
        Ok(Val::of_word(result, &a.shape, Access::Frozen))
    }

    fn combine_words(&mut self, op: Binary, a: Reg, b: Reg) -> Reg {
        let (op, b): (BinaryOp, _) = match op {
            Binary::Union => (Or, b),
            Binary::Intersection => (And, b),
            _ => (And, self.code.with(Xor, b, -1)),
        };
        self.code.binary(op, a, b)
    }

    pub(super) fn count_bits(&mut self, set: &Stored) -> Reg {
        (0..set.shape.storage().words()).fold(self.code.int(0), |count, position| {
            let position = self.code.int(position as i64);
            let word = self.word_at(set, position);
            let ones = self.code.unary(UnaryOp::CountOnes, word);
            self.code.binary(Add, count, ones)
        })
    }

    pub(super) fn for_each_bit(&mut self, set: &Stored, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        let words = self.code.int(set.shape.storage().words() as i64);
        self.counted_rolled(words, carried, &mut |this, position| {
            this.block(|this, end| {
                let word = Val::Int(this.word_at(set, position));
                let left = this.accumulator(word, Shape::INT);
                Err(this.repeat(
                    &[carried, std::slice::from_ref(&left)].concat(),
                    set.collection().len.high.min(64),
                    &mut |this, ()| {
                        let bits = this.get(&left).reg();
                        let none = this.code.with(Equal, bits, 0);
                        this.forbid(none, end)?;
                        let (bit, first) =
                            (this.code.unary(UnaryOp::TrailingZeros, bits), this.code.with(Multiply, position, 64));
                        let (rank, others) = (this.code.binary(Add, first, bit), this.code.with(Subtract, bits, 1));
                        this.accumulate(&left, And, others);
                        this.unrank(rank, &set.collection().item).and_then(|item| body(this, item))
                    },
                ))
            })
        })
    }
}
