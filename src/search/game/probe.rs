//! A probe is one null-window search. This is what it asks, and what it answers.
//!
//! Max *wins* a probe with a value at or above its threshold, and Min with one below.

use crate::search::{Choice, Cost, Player, ValueBounds};

/// A depth that is no limit.
pub const UNLIMITED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Probe {
    pub threshold: Cost,
    pub depth: u32,
    /// The probe gives up when the run has expanded this many positions, or its line is this long.
    pub most_expanded: u64,
    pub most_plies: usize,
}

/// The winner of a probe can secure this value.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub value: Cost,
    pub basis: Basis,
    /// The move that gave the value.
    pub choice: Option<Choice>,
}

/// What a verdict rests on, the weakest basis first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Horizon,
    /// It assumes that the position at this ply is on the line.
    Repeat(u32),
    Sure,
}

impl Probe {
    /// Whether `player` can secure `value`.
    pub fn securing(player: Player, value: Cost, depth: u32) -> Self {
        let threshold = if player == Player::Max { value } else { value.next_up() };
        Self { threshold, depth, most_expanded: u64::MAX, most_plies: usize::MAX }
    }

    #[inline]
    pub fn winner(self, value: Cost) -> Player {
        if value >= self.threshold { Player::Max } else { Player::Min }
    }

    /// What the winner secures, if the same player wins however the game goes on.
    #[inline]
    pub fn settled_by(self, ValueBounds { low, high }: ValueBounds) -> Option<Cost> {
        if high < self.threshold { Some(high) } else { (low >= self.threshold).then_some(low) }
    }
}

impl Verdict {
    #[inline]
    pub fn leaf(value: Cost, basis: Basis) -> Self {
        Self { value, basis, choice: None }
    }

    #[inline]
    pub fn is_repeat(self) -> bool {
        matches!(self.basis, Basis::Repeat(_))
    }
}

/// The depth that is left after a move.
#[inline]
pub fn below(depth: u32) -> u32 {
    if depth == UNLIMITED { depth } else { depth - 1 }
}
