//! MTD(f) (Plaat, Schaeffer, Pijls and de Bruin, 1996) under iterative deepening. Users know it as `pvs`.
//!
//! Null-window probes close in on the value at a rising depth. Deepening gives a move at any time and finds short wins,
//! but it is a slow way to solve a game. So between depths come attempts with no depth limit and a rising budget, each
//! going on from what the last left in the transposition table.

use super::GameRun;
use super::null_window::NullWindowSearch;
use super::principal_variation::PrincipalVariation;
use super::probe::{Basis, Probe, UNLIMITED, Verdict};
use crate::limits::Halt;
use crate::search::{Choice, Conclusion, Cost, Event, Optimal, Player, Position, Solution, ValueBounds};

pub fn mtdf(run: &mut GameRun) -> Result<Conclusion, Halt> {
    Mtdf::new(run)?.finish(run)
}

pub struct Mtdf {
    root: Position,
    pub prober: NullWindowSearch,
    depth: u32,
    guess: Cost,
    value_bounds: ValueBounds,
    proved: Bracket,
    /// The positions that deepening has expanded, and the budget of the last attempt to solve the game.
    deepening_work: u64,
    last_budget: u64,
}

/// What each player has been shown to secure.
#[derive(Clone, Copy)]
struct Bracket {
    low: Cost,
    high: Cost,
    /// The move by which the root's mover does.
    choice: Option<Choice>,
}

impl Mtdf {
    pub fn new(run: &mut GameRun) -> Result<Self, Halt> {
        let root = Position::first(run)?;
        let prober = NullWindowSearch::new(run)?;
        let goes_to_the_end = run.options.depth.is_none() && !run.problem.is_goal(&root.state)?;
        let value_bounds = if goes_to_the_end { run.problem.value_bounds(&root.state)? } else { ValueBounds::OPEN };
        let proved = Bracket::OPEN;
        Ok(Self { root, prober, depth: 0, guess: 0.0, value_bounds, proved, deepening_work: 0, last_budget: 0 })
    }

    pub fn finish(&mut self, run: &mut GameRun) -> Result<Conclusion, Halt> {
        loop {
            if let Some(conclusion) = self.round(run)? {
                return Ok(conclusion);
            }
        }
    }

    pub fn round(&mut self, run: &mut GameRun) -> Result<Option<Conclusion>, Halt> {
        let limit = run.options.depth.map(|depth| depth.min(UNLIMITED as usize - 1) as u32);
        self.depth = (self.depth + 1).min(limit.unwrap_or(UNLIMITED));
        match (self.deepen(run), limit) {
            // The heuristic need be defined only at the depth that was asked for, so go straight there.
            (Err(Halt::Error(_)), Some(limit)) if self.depth < limit => {
                self.depth = limit - 1;
                return Ok(None);
            }
            (result, _) => result?,
        }
        if limit.is_none()
            && !self.known().is_closed()
            && let Some(attempt) = self.attempt(run)
        {
            self.close_in(run, self.known(), attempt)?;
        }
        let known @ Bracket { low: value, choice, .. } = self.known();
        if !known.is_closed() {
            return Ok((limit == Some(self.depth)).then_some(Conclusion::Solved(Optimal::Unknown)));
        }
        let depth = if self.last_budget > 0 { UNLIMITED } else { self.depth };
        // Where the value bounds alone gave the value, any move is worth it.
        let is_foregone = self.value_bounds.low == self.value_bounds.high && run.problem.can_move(&self.root.state)?;
        let choice = choice.or(is_foregone.then_some(Choice(0)));
        self.announce(run, PrincipalVariation { value, depth, is_exact: true }, choice)?;
        Ok(Some(Conclusion::Solved(Optimal::Yes)))
    }

    /// What has been proved, and what holds however the game is played.
    fn known(&self) -> Bracket {
        let Bracket { low, high, choice } = self.proved;
        Bracket { low: low.max(self.value_bounds.low), high: high.min(self.value_bounds.high), choice }
    }

