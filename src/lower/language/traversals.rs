//! Lowers `reachable` and `distances`, which are breadth-first searches.

use std::slice::from_ref;

use super::item_type;
use crate::engine::runtime::routines;
use crate::ir::{Binary, Traversal, Type};
use crate::kernel::BinaryOp::{Add, Equal, Less, Subtract};
use crate::kernel::{Address, Interval, Reg, Width};
use crate::layout::{Collection, Home, Order, Shape};
use crate::lower::loops::{Body, Carry};
use crate::lower::shortcuts::MOST_MEMO_WORDS;
use crate::lower::values::{Access, Val, shape_for_set};
use crate::lower::{Flow, Lowerer};
use crate::optimise::Memory;

impl Lowerer<'_> {
    /// The search that suits any items shows what they can be. If those are few, it gives way to one on bits.
    pub(super) fn reachable(&mut self, traversal: &Traversal) -> Flow<Val> {
        let savepoint = self.savepoint();
        let mut met = Shape::Never;
        let set = self.scoped(|this| this.reachable_by_hashing(traversal, &mut met));
        let bits = shape_for_set(&met);
        if bits.home != Home::Packed || met == Shape::Never || !self.may_specialise() {
            return set;
        }
        self.roll_back(savepoint);
        self.scoped(|this| this.reachable_by_bits(traversal, bits.into()))
    }

    fn reachable_by_hashing(&mut self, traversal: &Traversal, met: &mut Shape) -> Flow<Val> {
        let item = self.unchecked_shape(item_type(&traversal.starts.ty));
        let list = Shape::from(Collection::on_heap(Order::Sequence, item.clone()));
        let descriptor = self.descriptor(&item);
        let zero = self.code.int(0);
        let empty = self.call(&routines::ALLOCATE, &[zero])?;
        let queue = self.accumulator(Val::Int(empty), Shape::INT);
        let carried = [self.keep_alive(empty, &list), vec![queue.clone()]].concat();
        let visit = &mut |this: &mut Self, item: Val| {
            *met = met.join(&this.shape_of(&item).boxed());
            let word = this.boxed_to_keep(&item)?;
            let longer = this.call(&routines::APPEND_IF_NEW, &[this.get(&queue).reg(), word, descriptor])?;
            this.set(&queue, Val::Int(longer));
            Ok(())
        };
        self.each(&traversal.starts, &carried, visit)?;
        let len = |this: &mut Self| {
            this.code.load(Address { base: this.get(&queue).reg(), offset: 0, width: Width::Four }, Memory::Changing)
        };
        self.until_drained(&len, &carried, &mut |this, position| {
            let word = this.changing_item(this.get(&queue).reg(), position);
            let from = this.unbox(word, &item, Access::Frozen)?;
            this.each_next(traversal, from, &carried, visit)
        })?;
        let set = self.call(&routines::TO_SET, &[self.get(&queue).reg(), descriptor])?;
        Ok(Val::of_word(set, &Collection::on_heap(Order::Set, item).into(), Access::Frozen))
    }

    fn reachable_by_bits(&mut self, traversal: &Traversal, set: Shape) -> Flow<Val> {
        let starts = Val::Stored(
            self.bitset_from(set.clone(), &mut |this, carried, add| this.each(&traversal.starts, carried, add))?,
        );
        let carried = [self.accumulator(starts.clone(), set.clone()), self.accumulator(starts, set.clone())];
        let [seen, layer] = &carried;
        self.block(|this, end| {
            Err(this.repeat(&carried, i64::MAX, &mut |this, ()| {
                let from = this.get(layer).disowned(Access::Borrowed);
                let count = this.size(&from)?;
                let is_empty = this.code.with(Equal, count, 0);
                this.forbid(is_empty, end)?;
                let next = Val::Stored(this.bitset_from(set.clone(), &mut |this, carried, add| {
                    this.for_each(&from, carried, &mut |this, item| this.each_next(traversal, item, carried, add))
                })?);
                let known = this.get(seen).disowned(Access::Borrowed);
                for (carry, op) in [(layer, Binary::Difference), (seen, Binary::Union)] {
                    let combined = this.combine(op, &next, &known)?;
                    this.set(carry, combined);
                }
                Ok(())
            }))
        })?;
        Ok(self.get(seen).disowned(Access::Frozen))
    }

    /// The array of distances also says which indices have been met.
    pub(super) fn distances(&mut self, traversal: &Traversal, array: &Type) -> Flow<Val> {
        let Type::Array { index, .. } = array else { unreachable!("`distances` gives an array") };
        let count = self.types.count(index);
        let first = self.types.first_index(array);
        let len = self.code.int(count);
        let unmet = self.int(-1);
        let distances = self.call(&routines::ALLOCATE, &[len])?;
        let queue = self.call(&routines::ALLOCATE, &[len])?;
        self.counted_rolled(len, &[], &mut |this, position| {
            this.store_item(distances, position, unmet.reg());
            Ok(())
        })?;
        self.scoped(|this| {
            let zero = this.int(0);
            let queued = this.accumulator(zero.clone(), Shape::INT);
            let visit = |this: &mut Self, item: Val, distance: Reg| {
                this.block(|this, known| {
                    let item = this.check(item, index)?.reg();
                    let position = this.code.with(Subtract, item, first);
                    let before = this.changing_item(distances, position);
                    let is_new = this.code.with(Less, before, 0);
                    this.require(is_new, known)?;
                    this.store_item(distances, position, distance);
                    this.store_item(queue, this.get(&queued).reg(), item);
                    let one = this.code.int(1);
                    this.accumulate(&queued, Add, one);
                    Ok(())
                })
            };
            this.each(&traversal.starts, from_ref(&queued), &mut |this, item| visit(this, item, zero.reg()))?;
            this.until_drained(&|this| this.get(&queued).reg(), from_ref(&queued), &mut |this, taken| {
                let word = this.changing_item(queue, taken);
                let from = this.unbox(word, &this.types.shape(index), Access::Frozen)?;
                let position = this.code.with(Subtract, from.reg(), first);
                let distance = this.changing_item(distances, position);
                let further = this.code.with(Add, distance, 1);
                this.each_next(traversal, from, from_ref(&queued), &mut |this, item| visit(this, item, further))
            })
        })?;
        let item = Shape::Int(Interval::new(-1, count));
        let list = Collection { len: Interval::only(count), ..Collection::on_heap(Order::Sequence, item) };
        // Packed, it can be kept in a memo for all the moves from a state.
        let packed = list.clone().packed_within(if self.may_specialise() { MOST_MEMO_WORDS } else { 0 });
        self.conform(&Val::of_word(distances, &list.into(), Access::Frozen), &packed.into())
    }

    /// Runs `body` for each position in a queue, which may grow meanwhile.
    fn until_drained(&mut self, len: &dyn Fn(&mut Self) -> Reg, carried: &[Carry], body: Body<Self, Reg>) -> Flow {
        self.block(|this, end| {
            let zero = this.int(0);
            let taken = this.accumulator(zero, Shape::INT);
            Err(this.repeat(&[carried, from_ref(&taken)].concat(), i64::MAX, &mut |this, ()| {
                let position = this.get(&taken).reg();
                let len = len(this);
                let has_more = this.code.binary(Less, position, len);
                this.require(has_more, end)?;
                let one = this.code.int(1);
                this.accumulate(&taken, Add, one);
                body(this, position)
            }))
        })
    }

    fn each_next(&mut self, traversal: &Traversal, from: Val, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        self.scoped(|this| {
            this.bind_or_fail(&traversal.pattern, from, item_type(&traversal.starts.ty))?;
            this.each(&traversal.next, carried, body)
        })
    }

    fn changing_item(&mut self, block: Reg, position: Reg) -> Reg {
        let at = self.item_address(block, position);
        self.code.load(at, Memory::Changing)
    }

    fn store_item(&mut self, block: Reg, position: Reg, word: Reg) {
        let at = self.item_address(block, position);
        self.code.store(at, word);
    }
}
