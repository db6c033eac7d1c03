//! What a strategy may ask of a problem.

use super::{Facts, Reductions, Successors, Tree};
use crate::diagnostic::Span;
use crate::limits::Halt;
use crate::value::Value;

/// A state is [`Facts::width`] words. Two states are the same exactly when their words are.
pub type Word = u64;

/// A state that is kept on its own, outside a store.
pub type State = Box<[Word]>;

/// Costs, estimates, objectives and payoffs. Whole numbers are exact up to 2^53.
pub type Cost = f64;

/// A move's position among those that [`Problem::successors`] or [`Problem::reductions`] lists for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice(pub usize);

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
pub struct Outlook {
    pub low: Cost,
    pub high: Cost,
}

impl Outlook {
    /// Nothing is known.
    pub const OPEN: Self = Self { low: Cost::NEG_INFINITY, high: Cost::INFINITY };
}

/// A search problem. The first five methods define it; the others add measures, names, or a faster way.
pub trait Problem {
    /// What is known of the problem before any search.
    fn facts(&self) -> &Facts;

    /// Only an optimisation may have none.
    fn start(&mut self) -> Result<Option<State>, Halt>;

    /// Whether the state is a goal, or terminal.
    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt>;

    /// Appends the moves from a state, in order. Never asked of a reduction.
    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt>;

    /// A state as it is shown to the user.
    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt>;

