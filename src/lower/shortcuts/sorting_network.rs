//! Sorts a few integers, or tuples by their ranks, without a branch: by the sorting network of insertion sort (Knuth,
//! "The Art of Computer Programming", section 5.3.4).

use crate::kernel::BinaryOp::{Max, Min};
use crate::kernel::Reg;
use crate::layout::Shape;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    pub(in crate::lower) fn sorted_in_registers(&mut self, val: &Val) -> Option<Flow<Val>> {
        const MOST: i64 = 10;
        let list = self.collection_of(val);
        let is_int = matches!(list.item, Shape::Int(_));
        let has_order = is_int || list.item.rank_count() > Some(0);
        let len = list.len.single().filter(|&len| len <= MOST && has_order && self.may_specialise())?;
        let mut sorted: Vec<Reg> = Vec::new();
        let mut insert = |position| {
            let position = self.code.int(position);
            let item = self.item(val, position)?;
            let mut next = if is_int { item.reg() } else { self.rank(&item, &list.item)? };
            for place in &mut sorted {
                (*place, next) = (self.code.binary(Min, *place, next), self.code.binary(Max, *place, next));
            }
            sorted.push(next);
            Ok(())
        };
        Some((0..len).try_for_each(&mut insert).and_then(|()| {
            let item = |key| if is_int { Ok(Val::Int(key)) } else { self.unrank(key, &list.item) };
            sorted.into_iter().map(item).collect::<Flow<_>>().map(Val::Items)
        }))
    }
}
