//! Tests whether a collection has an item, in the quickest way that its form allows.

use super::{Stored, Val};
use crate::engine::runtime::routines;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Order};
use crate::lower::{Flow, Lowerer};
use crate::optimise::Mode;

impl Lowerer<'_> {
    /// Returns whether any collection has an item.
    pub(in crate::lower) fn contains(&mut self, collection: &Val, item: &Val) -> Flow<Reg> {
        const MOST_WITHOUT_BRANCHES: usize = 8;
        match collection {
            _ if self.collection_of(collection).order == Order::Set => self.set_contains(collection, item),
            Val::Items(items) if items.len() <= MOST_WITHOUT_BRANCHES => {
                self.set_of(collection).and_then(|set| self.set_contains(&set, item))
            }
            Val::Stored(array) if let Some(found) = self.lanes_contain(array, item) => found,
            _ if let Some(found) = self.constant_contains(collection, item) => found,
            _ => {
                let absent = self.passes(|this, found| {
                    this.for_each(collection, &[], &mut |this, member| {
                        let same = this.equal(&member, item)?;
                        this.forbid(same, found)
                    })
                })?;
                Ok(self.code.not(absent))
            }
        }
    }

    pub(in crate::lower) fn set_contains(&mut self, set: &Val, item: &Val) -> Flow<Reg> {
        match set {
            Val::LazySet(set) => {
                let mut found = match &set.bits {
                    Some(bits) => self.has_bit(bits, item)?,
                    None => self.code.int(0),
                };
                for (present, member) in &set.items {
                    let same = self.equal(member, item)?;
                    let here = self.code.binary(And, *present, same);
                    found = self.code.binary(Or, found, here);
                }
                Ok(found)
            }
            Val::Stored(bits) if bits.is_packed() => self.has_bit(bits, item),
            _ if let Some(found) = self.constant_contains(set, item) => found,
            _ => {
                let shape = self.descriptor(&self.collection_of(set).item.join(&self.shape_of(item)));
                let set = self.boxed(set)?;
                let item = self.boxed(item)?;
                let found = self.call_infallible(&routines::IS_MEMBER, &[set, item, shape]);
                Ok(self.code.narrow(found, Interval::TRUTH))
            }
        }
    }

    /// Looks in any constant collection through a table of bits or, if that is too large, by hashing.
    pub(in crate::lower) fn constant_contains(&mut self, collection: &Val, item: &Val) -> Option<Flow<Reg>> {
        const WIDEST_TABLE: i64 = 1 << 24;
        if let Some(found) = self.packed_in_constant(collection, item) {
            return Some(Ok(found));
        }
        let block =
            collection.block().filter(|block| self.code.known(block.word).is_some() && self.mode == Mode::Optimised)?;
        // A table over all that the item can be needs no test that it is in range.
        let members = &block.collection().item;
        let asked = self.shape_of(item);
        let Some(table) = Collection::bitset(&asked, 4096).or_else(|| Collection::bitset(members, WIDEST_TABLE)) else {
            let count = self.positions_in_constant(collection, item)?.map(|positions| self.len(&positions));
            return Some(count.map(|count| self.code.with(Min, count, 1)));
        };
        Some(self.bitset_of(collection, &table).and_then(|bits| self.has_bit(&bits, item)))
    }

    /// Compares an item's bits with those of every item of an array that fits a register, all at once.
    fn lanes_contain(&mut self, array: &Stored, item: &Val) -> Option<Flow<Reg>> {
        let shape = array.collection();
        let has_lanes = array.is_in_register() && shape.item.rank_count().is_some();
        let len = shape.len.single().filter(|_| has_lanes && self.mode == Mode::Optimised)?;
        Some(self.pack(item, &shape.item).and_then(|bits| {
            let digits = self.digits(item, &shape.item)?;
            let possible = shape.item.has_rank(&mut self.code, &digits);
            let bits = self.low_bits(bits, shape.stride());
            let differs = |position| {
                let position = self.code.int(position);
                let theirs = self.raw_item(array, position);
                let same = self.code.binary(Equal, theirs, bits);
                self.code.not(same)
            };
            let tests: Vec<_> = (0..len).map(differs).collect();
            let absent = self.code.merge_tests(&tests).into_iter().reduce(|a, b| self.code.binary(And, a, b));
            let present = absent.map_or(self.code.int(0), |absent| self.code.not(absent));
            Ok(self.code.binary(And, present, possible))
        }))
    }
}
