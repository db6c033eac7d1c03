//! Remembers the latest values of each costly expression. A step is run again after each split, and would otherwise search
//! a board once for every square that it may find.

use foldhash::HashMap;

use super::{Executor, Flow, Frame};
use crate::effort::Work;
use crate::ir::Expr;
use crate::translate::terms::Epoch;
use crate::translate::value::Symbolic;

#[derive(Default)]
pub struct Memo(HashMap<*const Expr, Vec<Entry>>);

/// A value holds under any further assumptions too.
struct Entry {
    frame: Frame,
    epoch: Epoch,
    value: Symbolic,
}

impl Executor<'_> {
    pub(super) fn remembered(&mut self, expr: &Expr, evaluate: impl FnOnce(&mut Self) -> Flow) -> Flow {
        const COSTLY: Work = 3000;
        const MOST_ENTRIES: usize = 32;
        let Self { memo, terms, frame, .. } = self;
        if let Some(entries) = memo.0.get_mut(&std::ptr::from_ref(expr)) {
            terms.add_work(30 * entries.len());
            entries.retain(|it| terms.is_within(it.epoch) && frame.branches.starts_with(&it.frame.branches));
            if let Some(entry) =
                entries.iter().rfind(|it| it.frame.locals == frame.locals && it.frame.state == frame.state)
            {
                return Ok(entry.value.clone());
            }
        }
        let began = self.effort.spent();
        let value = evaluate(self)?;
        if cfg!(test) || self.effort.spent() - began > COSTLY {
            let entries = self.memo.0.entry(expr).or_default();
            // Each branch of a loop runs all its earlier rounds again, and other code mostly its latest.
            entries.truncate(if self.frame.branches.is_empty() { 0 } else { MOST_ENTRIES - 1 });
            entries.push(Entry { frame: self.frame.clone(), epoch: self.terms.epoch(), value: value.clone() });
        }
        Ok(value)
    }
}
