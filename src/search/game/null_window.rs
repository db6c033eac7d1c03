//! Null-window alpha-beta search, which asks whether a position is worth at least so much.
//!
//! One winning move settles a position. So before any move is searched, all are looked at, in case one ends the game or
//! is in the table already (enhanced transposition cut-offs). The rest are tried in order: the table's move, then by the
//! evaluation or by the history heuristic (Schaeffer, 1989).

use super::position::{CurrentLine, Key, next_player};
use super::probe::{Basis, Probe, UNLIMITED, Verdict, below};
use super::transposition_table::{TableEntry, TranspositionTable};
use super::{GameRun, evaluate};
use crate::limits::Halt;
use crate::search::store::packed;
use crate::search::{Choice, Cost, Player, Position, State, Successors, Word};

pub struct NullWindowSearch {
    pub met_repeat: bool,
    pub horizon: Horizon,
    has_evaluation: bool,
    probe: Probe,
    table: TranspositionTable,
    /// For each kind of move, how well it has done.
    history: Vec<i32>,
    frames: Vec<Frame>,
    ancestors: CurrentLine,
    moves: Successors,
    /// The moves that a glance did not settle, of all open frames.
    candidates: Vec<Candidate>,
    state: State,
}

/// What a position at the depth limit is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Horizon {
    Estimated,
    /// 0, and a repeat is a position like another: only forced wins are looked for.
    Blind,
    /// It is lost for this player, who then secures only what is sure.
    Against(Player),
}

struct Frame {
    player: Player,
    depth: u32,
    first_move: usize,
    first_candidate: usize,
    /// The candidates before this have been tried.
    next: usize,
    best: Verdict,
    expanded_before: u64,
}

#[derive(Clone, Copy)]
struct Candidate {
    priority: Cost,
    hash: u64,
    choice: u32,
    /// Its place in the history.
    kind: u16,
    player: Player,
}

const HISTORY_BITS: u32 = 13;

impl NullWindowSearch {
    pub fn new(run: &mut GameRun) -> Result<Self, Halt> {
        let width = run.problem.facts().width;
        Ok(Self {
            met_repeat: false,
            horizon: Horizon::Estimated,
            has_evaluation: run.problem.evaluation().is_some(),
            probe: Probe::securing(Player::Max, 0.0, 0),
            table: TranspositionTable::new(width, run.options.depth.is_some(), run.watch)?,
            history: vec![0; 2 << HISTORY_BITS],
            frames: Vec::new(),
            ancestors: CurrentLine::new(width),
            moves: Successors::new(width),
            candidates: Vec::new(),
            state: vec![0; width].into(),
        })
    }

    /// Gives `None` if it gave up. What it showed on the way stays in the table.
    pub fn probe(&mut self, run: &mut GameRun, root: &Position, probe: Probe) -> Result<Option<Verdict>, Halt> {
        self.probe = probe;
        self.frames.clear();
        self.ancestors.clear();
        self.moves.clear();
        self.candidates.clear();
        self.state.copy_from_slice(&root.state);
        let mut verdict = match run.problem.is_goal(&root.state)? {
            true => Some(Verdict::leaf(run.problem.payoff(&root.state, root.player)?, Basis::Sure)),
            false => self.open(run, (root.player, Key::new(&root.state, root.player).hash), probe.depth)?,
        };
        while let Some(call) = self.frames.last_mut() {
            if let Some(verdict) = verdict {
                call.take_in(verdict, self.candidates[call.next - 1].choice, probe);
            }
            verdict = if call.is_won(probe) || call.next == self.candidates.len() {
                Some(self.close(run))
            } else if run.stats.expanded < probe.most_expanded && self.frames.len() < probe.most_plies {
                self.try_next(run)?
            } else {
                return Ok(None);
            };
        }
        run.stats.stored = run.stats.stored.max(self.table.len() as u64);
        Ok(verdict)
    }

    fn try_next(&mut self, run: &mut GameRun) -> Result<Option<Verdict>, Halt> {
        let Some(call) = self.frames.last_mut() else { return Ok(None) };
        let untried = &mut self.candidates[call.next..];
        let best = (1..untried.len())
            .fold(0, |best, at| if untried[at].priority > untried[best].priority { at } else { best });
        (0..best).rev().for_each(|at| untried.swap(at, at + 1));
        let Candidate { hash, choice, player, .. } = untried[0];
        let depth = below(call.depth);
        call.next += 1;
        packed::copy(&mut self.state, self.moves.get(call.first_move + choice as usize).state);
        let key = Key { state: &self.state, player, hash };
        let known = match depth {
            0 if run.problem.is_goal(key.state)? => {
                Some(Verdict::leaf(run.problem.payoff(key.state, player)?, Basis::Sure))
            }
            0 => self.repeat(key),
            // The search of an earlier move may have passed through this one's position.
            _ if call.next > call.first_candidate + 1 => self.recall(key, depth),
            _ => None,
        };
        self.met_repeat |= known.is_some_and(Verdict::is_repeat);
        if known.is_some() { Ok(known) } else { self.open(run, (player, hash), depth) }
    }

