//! Lowers indices, slices and ranges.

use super::collections::as_item;
use crate::ir::{Binary, End, Expr, SliceBounds};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Step, Val};
use crate::lower::{Flow, Lowerer};

const BAD_SLICE: ErrorKind = ErrorKind("bad-index", None);

/// The evaluated ends of a slice, as indices.
#[derive(Clone, Copy)]
pub struct Ends {
    from: Reg,
    /// The first index past the slice, unless it runs to the end.
    past: Option<Reg>,
}

impl Lowerer<'_> {
    pub(super) fn index(&mut self, of: &Expr, index: &Expr) -> Flow<Val> {
        let sequence = self.expr(of)?;
        let index = self.expr(index)?.reg();
        let position = self.position(&sequence, index, self.types.first_index(&of.ty))?;
        self.item(&sequence, position).map(|item| as_item(item, &of.ty))
    }

    pub(super) fn slice(&mut self, of: &Expr, bounds: &SliceBounds) -> Flow<Val> {
        let sequence = self.expr(of)?;
        let ends = self.ends(bounds)?;
        let (start, len) = self.segment(&sequence, ends, self.types.first_index(&of.ty))?;
        self.view(&sequence, start, len, Step::Forward)
    }

    pub(super) fn ends(&mut self, bounds: &SliceBounds) -> Flow<Ends> {
        let from = self.expr(&bounds.from)?.reg();
        Ok(Ends { from, past: bounds.to.as_ref().map(|(to, end)| self.past(to, *end)).transpose()? })
    }

    fn past(&mut self, high: &Expr, end: End) -> Flow<Reg> {
        let high = self.expr(high)?;
        let step = self.int((end == End::Included).into());
        Ok(self.arithmetic(Binary::Add, &high, &step)?.reg())
    }

    /// Returns the first position of a slice, and its length. Like a range, it is empty if it ends before it starts.
    pub(super) fn segment(&mut self, sequence: &Val, Ends { from, past }: Ends, first: i64) -> Flow<(Reg, Reg)> {
        let len = self.len(sequence);
        let end = self.code.with(Add, len, first);
        let past = self.code.binary(Max, from, past.unwrap_or(end));
        let early = self.code.with(Less, from, first);
        let late = self.code.binary(Less, end, past);
        for outside in [early, late] {
            let inside = self.code.not(outside);
            let message = format_args!("the slice {{}}..<{{}} is outside the indices {first}..<{{}}");
            self.ensure(inside, BAD_SLICE, message, &[from, past, end])?;
        }
        let start = self.code.with(Subtract, from, first);
        let count = self.code.binary(Subtract, past, from);
        let lengths = Interval::new(0, self.code.range(len).high);
        Ok((self.code.narrow(start, lengths), self.code.narrow(count, lengths)))
    }

    pub(super) fn range_list(&mut self, low: &Expr, high: &Expr, end: End) -> Flow<Val> {
        let first = self.expr(low)?;
        let past = self.past(high, end)?;
        let end = self.code.binary(Max, past, first.reg());
        let len = self.arithmetic(Binary::Subtract, &Val::Int(end), &first)?;
        let len = self.code.narrow(len.reg(), Interval::NATURAL);
        Ok(self.range(first.reg(), len, self.code.range(past).high.saturating_sub(1)))
    }
}
