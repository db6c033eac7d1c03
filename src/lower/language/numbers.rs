//! Lowers arithmetic, with its checks.

use std::sync::Arc;

use crate::engine::runtime::routines;
use crate::ir::{Binary, Type, Unary};
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{Interval, Reg, UnaryOp};
use crate::lower::failure::ErrorKind;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer};

const OVERFLOW: ErrorKind =
    ErrorKind("overflow", Some("an int has 64 bits; a float reaches further, but is not exact"));
const DIVISION_BY_ZERO: ErrorKind = ErrorKind("division-by-zero", None);
const NOT_A_NUMBER: ErrorKind = ErrorKind("not-a-number", None);
const NEGATIVE_POWER: ErrorKind = ErrorKind("negative-power", Some("make the base a float, as in `2.0 ^ n`"));

impl Lowerer<'_> {
    pub(in crate::lower) fn arithmetic(&mut self, op: Binary, a: &Val, b: &Val) -> Flow<Val> {
        if let Val::Int(a) = a {
            return self.int_arithmetic(op, *a, b.reg()).map(Val::Int);
        }
        let b = self.real(b);
        self.float_arithmetic(op, a.reg(), b).map(Val::Float)
    }

    fn int_arithmetic(&mut self, op: Binary, a: Reg, b: Reg) -> Flow<Reg> {
        let (op, overflows, sign) = match op {
            Binary::Add => (Add, AddOverflows, "+"),
            Binary::Subtract => (Subtract, SubtractOverflows, "-"),
            Binary::Multiply => (Multiply, MultiplyOverflows, "*"),
            Binary::Power => return self.int_power(a, b),
            _ => return self.int_division(op, a, b),
        };
        let overflows = self.code.binary(overflows, a, b);
        let fits = self.code.not(overflows);
        self.ensure(fits, OVERFLOW, format_args!("{{}} {sign} {{}} does not fit an int"), &[a, b])?;
        Ok(self.code.exact(op, a, b))
    }

    /// Lowers `//` and `%`, which round down.
    fn int_division(&mut self, op: Binary, a: Reg, b: Reg) -> Flow<Reg> {
        let by_zero = self.code.with(Equal, b, 0);
        let defined = self.code.not(by_zero);
        self.ensure(defined, DIVISION_BY_ZERO, "{} is divided by zero", &[a])?;
        let dividends = self.code.range(a);
        let divisors = self.code.range(b);
        if dividends.low >= 0 && divisors.low >= 0 {
            return Ok(self.code.binary(if op == Binary::Modulo { Remainder } else { Divide }, a, b));
        }
        if let (Binary::Modulo, Some(power @ 1..)) = (op, divisors.single().filter(|b| b.count_ones() == 1)) {
            return Ok(self.code.with(And, a, power - 1));
        }
        if let Some(result) = divisors.single().and_then(|divisor| self.lifted_division(op, a, divisor)) {
            return Ok(result);
        }
        // The one quotient that overflows has the remainder 0, as it has with the divisor 1.
        let least = self.code.with(Equal, a, i64::MIN);
        let minus_one = self.code.with(Equal, b, -1);
        let overflows = self.code.binary(And, least, minus_one);
        let one = self.code.int(1);
        let fits = if op == Binary::Modulo { one } else { self.code.not(overflows) };
        self.ensure(fits, OVERFLOW, "{} // {} does not fit an int", &[a, b])?;
        let b = self.code.select(overflows, one, b);

        let quotient = self.code.binary(SignedDivide, a, b);
        let whole = self.code.binary(Multiply, quotient, b);
        let rest = self.code.binary(Subtract, a, whole);
        let exact = self.code.with(Equal, rest, 0);
        let signs = self.code.binary(Xor, rest, b);
        let inexact = self.code.not(exact);
        let differ = self.code.with(Less, signs, 0);
        let rounded_up = self.code.binary(And, inexact, differ);
        if op != Binary::Modulo {
            return Ok(self.code.binary(Subtract, quotient, rounded_up));
        }
        let wrapped = self.code.binary(Add, rest, b);
        let rest = self.code.select(rounded_up, wrapped, rest);
        Ok(self.code.narrow(rest, Interval::new(divisors.low.min(0), divisors.high.max(1) - 1)))
    }

    /// Adding a multiple of the divisor makes a dividend natural, and so spares the rounding. This is an index that wraps
    /// round both ways.
    fn lifted_division(&mut self, op: Binary, a: Reg, divisor: i64) -> Option<Reg> {
        let dividends = Some(self.code.range(a)).filter(|range| divisor > 0 && !range.is_empty())?;
        let least_quotient = dividends.low.div_euclid(divisor);
        let lift = least_quotient.checked_mul(-divisor)?;
        let range = Interval::new(dividends.low + lift, dividends.high.checked_add(lift)?);
        let lifted = self.code.with(Add, a, lift);
        let lifted = self.code.narrow(lifted, range);
        if op == Binary::Modulo {
            return Some(self.code.with(Remainder, lifted, divisor));
        }
        let quotient = self.code.with(Divide, lifted, divisor);
        Some(self.code.with(Add, quotient, least_quotient))
    }

    fn int_power(&mut self, base: Reg, exponent: Reg) -> Flow<Reg> {
        let natural = self.code.lies_in(exponent, Interval::NATURAL);
        self.ensure(natural, NEGATIVE_POWER, "the int {} is raised to the negative power {}", &[base, exponent])?;
        match (self.code.known(base), self.code.known(exponent)) {
            (_, Some(1)) => Ok(base),
            (_, Some(2)) => self
                .int_arithmetic(Binary::Multiply, base, base)
                .map(|square| self.code.narrow(square, Interval::NATURAL)),
            (Some(2), _) if self.code.range(exponent).high < 63 => {
                let one = self.code.int(1);
                Ok(self.code.binary(ShiftLeft, one, exponent))
            }
            _ => self.call(&routines::INT_POWER, &[base, exponent]),
        }
    }

    fn float_arithmetic(&mut self, op: Binary, a: Reg, b: Reg) -> Flow<Reg> {
        if matches!(op, Binary::Divide | Binary::FloorDivide | Binary::Modulo) {
            let by_zero = self.code.with(FloatEqual, b, 0);
            let defined = self.code.not(by_zero);
            self.require_else(defined, |this| this.fail(DIVISION_BY_ZERO, "{} is divided by zero", &floats(&[a])))?;
        }
        let mut simple = |op: BinaryOp, sign| (self.code.binary(op, a, b), sign);
        let (result, sign) = match op {
            Binary::Add => simple(FloatAdd, "+"),
            Binary::Subtract => simple(FloatSubtract, "-"),
            Binary::Multiply => simple(FloatMultiply, "*"),
            Binary::Divide => simple(FloatDivide, "/"),
            Binary::FloorDivide => (self.call_infallible(&routines::FLOAT_FLOOR_DIVIDE, &[a, b]), "//"),
            Binary::Modulo => (self.call_infallible(&routines::FLOAT_MODULO, &[a, b]), "%"),
            _ if self.code.known(b) == Some(2.0_f64.to_bits() as i64) => {
                return Ok(self.code.binary(FloatMultiply, a, a));
            }
            _ => (self.call_infallible(&routines::FLOAT_POWER, &[a, b]), "^"),
        };
        if matches!(op, Binary::Add | Binary::Subtract) && (self.code.is_finite(a) || self.code.is_finite(b)) {
            return Ok(result);
        }
        self.unless_nan(result, format_args!("{{}} {sign} {{}}"), &[a, b])
    }

    pub(super) fn unary_number(&mut self, op: Unary, val: &Val) -> Flow<Val> {
        let x = val.reg();
        Ok(match (op, val) {
            (Unary::Not, _) => Val::Int(self.code.not(x)),
            (Unary::ToFloat, _) => Val::Float(self.code.unary(UnaryOp::ToFloat, x)),
            (Unary::Negate | Unary::Abs, Val::Int(_)) => {
                let zero = self.code.int(0);
                let negated = self.int_arithmetic(Binary::Subtract, zero, x)?;
                let size = self.code.binary(Max, x, negated);
                Val::Int(if op == Unary::Abs { self.code.narrow(size, Interval::NATURAL) } else { negated })
            }
            (Unary::Negate, _) => Val::Float(self.code.unary(UnaryOp::FloatNegate, x)),
            (Unary::Abs, _) => Val::Float(self.code.unary(UnaryOp::FloatAbs, x)),
            (Unary::Sqrt, _) => {
                let root = self.code.unary(UnaryOp::Sqrt, x);
                Val::Float(self.unless_nan(root, "sqrt({})", &[x])?)
            }
            _ => Val::Int(self.round(op, x)?),
        })
    }

    fn round(&mut self, op: Unary, x: Reg) -> Flow<Reg> {
        let whole = match op {
            Unary::Floor => self.code.unary(UnaryOp::Floor, x),
            Unary::Ceil => {
                let negated = self.code.unary(UnaryOp::FloatNegate, x);
                let floor = self.code.unary(UnaryOp::Floor, negated);
                self.code.unary(UnaryOp::FloatNegate, floor)
            }
            Unary::Round => self.apply_real(f64::round, x),
            _ => x,
        };
        let size = self.code.unary(UnaryOp::FloatAbs, whole);
        let limit = self.code.float(i64::MAX as f64);
        let fits = self.code.binary(FloatLess, size, limit);
        self.require_else(fits, |this| this.fail(OVERFLOW, "{} does not fit an int", &floats(&[x])))?;
        Ok(self.code.unary(UnaryOp::Truncate, whole))
    }

    pub(super) fn apply_real(&mut self, function: fn(f64) -> f64, x: Reg) -> Reg {
        let function = self.address_of(Arc::new(function));
        self.call_infallible(&routines::REAL, &[function, x])
    }

    pub(super) fn unless_nan(&mut self, result: Reg, operation: impl std::fmt::Display, operands: &[Reg]) -> Flow<Reg> {
        let is_number = self.code.binary(FloatEqual, result, result);
        self.require_else(is_number, |this| {
            this.fail(NOT_A_NUMBER, format_args!("{operation} is not a number"), &floats(operands))
        })?;
        Ok(result)
    }

    /// Converts an `int` or a `float` to a `float`.
    pub(in crate::lower) fn real(&mut self, number: &Val) -> Reg {
        if let Val::Int(int) = number { self.code.unary(UnaryOp::ToFloat, *int) } else { number.reg() }
    }
}

fn floats(regs: &[Reg]) -> Vec<(Val, Type)> {
    regs.iter().map(|&reg| (Val::Float(reg), Type::FLOAT)).collect()
}
