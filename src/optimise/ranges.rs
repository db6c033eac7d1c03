//! Works out the range of each register, given the branches taken to reach the current block (Harrison, "Compiler
//! analysis of the value ranges for variables", 1977).

use super::{Builder, Mode};
use crate::kernel::{BinaryOp, Inst, Interval, Reg, UnaryOp};

impl Builder {
    /// Returns a range that holds the register here. It may be wider than it was when last asked.
    #[inline]
    pub fn range(&self, reg: Reg) -> Interval {
        // Facts of finished branches pile up behind the live ones; looking at a few keeps this constant time.
        const MOST_TRIED: usize = 24;
        let facts = self.facts[reg.index()].iter().rev().take(MOST_TRIED);
        let mut holding = facts.filter(|(block, _)| self.dominators.dominates(*block, self.current));
        holding.next().map_or(self.ranges[reg.index()], |&(_, range)| range)
    }

    #[inline]
    pub fn known(&self, reg: Reg) -> Option<i64> {
        self.range(reg).single()
    }

    /// Notes that from here on the register lies in the range.
    pub fn narrow(&mut self, reg: Reg, range: Interval) -> Reg {
        let before = self.range(reg);
        let after = before.meet(range);
        if self.mode == Mode::Optimised && after != before && !after.is_empty() {
            let facts = &mut self.facts[reg.index()];
            while facts.pop_if(|(block, _)| self.discarded[block.index()]).is_some() {}
            facts.push((self.current, after));
        }
        reg
    }

    /// Returns whether a float can be neither infinite nor NaN.
    pub fn is_finite(&self, reg: Reg) -> bool {
        const DEPTH: u32 = 6;
        self.float_magnitude(reg, DEPTH).is_finite()
    }

    fn float_magnitude(&self, reg: Reg, depth: u32) -> f64 {
        let of = |operand| if depth == 0 { f64::INFINITY } else { self.float_magnitude(operand, depth - 1) };
        match self.function[reg] {
            Inst::Constant(bits) if !f64::from_bits(bits as u64).is_nan() => f64::from_bits(bits as u64).abs(),
            Inst::Unary(UnaryOp::ToFloat, _) => i64::MAX as f64,
            Inst::Unary(UnaryOp::FloatAbs | UnaryOp::FloatNegate, a) => of(a),
            Inst::Binary(BinaryOp::FloatAdd | BinaryOp::FloatSubtract, a, b) => of(a) + of(b),
            Inst::Binary(BinaryOp::FloatMultiply, a, b) => (of(a) + 1.0) * (of(b) + 1.0),
            Inst::Select(_, a, b) => of(a).max(of(b)),
            _ => f64::INFINITY,
        }
    }

    pub(super) fn assume(&mut self, truth: Reg, outcome: bool) {
        self.narrow(truth, Interval::only(outcome.into()));
        match (self.function[truth].clone(), outcome) {
            (Inst::Unary(UnaryOp::Not, opposite), _) => self.assume(opposite, !outcome),
            (Inst::Binary(BinaryOp::Less, a, b), true) => self.assume_gap(a, b, 1),
            (Inst::Binary(BinaryOp::Less, a, b), false) => self.assume_gap(b, a, 0),
            (Inst::Binary(BinaryOp::Below, a, b), true) if self.range(b).low >= 0 => {
                self.narrow(a, Interval::NATURAL);
                self.assume_gap(a, b, 1);
            }
            (Inst::Binary(BinaryOp::Equal, a, b), true) => {
                self.assume_gap(a, b, 0);
                self.assume_gap(b, a, 0);
            }
            (Inst::Binary(BinaryOp::Equal, a, b), false) => match (self.range(a), self.known(b)) {
                (range, Some(value)) if value == range.low => self.assume_gap(b, a, 1),
                (range, Some(value)) if value == range.high => self.assume_gap(a, b, 1),
                _ => {}
            },
            _ => {}
        }
    }

