//! Minimax and alpha-beta (Knuth and Moore, 1975) as in the textbooks: depth first, left to right, the first of equal moves.

use std::ops::Range;

use super::null_window::NullWindowSearch;
use super::position::{CurrentLine, Key, next_player, report};
use super::principal_variation::PrincipalVariation;
use super::probe::UNLIMITED;
use super::{GameRun, evaluate};
use crate::limits::Halt;
use crate::platform::Instant;
use crate::search::{Choice, Conclusion, Cost, Cut, Event, Move, Optimal, Player, Position, Successors, Word};

pub fn minimax(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search(run, None)
}

pub fn alphabeta(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search(run, Some((Cost::NEG_INFINITY, Cost::INFINITY)))
}

/// Alpha-beta has α and β, and minimax has none.
type Window = Option<(Cost, Cost)>;

/// If the whole game is not done when most of the time is, the rest goes to searches of rising depth.
fn search(run: &mut GameRun, window: Window) -> Result<Conclusion, Halt> {
    let root = Position::first(run)?;
    let can_estimate = run.options.depth.is_none() && run.problem.evaluation().is_some();
    let mut give_up_at = run.watch.time_left().filter(|_| can_estimate).map(|left| Instant::now() + left.mul_f64(0.75));
    let mut depth = run.options.depth;
    loop {
        match Minimax::new(&root, depth).run(run, &root, window, give_up_at.take())? {
            Some(optimal) if optimal == Optimal::Yes || depth == run.options.depth => {
                return Ok(Conclusion::Solved(optimal));
            }
            _ => depth = Some(depth.map_or(1, |depth| depth + 1)),
        }
        run.emit(|_| Ok(Event::Round { limit: "depth", value: depth.unwrap_or(0) as Cost }))?;
    }
}

struct Minimax {
    depth: Option<usize>,
    frames: Vec<Frame>,
    ancestors: CurrentLine,
    moves: Successors,
    met_horizon: bool,
    met_repeat: bool,
}

struct Frame {
    player: Player,
    window: Window,
    first_move: usize,
    untried: Range<usize>,
    best: Option<BackedUp>,
}

/// A value, and the moves that lead to it, the last first.
struct BackedUp {
    value: Cost,
    line: Vec<Choice>,
}

impl Minimax {
    fn new(root: &Position, depth: Option<usize>) -> Self {
        let ancestors = CurrentLine::new(root.state.len());
        let moves = Successors::new(root.state.len());
        Self { depth, frames: Vec::new(), ancestors, moves, met_horizon: false, met_repeat: false }
    }

    fn run(
        mut self,
        run: &mut GameRun,
        root: &Position,
        window: Window,
        until: Option<Instant>,
    ) -> Result<Option<Optimal>, Halt> {
        let mut state = root.state.clone();
        let mut backed = self.enter(run, &state, root.player, window)?;
        while let Some(call) = self.frames.last_mut() {
            if run.stats.expanded.is_multiple_of(256) && until.is_some_and(|until| until < Instant::now()) {
                return Ok(None);
            }
            let is_cut = backed.is_some_and(|child| call.back_up(child, run.options.cut));
            backed = match (!is_cut).then(|| call.untried.next()).flatten() {
                Some(index) => {
                    state.copy_from_slice(self.moves.get(index).state);
                    let player = next_player(run.problem, &state, call.player)?;
                    let window = call.window;
                    self.enter(run, &state, player, window)?
                }
                None => self.leave(run)?,
            };
        }
        backed.map(|backed| self.conclude(run, root, backed)).transpose()
    }

    /// Scores a leaf, or opens a call.
    fn enter(
        &mut self,
        run: &mut GameRun,
        state: &[Word],
        player: Player,
        window: Window,
    ) -> Result<Option<BackedUp>, Halt> {
        let depth = self.frames.len();
        run.emit(|problem| {
            let by = match self.frames.last() {
                Some(parent) => problem.describe_move(self.ancestors.last().state, parent.last_tried())?,
                None => Move::default(),
            };
            Ok(Event::Enter { depth, state: problem.describe(state)?, by, player, window })
        })?;
        let value = if run.problem.is_goal(state)? {
            run.problem.payoff(state, player)?
        } else if self.ancestors.find(Key::new(state, player)).is_some() {
            self.met_repeat = true;
            0.0
        } else if self.depth == Some(depth) && run.problem.can_move(state)? {
            self.met_horizon = true;
            evaluate(run.problem, state, player)?
        } else if self.open(run, state, player, window)? {
            return Ok(None);
        } else {
            run.problem.payoff(state, player)?
        };
        run.emit(|_| Ok(Event::Leave { depth, value, leaf: true, window, pruned: Vec::new() }))?;
        Ok(Some(BackedUp { value, line: Vec::new() }))
    }

    /// Whether there is any move.
    fn open(&mut self, run: &mut GameRun, state: &[Word], player: Player, window: Window) -> Result<bool, Halt> {
        let first_move = self.moves.len();
        run.problem.successors(state, &mut self.moves)?;
        let untried = first_move..self.moves.len();
        if untried.is_empty() {
            return Ok(false);
        }
        run.count_expansion()?;
        run.stats.generated += untried.len() as u64;
        run.stats.stored = run.stats.stored.max(untried.end as u64 + 1);
        self.ancestors.push(Key::new(state, player));
        self.frames.push(Frame { player, window, first_move, untried, best: None });
        Ok(true)
    }

    fn leave(&mut self, run: &mut GameRun) -> Result<Option<BackedUp>, Halt> {
        let depth = self.frames.len() - 1;
        let Frame { window, first_move, untried, best, .. } = self.frames.remove(depth);
        run.stats.pruned += untried.len() as u64;
        run.emit(|problem| {
            let pruned =
                untried.map(|index| problem.describe(self.moves.get(index).state)).collect::<Result<_, _>>()?;
            Ok(Event::Leave { depth, value: best.as_ref().map_or(0.0, |best| best.value), leaf: false, window, pruned })
        })?;
        self.moves.truncate(first_move);
        self.ancestors.pop();
        Ok(best)
    }

    fn conclude(
        &self,
        run: &mut GameRun,
        root: &Position,
        BackedUp { value, mut line }: BackedUp,
    ) -> Result<Optimal, Halt> {
        line.reverse();
        report(run, root, value, &line)?;
        if self.met_horizon {
            return Ok(Optimal::Unknown);
        }
        if self.met_repeat && value != 0.0 {
            // The leftmost winning move may be a step of a circle that the winner would then follow for ever.
            let prober = &mut NullWindowSearch::new(run)?;
            prober.met_repeat = true;
            PrincipalVariation { value, depth: UNLIMITED, is_exact: true }.report(run, prober, root, None)?;
        }
        Ok(Optimal::Yes)
    }
}

impl Frame {
    fn last_tried(&self) -> Choice {
        Choice(self.untried.start - 1 - self.first_move)
    }

    /// Takes in the value of the move last tried, and says whether it cuts off the others.
    fn back_up(&mut self, mut child: BackedUp, cut: Option<Cut>) -> bool {
        let player = self.player;
        let value = child.value;
        if self.best.as_ref().is_none_or(|best| player.worth(value) > player.worth(best.value)) {
            child.line.push(self.last_tried());
            self.best = Some(child);
        }
        let Some((alpha, beta)) = &mut self.window else { return false };
        match player {
            Player::Max => *alpha = alpha.max(value),
            Player::Min => *beta = beta.min(value),
        }
        if cut == Some(Cut::Strict) { alpha > beta } else { alpha >= beta }
    }
}
