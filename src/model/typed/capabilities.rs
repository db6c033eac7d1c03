//! What a typed problem offers beyond the core of a [`Problem`].

use super::Typed;
use crate::kind::Direction;
use crate::limits::Halt;
use crate::lower::Entry;
use crate::lower::arguments::{self, BoundsQuery, Chosen, RandomMove};
use crate::search::*;
use crate::translate::network::Network;

impl Reducible for Typed {
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt> {
        self.list(Entry::Reductions, state, 0.0, &mut out.words)
    }
}

impl Chance for Typed {
    fn lotteries(&mut self, state: &[Word], out: &mut Lotteries) -> Result<(), Halt> {
        self.list(Entry::Lotteries, state, 0.0, &mut out.moves.words)
    }
}

impl FusedSearch for Typed {
    fn estimated_successors(&mut self, state: &[Word], estimate: Cost, out: &mut Successors) -> Result<(), Halt> {
        self.list(Entry::EstimatedSuccessors, state, estimate, &mut out.words)
    }

    fn dive(&mut self, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt> {
        self.run_dive(estimate, dive)
    }
}

impl StateHeap for Typed {
    fn backtrack(&mut self, depth: usize) {
        self.context.lock_heap().backtrack(depth);
    }

    fn keep_states(&mut self) {
        self.context.lock_heap().end_trail();
    }

    /// Where there is a guess for every part, only the states that break one come here.
    fn is_seldom_used(&self) -> bool {
        const FEW_WORDS: usize = 1 << 17;
        !self.shape.as_guessed().has_pointers() && self.context.heap.words() < self.first_heap_words + FEW_WORDS
    }
}

impl Game for Typed {
    fn payoff(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        self.measure(Entry::Payoff, state, to_move)
    }

    fn to_move(&mut self, state: &[Word]) -> Result<Option<Player>, Halt> {
        if self.space.maximizer.is_none() {
            return Ok(None);
        }
        Ok(Some(if self.holds(Entry::MaxMoves, state)? { Player::Max } else { Player::Min }))
    }

    fn evaluation(&mut self) -> Option<&mut dyn StaticEvaluation> {
        if self.heuristic.is_some() { Some(self) } else { None }
    }

    fn can_move(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.holds(Entry::CanMove, state)
    }

    fn value_bounds(&mut self, state: &[Word]) -> Result<ValueBounds, Halt> {
        if self.has_chance {
            return Ok(ValueBounds::OPEN);
        }
        let mut best: [Cost; 2] = [0.0; 2];
        self.ask(Entry::ValueBounds, state, BoundsQuery { out: &raw mut best as Word, last_to_move: 0 }.into())?;
        Ok(ValueBounds { low: Player::Min.worth(best[1]), high: best[0] })
    }
}

impl StaticEvaluation for Typed {
    fn evaluate(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        self.measure(Entry::Estimate, state, to_move)
    }
}

impl Optimisation for Typed {
    fn objective(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        if self.space.objective.is_some() { self.measure(Entry::Objective, state, Player::Max) } else { Ok(0.0) }
    }

    fn direction(&self) -> Direction {
        self.space.objective.as_ref().map_or(Direction::Minimize, |&(direction, _)| direction)
    }

    fn has_goals(&self) -> bool {
        !self.space.goals.is_empty()
    }

    fn floor(&self) -> Cost {
        self.floor
    }

    fn network(&mut self, allowance: u64) -> Result<Option<Network>, Halt> {
        Ok(self.find_network(allowance)?)
    }

    fn constraints(&mut self) -> Option<&mut dyn Constraints> {
        if self.space.constraints.is_empty() { None } else { Some(self) }
    }

    fn price_moves(&mut self, state: &[Word], value: Cost, out: &mut Vec<Cost>) -> Result<(), Halt> {
        let mut prices = std::mem::take(&mut self.prices);
        self.list(Entry::MoveObjectives, state, value, &mut prices)?;
        out.extend(prices.drain(..).map(Cost::from_bits));
        self.prices = prices;
        Ok(())
    }

    fn apply(&mut self, state: &mut [Word], choice: Choice) -> Result<(), Halt> {
        self.admit_move(state, choice)?;
        self.change(Entry::Apply, state, Chosen { position: choice.0 as Word }.into()).map(drop)
    }

    fn try_move(&mut self, state: &mut [Word], value: Cost, worst: Cost, random: u64) -> Result<Option<Cost>, Halt> {
        self.admit(state)?;
        let mut price: Cost = 0.0;
        let trial = RandomMove {
            objective: value.to_bits(),
            worst: worst.to_bits(),
            rng: random,
            result: &raw mut price as Word,
        };
        let drew = self.change(Entry::TryMove, state, trial.into())?;
        Ok((drew != 0).then_some(price))
    }
}

impl Constraints for Typed {
    fn allows(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.holds(Entry::Allows, state)
    }

    fn violation(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.try_asking(Entry::Violation, state, arguments::NONE)?.map_or(Cost::INFINITY, Cost::from_bits))
    }
}
