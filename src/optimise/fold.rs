//! Folds constants and simplifies arithmetic as it is built.

use super::{Builder, Mode, ranges};
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{Address, Inst, Interval, Reg, UnaryOp};

impl Builder {
    pub fn unary(&mut self, op: UnaryOp, a: Reg) -> Reg {
        match (op, self.known(a), &self.function[a]) {
            (_, Some(value), _) => self.int(op.apply(value)),
            (UnaryOp::Not, _, &Inst::Unary(UnaryOp::Not, original)) => original,
            _ => self.pure(Inst::Unary(op, a), ranges::of_unary(op, self.range(a))),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Reg {
        let mut a = self.resolve(a);
        let mut b = self.resolve(b);
        match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => return self.int(op.apply(a, b)),
            (Some(_), None) if op.commutes() => (a, b) = (b, a),
            (None, None) if op.commutes() && a > b => (a, b) = (b, a),
            _ => {}
        }
        let range = ranges::of_binary(op, self.range(a), self.range(b));
        match self.simplify(op, a, b) {
            Some(simpler) => self.narrow(simpler, range),
            None => self.pure(Inst::Binary(op, a, b), range),
        }
    }

    /// Builds a sum, difference or product that is known not to overflow.
    pub fn exact(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Reg {
        let range = ranges::of_exact(op, self.range(a), self.range(b));
        let result = self.binary(op, a, b);
        self.narrow(result, range)
    }

    /// Builds an operation whose second operand is a constant.
    pub fn with(&mut self, op: BinaryOp, a: Reg, b: i64) -> Reg {
        let b = self.int(b);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, truth: Reg) -> Reg {
        self.unary(UnaryOp::Not, truth)
    }

    pub fn select(&mut self, truth: Reg, yes: Reg, no: Reg) -> Reg {
        let yes = self.resolve(yes);
        let no = self.resolve(no);
        match (self.known(truth), self.known(yes), self.known(no), &self.function[truth]) {
            (Some(0), ..) => no,
            (Some(_), ..) => yes,
            _ if yes == no => yes,
            (_, Some(1), Some(0), _) => truth,
            (.., &Inst::Unary(UnaryOp::Not, opposite)) => self.select(opposite, no, yes),
            _ => self.pure(Inst::Select(truth, yes, no), self.range(yes).hull(self.range(no))),
        }
    }

    /// Returns the registers that a sum is made of, each with 1 or -1.
    pub fn terms_of(&self, sum: Reg) -> Vec<(i64, Reg)> {
        const MOST_TERMS: usize = 32;
        let mut pending = vec![(1, sum)];
        let mut terms = Vec::new();
        while let Some((sign, reg)) = pending.pop() {
            match self.function[reg] {
                Inst::Binary(op @ (Add | Subtract), a, b) if pending.len() + terms.len() < MOST_TERMS => {
                    pending.extend([(sign, a), (if op == Add { sign } else { -sign }, b)]);
                }
                _ => terms.push((sign, reg)),
            }
        }
        terms
    }

    /// Returns the range of `a - b`, once the terms that they share are cancelled. Both must be far from overflowing.
    pub fn gap(&self, a: Reg, b: Reg) -> Interval {
        let mut terms = self.terms_of(a);
        let mut gap = Interval::only(0);
        for term @ (sign, reg) in self.terms_of(b) {
            match terms.iter().position(|&own| own == term) {
                Some(shared) => _ = terms.remove(shared),
                None => gap = ranges::of_binary(if sign > 0 { Subtract } else { Add }, gap, self.range(reg)),
            }
        }
        let add = |gap, (sign, reg)| ranges::of_binary(if sign > 0 { Add } else { Subtract }, gap, self.range(reg));
        terms.into_iter().fold(gap, add)
    }

    /// Returns whether the register lies in the range.
    pub fn lies_in(&mut self, reg: Reg, range: Interval) -> Reg {
        let actual = self.range(reg);
        if actual.within(range) || actual.meet(range).is_empty() {
            return self.int(actual.within(range).into());
        }
        if actual.low >= range.low {
            return self.with(Less, reg, range.high + 1);
        }
        if range.count() == 1 {
            return self.with(Equal, reg, range.low);
        }
        let distance = self.with(Subtract, reg, range.low);
        self.with(Below, distance, range.count() as i64)
    }

    /// Returns the constant that a register is known to be here, or else the register.
    pub(super) fn resolve(&mut self, reg: Reg) -> Reg {
        self.known(reg).map_or(reg, |value| self.int(value))
    }

    pub(super) fn fold_address(&self, at: Address) -> Address {
        let folded = self.with_constant(Add, at.base).and_then(|(base, more)| {
            Some(Address { base, offset: at.offset.checked_add(more.try_into().ok()?)?, ..at })
        });
        folded.unwrap_or(at)
    }

    fn simplify(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Option<Reg> {
        if self.mode == Mode::Unoptimised {
            return None;
        }
        let ours = self.range(a);
        let theirs = self.range(b);
        match op {
            Subtract | Xor | Less | Below | SubtractOverflows if a == b => Some(self.int(0)),
            Equal if a == b => Some(self.int(1)),
            FloatEqual if a == b && self.is_finite(a) => Some(self.int(1)),
            And | Or | Min | Max if a == b => Some(a),
            Min | Max if ours.high <= theirs.low => Some(if op == Min { a } else { b }),
            Min | Max if theirs.high <= ours.low => Some(if op == Min { b } else { a }),
            Below if ours.low >= 0 && theirs.low >= 0 => Some(self.binary(Less, a, b)),
            Remainder if ours.low >= 0 && ours.high < theirs.low => Some(a),
            _ => match theirs.single() {
                Some(constant) => self.simplify_with(op, a, constant),
                None => self.cancel(op, a, b),
            },
        }
    }

    fn simplify_with(&mut self, op: BinaryOp, a: Reg, b: i64) -> Option<Reg> {
        let range = self.range(a);
        let power = (b > 0 && b.count_ones() == 1).then(|| i64::from(b.trailing_zeros()));
        Some(match (op, b) {
            (Add | Or | Xor | ShiftLeft | ShiftRight, 0) | (And, -1) => a,
            (Subtract, _) => self.with(Add, a, b.wrapping_neg()),
            (Multiply, _) if power.is_some() => self.with(ShiftLeft, a, power?),
            (Divide, _) if power.is_some() => self.with(ShiftRight, a, power?),
            (Remainder, _) if power.is_some() => self.with(And, a, b - 1),
            // At most one subtraction is far quicker than a division: this is an index that wraps round.
            (Remainder, 1..) if range.low >= 0 && range.high / 2 < b => {
                let small = self.with(Less, a, b);
                let wrapped = self.with(Subtract, a, b);
                self.select(small, a, wrapped)
            }
            (And, 1..) if b & b.wrapping_add(1) == 0 && range.within(Interval::new(0, b)) => a,
            (And, _) if self.possible_ones(a, 8) & b as u64 == 0 => self.int(0),
            (And, 1..)
                if b & b.wrapping_add(1) == 0
                    && let Some(field) = self.field_from_source(a, b) =>
            {
                field
            }
            (Equal, 1) if range == Interval::TRUTH => a,
            (Equal, 0) if range == Interval::TRUTH => self.not(a),
            (Equal, _) => {
                let (inner, added) = self.with_constant(Add, a)?;
                self.with(Equal, inner, b.wrapping_sub(added))
            }
            (Add | And | Or, _) => {
                let (inner, earlier) = self.with_constant(op, a)?;
                self.with(op, inner, op.apply(earlier, b))
            }
            (ShiftRight, 1..64) if let Inst::Binary(Or, x, y) = self.function[a] => {
                let has_none = |part| self.possible_ones(part, 8) >> b == 0;
                let (_, kept) = [(x, y), (y, x)].into_iter().find(|&(dropped, _)| has_none(dropped))?;
                self.with(ShiftRight, kept, b)
            }
            (ShiftRight, 1..64) if let Some((inner, kept)) = self.with_constant(And, a) => {
                (self.possible_ones(inner, 8) & !(kept as u64))
                    .unbounded_shr(b as u32)
                    .eq(&0)
                    .then(|| self.with(ShiftRight, inner, b))?
            }
            (ShiftRight, 1..64) if let Some((inner, by @ 0..64)) = self.with_constant(ShiftLeft, a) => {
                let lossless = by <= b && self.possible_ones(inner, 8).leading_zeros() >= by as u32;
                lossless.then(|| self.with(ShiftRight, inner, b - by))?
            }
            (ShiftLeft | ShiftRight, 1..64) => {
                let (inner, earlier) =
                    self.with_constant(op, a).filter(|(_, earlier)| (0..64 - b).contains(earlier))?;
                self.with(op, inner, earlier + b)
            }
            _ => return None,
        })
    }

    fn field_from_source(&mut self, moved: Reg, mask: i64) -> Option<Reg> {
        let (source, shift) = self.source_of_field(moved, 0, mask as u64);
        if source == moved || self.with_constant(ShiftRight, moved) == Some((source, shift.into())) {
            return None;
        }
        let moved = self.with(ShiftRight, source, shift.into());
        Some(self.with(And, moved, mask))
    }

    /// Simplifies `(x + y) - x` and `x + (y - x)`, which the bounds of slices are full of.
    fn cancel(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Option<Reg> {
        match (op, &self.function[a], &self.function[b]) {
            (Subtract, &Inst::Binary(Add, x, y), _) if x == b || y == b => Some(if x == b { y } else { x }),
            (Add, _, &Inst::Binary(Subtract, y, x)) if x == a => Some(y),
            (Add, &Inst::Binary(Subtract, y, x), _) if x == b => Some(y),
            _ => None,
        }
    }

    /// Returns the operands of the register, if it is this operation with a constant.
    pub(super) fn with_constant(&self, op: BinaryOp, reg: Reg) -> Option<(Reg, i64)> {
        match self.function[reg] {
            Inst::Binary(own, a, b) if own == op => Some((a, self.ranges[b.index()].single()?)),
            _ => None,
        }
    }
}
