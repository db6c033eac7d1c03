//! Lowers the subsets and the permutations of a collection.

use crate::engine::runtime::routines;
use crate::ir::Expr;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Order};
use crate::lower::values::{Access, Stored, Val};
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    pub(super) fn subsets(&mut self, items: &Expr, size: Option<&Expr>) -> Flow<Val> {
        let set = self.listed(items).and_then(|items| self.set_of(&items))?;
        let set = self.on_heap(&set)?;
        let subsets = match size {
            Some(size) => {
                self.expr(size).and_then(|size| self.call(&routines::SUBSETS_OF_SIZE, &[set.word, size.reg()]))?
            }
            None => self.call(&routines::SUBSETS, &[set.word])?,
        };
        let len = Interval::new(0, set.collection().len.high);
        Ok(choices(subsets, &set, Collection { len, ..set.collection().clone() }))
    }

    pub(super) fn permutations(&mut self, items: &Expr) -> Flow<Val> {
        let list = self.listed(items).and_then(|items| self.on_heap(&items))?;
        let permutations = self.call(&routines::PERMUTATIONS, &[list.word])?;
        Ok(choices(permutations, &list, Collection { order: Order::Sequence, ..list.collection().clone() }))
    }
}

/// Returns a list of collections that share the items of `source`.
fn choices(list: Reg, source: &Stored, choice: Collection) -> Val {
    let access = if choice.item.is_number() { Access::Frozen } else { source.access.min(Access::Borrowed) };
    Val::of_word(list, &Collection::on_heap(Order::Sequence, choice.into()).into(), access)
}
