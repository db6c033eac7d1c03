//! A lower bound on a float that is too intricate to split, such as a price plus a distance. Intervals of bits say
//! nothing once any part may be negative, though an absolute value, a square or a root never is.

use super::{Node, Number, Op, Term, Terms};
use crate::ir::LIBRARY;

const ANY: f64 = f64::NEG_INFINITY;

impl Terms {
    /// A float that a float term is never below under the present domains. Rounding is monotone, so it holds exactly.
    pub fn least_float(&mut self, term: Term) -> f64 {
        const MOST_STEPS: usize = 256;
        self.least_within(term, &mut { MOST_STEPS })
    }

    fn least_within(&mut self, term: Term, steps_left: &mut usize) -> f64 {
        self.work += 30;
        let low = self.bounds(term).low;
        // The bits of a negative float are negative.
        let by_interval = if low >= 0 { Number::Float.read(low) } else { ANY };
        let Some(steps) = steps_left.checked_sub(1) else { return by_interval };
        *steps_left = steps;
        let by_parts = match (term, self.node(term)) {
            (Term::Constant(bits), _) => Number::Float.read(bits),
            (_, Some(&Node::Apply(Op::ToFloat, ..))) => self.least_whole(term).unwrap_or(ANY),
            (_, Some(&Node::Apply(op, a, b))) => self.least_result(op, [a, b], steps_left),
            (_, Some(&Node::Select(condition, yes, no))) => self.least_choice(term, condition, [yes, no], steps_left),
            _ => ANY,
        };
        // This also passes over a bound that is no number.
        by_parts.max(by_interval).max(ANY)
    }

    fn least_result(&mut self, op: Op, [a, b]: [Term; 2], steps_left: &mut usize) -> f64 {
        let constant = b.constant().map(|bits| Number::Float.read(bits));
        let [x, y] = match op {
            Op::Real(position) => return least_of_function(LIBRARY[position].name),
            _ => [a, b].map(|operand| self.least_within(operand, steps_left)),
        };
        match op {
            Op::FloatAdd => x + y,
            Op::FloatSubtract => constant.map_or(ANY, |y| x - y),
            Op::FloatMultiply if x >= 0.0 && y >= 0.0 => (x * y).max(0.0),
            Op::FloatMultiply if a == b => 0.0,
            Op::FloatDivide if x >= 0.0 && y >= 0.0 => constant.map_or(0.0, |y| x / y),
            Op::FloatPower if x >= 0.0 || constant == Some(2.0) => 0.0,
            Op::Sqrt => x.max(0.0).sqrt(),
            _ => ANY,
        }
    }

    fn least_choice(&mut self, term: Term, condition: Term, [yes, no]: [Term; 2], steps_left: &mut usize) -> f64 {
        if self.is_absolute(term) {
            return 0.0;
        }
        let is_maximum = matches!(self.node(condition),
            Some(&Node::Apply(Op::FloatLess | Op::FloatLessOrEqual, low, high)) if [yes, no] == [high, low]);
        let [x, y] = [yes, no].map(|branch| self.least_within(branch, steps_left));
        if is_maximum { x.max(y) } else { x.min(y) }
    }

    /// Whether it is the absolute value of an integer or a float.
    pub(super) fn is_absolute(&self, term: Term) -> bool {
        let Some(&Node::Select(condition, yes, no)) = self.node(term) else { return false };
        let is_negation = |op| self.node(yes) == Some(&Node::Apply(op, Term::FALSE, no));
        self.node(condition) == Some(&Node::Apply(Op::Less, no, Term::FALSE))
            && (is_negation(Op::Subtract) || is_negation(Op::FloatSubtract))
    }
}

fn least_of_function(name: &str) -> f64 {
    match name {
        "sin" | "cos" => -1.0,
        "exp" => 0.0,
        _ => ANY,
    }
}