    /// Appends the rule applications of a state, in order. A move is a reduction to one part.
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        moves.iter().for_each(|successor| out.push(successor.cost, successor.state));
        Ok(())
    }

    /// The heuristic: a guess at the cost that remains, infinite at a dead end.
    fn estimate(&mut self, _state: &[Word]) -> Result<Cost, Halt> {
        Ok(0.0)
    }

    /// An optimisation's objective as the user wrote it; [`Facts::direction`] says which way is better.
    fn objective(&mut self, _state: &[Word]) -> Result<Cost, Halt> {
        Ok(0.0)
    }

    /// Whether a state that was not made by a move meets the constraints.
    fn allows(&mut self, _state: &[Word]) -> Result<bool, Halt> {
        Ok(true)
    }

    /// How far such a state is from meeting them: 0 if it does.
    fn violation(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(if self.allows(state)? { 0.0 } else { 1.0 })
    }

    /// What the end of a game is worth to Max.
    fn payoff(&mut self, _state: &[Word], _to_move: Player) -> Result<Cost, Halt> {
        Ok(0.0)
    }

    /// A game's heuristic: what an unfinished position seems worth to Max.
    fn evaluate(&mut self, _state: &[Word], _to_move: Player) -> Result<Cost, Halt> {
        Ok(0.0)
    }

    /// Whose turn it is, where the state says so; otherwise the players alternate and Max begins.
    fn to_move(&mut self, _state: &[Word]) -> Result<Option<Player>, Halt> {
        Ok(None)
    }

    /// Appends the moves that lead to a state. Asked only where [`Facts::goals`] lists the goals.
    fn predecessors(&mut self, _state: &[Word], _out: &mut Successors) -> Result<(), Halt> {
        Ok(())
    }

    /// A move as it is shown to the user.
    fn describe_move(&mut self, _state: &[Word], _choice: Choice) -> Result<Move, Halt> {
        Ok(Move::default())
    }

    /// The conditions that `and` joins in the goals, and whether a state meets each.
    fn goal_conditions(&mut self, _state: &[Word]) -> Result<Vec<(Span, bool)>, Halt> {
        Ok(Vec::new())
    }

    /// What `yields` builds up a solution.
    fn answer(&mut self, _solution: &Tree) -> Result<Option<Value>, Halt> {
        Ok(None)
    }

    /// Says that a depth-first search is about to expand a state at this depth. It will never again use the states
    /// that it has generated from that depth or below since [`keep_states`](Self::keep_states).
    fn backtrack(&mut self, _depth: usize) {}

    /// Makes every state so far outlast any [`backtrack`](Self::backtrack).
    fn keep_states(&mut self) {}

    /// A copy for another thread, in which states have the same words.
    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        None
    }

    /// [`successors`](Self::successors), each with its estimate. `estimate` is that of `state`, from which a
    /// problem may work out the others.
    fn estimated_successors(&mut self, state: &[Word], _estimate: Cost, out: &mut Successors) -> Result<(), Halt> {
        let first = out.len();
        self.successors(state, out)?;
        for index in first..out.len() {
            let estimate = self.estimate(out.get(index).state)?;
            out.set_measure(index, estimate);
        }
        Ok(())
    }

    /// Whether there is any move. A game asks it of every position at the depth limit.
    fn can_move(&mut self, state: &[Word]) -> Result<bool, Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        Ok(!moves.is_empty())
    }

    /// Bounds on the value of a game that goes on from a state which is not terminal.
    fn outlook(&mut self, _state: &[Word]) -> Result<Outlook, Halt> {
        Ok(Outlook::OPEN)
    }

    /// A whole bounded depth-first search in one call, below a state whose estimate is given. It tests each state for
    /// a goal and then follows its moves in order, with all that it needs in registers. It may decline at any point,
    /// as it must when the line is full.
    fn dive(&mut self, _estimate: Cost, _dive: &mut Dive) -> Result<Dived, Halt> {
        Ok(Dived::Declined)
    }

    /// Appends the objective after each move from a state whose objective is `value`, in order.
    fn price_moves(&mut self, state: &[Word], _value: Cost, out: &mut Vec<Cost>) -> Result<(), Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        moves.iter().try_for_each(|successor| self.objective(successor.state).map(|value| out.push(value)))
    }

    /// Makes a move in place.
    fn apply(&mut self, state: &mut [Word], choice: Choice) -> Result<(), Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        state.copy_from_slice(moves.get(choice.0).state);
        Ok(())
    }

    /// Draws one move by `dice` from a state whose objective is `value`, and gives the objective after it. If that
    /// is no worse than `worst`, the move is made in place. A draw may miss and give `None`, though moves exist.
    fn try_move(&mut self, state: &mut [Word], _value: Cost, worst: Cost, dice: u64) -> Result<Option<Cost>, Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        let Some(index) = dice.checked_rem(moves.len() as u64) else { return Ok(None) };
        let successor = moves.get(index as usize).state;
        let value = self.objective(successor)?;
        if !self.facts().direction.prefers(worst, value) {
            state.copy_from_slice(successor);
        }
        Ok(Some(value))
    }
}

/// A state as people see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Described {
    pub value: Value,
    /// Its `show` text.
    pub picture: Option<String>,
}

impl From<Value> for Described {
    fn from(value: Value) -> Self {
        Self { value, picture: None }
    }
}

/// A move as people see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// The rule's label with its arguments, such as `slide(4)`.
    pub label: Option<String>,
    pub rule: Option<Span>,
}

/// What [`Problem::dive`] works with.
#[derive(Debug)]
pub struct Dive<'a> {
    /// The states from the start on, with room for more. Each state that is entered is written at its depth.
    pub line: &'a mut [Word],
    /// The depth of the state to search below, which is at least 1. It becomes that of the goal.
    pub depth: usize,
    /// Whether a successor that is anywhere on the line is dropped. One that equals its parent's parent always is.
    pub avoids_ancestors: bool,
    /// The most that the moves to a state and its estimate may add up to.
    pub allowance: Cost,
    /// Lowered to the least such sum above the allowance. That of a state on the line may count.
    pub least_refused: Cost,
    /// Raised by the number of states whose moves were listed.
    pub expanded: u64,
    /// Raised by the number of their successors, other than their parents.
    pub generated: u64,
}

/// How a problem's own depth-first dive ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dived {
    Goal,
    Exhausted,
    Declined,
}
