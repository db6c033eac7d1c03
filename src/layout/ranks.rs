//! Numbers the values of a finite shape in ascending order, as mixed-radix numbers whose digits are their integers
//! (Knuth, "The Art of Computer Programming", section 4.1).
//!
//! A packed set has a bit for each rank, a finite enum is held as a rank, and a table is indexed by one. The compiler
//! emits this arithmetic, and the runtime does it at once for constants and data.

use super::Shape;
use crate::kernel::BinaryOp::{self, Add, And, Divide, Multiply, Remainder, Subtract};
use crate::kernel::Interval;

/// Integer arithmetic, on numbers or on registers.
pub trait Arithmetic {
    type Number: Copy;

    fn int(&mut self, value: i64) -> Self::Number;

    fn binary(&mut self, op: BinaryOp, a: Self::Number, b: Self::Number) -> Self::Number;

    /// Returns 1 if the number lies in the range, and otherwise 0.
    fn lies_in(&mut self, number: Self::Number, range: Interval) -> Self::Number;

    /// Notes that the number is known to lie in the range, and returns it.
    fn narrow(&mut self, number: Self::Number, range: Interval) -> Self::Number;

    fn with(&mut self, op: BinaryOp, a: Self::Number, b: i64) -> Self::Number {
        let b = self.int(b);
        self.binary(op, a, b)
    }
}

/// Arithmetic that is done at once.
pub struct Immediate;

impl Arithmetic for Immediate {
    type Number = i64;

    fn int(&mut self, value: i64) -> i64 {
        value
    }

    fn binary(&mut self, op: BinaryOp, a: i64, b: i64) -> i64 {
        op.apply(a, b)
    }

    fn lies_in(&mut self, number: i64, range: Interval) -> i64 {
        range.contains(number).into()
    }

    fn narrow(&mut self, number: i64, range: Interval) -> i64 {
        assert!(range.contains(number), "{number} is outside {range}");
        number
    }
}

impl Shape {
    /// Returns how many values it has, if they can be ranked.
    pub fn rank_count(&self) -> Option<i64> {
        match self {
            Self::Never => Some(0),
            _ if let Some(range) = self.digit() => range.count().try_into().ok(),
            Self::Tuple(fields) => fields.iter().try_fold(1_i64, |count, field| count.checked_mul(field.rank_count()?)),
            _ => None,
        }
    }

    /// Returns the rank of the value that has these integers. The value must [have one](Self::has_rank).
    pub fn rank<A: Arithmetic>(&self, arithmetic: &mut A, numbers: &[A::Number]) -> A::Number {
        self.rank_next(arithmetic, &mut { numbers })
    }

    /// Returns whether the value that has these integers lies within the shape.
    pub fn has_rank<A: Arithmetic>(&self, arithmetic: &mut A, numbers: &[A::Number]) -> A::Number {
        self.has_rank_next(arithmetic, &mut { numbers })
    }

    /// Returns the integers of the value that has a rank.
    pub fn unrank<A: Arithmetic>(&self, arithmetic: &mut A, rank: A::Number) -> Vec<A::Number> {
        let mut numbers = Vec::new();
        self.unrank_backwards(arithmetic, rank, &mut numbers);
        numbers.reverse();
        numbers
    }

    fn rank_next<A: Arithmetic>(&self, arithmetic: &mut A, numbers: &mut &[A::Number]) -> A::Number {
        match self {
            _ if let Some(range) = self.digit() => arithmetic.with(Subtract, next(numbers), range.low),
            Self::Never => arithmetic.int(0),
            _ => self.fields().iter().fold(arithmetic.int(0), |rank, field| {
                let scaled = arithmetic.with(Multiply, rank, field.radix());
                let digit = field.rank_next(arithmetic, numbers);
                arithmetic.binary(Add, scaled, digit)
            }),
        }
    }

    fn has_rank_next<A: Arithmetic>(&self, arithmetic: &mut A, numbers: &mut &[A::Number]) -> A::Number {
        match self {
            _ if let Some(range) = self.digit() => arithmetic.lies_in(next(numbers), range),
            Self::Never => arithmetic.int(0),
            _ => self.fields().iter().fold(arithmetic.int(1), |all, field| {
                let inside = field.has_rank_next(arithmetic, numbers);
                arithmetic.binary(And, all, inside)
            }),
        }
    }

    fn unrank_backwards<A: Arithmetic>(&self, arithmetic: &mut A, rank: A::Number, numbers: &mut Vec<A::Number>) {
        let mut rank = arithmetic.narrow(rank, Interval::below(self.radix()));
        if let Some(range) = self.digit() {
            let number = arithmetic.with(Add, rank, range.low);
            return numbers.push(arithmetic.narrow(number, range));
        }
        for field in self.fields().iter().rev() {
            let digit = arithmetic.with(Remainder, rank, field.radix());
            rank = arithmetic.with(Divide, rank, field.radix());
            field.unrank_backwards(arithmetic, digit, numbers);
        }
    }

    fn radix(&self) -> i64 {
        self.rank_count().expect("only a shape that has ranks is ranked")
    }

    /// Returns the range of the integer that stands for it, if one does.
    pub fn digit(&self) -> Option<Interval> {
        match self {
            Self::Int(range) => Some(*range),
            Self::Symbol(alphabet) => Some(alphabet.ranks()),
            _ => None,
        }
    }
}

fn next<T: Copy>(numbers: &mut &[T]) -> T {
    *numbers.split_off_first().expect("there is a number for each integer in the shape")
}
