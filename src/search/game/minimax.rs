//! Minimax and alpha-beta (Knuth and Moore, 1975) as in the textbooks: depth first, left to right, the first of equal moves.
//! A chance node takes the mean of its outcomes, each of which is searched with a full window.

use std::ops::Range;

use super::null_window::NullWindowSearch;
use super::position::{CurrentLine, Key, next_player, report};
use super::principal_variation::PrincipalVariation;
use super::probe::UNLIMITED;
use super::{GameRun, evaluate};
use crate::limits::Halt;
use crate::platform::Instant;
use crate::search::chance::finite;
use crate::search::{
    Choice, Conclusion, Cost, Cut, Event, Game, Lotteries, Lottery, Move, Optimal, Player, Position, Successors, Word,
    chance_text,
};
use crate::value::Value;

pub fn minimax(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search(run, None, Opponent::Perfect)
}

pub fn expectimax(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search(run, None, Opponent::Random)
}

pub fn alphabeta(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search(run, FULL_WINDOW, Opponent::Perfect)
}

/// Alpha-beta at a rising depth, until a limit ends it or it sees the whole game.
pub fn deepening(run: &mut GameRun) -> Result<Conclusion, Halt> {
    search_from(run, Some(1), FULL_WINDOW, Opponent::Perfect)
}

const FULL_WINDOW: Window = Some((Cost::NEG_INFINITY, Cost::INFINITY));

/// How Min moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opponent {
    Perfect,
    Random,
}

/// Alpha-beta has α and β, and minimax has none.
type Window = Option<(Cost, Cost)>;

fn search(run: &mut GameRun, window: Window, opponent: Opponent) -> Result<Conclusion, Halt> {
    search_from(run, run.options.depth, window, opponent)
}

