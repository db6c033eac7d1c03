//! Gathers a comprehension whose length has a known bound in registers, or in one block that never grows.

use std::slice::from_ref;

use crate::engine::runtime::routines;
use crate::ir::{Clause, Expr, ExprKind};
use crate::kernel::BinaryOp::{Add, Multiply, Or, ShiftLeft};
use crate::kernel::{Address, Interval};
use crate::layout::{Collection, Home, Order, Shape};
use crate::lower::values::{Access, Val, shape_for_set};
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    pub(in crate::lower) fn gathered_set(&mut self, items: &Expr) -> Option<Flow<Val>> {
        let set = Some(shape_for_set(&self.forecast(items)?.item)).filter(|set| set.home == Home::Packed)?;
        let bits = self.bitset_from(set.into(), &mut |this, carried, add| this.each(items, carried, add));
        Some(bits.map(Val::Stored))
    }

    pub(in crate::lower) fn gathered_list(&mut self, items: &Expr) -> Option<Flow<Val>> {
        const LONGEST: i64 = 4096;
        let list = self.forecast(items).filter(|list| (1..=LONGEST).contains(&list.len.high))?;
        let packed = list.clone().packed_within(1);
        let in_register = packed.home == Home::Packed && packed.item.rank_count().is_some();
        Some(
            self.scoped(
                |this| if in_register { this.gather_bits(items, packed) } else { this.gather_block(items, list) },
            ),
        )
    }

    /// Returns what is known of a comprehension's list, unless its items can simply be kept apart.
    fn forecast(&mut self, items: &Expr) -> Option<Collection> {
        let ExprKind::Comprehension(clauses, _) = &items.kind else { return None };
        if !self.may_specialise() {
            return None;
        }
        let savepoint = self.savepoint();
        let outer_rounds = std::mem::replace(&mut self.nesting.rounds, 1);
        let mut item = Shape::Never;
        let mut most = 0_usize;
        let mut in_loop = false;
        let _ = self.each(items, &[], &mut |this, val| {
            (item, most) = (item.join(&this.shape_of(&val).boxed()), most.saturating_add(this.nesting.rounds));
            in_loop |= this.nesting.rounds > 1;
            Ok(())
        });
        self.nesting.rounds = outer_rounds;
        self.roll_back(savepoint);
        let len = Interval::new(0, most.min(Collection::LONGEST as usize) as i64);
        let varies = in_loop || clauses.iter().any(|clause| matches!(clause, Clause::When(_)));
        varies.then(|| Collection { len, ..Collection::on_heap(Order::Sequence, item) })
    }

    fn gather_bits(&mut self, items: &Expr, list: Collection) -> Flow<Val> {
        let zero = self.int(0);
        let one = self.code.int(1);
        let carried = [self.accumulator(zero.clone(), Shape::INT), self.accumulator(zero, Shape::INT)];
        let [bits, len] = &carried;
        self.each(items, &carried, &mut |this, item| {
            let packed = this.pack(&item, &list.item)?;
            let shift = this.code.with(Multiply, this.get(len).reg(), list.stride() as i64);
            let placed = this.code.binary(ShiftLeft, packed, shift);
            this.accumulate(bits, Or, placed);
            this.accumulate(len, Add, one);
            Ok(())
        })?;
        let len = self.code.with(ShiftLeft, self.get(len).reg(), list.len_offset() as i64);
        Ok(Val::of_word(self.code.binary(Or, self.get(bits).reg(), len), &list.into(), Access::Frozen))
    }

    fn gather_block(&mut self, items: &Expr, list: Collection) -> Flow<Val> {
        let zero = self.int(0);
        let one = self.code.int(1);
        let most = self.code.int(list.len.high);
        let block = self.call(&routines::ALLOCATE, &[most])?;
        let len = self.accumulator(zero, Shape::INT);
        let carried = [&self.keep_alive(block, &list.item), from_ref(&len)].concat();
        self.each(items, &carried, &mut |this, item| {
            let word = this.boxed_to_keep(&item)?;
            let at = this.item_address(block, this.get(&len).reg());
            this.code.store(at, word);
            this.accumulate(&len, Add, one);
            Ok(())
        })?;
        self.code.store(Address::word(block, 0), self.get(&len).reg());
        Ok(Val::of_word(block, &list.into(), Access::Frozen))
    }
}
