//! Closed intervals of integers, the abstract values of range analysis.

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

    /// Returns the positions among `count` things.
    pub const fn below(count: i64) -> Self {
        Self::new(0, count - 1)
    }

    /// Returns the numbers that have this many bits.
    pub const fn of_bits(bits: u32) -> Self {
        if bits >= 64 { Self::ALL } else { Self::new(0, ((1_u64 << bits) - 1) as i64) }
    }

    /// Returns the least interval that contains all the values.
    pub fn spanning(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().map(Self::only).fold(Self::EMPTY, Self::hull)
    }

    /// Returns `None` if an end does not fit a word.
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

    /// Returns how many bits tell its members apart, which is at least one.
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use itertools::iproduct;

    use super::Interval;

    fn members(range: Interval) -> BTreeSet<i64> {
        (range.low..=range.high).collect()
    }

    #[test]
    fn small_intervals_behave_as_the_sets_of_their_members() {
        let intervals = || iproduct!(-3..=3, -3..=3).map(|(low, high)| Interval::new(low, high));
        for (a, b) in iproduct!(intervals(), intervals()) {
            let [ours, theirs] = [a, b].map(members);
            assert_eq!(a.count(), ours.len() as u128, "{a}");
            assert_eq!(a.is_empty(), ours.is_empty(), "{a}");
            assert_eq!(a.single(), ours.first().copied().filter(|_| ours.len() == 1), "{a}");
            assert_eq!(a.contains(b.low), ours.contains(&b.low), "{a} and {b}");
            assert_eq!(a.within(b), ours.is_subset(&theirs), "{a} and {b}");
            assert_eq!(members(a.meet(b)), &ours & &theirs, "{a} and {b}");
            let both = &ours | &theirs;
            let between = both.first().zip(both.last()).into_iter().flat_map(|(&low, &high)| low..=high);
            assert_eq!(members(a.hull(b)), between.collect(), "{a} and {b}");
            assert_eq!(members(Interval::spanning(both)), members(a.hull(b)), "{a} and {b}");
        }
    }

    #[test]
    fn the_widest_intervals_do_not_overflow() {
        assert_eq!(Interval::ALL.count(), 1 << 64);
        assert_eq!(Interval::ALL.magnitude(), 1 << 63);
        assert_eq!(Interval::of_bits(63), Interval::NATURAL);
        assert_eq!(Interval::of_bits(64), Interval::ALL);
        assert_eq!(Interval::exactly(i64::MIN.into(), i64::MAX.into()), Some(Interval::ALL));
        assert_eq!(Interval::exactly(0, 1 << 63), None);
    }

    #[test]
    fn the_bits_are_the_fewest_that_tell_the_members_apart() {
        assert_eq!([Interval::EMPTY, Interval::only(7), Interval::ALL].map(Interval::bits), [1, 1, 64]);
        for bits in 1..63 {
            assert_eq!(Interval::of_bits(bits).bits(), bits);
            assert_eq!(Interval::new(-1, Interval::of_bits(bits).high).bits(), bits + 1);
        }
    }
}
