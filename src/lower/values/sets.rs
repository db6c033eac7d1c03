//! Makes and combines sets: [bits](super::bitsets) where the items are few, and sorted blocks elsewhere.

use std::rc::Rc;
use std::sync::Arc;

use super::{Access, LazySet, Stored, Val};
use crate::engine::runtime::routines;
use crate::ir::Binary;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg, Routine};
use crate::layout::{Collection, Home, Order, Shape};
use crate::lower::{Flow, Lowerer};

/// Returns how a set whose type has no bounds is held, given what its items can be.
pub(in crate::lower) fn shape_for_set(item: &Shape) -> Collection {
    const WIDEST_UNDECLARED: i64 = 2048;
    Collection::bitset(item, WIDEST_UNDECLARED).unwrap_or_else(|| Collection::on_heap(Order::Set, item.boxed()))
}

impl Lowerer<'_> {
    pub(in crate::lower) fn set_of(&mut self, val: &Val) -> Flow<Val> {
        const MOST_LAZY: usize = 8;
        let shape = self.collection_of(val);
        match val {
            _ if shape.order == Order::Set => Ok(val.clone()),
            Val::Items(items) if items.len() <= MOST_LAZY => {
                let present = self.code.int(1);
                Ok(Val::LazySet(Rc::new(LazySet {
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

    /// Returns the items of a collection, put in order by a routine.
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

    pub(super) fn lazy_set_on_heap(&mut self, set: &LazySet) -> Flow<Stored> {
        let mut list = match &set.bits {
            Some(bits) => self.sequence(&Val::Stored(bits.clone()))?,
            None => Val::Items(Rc::new([])),
        };
        for (present, item) in &set.items {
            let one = Val::Items(Rc::new([item.clone()]));
            let start = self.code.int(0);
            let perhaps = self.view(&one, start, *present, super::Step::Forward)?;
            list = self.concat(list, perhaps)?;
        }
        match &list {
            Val::Items(items) if items.len() <= 1 => Ok(self.on_heap(&list)?.reordered(Order::Set)),
            _ => self.sorted_block(&list, &routines::TO_SET, Order::Set),
        }
    }

    /// Returns the union, difference or intersection. An owned first set may be changed in place, and the result may be
    /// owned.
    pub(in crate::lower) fn combine(&mut self, op: Binary, a: &Val, b: &Val) -> Flow<Val> {
        if let Val::LazySet(few) = b
            && few.bits.is_none()
            && op != Binary::Intersection
        {
            return few
                .items
                .iter()
                .try_fold(a.clone(), |set, (present, item)| self.with_member(op, &set, *present, item));
        }
        let [a, b] = &self.in_one_alphabet(a, b)?;
        let ours = self.collection_of(a);
        let theirs = self.collection_of(b);
        let packed = |side: &Collection| side.home == Home::Packed;
        let items = match op {
            Binary::Union if !theirs.item.within(&ours.item) => ours.item.join(&theirs.item),
            Binary::Intersection if !packed(&ours) && packed(&theirs) => theirs.item.clone(),
            _ => ours.item.clone(),
        };
        match Collection::bitset(&items, Collection::WIDEST_SET).filter(|_| packed(&ours) || packed(&theirs)) {
            Some(target) => self.combine_bits(op, a, b, &target),
            None => {
                let item = self.descriptor(&ours.item.join(&theirs.item));
                let op = self.address_of(Arc::new(op));
                let a = self.on_heap(a)?;
                let b = self.on_heap(b)?;
                let block = self.call(&routines::COMBINE, &[a.word, b.word, item, op])?;
                let access =
                    if items.is_number() { Access::Frozen } else { a.access.max(b.access).min(Access::Borrowed) };
                Ok(Val::of_word(block, &Collection::on_heap(Order::Set, items.boxed()).into(), access))
            }
        }
    }

    /// Adds an item to a set or takes it away, if `present` holds.
    fn with_member(&mut self, op: Binary, set: &Val, present: Reg, item: &Val) -> Flow<Val> {
        let mut lazy = match set {
            Val::LazySet(lazy) => (**lazy).clone(),
            Val::Stored(bits) if bits.is_packed() => LazySet { bits: Some(bits.clone()), items: Vec::new() },
            _ if op == Binary::Union => return self.with_block_member(&routines::INSERT, set, present, item),
            _ => return self.with_block_member(&routines::REMOVE, set, present, item),
        };
        let has_bit = lazy.bits.as_ref().is_some_and(|bits| self.surely_has_rank(item, &bits.collection().item));
        if op == Binary::Difference {
            for (stays, member) in &mut lazy.items {
                let same = self.equal(member, item)?;
                let goes = self.code.binary(And, same, present);
                *stays = self.combine_words(op, *stays, goes);
                self.code.narrow(*stays, Interval::TRUTH);
            }
        }
        if op == Binary::Difference || has_bit {
            lazy.bits = lazy.bits.map(|bits| self.with_bit(bits, item, present, op)).transpose()?;
        } else {
            lazy.items.push((present, self.snapshot(item)?));
        }
        Ok(match lazy.bits {
            Some(bits) if lazy.items.is_empty() => Val::Stored(bits),
            bits => {
                let lent = if set.access() == Access::Owned { Access::Borrowed } else { Access::Frozen };
                let bits =
                    bits.map(|bits| if bits.access == Access::Owned { Stored { access: lent, ..bits } } else { bits });
                Val::LazySet(Rc::new(LazySet { bits, ..lazy }))
            }
        })
    }

    pub(in crate::lower) fn with_block_member(
        &mut self,
        routine: &'static Routine,
        set: &Val,
        present: Reg,
        item: &Val,
    ) -> Flow<Val> {
        let items = self.collection_of(set).item.join(&self.shape_of(item)).boxed();
        let shape = Collection::on_heap(Order::Set, items.clone()).into();
        let descriptor = self.descriptor(&items);
        let set = self.owned_on_heap(set)?.word;

        let change = |this: &mut Self| {
            let item = this.boxed_to_keep(item)?;
            this.call(routine, &[set, item, descriptor]).map(Val::Int)
        };
        let block = self.either(|this, no| this.require(present, no), change, |_| Ok(Val::Int(set)))?;
        Ok(Val::of_word(block.reg(), &shape, Access::Owned))
    }

    pub(in crate::lower) fn is_subset(&mut self, a: &Val, b: &Val) -> Flow<Reg> {
        let rest = self.combine(Binary::Difference, a, b)?;
        let len = self.size(&rest)?;
        Ok(self.code.with(Equal, len, 0))
    }
}
