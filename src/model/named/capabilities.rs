//! What a graph of named states offers beyond the core of a [`Problem`].

use super::{Named, id, words};
use crate::kind::Direction;
use crate::limits::Halt;
use crate::search::*;

impl Reducible for Named {
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt> {
        for (edge, cost) in self.moves.from(id(state)) {
            out.push(cost, &edge.parts().flat_map(words).collect::<smallvec::SmallVec<[Word; 8]>>());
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
        self.moves.to(id(state), &self.formulas.watch)?.for_each(|(edge, cost)| out.push(cost, &words(edge.from)));
        Ok(())
    }
}

impl Game for Named {
    fn payoff(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        self.payoff.as_mut().map_or(Ok(0.0), |payoff| payoff.number(id(state), to_move, &self.formulas))
    }

    fn to_move(&mut self, state: &[Word]) -> Result<Option<Player>, Halt> {
        Ok(self.is_max.as_ref().map(|is_max| if is_max[id(state).index()] { Player::Max } else { Player::Min }))
    }

    fn evaluation(&mut self) -> Option<&mut dyn StaticEvaluation> {
        if self.heuristic.is_some() { Some(self) } else { None }
    }
}

impl StaticEvaluation for Named {
    fn evaluate(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        self.heuristic.as_mut().map_or(Ok(0.0), |heuristic| heuristic.number(id(state), to_move, &self.formulas))
    }
}

impl Optimisation for Named {
    fn objective(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        self.objective.as_mut().map_or(Ok(0.0), |objective| objective.number(id(state), Player::Max, &self.formulas))
    }

    fn direction(&self) -> Direction {
        self.formulas.graph.objective.as_ref().map(|(direction, _)| *direction).unwrap_or_default()
    }
}
