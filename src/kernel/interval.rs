//! Ranges of integers.

/// Both ends are included; it is empty if they cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const EMPTY: Self = Self::new(1, 0);
    pub const TRUTH: Self = Self::new(0, 1);
    pub const NATURAL: Self = Self::new(0, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The positions among `count` things.
    pub const fn below(count: i64) -> Self {
        Self::new(0, count - 1)
    }

    /// The numbers of this many bits.
    pub const fn of_bits(bits: u32) -> Self {
        if bits >= 64 { Self::ALL } else { Self::new(0, ((1_u64 << bits) - 1) as i64) }
    }

    /// The least that contains them all.
    pub fn spanning(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().map(Self::only).fold(Self::EMPTY, Self::hull)
    }

    /// `None` if an end does not fit a word.
    pub fn exactly(low: i128, high: i128) -> Option<Self> {
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn count(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0) as u128
    }

    /// The bits that tell its members apart; at least one.
    pub fn bits(self) -> u32 {
        (128 - self.count().saturating_sub(1).leading_zeros()).max(1)
    }

    pub fn magnitude(self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn within(self, outer: Self) -> bool {
        self.is_empty() || outer.low <= self.low && self.high <= outer.high
    }

    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

impl std::fmt::Display for Interval {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}
