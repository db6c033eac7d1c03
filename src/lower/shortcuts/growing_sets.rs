//! Lets a loop add to a large set without keeping all of it in order, which would take quadratic time.

use crate::dataflow::growing_sets;
use crate::engine::runtime::routines;
use crate::ir::{Binary, Statement};
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Mode;

impl Lowerer<'_> {
    /// Lowers a loop, and afterwards puts in order the sets that it has left in runs.
    pub(in crate::lower) fn with_growing_sets(
        &mut self,
        whole: &Statement,
        lower: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let locals = if self.mode == Mode::Optimised { growing_sets(whole) } else { Vec::new() };
        let slots = locals.into_iter().filter_map(|id| self.slot_of(Variable::Local(id)));
        let slots: Vec<_> = slots.filter(|slot| !self.growing_sets.contains(slot)).collect();
        self.growing_sets.extend(&slots);
        let result = lower(self);
        self.growing_sets.truncate(self.growing_sets.len() - slots.len());
        result?;
        slots.iter().try_for_each(|slot| self.merge_runs(&self.scope[slot.0].clone()))
    }

    pub(in crate::lower) fn add_to_growing_set(&mut self, set: &Val, more: &Val) -> Flow<Val> {
        match more {
            Val::LazySet(few) if few.bits.is_none() && set.block().is_some() => {
                few.items.iter().try_fold(set.clone(), |set, (present, item)| {
                    self.with_block_member(&routines::INSERT_IN_TAIL, &set, *present, item)
                })
            }
            _ => self.merge_runs(set).and_then(|()| self.combine(Binary::Union, set, more)),
        }
    }

    fn merge_runs(&mut self, set: &Val) -> Flow {
        let Some(block) = set.block() else { return Ok(()) };
        let item = self.descriptor(&block.collection().item);
        self.call(&routines::MERGE_RUNS, &[block.word, item]).map(drop)
    }
}
