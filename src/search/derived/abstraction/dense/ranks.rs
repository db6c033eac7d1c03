//! The ranks of a state in several databases, which are added as one vector.

use std::ops::{Add, AddAssign, Sub};

/// Sums and differences wrap around. The alignment keeps a vector within one cache line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Ranks(pub(super) [u32; Ranks::LEN]);

impl Ranks {
    pub const LEN: usize = 16;
}

impl AddAssign<&Self> for Ranks {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        for at in 0..Self::LEN {
            self.0[at] = self.0[at].wrapping_add(other.0[at]);
        }
    }
}

impl Add for Ranks {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += &other;
        self
    }
}

impl Sub for Ranks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].wrapping_sub(other.0[at])))
    }
}
