//! The costs of operators as small whole numbers, with which heuristics compute exactly.

use crate::search::Cost;
use crate::task::Task;

/// Each is rounded down, so an estimate made of them never exceeds one made of the real costs.
#[derive(Clone, Debug)]
pub struct WholeCosts {
    pub of_operators: Vec<u32>,
    pub scale: Scale,
}

/// Converts back to real costs.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// It is a whole number if every real cost is.
    unit: Cost,
}

impl WholeCosts {
    /// A sum that is greater is taken as this, so that two can still be added.
    pub const GREATEST_SUM: u32 = 1 << 30;

    pub fn new(task: &Task) -> Self {
        let costs = || task.operators.iter().map(|operator| operator.cost);
        let is_whole = costs().all(|cost| cost.fract() == 0.0);
        let greatest = costs().fold(0.0, Cost::max);
        let most_units = if is_whole { 1 << 20 } else { 1 << 16 } as Cost;
        // The remainder of floats is exact, so this finds a common divisor such as 0.5 too.
        let divisor = costs().fold(0.0, greatest_common_divisor);
        let unit = match divisor {
            0.0 => 1.0,
            _ if greatest / divisor <= most_units => divisor,
            _ => (greatest / most_units).log2().ceil().exp2().max(Cost::MIN_POSITIVE),
        };
        Self { of_operators: costs().map(|cost| (cost / unit) as u32).collect(), scale: Scale { unit } }
    }
}

impl Scale {
    #[inline]
    pub fn cost(self, units: u32) -> Cost {
        (Cost::from(units) * self.unit).min(Cost::MAX)
    }
}

fn greatest_common_divisor(mut a: Cost, mut b: Cost) -> Cost {
    while b != 0.0 {
        (a, b) = (b, a % b);
    }
    a
}
