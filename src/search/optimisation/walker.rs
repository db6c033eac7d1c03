//! A current state that moves among the candidates, by the rules or else by the edits of its variables.

use rand::{RngExt, SeedableRng};

use super::OptimisationRun;
use super::candidates::{self, Candidate, Candidates};
use super::variables::{self, Rng};
use crate::limits::Halt;
use crate::search::{Choice, Cost, State, Word};

/// The best state that it passes ends up as the run's solution, however the walk ends.
pub struct Walker<'w, 'r> {
    pub run: &'w mut OptimisationRun<'r>,
    pub space: &'w Candidates,
    pub rng: Rng,
    at: Candidate,
    sign: Cost,
    /// The least loss so far.
    record: Cost,
    /// Whether the current state set that record and is yet to be copied. It is, only before a move loses it.
    holds_record: bool,
    has_goals: bool,
    /// Whether the current state is no candidate. Its loss then says little, so any move that is drawn is made.
    is_short_of_goal: bool,
    scratch: State,
    /// The count of expansions at the last draw that hit, and how many misses since then suggest a dead end.
    last_hit: u64,
    patience: u64,
}

impl<'w, 'r> Walker<'w, 'r> {
    /// Walkers with different numbers draw different moves, whichever thread they are on.
    pub fn new(run: &'w mut OptimisationRun<'r>, space: &'w Candidates, number: u64) -> Self {
        let rng = Rng::seed_from_u64(Rng::seed_from_u64(run.options.seed).random::<u64>() ^ number);
        let at = space.origin.clone();
        let scratch = space.origin.state.clone();
        let last_hit = run.stats.expanded;
        run.stats.stored = run.stats.stored.max(1);
        Self {
            sign: candidates::sign(run),
            record: candidates::best_loss(run),
            holds_record: false,
            has_goals: run.problem.has_goals(),
            is_short_of_goal: run.problem.has_goals(),
            run,
            space,
            rng,
            at,
            scratch,
            last_hit,
            patience: 32,
        }
    }

    /// The first attempt begins at the start, if there is one; the others at random.
    pub fn for_attempt(run: &'w mut OptimisationRun<'r>, space: &'w Candidates, attempt: u64) -> Result<Self, Halt> {
        let mut walker = Self::new(run, space, attempt);
        if attempt > 0 || !space.has_start {
            walker.jump_at_random()?;
        }
        Ok(walker)
    }

    pub fn at(&self) -> &Candidate {
        &self.at
    }

    pub fn can_improve(&self) -> bool {
        !candidates::is_unbeatable(self.run, self.record)
    }

    pub fn jump(&mut self, state: &[Word], loss: Cost) -> Result<(), Halt> {
        self.leave_for(loss);
        self.at.state.copy_from_slice(state);
        self.arrive(loss)
    }

    /// Jumps to a state that is not known to be a candidate, if it is one.
    pub fn try_jump(&mut self, state: &[Word]) -> Result<bool, Halt> {
        let loss = evaluate(self.run, state)?;
        loss.map_or(Ok(false), |loss| self.jump(state, loss).map(|()| true))
    }

    /// Goes to a random candidate: a random value of the type, or else the end of a walk from the origin.
    pub fn jump_at_random(&mut self) -> Result<(), Halt> {
        const TRIES: usize = 20;
        let Candidates { origin, variables, reachable_only, size, .. } = self.space;
        for _ in 0..if *reachable_only { 0 } else { TRIES } {
            let mut state = origin.state.clone();
            variables::randomise(variables, &mut state, &mut self.rng);
            if self.try_jump(&state)? {
                return Ok(());
            }
        }
        self.jump(&origin.state, origin.loss)?;
        (0..self.rng.random_range(0..8 * size + 32)).try_for_each(|_| self.try_move(Cost::INFINITY).map(drop))
    }

    /// Draws a move, and makes it if the loss after it is at most `worst`. Gives that loss, unless the draw missed.
    #[inline(always)]
    pub fn try_move(&mut self, worst: Cost) -> Result<Option<Cost>, Halt> {
        let rng = self.rng.random();
        self.try_drawn(rng, worst)
    }

