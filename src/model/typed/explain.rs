//! Finds out why optimised code failed, by running the unoptimised code on the same state.

use itertools::Itertools;

use super::{Typed, append, call, turn_of};
use crate::engine::runtime::{Block, Stop};
use crate::kind::Kind;
use crate::limits::Halt;
use crate::lower::arguments::More;
use crate::lower::{Entry, Form, Version};
use crate::optimise::Mode;
use crate::search::{Choice, Player, Successors, Word};

impl Typed {
    #[cold]
    #[inline(never)]
    pub(super) fn explain(&mut self, stop: Stop, entry: Entry, state: &[Word], more: More) -> Halt {
        use Entry::*;
        let found = match (stop, entry) {
            (Stop::Limit(limit), _) => return limit.into(),
            (_, Successors | Reductions | Lotteries | CanMove | Inspect | Apply) => self.retry_moves(state).map(drop),
            (_, EstimatedSuccessors) => self.retry_successors(state, Estimate),
            (_, MoveObjectives | TryMove) => self.retry_successors(state, Objective),
            (_, Start | Unpack) => self.retry(entry, &mut state.to_vec(), more),
            _ => self.retry_in(entry, state, more),
        };
        self.evaluator.placed(found.err().unwrap_or_else(|| Stop::Failed.into()))
    }

    fn unoptimised(&self, entry: Entry) -> Version {
        Version { entry, heuristic: self.heuristic, mode: Mode::Unoptimised, form: Form::General }
    }

    fn retry(&mut self, entry: Entry, state: &mut [Word], more: More) -> Result<(), Halt> {
        let compiled = self.compile(self.unoptimised(entry))?;
        Ok(call(&mut self.context, &compiled, state.as_mut_ptr() as Word, more).map(drop)?)
    }

    fn retry_in(&mut self, entry: Entry, state: &[Word], more: More) -> Result<(), Halt> {
        self.retry(entry, &mut state.to_vec(), more).map_err(|halt| self.in_state(halt, "in the state", state))
    }

    fn retry_moves(&mut self, state: &[Word]) -> Result<Successors, Halt> {
        let entry =
            if self.facts.kind == Kind::Reduction || self.has_chance { Entry::Reductions } else { Entry::Successors };
        let compiled = self.compile(self.unoptimised(entry))?;
        let mut moves = Successors::new(state.len());
        self.context.current_move = 0;
        let error = match append(&mut self.context, &compiled, state.as_ptr() as Word, 0.0, &mut moves.words) {
            Ok(()) => return Ok(moves),
            Err(Stop::Error(error)) if self.context.current_move != 0 => error,
            Err(stop) => return Err(stop.into()),
        };
        let made = self.inspected(Block(self.context.current_move));
        let rule = self.move_of(&made)?.label;
        let locals = self.locals_of(&made)?;
        let rule = rule.map_or_else(|| "applying this rule".to_owned(), |label| format!("making the move {label}"));
        let locals = if locals.is_empty() { String::new() } else { format!(", with {}", locals.iter().format(", ")) };
        Err(with_help(self.in_state(error.into(), "in the state", state), format!("{rule}{locals}")))
    }

    /// Retries the moves, and then a measure of each successor.
    fn retry_successors(&mut self, state: &[Word], measure: Entry) -> Result<(), Halt> {
        for (position, successor) in self.retry_moves(state)?.iter().enumerate() {
            if let Err(halt) = self.retry_in(measure, successor.state, turn_of(Player::Max)) {
                let made = self.inspect(state, Choice(position))?;
                let rule =
                    self.move_of(&made)?.label.map_or_else(|| "a rule".to_owned(), |label| format!("the move {label}"));
                return Err(self.in_state(halt, &format!("which {rule} reaches from"), state));
            }
        }
        Ok(())
    }

    fn in_state(&mut self, halt: Halt, lead: &str, state: &[Word]) -> Halt {
        match self.value_of(state) {
            Ok(value) => with_help(halt, format!("{lead} {}", value.brief())),
            Err(_) => halt,
        }
    }
}

pub fn with_help(halt: Halt, line: String) -> Halt {
    halt.map_error(|error| error.help(line))
}