    /// Notes that `a + gap <= b`.
    fn assume_gap(&mut self, a: Reg, b: Reg, gap: i64) {
        let least = self.range(a).low;
        let most = self.range(b).high;
        self.narrow(a, Interval::new(i64::MIN, most.saturating_sub(gap)));
        self.narrow(b, Interval::new(least.saturating_add(gap), i64::MAX));
    }
}

pub fn of_unary(op: UnaryOp, a: Interval) -> Interval {
    match op {
        UnaryOp::Not => Interval::TRUTH,
        UnaryOp::CountOnes if a.low >= 0 => Interval::new(0, 64 - i64::from(a.high.leading_zeros())),
        UnaryOp::CountOnes | UnaryOp::TrailingZeros => Interval::new(0, 64),
        _ => Interval::ALL,
    }
}

pub fn of_binary(op: BinaryOp, a: Interval, b: Interval) -> Interval {
    use BinaryOp::*;
    let natural = a.low >= 0 && b.low >= 0;
    let shift = b.within(Interval::below(64));
    match op {
        Add | Subtract | Multiply => unwrapped(op, a, b).unwrap_or(Interval::ALL),
        AddOverflows => truth(false, unwrapped(Add, a, b).is_some()),
        SubtractOverflows => truth(false, unwrapped(Subtract, a, b).is_some()),
        MultiplyOverflows => truth(false, unwrapped(Multiply, a, b).is_some()),
        MultiplyHigh | Remainder if b.low >= 0 && b.high > 0 => Interval::below(b.high),
        Divide if natural && b.high > 0 => Interval::new(a.low / b.high, a.high / b.low.max(1)),
        SignedDivide if a.low > i64::MIN => Interval::new(-(a.magnitude() as i64), a.magnitude() as i64),
        And if natural => Interval::new(0, a.high.min(b.high)),
        And if a.low >= 0 || b.low >= 0 => Interval::new(0, if a.low >= 0 { a.high } else { b.high }),
        Or | Xor if natural => Interval::of_bits(64 - a.high.max(b.high).leading_zeros()),
        ShiftLeft if natural && shift => {
            Interval::exactly(i128::from(a.low) << b.low, i128::from(a.high) << b.high).unwrap_or(Interval::ALL)
        }
        ShiftRight if natural && shift => Interval::new(a.low >> b.high, a.high >> b.low),
        ShiftRight if shift => Interval::of_bits(64 - b.low as u32),
        Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
        Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
        Equal => truth(false, a.meet(b).is_empty()),
        Less => truth(a.high < b.low, a.low >= b.high),
        Below => truth(natural && a.high < b.low, b.low >= 0 && (a.low >= b.high || a.high < 0)),
        FloatEqual | FloatLess => Interval::TRUTH,
        _ => Interval::ALL,
    }
}

/// Returns the range of a sum, difference or product, unless it can overflow.
fn unwrapped(op: BinaryOp, a: Interval, b: Interval) -> Option<Interval> {
    let (least, most) = extremes(op, a, b);
    Interval::exactly(least, most)
}

/// Returns the range of a sum, difference or product that has not overflowed.
pub fn of_exact(op: BinaryOp, a: Interval, b: Interval) -> Interval {
    let (least, most) = extremes(op, a, b);
    let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    Interval::new(clamp(least), clamp(most))
}

fn extremes(op: BinaryOp, a: Interval, b: Interval) -> (i128, i128) {
    let [p, q, r, s] = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(x, y)| match op {
        BinaryOp::Add => i128::from(x) + i128::from(y),
        BinaryOp::Subtract => i128::from(x) - i128::from(y),
        _ => i128::from(x) * i128::from(y),
    });
    (p.min(q).min(r).min(s), p.max(q).max(r).max(s))
}

fn truth(always: bool, never: bool) -> Interval {
    Interval::new(always.into(), (!never).into())
}
