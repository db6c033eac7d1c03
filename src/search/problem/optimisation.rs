//! What an optimisation has beyond its moves.

use super::{Choice, Cost, Problem, Successors, Word};
use crate::kind::Direction;
use crate::limits::Halt;
use crate::translate::network::Network;

/// A search for the state with the best objective. The last three methods only offer quicker ways to the same results.
pub trait Optimisation: Problem {
    /// The objective as the user wrote it.
    fn objective(&mut self, state: &[Word]) -> Result<Cost, Halt>;

    /// Which way the objective is to go.
    fn direction(&self) -> Direction;

    /// Whether only the [goals](Problem::is_goal) that the moves reach from the start are candidates.
    fn has_goals(&self) -> bool {
        false
    }

    /// A value that the objective is never below.
    fn floor(&self) -> Cost {
        Cost::NEG_INFINITY
    }

    /// The constraints and the objective as data, as far as some work can tell. Only a model's problem has them.
    #[doc(hidden)]
    fn network(&mut self, _allowance: u64) -> Result<Option<Network>, Halt> {
        Ok(None)
    }

    /// Without constraints, every value of the state variables is a candidate.
    fn constraints(&mut self) -> Option<&mut dyn Constraints> {
        None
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

    /// Draws one move by the bits of `random` from a state whose objective is `value`, and gives the objective after it. If that
    /// is no worse than `worst`, the move is made in place. A draw may miss and give `None`, though moves exist.
    fn try_move(&mut self, state: &mut [Word], _value: Cost, worst: Cost, random: u64) -> Result<Option<Cost>, Halt> {
        let mut moves = Successors::new(state.len());
        self.successors(state, &mut moves)?;
        let Some(index) = random.checked_rem(moves.len() as u64) else { return Ok(None) };
        let successor = moves.get(index as usize).state;
        let value = self.objective(successor)?;
        if !self.direction().prefers(worst, value) {
            state.copy_from_slice(successor);
        }
        Ok(Some(value))
    }
}

/// Tests of a state that was not made by a move.
pub trait Constraints {
    /// Whether the state meets the constraints.
    fn allows(&mut self, state: &[Word]) -> Result<bool, Halt>;

    /// How far the state is from meeting them: 0 if it does.
    fn violation(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(if self.allows(state)? { 0.0 } else { 1.0 })
    }
}

impl dyn Optimisation + '_ {
    /// Whether a state that the moves have reached is a candidate.
    #[inline]
    pub(crate) fn is_candidate(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(!self.has_goals() || self.is_goal(state)?)
    }

    /// The objective of such a candidate, negated if it is maximised.
    #[inline]
    pub(crate) fn loss_if_candidate(&mut self, state: &[Word]) -> Result<Option<Cost>, Halt> {
        self.is_candidate(state)?.then(|| Ok(self.direction().sign() * self.objective(state)?)).transpose()
    }

    /// Whether a state meets the constraints, if there are any.
    #[inline]
    pub fn is_feasible(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.constraints().map_or(Ok(true), |constraints| constraints.allows(state))
    }
}