    #[inline(always)]
    fn repeat(&self, key: Key) -> Option<Verdict> {
        self.ancestors
            .find(key)
            .filter(|_| self.horizon != Horizon::Blind)
            .map(|ply| Verdict::leaf(0.0, Basis::Repeat(ply)))
    }

    /// A sure claim counts if its proof fits in the depth. Under `--depth`, another counts only at its own depth, so
    /// that the value is that of minimax.
    #[inline(always)]
    fn recall(&self, key: Key, depth: u32) -> Option<Verdict> {
        let settles = |claim: TableEntry| {
            let fits = if claim.is_sure { claim.depth < depth } else { claim.depth > depth && !self.table.by_depth };
            let is_trusted = claim.is_sure || self.horizon != Horizon::Against(claim.winner);
            (fits || claim.depth == depth) && is_trusted && self.probe.winner(claim.value) == claim.winner
        };
        let claim = self.table.find(key, depth, settles)?;
        Some(Verdict::leaf(claim.value, if claim.is_sure { Basis::Sure } else { Basis::Horizon }))
    }

    /// Opens a call for `self.state`, unless it has no move or lies on the horizon.
    fn open(&mut self, run: &mut GameRun, (player, hash): (Player, u64), depth: u32) -> Result<Option<Verdict>, Halt> {
        if depth == 0 && run.problem.can_move(&self.state)? {
            let value = match self.horizon {
                Horizon::Estimated => evaluate(run.problem, &self.state, player)?,
                Horizon::Blind => 0.0,
                Horizon::Against(loser) => loser.worth(Cost::NEG_INFINITY),
            };
            return Ok(Some(Verdict::leaf(value, Basis::Horizon)));
        }
        let first_move = self.moves.len();
        let first_candidate = self.candidates.len();
        run.count_expansion()?;
        run.problem.successors(&self.state, &mut self.moves)?;
        let count = self.moves.len() - first_move;
        if count == 0 {
            return Ok(Some(Verdict::leaf(run.problem.payoff(&self.state, player)?, Basis::Sure)));
        }
        run.stats.generated += count as u64;
        self.ancestors.push(Key { state: &self.state, player, hash });
        let best = Verdict::leaf(player.worth(Cost::NEG_INFINITY), Basis::Sure);
        let expanded_before = run.stats.expanded - 1;
        let mut call =
            Frame { player, depth, first_move, first_candidate, next: first_candidate, best, expanded_before };
        self.take_endings(run, &mut call, count as u32)?;
        if depth > 1 && !call.is_won(self.probe) {
            self.take_known(&mut call);
        }
        if !call.is_won(self.probe) {
            self.rank(run, &call);
        }
        self.frames.push(call);
        Ok(None)
    }

    /// A heuristic need not keep within the payoffs, and the value under `--depth` must be that of minimax.
    fn trusts_value_bounds(&self, depth: u32) -> bool {
        match self.horizon {
            _ if self.table.by_depth => false,
            Horizon::Estimated => depth == UNLIMITED || !self.has_evaluation,
            Horizon::Blind | Horizon::Against(_) => true,
        }
    }

    /// Takes in the moves that end the game or whose value bounds answer the probe, and makes candidates of the others.
    /// Next to the horizon the test for an end is much of the work, so there it waits for the move's turn.
    fn take_endings(&mut self, run: &mut GameRun, call: &mut Frame, count: u32) -> Result<(), Halt> {
        for choice in 0..count {
            let state = self.moves.get(call.first_move + choice as usize).state;
            let player = next_player(run.problem, state, call.player)?;
            let value = match call.depth > 1 {
                true if run.problem.is_goal(state)? => Some(run.problem.payoff(state, player)?),
                true if self.trusts_value_bounds(call.depth) => self.probe.settled_by(run.problem.value_bounds(state)?),
                _ => None,
            };
            if let Some(value) = value {
                call.take_in(Verdict::leaf(value, Basis::Sure), choice, self.probe);
                if call.is_won(self.probe) {
                    run.stats.pruned += u64::from(count - choice - 1);
                    break;
                }
            } else {
                let key = Key::new(state, player);
                self.table.prefetch(key);
                self.candidates.push(Candidate { priority: 0.0, hash: key.hash, choice, kind: 0, player });
            }
        }
        Ok(())
    }