/// If the whole game is not done when most of the time is, the rest goes to searches of rising depth.
fn search_from(
    run: &mut GameRun,
    mut depth: Option<usize>,
    window: Window,
    opponent: Opponent,
) -> Result<Conclusion, Halt> {
    let root = Position::first(run)?;
    let can_estimate = depth.is_none() && run.problem.evaluation().is_some();
    let mut give_up_at = run.watch.time_left().filter(|_| can_estimate).map(|left| Instant::now() + left.mul_f64(0.75));
    let has_chance = run.problem.as_chance().is_some();
    loop {
        match Minimax::new(&root, depth, opponent, has_chance).run(run, &root, window, give_up_at.take())? {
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
    opponent: Opponent,
    has_chance: bool,
    /// How many of the frames are those of moves that chance has yet to decide.
    lotteries: usize,
    frames: Vec<Frame>,
    ancestors: CurrentLine,
    moves: Successors,
    met_horizon: bool,
    met_repeat: bool,
}

/// Who picks among the children of a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chooser {
    Player,
    /// The player's moves are equally likely.
    Random,
    /// The children are the outcomes of a move by the player, and each has its chance in place of a cost.
    Chance,
}

struct Frame {
    player: Player,
    chooser: Chooser,
    /// The moves with their outcomes, in a game with chance.
    lotteries: Option<Box<Lotteries>>,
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
    fn new(root: &Position, depth: Option<usize>, opponent: Opponent, has_chance: bool) -> Self {
        let ancestors = CurrentLine::new(root.state.len());
        let moves = Successors::new(root.state.len());
        Self {
            depth,
            opponent,
            has_chance,
            lotteries: 0,
            frames: Vec::new(),
            ancestors,
            moves,
            met_horizon: false,
            met_repeat: false,
        }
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
            let is_cut = match backed {
                Some(child) if call.chooser == Chooser::Player => call.back_up(child, run.options.cut),
                Some(child) => call.add_to_mean(child.value, &self.moves).map(|()| false)?,
                None => false,
            };
            backed = match (!is_cut).then(|| call.untried.next()).flatten() {
                Some(_) if call.lottery().is_some_and(|lottery| !lottery.is_certain()) => self.enter_lottery(run)?,
                Some(index) => {
                    state.copy_from_slice(self.moves.get(index).state);
                    let player = next_player(run.problem, &state, call.player)?;
                    let window = if call.chooser == Chooser::Player { call.window } else { window };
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
            let by = self.last_move(problem)?;
            let state = problem.describe(state)?;
            Ok(match self.chooser_for(player) {
                Chooser::Random => Event::Chance { depth, state, by },
                _ => Event::Enter { depth, state, by, player, window },
            })
        })?;
        let value = if run.problem.is_goal(state)? {
            run.problem.payoff(state, player)?
        } else if self.ancestors.find(Key::new(state, player)).is_some() {
            self.met_repeat = true;
            0.0
        } else if self.depth == Some(depth - self.lotteries) && run.problem.can_move(state)? {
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

    /// Opens a call for the outcomes of the move that is being tried.
    fn enter_lottery(&mut self, run: &mut GameRun) -> Result<Option<BackedUp>, Halt> {
        let depth = self.frames.len();
        run.emit(|problem| {
            let state = Value::str(self.last_move(problem)?.label.unwrap_or_else(|| "chance".into())).into();
            Ok(Event::Chance { depth, state, by: Move::default() })
        })?;
        let parent = &self.frames[depth - 1];
        let first_move = self.moves.len();
        parent.lottery().into_iter().flat_map(Lottery::outcomes).for_each(|(chance, to)| self.moves.push(chance, to));
        let untried = first_move..self.moves.len();
        run.stats.generated += untried.len() as u64 - 1;
        self.lotteries += 1;
        let chooser = Chooser::Chance;
        self.frames.push(Frame {
            player: parent.player,
            chooser,
            lotteries: None,
            window: None,
            first_move,
            untried,
            best: None,
        });
        Ok(None)
    }

    /// The move that is being tried. An outcome goes by its chance.
    fn last_move(&self, problem: &mut dyn Game) -> Result<Move, Halt> {
        match self.frames.last() {
            Some(parent) if parent.chooser == Chooser::Chance => {
                Ok(Move { label: Some(chance_text(parent.chance_of_last(&self.moves))), ..Move::default() })
            }
            Some(parent) => problem.describe_move(self.ancestors.last().state, parent.last_tried()),
            None => Ok(Move::default()),
        }
    }

    fn chooser_for(&self, player: Player) -> Chooser {
        if self.opponent == Opponent::Random && player == Player::Min { Chooser::Random } else { Chooser::Player }
    }

    /// Whether there is any move.
    fn open(&mut self, run: &mut GameRun, state: &[Word], player: Player, window: Window) -> Result<bool, Halt> {
        let first_move = self.moves.len();
        let lotteries = self.has_chance.then(|| Lotteries::of(run.problem, state).map(Box::new)).transpose()?;
        match &lotteries {
            Some(lotteries) => lotteries.append_likeliest(&mut self.moves),
            None => run.problem.successors(state, &mut self.moves)?,
        }
        let untried = first_move..self.moves.len();
        if untried.is_empty() {
            return Ok(false);
        }
        run.count_expansion()?;
        run.stats.generated += untried.len() as u64;
        run.stats.stored = run.stats.stored.max(untried.end as u64 + 1);
        self.ancestors.push(Key::new(state, player));
        let chooser = self.chooser_for(player);
        self.frames.push(Frame { player, chooser, lotteries, window, first_move, untried, best: None });
        Ok(true)
    }

    fn leave(&mut self, run: &mut GameRun) -> Result<Option<BackedUp>, Halt> {
        let depth = self.frames.len() - 1;
        let Frame { chooser, window, first_move, untried, best, .. } = self.frames.remove(depth);
        run.stats.pruned += untried.len() as u64;
        run.emit(|problem| {
            let pruned =
                untried.map(|index| problem.describe(self.moves.get(index).state)).collect::<Result<_, _>>()?;
            Ok(Event::Leave { depth, value: best.as_ref().map_or(0.0, |best| best.value), leaf: false, window, pruned })
        })?;
        self.moves.truncate(first_move);
        if chooser == Chooser::Chance {
            self.lotteries -= 1
        } else {
            self.ancestors.pop()
        }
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
        if self.met_repeat && (self.has_chance || self.opponent == Opponent::Random) {
            run.notes.push("a position that came again was taken for 0, though chance may lead on from it".into());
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

    fn lottery(&self) -> Option<Lottery<'_>> {
        self.lotteries.as_ref().map(|lotteries| lotteries.get(self.last_tried().0))
    }

    fn chance_of_last(&self, moves: &Successors) -> f64 {
        match self.chooser {
            Chooser::Chance => moves.get(self.untried.start - 1).cost,
            _ => 1.0 / (self.untried.end - self.first_move) as f64,
        }
    }

    /// The best line ends where chance takes over.
    fn add_to_mean(&mut self, value: Cost, moves: &Successors) -> Result<(), Halt> {
        let share = self.chance_of_last(moves) * finite(value)?;
        self.best.get_or_insert(BackedUp { value: 0.0, line: Vec::new() }).value += share;
        Ok(())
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
