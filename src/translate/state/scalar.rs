//! An integer or a small record as the value of one variable.

use super::LARGEST_DOMAIN;
use crate::kernel::Interval;
use crate::layout::{Shape, field_offsets};
use crate::translate::terms::{Op, Term, Terms};
use crate::translate::value::Symbolic;

/// A record of this many bits, such as a point, is one variable.
const MOST_RECORD_BITS: usize = 10;

#[derive(Clone)]
pub struct Scalar {
    shape: Shape,
    /// The range of each integer, and the bit at which it starts.
    integers: Vec<(Interval, usize)>,
    /// What is added to the bits to give the code. It is 1 where the code 0 means that a list has no such item.
    least_code: u32,
}

impl Scalar {
    /// None if the shape is too large, or of another kind.
    pub fn of(shape: &Shape) -> Option<Self> {
        let fits = match shape {
            Shape::Int(range) => (1..=LARGEST_DOMAIN).contains(&range.count()),
            Shape::Tuple(_) => shape.rank_count() > Some(1) && shape.storage().bits() <= MOST_RECORD_BITS,
            _ => false,
        };
        fits.then(|| Self { shape: shape.clone(), integers: integers_of(shape, 0), least_code: 0 })
    }

    pub fn or_absent(&self) -> Self {
        Self { least_code: 1, ..self.clone() }
    }

    pub fn bits(&self) -> u32 {
        self.shape.storage().bits() as u32
    }

    /// In ascending order.
    pub fn codes(&self) -> Vec<u32> {
        let is_valid =
            |&code: &u32| code < self.least_code || self.integers.iter().all(|&it| self.decode(code, it).is_some());
        (0..self.least_code + (1 << self.bits())).filter(is_valid).collect()
    }

    fn decode(&self, code: u32, (range, shift): (Interval, usize)) -> Option<i64> {
        let digit = code.checked_sub(self.least_code)? >> shift & ((1 << range.bits()) - 1);
        Some(range.low.wrapping_add(digit.into())).filter(|&number| range.contains(number))
    }

    /// The value whose integers `term` makes from the functions that decode them.
    pub fn value(&self, mut term: impl FnMut(&dyn Fn(u32) -> Option<i64>) -> Term) -> Symbolic {
        let mut numbers = self.integers.iter().map(|&integer| term(&|code| self.decode(code, integer)));
        Symbolic::from_numbers(&self.shape, &mut numbers)
    }

    /// It is an error where an integer is out of its range.
    pub fn code(&self, terms: &mut Terms, value: &Symbolic) -> Term {
        let digits = self.integers.iter().zip(value.numbers(&self.shape));
        digits.fold(Term::Constant(self.least_code.into()), |code, (&(range, shift), number)| {
            let offset = terms.apply(Op::Subtract, number, Term::Constant(range.low));
            let digit = terms.apply(Op::Checked, offset, Term::Constant(range.count() as i64));
            let placed = terms.apply(Op::Multiply, digit, Term::Constant(1 << shift));
            terms.apply(Op::Add, code, placed)
        })
    }
}

fn integers_of(shape: &Shape, offset: usize) -> Vec<(Interval, usize)> {
    match shape {
        Shape::Int(range) => vec![(*range, offset)],
        Shape::Tuple(fields) => {
            fields.iter().zip(field_offsets(fields)).flat_map(|(field, own)| integers_of(field, offset + own)).collect()
        }
        _ => unreachable!("{shape:?} has no ranks"),
    }
}
