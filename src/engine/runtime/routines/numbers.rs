//! The routines of arithmetic.

use crate::kernel::Word;

routines! {
    REAL(_context, function: &fn(f64) -> f64, x: f64) {
        Ok(function(x).to_bits())
    }

    FLOAT_POWER(_context, base: f64, exponent: f64) {
        // The language has one zero, and a negative power would tell the two apart.
        Ok((base + 0.0).powf(exponent).to_bits())
    }

    /// Rounds the exact quotient down, so that it agrees with the remainder. `a / b` may have been rounded up to a
    /// whole number: the float 0.1 is a little more than a tenth, so it goes into 1 only nine times.
    FLOAT_FLOOR_DIVIDE(_context, a: f64, b: f64) {
        let quotient = (a / b).floor();
        let rest = if quotient == 0.0 { a } else { quotient.mul_add(-b, a) };
        Ok(if quotient.is_finite() && has_other_sign(rest, b) { quotient - 1.0 } else { quotient }.to_bits())
    }

    FLOAT_MODULO(_context, a: f64, b: f64) {
        let rest = a % b;
        Ok(if has_other_sign(rest, b) { rest + b } else { rest }.to_bits())
    }

    /// The exponent is not negative.
    INT_POWER(context, base: Word, exponent: Word) {
        // Only 0, 1 and -1 survive a large exponent, and then only its parity counts.
        let power = (base as i64).checked_pow(exponent.min(64 + exponent % 2) as u32);
        let overflow = || context.error("overflow", format!("{} ^ {exponent} does not fit an int", base as i64));
        Ok(power.ok_or_else(overflow)? as Word)
    }
}

fn has_other_sign(rest: f64, divisor: f64) -> bool {
    rest != 0.0 && (rest < 0.0) != (divisor < 0.0)
}
