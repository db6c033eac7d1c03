//! What a game has beyond its moves.

use super::{Cost, Problem, State, Successors, Word};
use crate::limits::Halt;

/// A zero-sum game of two players. Values are from Max's side.
pub trait Game: Problem {
    /// What the end of a game is worth to Max.
    fn payoff(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt>;

    /// Whose turn it is, where the state says so; otherwise the players alternate and Max begins.
    fn to_move(&mut self, _state: &[Word]) -> Result<Option<Player>, Halt> {
        Ok(None)
    }

    /// The game's heuristic. Without one, an unfinished position is worth 0.
    fn evaluation(&mut self) -> Option<&mut dyn StaticEvaluation> {
        None
    }

    /// Whether there is any move. A game asks it of every position at the depth limit.
    fn can_move(&mut self, state: &[Word]) -> Result<bool, Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        Ok(!moves.is_empty())
    }

    /// Bounds on the value of a game that goes on from a state which is not terminal.
    fn value_bounds(&mut self, _state: &[Word]) -> Result<ValueBounds, Halt> {
        Ok(ValueBounds::OPEN)
    }
}

/// A game's heuristic.
pub trait StaticEvaluation {
    /// What an unfinished position seems worth to Max.
    fn evaluate(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt>;
}

/// A side in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    Max,
    Min,
}

impl Player {
    pub fn other(self) -> Self {
        if self == Self::Max { Self::Min } else { Self::Max }
    }

    /// What a value from Max's side is worth to this player, and the reverse.
    pub fn worth(self, value: Cost) -> Cost {
        if self == Self::Max { value } else { -value }
    }
}

/// A state of a game, and whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub state: State,
    pub player: Player,
}

/// Bounds on the value of a game, from Max's side. Endless play counts, as 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueBounds {
    pub low: Cost,
    pub high: Cost,
}

impl ValueBounds {
    /// Nothing is known.
    pub const OPEN: Self = Self { low: Cost::NEG_INFINITY, high: Cost::INFINITY };
}
