//! What a graph of named states offers beyond the core of a [`Problem`].

use super::{Named, words};
use crate::kind::Direction;
use crate::limits::Halt;
use crate::search::*;

impl Reducible for Named {
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt> {
        let state = self.id(state)?;
        for (edge, cost) in self.moves.from(state) {
            out.push(cost, &edge.parts().flat_map(words).collect::<smallvec::SmallVec<[Word; 8]>>());
        }
        Ok(())
    }
}

impl Chance for Named {
    fn lotteries(&mut self, state: &[Word], out: &mut Lotteries) -> Result<(), Halt> {
        let state = self.id(state)?;
        for ((edge, cost), chances) in self.moves.from(state).zip(self.moves.chances_from(state)) {
            out.push(cost, chances.iter().copied().zip(edge.parts().map(words)));
        }
        Ok(())
    }
}

impl Reversible for Named {
    fn goals(&mut self) -> Result<Vec<State>, Halt> {
        let goals = self.formulas.graph.goals.iter().enumerate().filter(|(at, goal)| self.goals[&goal.state] == *at);
        Ok(goals.map(|(_, goal)| words(goal.state).into()).collect())
    }

    fn predecessors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let state = self.id(state)?;
        self.moves.to(state, &self.formulas.watch)?.for_each(|(edge, cost)| out.push(cost, &words(edge.from)));
        Ok(())
    }
}

impl Game for Named {
    fn payoff(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        let state = self.id(state)?;
        self.payoff.as_mut().map_or(Ok(0.0), |payoff| payoff.number(state, to_move, &self.formulas))
    }

    fn to_move(&mut self, state: &[Word]) -> Result<Option<Player>, Halt> {
        let state = self.id(state)?;
        Ok(self.is_max.as_ref().map(|is_max| if is_max[state.index()] { Player::Max } else { Player::Min }))
    }

    fn evaluation(&mut self) -> Option<&mut dyn StaticEvaluation> {
        if self.heuristic.is_some() { Some(self) } else { None }
    }
}

impl StaticEvaluation for Named {
    fn evaluate(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        let state = self.id(state)?;
        self.heuristic.as_mut().map_or(Ok(0.0), |heuristic| heuristic.number(state, to_move, &self.formulas))
    }
}

impl Optimisation for Named {
    fn objective(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        let state = self.id(state)?;
        self.objective.as_mut().expect("an optimisation has an objective").number(state, Player::Max, &self.formulas)
    }

    fn has_goals(&self) -> bool {
        !self.goals.is_empty()
    }

    fn direction(&self) -> Direction {
        self.formulas.graph.objective.as_ref().expect("an optimisation has an objective").0
    }
}
