//! Moves whose outcome chance picks.

use super::{Cost, Problem, Reduction, Reductions, Successors, Word};
use crate::limits::Halt;

/// A problem in which a move may have several outcomes. Its [`Problem::successors`] gives the likeliest of each move.
pub trait Chance {
    /// Appends the moves from a state, in order.
    fn lotteries(&mut self, state: &[Word], out: &mut Lotteries) -> Result<(), Halt>;
}

/// A list of moves, each with its outcomes.
#[derive(Clone, Debug)]
pub struct Lotteries {
    /// Each part is the bits of a chance, and then a state.
    pub(crate) moves: Reductions,
}

/// One move. The chances of its outcomes add up to 1.
#[derive(Clone, Copy, Debug)]
pub struct Lottery<'a>(Reduction<'a>);

/// A chance to three digits, as tables and pictures show it.
pub(crate) fn chance_text(chance: f64) -> String {
    format!("{chance:.2e}").parse().unwrap_or(chance).to_string()
}

impl Lotteries {
    /// An empty list, for states of `width` words.
    pub fn new(width: usize) -> Self {
        Self { moves: Reductions::new(1 + width) }
    }

    /// The moves from a state of any problem. Without chance, each has one outcome.
    pub fn of(problem: &mut dyn Problem, state: &[Word]) -> Result<Self, Halt> {
        let mut lotteries = Self::new(state.len());
        lotteries.list(problem, state).map(|()| lotteries)
    }

    /// Replaces the list with the moves from a state.
    pub(crate) fn list(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<(), Halt> {
        self.moves.clear();
        if let Some(chance) = problem.as_chance() {
            return chance.lotteries(state, self);
        }
        let mut moves = Successors::new(state.len());
        problem.successors(state, &mut moves)?;
        moves.iter().for_each(|successor| self.push(successor.cost, [(1.0, successor.state)]));
        Ok(())
    }

    /// Appends a move, given each outcome's chance and state.
    pub fn push(&mut self, cost: Cost, outcomes: impl IntoIterator<Item = (f64, impl AsRef<[Word]>)>) {
        let mut words = Vec::new();
        for (chance, state) in outcomes {
            words.push(chance.to_bits());
            words.extend_from_slice(state.as_ref());
        }
        self.moves.push(cost, &words);
    }

    /// The moves, in the order in which they were appended.
    pub fn iter(&self) -> impl Iterator<Item = Lottery<'_>> {
        self.moves.iter().map(Lottery)
    }

    /// The move at a position. It panics if there is none.
    pub fn get(&self, index: usize) -> Lottery<'_> {
        self.iter().nth(index).expect("the position is that of a move")
    }

    /// Appends the likeliest outcome of each move; of equal ones, the first.
    pub fn append_likeliest(&self, out: &mut Successors) {
        for lottery in self.iter() {
            let likeliest = lottery.outcomes().reduce(|best, next| if next.0 > best.0 { next } else { best });
            likeliest.into_iter().for_each(|(_, state)| out.push(lottery.cost(), state));
        }
    }

    /// Appends each move as a reduction to its outcomes.
    pub(crate) fn append_parts(&self, out: &mut Reductions) {
        for lottery in self.iter() {
            out.push(lottery.cost(), &lottery.outcomes().flat_map(|(_, state)| state).copied().collect::<Vec<_>>());
        }
    }
}

impl<'a> Lottery<'a> {
    /// What the move costs, whatever comes of it.
    pub fn cost(self) -> Cost {
        self.0.cost
    }

    /// The chance and the state of each outcome that can happen.
    #[inline]
    pub fn outcomes(self) -> impl Iterator<Item = (f64, &'a [Word])> + Clone {
        self.0.states().map(|part| (f64::from_bits(part[0]), &part[1..])).filter(|&(chance, _)| chance > 0.0)
    }

    /// The position and the state of the outcome that a number from 0 to 1 picks.
    pub fn pick(self, mut drawn: f64) -> (usize, &'a [Word]) {
        let reached = self.outcomes().enumerate().take_while(|&(_, (chance, _))| {
            drawn -= chance;
            drawn + chance >= 0.0
        });
        reached
            .last()
            .or(self.outcomes().enumerate().next())
            .map(|(at, (_, state))| (at, state))
            .expect("a move has an outcome")
    }

    /// Whether it has just one outcome.
    pub fn is_certain(self) -> bool {
        self.outcomes().nth(1).is_none()
    }
}
