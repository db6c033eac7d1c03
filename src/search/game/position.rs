//! Positions: whose turn it is, the line that leads to one, and the result that a line makes.

use super::GameRun;
use crate::limits::Halt;
use crate::search::store::packed;
use crate::search::{Choice, Cost, Game, Path, PathStep, Player, Position, Problem, Run, Solution, Successors, Word};

impl Position {
    /// Where a run begins. Outside a game, the players simply alternate.
    pub fn first<P: Problem + ?Sized>(run: &mut Run<P>) -> Result<Self, Halt> {
        let state = run.start()?;
        let unless_stated = run.options.from.as_ref().map_or(Player::Max, |from| from.player);
        let stated = run.problem.as_game().map_or(Ok(None), |game| game.to_move(&state))?;
        Ok(Self { player: stated.unwrap_or(unless_stated), state })
    }

    /// The position that a move leads to, and the move's cost.
    pub fn after(&self, problem: &mut dyn Problem, choice: Choice) -> Result<(Self, Cost), Halt> {
        let mut moves = Successors::new(self.state.len());
        problem.successors(&self.state, &mut moves)?;
        let successor = moves.get(choice.0);
        let player = problem
            .as_game()
            .map_or(Ok(self.player.other()), |game| next_player(game, successor.state, self.player))?;
        Ok((Self { state: successor.state.into(), player }, successor.cost))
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

/// The positions from the root to where a search stands, chained by their hashes.
pub struct Ancestors {
    width: usize,
    states: Vec<Word>,
    plies: Vec<Ply>,
    /// The last ply in each chain.
    chains: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
struct Ply {
    player: Player,
    hash: u64,
    earlier: Option<u32>,
}

impl Ancestors {
    pub fn new(width: usize) -> Self {
        Self { width, states: Vec::new(), plies: Vec::new(), chains: vec![None; 1024] }
    }

    /// The ply at which a position stands on the line, if it does.
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<u32> {
        let mut ply = self.chains[self.chain(key.hash)]?;
        while !(self.at(ply).player == key.player && packed::same(self.at(ply).state, key.state)) {
            ply = self.plies[ply as usize].earlier?;
        }
        Some(ply)
    }

    #[inline]
    pub fn push(&mut self, Key { state, player, hash }: Key) {
        packed::append(&mut self.states, state);
        self.plies.push(Ply { player, hash, earlier: None });
        let mut unlinked = self.plies.len() - 1..self.plies.len();
        if 4 * self.plies.len() > self.chains.len() {
            (self.chains, unlinked.start) = (vec![None; 4 * self.chains.len()], 0);
        }
        for ply in unlinked {
            let chain = self.chain(self.plies[ply].hash);
            self.plies[ply].earlier = self.chains[chain].replace(ply as u32);
        }
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some(Ply { hash, earlier, .. }) = self.plies.pop() {
            let chain = self.chain(hash);
            self.chains[chain] = earlier;
            self.states.truncate(self.plies.len() * self.width);
        }
    }

    pub fn clear(&mut self) {
        (0..self.plies.len()).for_each(|_| self.pop());
    }

    #[inline]
    pub fn last(&self) -> Key<'_> {
        self.at(self.plies.len() as u32 - 1)
    }

    #[inline]
    fn at(&self, ply: u32) -> Key<'_> {
        let Ply { player, hash, .. } = self.plies[ply as usize];
        Key { state: &self.states[ply as usize * self.width..][..self.width], player, hash }
    }

    #[inline]
    fn chain(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.chains.len() - 1)
    }
}