    /// The same, with a throw of the rng whose lowest bits the caller may have used.
    #[inline(always)]
    pub fn try_drawn(&mut self, rng: u64, worst: Cost) -> Result<Option<Cost>, Halt> {
        self.run.count_expansion()?;
        self.run.stats.generated += 1;
        if self.space.neighbourhood.is_some() {
            return self.try_edit(worst);
        }
        let sign = self.sign;
        let before = self.at.loss;
        let worst = if self.is_short_of_goal && worst > Cost::NEG_INFINITY { Cost::INFINITY } else { worst };
        let at_once = if self.holds_record { worst.min(before) } else { worst };
        let drawn = self.run.problem.try_move(&mut self.at.state, sign * before, sign * at_once, rng)?;
        let Some(loss) = drawn.map(|value| sign * value) else { return Ok(None) };
        self.last_hit = self.run.stats.expanded;
        if loss <= worst {
            if loss > at_once {
                self.leave_for(loss);
                self.run.problem.try_move(&mut self.at.state, sign * before, sign * worst, rng)?;
            }
            self.arrive(loss)?;
        }
        Ok(Some(loss))
    }

    /// After many misses in a row, starts afresh if the rules lead nowhere from here.
    #[inline]
    pub fn leave_dead_end(&mut self) -> Result<(), Halt> {
        if self.run.stats.expanded - self.last_hit < self.patience || self.space.neighbourhood.is_some() {
            return Ok(());
        }
        let mut losses = Vec::new();
        self.evaluate_neighbours(&mut losses)?;
        self.last_hit = self.run.stats.expanded;
        match (losses.is_empty(), self.space) {
            (true, Candidates { reachable_only: true, origin, .. }) => self.jump(&origin.state, origin.loss)?,
            (true, _) => self.jump_at_random()?,
            (false, _) => self.patience *= 8,
        }
        Ok(())
    }

    #[inline(never)]
    fn try_edit(&mut self, worst: Cost) -> Result<Option<Cost>, Halt> {
        let Some(edits) = &self.space.neighbourhood else { return Ok(None) };
        self.scratch.copy_from_slice(&self.at.state);
        if !edits.draw(&mut self.scratch, &mut self.rng) {
            return Ok(None);
        }
        let loss = evaluate(self.run, &self.scratch)?;
        if let Some(loss) = loss.filter(|&loss| loss <= worst) {
            self.leave_for(loss);
            std::mem::swap(&mut self.at.state, &mut self.scratch);
            self.arrive(loss)?;
        }
        Ok(loss)
    }

    /// The loss of each neighbour; NaN stands for one that does not exist.
    pub fn evaluate_neighbours(&mut self, losses: &mut Vec<Cost>) -> Result<(), Halt> {
        self.run.count_expansion()?;
        losses.clear();
        if let Some(edits) = &self.space.neighbourhood {
            for edit in edits.listed() {
                self.run.watch.poll()?;
                self.scratch.copy_from_slice(&self.at.state);
                let loss = if edit(&mut self.scratch) { evaluate(self.run, &self.scratch)? } else { None };
                losses.push(loss.unwrap_or(Cost::NAN));
            }
        } else {
            self.run.problem.price_moves(&self.at.state, self.sign * self.at.loss, losses)?;
            losses.iter_mut().for_each(|value| *value *= self.sign);
        }
        self.run.stats.generated += losses.iter().filter(|loss| !loss.is_nan()).count() as u64;
        Ok(())
    }

    /// One of those that were evaluated.
    pub fn neighbour(&mut self, index: usize) -> Result<State, Halt> {
        let mut state = self.at.state.clone();
        match self.space.neighbourhood.as_ref().and_then(|edits| edits.listed().nth(index)) {
            Some(edit) => _ = edit(&mut state),
            None => self.run.problem.apply(&mut state, Choice(index))?,
        }
        Ok(state)
    }

    /// Saves the current state if it holds the record and the next will not.
    fn leave_for(&mut self, loss: Cost) {
        if self.holds_record && loss > self.at.loss {
            self.save();
        }
    }

    fn save(&mut self) {
        if std::mem::take(&mut self.holds_record) {
            candidates::keep(self.run, &self.at.state, self.at.loss);
        }
    }

    #[inline]
    fn arrive(&mut self, loss: Cost) -> Result<(), Halt> {
        self.at.loss = loss;
        self.is_short_of_goal = self.has_goals && !self.run.problem.is_goal(&self.at.state)?;
        if loss < self.record && !self.is_short_of_goal {
            (self.record, self.holds_record) = (loss, true);
            // A move that loses nothing may still leave the goals.
            if self.has_goals {
                self.save();
            }
            candidates::announce(self.run, &self.at.state, loss)?;
        }
        Ok(())
    }
}

impl Drop for Walker<'_, '_> {
    fn drop(&mut self) {
        self.save();
    }
}

/// The loss of a value of the state type, if it is a candidate.
pub fn evaluate(run: &mut OptimisationRun, state: &[Word]) -> Result<Option<Cost>, Halt> {
    run.problem.is_feasible(state)?.then(|| candidates::loss_of(run, state)).transpose()
}
