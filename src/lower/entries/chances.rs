//! Gives `with` its meaning, and compiles the entry that lists each move with its outcomes.

use std::slice::from_ref;

use super::moves::Part;
use super::states::Parent;
use crate::ir::{Expr, MOST_CHANCE_ERROR, Rule, Type, TypedSpace};
use crate::kernel::BinaryOp::{FloatAdd, FloatMultiply};
use crate::kernel::Reg;
use crate::lower::failure::ErrorKind;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer};

const BAD_CHANCE: ErrorKind = ErrorKind("bad-chance", None);

impl Lowerer<'_> {
    pub(super) fn list_lotteries(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        let out = self.output();
        self.each_move(space, from_ref(&out), &mut |this, made| {
            this.append_header(&out, &made)?;
            let certain = this.code.float(1.0);
            made.parts.iter().enumerate().try_for_each(|(position, part)| {
                this.each_state(part, from_ref(&out), &mut |this, state| {
                    this.append_words(&out, &[made.chances.get(position).copied().unwrap_or(certain)])?;
                    this.append_state(&out, parent, &state)
                })
            })
        })?;
        Ok(self.get(&out).reg())
    }

    /// The chance of each part, which must add up to 1 over all the states of the parts.
    pub(super) fn chances(&mut self, rule: &Rule, parts: &[Part]) -> Flow<Vec<Reg>> {
        let chances: Vec<_> = rule.chances().map(|chance| self.chance(chance)).collect::<Flow<_>>()?;
        if chances.is_empty() {
            return Ok(chances);
        }
        let mut total = self.code.float(0.0);
        for (&chance, count) in chances.iter().zip(self.part_counts(parts)?) {
            let count = self.real(&count);
            let share = self.code.binary(FloatMultiply, chance, count);
            total = self.code.binary(FloatAdd, total, share);
        }
        let is_whole = self.float_lies_in(total, 1.0 - MOST_CHANCE_ERROR, 1.0 + MOST_CHANCE_ERROR);
        let shown = [(Val::Float(total), Type::FLOAT)];
        self.require_else(is_whole, |this| this.fail(BAD_CHANCE, "these chances add up to {}, not to 1", &shown))?;
        Ok(chances)
    }

    fn chance(&mut self, chance: &Expr) -> Flow<Reg> {
        let val = self.expr(chance)?;
        let real = self.real(&val);
        let is_sound = self.float_lies_in(real, 0.0, f64::MAX);
        let shown = [(val, chance.ty.clone())];
        self.at(chance.span, |this| {
            this.require_else(is_sound, |this| this.fail(BAD_CHANCE, "this chance is {}, not from 0 to 1", &shown))
        })?;
        Ok(real)
    }
}
