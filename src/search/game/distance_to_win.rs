//! Chooses among the moves of a decided game: the winner's quickest, and the loser's slowest.
//!
//! Distances are found by iterative deepening, in a search that counts only forced wins. It has a budget of positions,
//! so in a large game it tells apart only the ends that are near.

use super::GameRun;
use super::null_window::{Horizon, NullWindowSearch};
use super::position::next_player;
use super::probe::{Probe, UNLIMITED};
use crate::limits::Halt;
use crate::search::{Choice, Cost, Player, Position, Successors};

pub struct DistanceToWin {
    forced_wins: NullWindowSearch,
    /// The value of the game, which is not 0.
    value: Cost,
    /// The expansions that are left for the rest of the line.
    budget: u64,
    /// Where positions repeat, only the fewest moves to a win are sure to make progress, so the winner has no budget.
    pub positions_repeat: bool,
}

impl DistanceToWin {
    /// The budget is a few milliseconds of work, or an eighth of what solving the game took.
    pub fn new(run: &mut GameRun, value: Cost, positions_repeat: bool) -> Result<Self, Halt> {
        const LEAST_BUDGET: u64 = 20_000;
        let budget = LEAST_BUDGET.max(run.stats.expanded / 8);
        let mut forced_wins = NullWindowSearch::new(run)?;
        forced_wins.horizon = Horizon::Blind;
        Ok(Self { forced_wins, value, budget, positions_repeat })
    }

    /// The first move of the shortest forced win, if the budget allows it to be found. Among equals it is `known`.
    pub fn quickest(
        &mut self,
        run: &mut GameRun,
        at: &Position,
        known: Option<Choice>,
    ) -> Result<Option<Choice>, Halt> {
        if self.positions_repeat {
            return self.shortest_win(run, at, known, u64::MAX);
        }
        self.on_budget(run, |distances, run, until| distances.shortest_win(run, at, known, until))
    }

    fn shortest_win(
        &mut self,
        run: &mut GameRun,
        at: &Position,
        known: Option<Choice>,
        until: u64,
    ) -> Result<Option<Choice>, Halt> {
        for depth in 1..UNLIMITED {
            match (self.forced_win(run, at, depth, until)?, known) {
                (Forced::Win(choice), Some(known)) if choice != Some(known) => {
                    let (after, _) = at.after(run.problem, known)?;
                    let is_as_quick = matches!(self.forced_win(run, &after, depth - 1, until)?, Forced::Win(_));
                    return Ok(if is_as_quick { Some(known) } else { choice });
                }
                (Forced::Win(choice), _) => return Ok(choice),
                (Forced::NoWin, _) => {}
                (Forced::Unknown, _) => break,
            }
        }
        Ok(known)
    }

    /// The move that puts off the loss longest, among those that `exact` shows to lose no more than the value. Among
    /// equals it is `known`, which is such a move.
    pub fn slowest(
        &mut self,
        run: &mut GameRun,
        exact: &mut NullWindowSearch,
        at: &Position,
        known: Choice,
    ) -> Result<Choice, Halt> {
        let mut moves = self.on_budget(run, |distances, run, until| distances.survivals(run, at, until))?;
        moves.sort_by_key(|survival| (std::cmp::Reverse(survival.plies), survival.choice != known));
        // A probe expands its root whatever its budget, and the node limit must not take away a proved value.
        if run.nodes_left() == Some(0) {
            return Ok(known);
        }
        for Survival { choice, after, .. } in moves.into_iter().take_while(|survival| survival.choice != known) {
            let probe = Probe::securing(at.player, self.value, UNLIMITED);
            let verdict = self
                .on_budget(run, |_, run, most_expanded| exact.probe(run, &after, Probe { most_expanded, ..probe }))?;
            if verdict.is_some_and(|verdict| probe.winner(verdict.value) == at.player) {
                return Ok(choice);
            }
        }
        Ok(known)
    }

    /// Deepens below every move that has not lost yet, until at most one is left or the budget is spent.
    fn survivals(&mut self, run: &mut GameRun, at: &Position, until: u64) -> Result<Vec<Survival>, Halt> {
        let mut successors = Successors::new(at.state.len());
        run.problem.successors(&at.state, &mut successors)?;
        let mut moves = Vec::new();
        for (index, successor) in successors.iter().enumerate() {
            let player = next_player(run.problem, successor.state, at.player)?;
            let after = Position { state: successor.state.into(), player };
            moves.push(Survival { choice: Choice(index), after, plies: UNLIMITED });
        }
        for depth in 0..UNLIMITED {
            if moves.iter().filter(|survival| survival.plies == UNLIMITED).count() <= 1 {
                break;
            }
            for survival in moves.iter_mut().filter(|survival| survival.plies == UNLIMITED) {
                match self.forced_win(run, &survival.after, depth, until)? {
                    Forced::Win(_) => survival.plies = depth,
                    Forced::NoWin => {}
                    Forced::Unknown => return Ok(moves),
                }
            }
        }
        Ok(moves)
    }

    fn forced_win(&mut self, run: &mut GameRun, at: &Position, depth: u32, until: u64) -> Result<Forced, Halt> {
        if run.stats.expanded >= until {
            return Ok(Forced::Unknown);
        }
        let winner = if self.value > 0.0 { Player::Max } else { Player::Min };
        let probe = Probe { most_expanded: until, ..Probe::securing(winner, self.value, depth) };
        Ok(match self.forced_wins.probe(run, at, probe)? {
            Some(verdict) if probe.winner(verdict.value) == winner => Forced::Win(verdict.choice),
            Some(_) => Forced::NoWin,
            None => Forced::Unknown,
        })
    }

    /// Tells `work` the count of expansions at which it must stop. It may take half of what is left, so the first move,
    /// which is the one that is played, gets most. It proves nothing, so it is left out of the statistics.
    fn on_budget<T>(
        &mut self,
        run: &mut GameRun,
        work: impl FnOnce(&mut Self, &mut GameRun, u64) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let before = run.stats.clone();
        let share = self.budget.min(run.nodes_left().unwrap_or(u64::MAX)) / 2;
        let result = work(self, run, before.expanded + share);
        self.budget = self.budget.saturating_sub(run.stats.expanded - before.expanded);
        run.stats = before;
        result
    }
}

/// A move of the loser, and how many plies the winner needs after it; [`UNLIMITED`] if that was not found.
struct Survival {
    choice: Choice,
    after: Position,
    plies: u32,
}

enum Forced {
    /// It comes with the mover's move, unless the game is over.
    Win(Option<Choice>),
    NoWin,
    Unknown,
}