    fn deepen(&mut self, run: &mut GameRun) -> Result<(), Halt> {
        let depth = self.depth;
        let before = run.stats.expanded;
        let mover = self.root.player;
        run.emit(|_| Ok(Event::Round { limit: "depth", value: depth.into() }))?;
        let mut found = self.close_in(run, Bracket::OPEN, Probe::securing(mover, 0.0, depth))?;
        self.deepening_work += run.stats.expanded - before;
        if run.options.depth.is_none() && mover.worth(self.proved.of(mover)) > mover.worth(found.of(mover)) {
            found = self.proved;
        }
        self.guess = found.of(mover);
        if self.known().is_closed() {
            return Ok(());
        }
        self.announce(run, PrincipalVariation { value: self.guess, depth, is_exact: false }, found.choice)
    }

    /// The budget of an attempt to solve the game, if one is due. With a heuristic, deepening keeps most of the time.
    fn attempt(&mut self, run: &mut GameRun) -> Option<Probe> {
        const FIRST_BUDGET: u64 = 4000;
        let budget =
            if run.problem.evaluation().is_some() { self.deepening_work / 4 } else { self.deepening_work * 16 };
        if budget < FIRST_BUDGET.max(2 * self.last_budget) {
            return None;
        }
        self.last_budget = budget;
        let most_expanded = run.stats.expanded + budget;
        let most_plies = 64 * (self.depth as usize).pow(2);
        Some(Probe { threshold: 0.0, depth: UNLIMITED, most_expanded, most_plies })
    }

    /// Probes until the bracket closes or the budget is spent. Thresholds that keep moving one way take longer steps.
    fn close_in(&mut self, run: &mut GameRun, mut bracket: Bracket, probe: Probe) -> Result<Bracket, Halt> {
        let mut aim = self.guess;
        let mut probes = 0;
        while !bracket.is_closed() {
            let probe = Probe { threshold: aim.max(bracket.low.next_up()).min(bracket.high), ..probe };
            let Some(verdict) = self.prober.probe(run, &self.root, probe)? else { break };
            let winner = probe.winner(verdict.value);
            bracket.narrow(verdict, winner, self.root.player);
            if verdict.basis == Basis::Sure {
                self.proved.narrow(verdict, winner, self.root.player);
            }
            probes += 1;
            aim = match bracket.low.midpoint(bracket.high) {
                _ if probes < 3 => verdict.value,
                middle if middle.is_finite() => middle,
                _ => verdict.value + (verdict.value - self.guess),
            };
        }
        Ok(bracket)
    }

    fn announce(&mut self, run: &mut GameRun, line: PrincipalVariation, choice: Option<Choice>) -> Result<(), Halt> {
        line.report(run, &mut self.prober, &self.root, choice)?;
        let step = run.stats.expanded;
        let next = match run.solutions.first() {
            Some(Solution::Play { line, .. }) => line.steps.first().map(|step| step.state.clone()),
            _ => None,
        };
        run.emit(|problem| {
            let state = next.map(|state| problem.describe(&state)).transpose()?;
            Ok(Event::Improve { step, value: line.value + 0.0, state, bound: None })
        })
    }
}

impl Bracket {
    const OPEN: Self = Self { low: Cost::NEG_INFINITY, high: Cost::INFINITY, choice: None };

    fn is_closed(self) -> bool {
        self.low >= self.high
    }

    fn of(self, player: Player) -> Cost {
        if player == Player::Max { self.low } else { self.high }
    }

    fn narrow(&mut self, verdict: Verdict, winner: Player, mover: Player) {
        let is_news = winner.worth(verdict.value) > winner.worth(self.of(winner));
        if is_news {
            *(if winner == Player::Max { &mut self.low } else { &mut self.high }) = verdict.value;
        }
        if is_news && winner == mover || self.choice.is_none() {
            self.choice = verdict.choice;
        }
    }
}
