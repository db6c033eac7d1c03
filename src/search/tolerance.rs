//! The one way in which costs are compared, so that rounding reopens nothing and accuses no heuristic.

use super::Cost;

/// Costs that differ by less than this part of their size are equal.
const TOLERANCE: Cost = 1e-10;

/// Whole numbers are exact below this, so a larger cost proves nothing.
pub const EXACT_BELOW: Cost = (1u64 << Cost::MANTISSA_DIGITS) as Cost;

/// Whether `a` is less than `b` by more than rounding explains. Different whole numbers always differ.
#[inline]
pub fn is_cheaper(a: Cost, b: Cost) -> bool {
    a < b && b - a > slack(b)
}

/// How far rounding may have moved a cost of this size.
#[inline]
pub fn slack(cost: Cost) -> Cost {
    (cost.abs() * TOLERANCE).min(0.5)
}
