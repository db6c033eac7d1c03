//! Positions: whose turn it is, the line that leads to one, and the result that a line makes.

use crate::limits::Halt;
use crate::search::store::Line;
use crate::search::{Choice, Cost, Path, PathStep, Player, Position, Problem, Run, Solution, Successors, Word};

impl Position {
    pub fn first(run: &mut Run) -> Result<Self, Halt> {
        let state = run.start()?;
        let unless_stated = run.options.from.as_ref().map_or(Player::Max, |from| from.player);
        Ok(Self { player: run.problem.to_move(&state)?.unwrap_or(unless_stated), state })
    }

    /// The position that a move leads to, and the move's cost.
    pub fn after(&self, problem: &mut dyn Problem, choice: Choice) -> Result<(Self, Cost), Halt> {
        let mut moves = Successors::new(self.state.len());
        problem.successors(&self.state, &mut moves)?;
        let successor = moves.get(choice.0);
        let player = next_player(problem, successor.state, self.player)?;
        Ok((Self { state: successor.state.into(), player }, successor.cost))
    }
}

/// Whose turn it is in a state that `mover` has just moved to.
#[inline]
pub fn next_player(problem: &mut dyn Problem, state: &[Word], mover: Player) -> Result<Player, Halt> {
    Ok(problem.to_move(state)?.unwrap_or(mover.other()))
}

/// Makes a value and the moves that lead to it the result.
pub fn report(run: &mut Run, root: &Position, value: Cost, choices: &[Choice]) -> Result<(), Halt> {
    let (mut position, mut steps) = (root.clone(), Vec::new());
    for &by in choices {
        let cost;
        (position, cost) = position.after(run.problem, by)?;
        steps.push(PathStep { by, cost, state: position.state.clone() });
    }
    run.solutions = vec![Solution::Play { value: value + 0.0, line: Path { start: root.state.clone(), steps } }];
    Ok(())
}

/// The positions from the root to where a search stands.
pub struct Ancestors {
    /// The states in which each player is to move.
    lines: [Line; 2],
    /// For each ply, the player and the place in that player's line.
    plies: Vec<(Player, usize)>,
}

impl Ancestors {
    pub fn new(width: usize) -> Self {
        Self { lines: [Line::new(width), Line::new(width)], plies: Vec::new() }
    }

    /// The ply at which a position stands on the line, if it does.
    #[inline]
    pub fn find(&self, state: &[Word], player: Player) -> Option<usize> {
        let line = &self.lines[player as usize];
        let is_it = |&(other, place): &(Player, usize)| other == player && line.get(place) == state;
        line.contains(state).then(|| self.plies.iter().rposition(is_it))?
    }

    #[inline]
    pub fn push(&mut self, state: &[Word], player: Player) {
        let line = &mut self.lines[player as usize];
        self.plies.push((player, line.len()));
        line.push(state);
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some((player, place)) = self.plies.pop() {
            self.lines[player as usize].truncate(place);
        }
    }

    #[inline]
    pub fn last(&self) -> &[Word] {
        let (player, place) = self.plies[self.plies.len() - 1];
        self.lines[player as usize].get(place)
    }
}
