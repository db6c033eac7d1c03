//! The costs of operators as small whole numbers, with which heuristics compute exactly.

use crate::search::Cost;
use crate::task::Task;

/// Each is rounded down, so an estimate made of them never exceeds one made of the real costs.
#[derive(Clone, Debug)]
pub struct WholeCosts {
    pub of_operators: Vec<u32>,
    pub scale: Scale,
    /// A fine unit is the whole one divided by this power of two.
    pub fraction_bits: u32,
}

/// Converts back to real costs.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// It is a whole number if every real cost is.
    unit: Cost,
}

/// How to read a sum of distances in fine units.
#[derive(Clone, Copy, Debug)]
pub struct Fractions {
    pub bits: u32,
    /// What has been added to keep the distances from being negative.
    pub offset: u32,
}

impl WholeCosts {
    /// A sum that is greater is taken as this, so that two can still be added.
    pub const GREATEST_SUM: u32 = 1 << 30;

    pub fn new(task: &Task) -> Self {
        /// The greatest cost has about this many bits in fine units.
        const FINE_BITS: u32 = 18;
        let costs = || {
            task.operators
                .iter()
                .flat_map(|it| it.cost_terms.iter().flat_map(|term| term.table.iter().copied()).chain([it.cost]))
        };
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
        let fraction_bits = FINE_BITS.saturating_sub(((greatest / unit) as u32).next_power_of_two().ilog2());
        Self {
            of_operators: task.operators.iter().map(|operator| Scale { unit }.units(operator.cost)).collect(),
            scale: Scale { unit },
            fraction_bits,
        }
    }

    pub fn fine(&self) -> Vec<u32> {
        self.of_operators.iter().map(|cost| cost << self.fraction_bits).collect()
    }
}

impl Fractions {
    /// In whole units. A path costs a whole number of them, so this is still a bound.
    #[inline]
    pub fn rounded_up(self, sum: u32) -> u32 {
        sum.saturating_sub(self.offset).div_ceil(1 << self.bits)
    }

    #[inline]
    pub fn unrounded(self, sum: u32) -> Cost {
        Cost::from(sum.saturating_sub(self.offset)) / Cost::from(1 << self.bits)
    }
}

impl Scale {
    pub fn units(self, cost: Cost) -> u32 {
        (cost / self.unit) as u32
    }

    #[inline]
    pub fn cost(self, units: impl Into<Cost>) -> Cost {
        (units.into() * self.unit).min(Cost::MAX)
    }
}

fn greatest_common_divisor(mut a: Cost, mut b: Cost) -> Cost {
    while b != 0.0 {
        (a, b) = (b, a % b);
    }
    a
}
