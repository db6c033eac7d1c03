//! Positions: whose turn it is, the line that leads to one, and the result that a line makes.

use super::GameRun;
use crate::limits::Halt;
use crate::search::store::{Label, PathSet, packed};
use crate::search::{Choice, Cost, Game, Path, PathStep, Player, Position, Problem, Run, Solution, Successors, Word};

impl Position {
    /// Where a run begins. Outside a game, the players simply alternate.
    pub fn first<P: Problem + ?Sized>(run: &mut Run<P>) -> Result<Self, Halt> {
        let state = run.start()?;
        let unless_stated = run.options.from.as_ref().map_or(Player::Max, |from| from.player);
        let stated = run.problem.as_game().map_or(Ok(None), |game| game.to_move(&state))?;
        Ok(Self { player: stated.unwrap_or(unless_stated), state })
    }

    /// The position that a move leads to, or is likeliest to, and the move's cost.
    pub fn after(&self, problem: &mut dyn Problem, choice: Choice) -> Result<(Self, Cost), Halt> {
        let mut moves = Successors::new(self.state.len());
        problem.successors(&self.state, &mut moves)?;
        let successor = moves.get(choice.0);
        Ok((self.moved_to(problem, successor.state)?, successor.cost))
    }

    /// The position once the player has moved to a state.
    pub fn moved_to(&self, problem: &mut dyn Problem, state: &[Word]) -> Result<Self, Halt> {
        let player = problem.as_game().map_or(Ok(self.player.other()), |game| next_player(game, state, self.player))?;
        Ok(Self { state: state.into(), player })
    }
}

/// Whose turn it is in a state that `mover` has just moved to.
#[inline]
pub fn next_player(problem: &mut dyn Game, state: &[Word], mover: Player) -> Result<Player, Halt> {
    Ok(problem.to_move(state)?.unwrap_or(mover.other()))
}

/// Makes a value and the moves that lead to it the result.
pub fn report(run: &mut GameRun, root: &Position, value: Cost, choices: &[Choice]) -> Result<(), Halt> {
    let mut position = root.clone();
    let mut steps = Vec::new();
    for &by in choices {
        let cost;
        (position, cost) = position.after(run.problem, by)?;
        steps.push(PathStep { by, cost, state: position.state.clone() });
    }
    run.solutions = vec![Solution::Play { value: value + 0.0, line: Path { start: root.state.clone(), steps } }];
    Ok(())
}

/// A position with its hash, which is worked out once for all the places where it is looked up.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub state: &'a [Word],
    pub player: Player,
    pub hash: u64,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(state: &'a [Word], player: Player) -> Self {
        Self { state, player, hash: packed::hash(state).rotate_left(player as u32) }
    }
}

/// The positions from the root to where a search stands.
pub struct CurrentLine(PathSet<Turn>);

/// The rest of a [`Key`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Turn {
    player: Player,
    hash: u64,
}

impl Label for Turn {
    const UNUSED: Self = Self { player: Player::Max, hash: 0 };

    #[inline(always)]
    fn hash(self, _: &[Word]) -> u64 {
        self.hash
    }
}

impl CurrentLine {
    pub fn new(width: usize) -> Self {
        Self(PathSet::new(width))
    }

    /// The first ply at which a position stands on the line, if it does.
    #[inline(always)]
    pub fn find(&self, Key { state, player, hash }: Key) -> Option<u32> {
        self.0.depth_of(state, Turn { player, hash }).map(|ply| ply as u32)
    }

    #[inline]
    pub fn push(&mut self, Key { state, player, hash }: Key) {
        if !self.0.insert(state, Turn { player, hash }) {
            self.0.push_unindexed(state, Turn { player, hash });
        }
    }

    #[inline]
    pub fn pop(&mut self) {
        self.0.truncate(self.0.len() - 1);
    }

    pub fn clear(&mut self) {
        self.0.truncate(0);
    }

    #[inline]
    pub fn last(&self) -> Key<'_> {
        let ply = self.0.len() - 1;
        let Turn { player, hash } = self.0.label(ply);
        Key { state: self.0.get(ply), player, hash }
    }
}