    /// Takes in the candidates that repeat a position or that the table settles.
    fn take_known(&mut self, call: &mut Frame) {
        let mut kept = call.first_candidate;
        for index in call.first_candidate..self.candidates.len() {
            let candidate @ Candidate { hash, choice, player, .. } = self.candidates[index];
            let key = Key { state: self.moves.get(call.first_move + choice as usize).state, player, hash };
            let Some(verdict) = self.repeat(key).or_else(|| self.recall(key, below(call.depth))) else {
                self.candidates[kept] = candidate;
                kept += 1;
                continue;
            };
            self.met_repeat |= verdict.is_repeat();
            call.take_in(verdict, choice, self.probe);
            if call.is_won(self.probe) {
                return;
            }
        }
        self.candidates.truncate(kept);
    }

    fn rank(&mut self, run: &mut GameRun, call: &Frame) {
        let hint = self
            .table
            .find(self.ancestors.last(), call.depth - 1, |claim| claim.winner == call.player)
            .map(|claim| claim.choice);
        let estimates = call.depth > 2 && self.horizon == Horizon::Estimated && self.has_evaluation;
        for candidate in &mut self.candidates[call.first_candidate..] {
            let state = self.moves.get(call.first_move + candidate.choice as usize).state;
            candidate.kind = kind_of_move(&self.state, state, call.player);
            candidate.priority = match hint == Some(candidate.choice) {
                true => Cost::INFINITY,
                // The heuristic need not be defined away from the horizon, so here its mistakes are none.
                false if estimates => {
                    evaluate(run.problem, state, candidate.player).map_or(0.0, |value| call.player.worth(value))
                }
                false => self.history[usize::from(candidate.kind)].into(),
            };
        }
    }

    fn close(&mut self, run: &mut GameRun) -> Verdict {
        let ply = self.frames.len() - 1;
        let Frame { player, depth, first_move, first_candidate, next, mut best, expanded_before } =
            self.frames.remove(ply);
        let winner = self.probe.winner(best.value);
        if let (true, [failed @ .., won]) = (winner == player, &self.candidates[first_candidate..next]) {
            let mut reward = |candidate: &Candidate, by| {
                let score = &mut self.history[usize::from(candidate.kind)];
                *score = score.saturating_add(by);
            };
            failed.iter().for_each(|candidate| reward(candidate, -1));
            reward(won, failed.len() as i32);
        }
        run.stats.pruned += (self.candidates.len() - next) as u64;
        if best.basis >= Basis::Repeat(ply as u32) {
            best.basis = Basis::Sure;
        }
        if !best.is_repeat() {
            let is_sure = best.basis == Basis::Sure;
            let work = (run.stats.expanded - expanded_before).ilog2();
            let choice = best.choice.map_or(0, |choice| choice.0 as u32);
            self.table.store(
                self.ancestors.last(),
                TableEntry { mover: player, winner, value: best.value, is_sure, depth, choice, work },
            );
        }
        self.moves.truncate(first_move);
        self.candidates.truncate(first_candidate);
        self.ancestors.pop();
        best
    }
}

impl Frame {
    #[inline]
    fn is_won(&self, probe: Probe) -> bool {
        self.best.choice.is_some() && probe.winner(self.best.value) == self.player
    }

    /// A win rests on the winning move alone, a loss on all the moves.
    #[inline]
    fn take_in(&mut self, child: Verdict, choice: u32, probe: Probe) {
        let wins = probe.winner(child.value) == self.player;
        self.best.basis = if wins { child.basis } else { child.basis.min(self.best.basis) };
        if self.best.choice.is_none() || self.player.worth(child.value) > self.player.worth(self.best.value) {
            (self.best.value, self.best.choice) = (child.value, Some(Choice(choice as usize)));
        }
    }
}

/// Moves that change the same bits of a state are taken to be alike.
#[inline]
fn kind_of_move(before: &[Word], after: &[Word], player: Player) -> u16 {
    let changes = before.iter().zip(after).fold(0, |all: Word, (before, after)| all.rotate_left(23) ^ before ^ after);
    let hash = packed::hash(&[changes]);
    (hash >> (64 - HISTORY_BITS) << 1) as u16 | player as u16
}
