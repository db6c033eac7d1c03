//! Compiles the entries that list moves, find one by its position, or draw one at random.

use std::slice::from_ref;

use super::arguments::{Chosen, Listing, RandomMove};
use super::moves::{Move, Part};
use super::states::Parent;
use super::{ProblemSource, Signal};
use crate::ir::{Expr, TypedSpace};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg, UnaryOp};
use crate::kind::Direction;
use crate::layout::Shape;
use crate::lower::language::Draw;
use crate::lower::loops::Carry;
use crate::lower::values::Val;
use crate::lower::{Diverged, Flow, Lowerer};

/// The words of a listed move before its states.
const HEADER: usize = 2;

impl Lowerer<'_> {
    pub(super) fn list_successors(
        &mut self,
        ProblemSource { space, heuristic }: ProblemSource,
        parent: &Parent,
    ) -> Flow<Reg> {
        let out = self.output();
        let known = self.known_measure();
        self.dispatch(&space.rules, &parent.val, &mut |this, ()| {
            this.each_move(space, from_ref(&out), &mut |this, made| {
                let estimate = match heuristic {
                    Some(heuristic) => this.measure_after(heuristic, known, &parent.val, made.successor())?,
                    None => this.int(0),
                };
                let header = [this.real(&made.cost), this.real(&estimate)];
                this.append_words(&out, &header)?;
                this.append_state(&out, parent, made.successor())
            })
        })?;
        Ok(self.get(&out).reg())
    }

    pub(super) fn list_reductions(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        let out = self.output();
        self.each_move(space, from_ref(&out), &mut |this, made| {
            this.append_header(&out, &made)?;
            let append = &mut |this: &mut Self, state| this.append_state(&out, parent, &state);
            made.parts.iter().try_for_each(|part| this.each_state(part, from_ref(&out), append))
        })?;
        Ok(self.get(&out).reg())
    }

    /// Appends the cost of a move, and how many states its parts make.
    pub(super) fn append_header(&mut self, out: &Carry, made: &Move) -> Flow {
        let counts = self.part_counts(&made.parts)?;
        let count = counts.iter().fold(self.code.int(0), |sum, count| self.code.binary(Add, sum, count.reg()));
        let header: [Reg; HEADER] = [self.real(&made.cost), count];
        self.append_words(out, &header)
    }

    pub(super) fn list_objectives(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        let out = self.output();
        let known = self.known_measure();
        self.each_move(space, from_ref(&out), &mut |this, made| {
            let objective = this.objective_after(space, known, parent, &made)?;
            this.append_words(&out, &[objective])
        })?;
        Ok(self.get(&out).reg())
    }

    pub(super) fn can_move(&mut self, space: &TypedSpace) -> Flow<Reg> {
        self.each_move(space, &[], &mut |this, _| Err(this.return_int(1)))?;
        Ok(self.code.int(0))
    }

    pub(super) fn inspect(&mut self, space: &TypedSpace) -> Flow<Reg> {
        self.at_chosen_move(space, &mut |this, made| {
            let counts = this.part_counts(&made.parts)?;
            this.describe_move(&space.rules[made.rule], made.rule, counts)
        })
    }

    pub(super) fn apply(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        self.at_chosen_move(space, &mut |this, made| this.make_in_place(parent, &made).map(|()| parent.address))
    }

    pub(super) fn try_move(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        let RandomMove { objective, worst, rng, result } = self.arguments();
        let known = self.whole(objective);
        let rng = self.accumulator(Val::Int(rng), Shape::INT);
        let rules = space.rules.len() as i64;
        if rules == 0 {
            return Ok(self.code.int(0));
        }
        let count = self.code.int(rules);
        let cases = if rules == 1 {
            vec![self.code.current()]
        } else {
            let drawn = self.random_below(&rng, count);
            self.code.switch(drawn, Interval::below(rules))
        };
        let scope = self.scope.clone();
        for (rule, case) in cases.into_iter().enumerate() {
            self.code.resume(case);
            self.scope = scope.clone();
            let missed = self.moves_of(space, rule, Draw::One(&rng), &[], &mut |this, made| {
                let objective = this.objective_after(space, known, parent, &made)?;
                this.code.store(Address::word(result, 0), objective);
                let maximizes = matches!(space.objective, Some((Direction::Maximize, _)));
                let worse = if maximizes {
                    this.code.binary(FloatLess, objective, worst)
                } else {
                    this.code.binary(FloatLess, worst, objective)
                };
                this.block(|this, rejected| {
                    this.forbid(worse, rejected).and_then(|()| this.make_in_place(parent, &made))
                })?;
                Err(this.return_int(1))
            });
            if missed.is_ok() {
                self.return_int(0);
            }
        }
        Err(Diverged)
    }

    fn objective_after(&mut self, space: &TypedSpace, known: Reg, parent: &Parent, made: &Move) -> Flow<Reg> {
        let objective: &Expr =
            space.objective.as_ref().map(|(_, objective)| &objective.value).ok_or_else(|| self.bail_out())?;
        let value = self.measure_after(objective, known, &parent.val, made.successor())?;
        self.at(objective.span, |this| this.exactly(&value))
    }

    /// Ends the call with what `body` gives for the chosen move.
    fn at_chosen_move(&mut self, space: &TypedSpace, body: &mut dyn FnMut(&mut Self, Move) -> Flow<Reg>) -> Flow<Reg> {
        let Chosen { position } = self.arguments();
        let to_skip = self.accumulator(Val::Int(position), Shape::INT);
        self.each_move(space, from_ref(&to_skip), &mut |this, made| {
            let chosen = this.code.with(Equal, this.get(&to_skip).reg(), 0);
            let one = this.code.int(1);
            this.block(|this, later| {
                this.require(chosen, later)?;
                let result = body(this, made)?;
                Err(this.emit_return(result))
            })?;
            this.accumulate(&to_skip, Subtract, one);
            Ok(())
        })?;
        Err(self.bail_out())
    }

    fn make_in_place(&mut self, parent: &Parent, made: &Move) -> Flow {
        let difference = self.difference(parent, made.successor())?;
        self.write_successor(parent, difference, parent.address)
    }

    pub(super) fn part_counts(&mut self, parts: &[Part]) -> Flow<Vec<Val>> {
        let count = |part: &Part| match part {
            Part::One(_) => Ok(self.int(1)),
            Part::Each(states, _) => self.size(states).map(Val::Int),
        };
        parts.iter().map(count).collect()
    }

    /// Converts a measure that is known to be a whole number to an integer.
    fn whole(&mut self, measure: Reg) -> Reg {
        self.code.unary(UnaryOp::Truncate, measure)
    }

    fn known_measure(&mut self) -> Reg {
        let Listing { measure, .. } = self.arguments();
        self.whole(measure)
    }

    /// Returns the end of the list so far.
    pub(super) fn output(&mut self) -> Carry {
        let Listing { first, .. } = self.arguments();
        self.accumulator(Val::Int(first), Shape::INT)
    }

    pub(super) fn append_words(&mut self, out: &Carry, words: &[Reg]) -> Flow {
        let place = self.take_room(out, words.len())?;
        words
            .iter()
            .enumerate()
            .for_each(|(position, &word)| self.code.store_speculatively(Address::word(place, position), word));
        Ok(())
    }

    pub(super) fn append_state(&mut self, out: &Carry, parent: &Parent, state: &Val) -> Flow {
        let difference = self.difference(parent, state)?;
        if let Some(words) = parent.words_after(&difference) {
            return self.append_words(out, &words);
        }
        let place = self.take_room(out, parent.width())?;
        self.write_successor(parent, difference, place)
    }

    /// The caller leaves room for all that is appended outside long loops, so only those have to look.
    fn take_room(&mut self, out: &Carry, words: usize) -> Flow<Reg> {
        const MOST_UNCHECKED: usize = 2048;
        let place = self.get(out).reg();
        let rounds = self.nesting.rounds;
        let is_bounded = rounds == 1 || rounds.saturating_mul(words) <= MOST_UNCHECKED;
        self.room += if is_bounded { rounds * words } else { words };
        if !is_bounded {
            let Listing { last, .. } = self.arguments();
            let full = self.code.binary(Less, last, place);
            let has_room = self.code.not(full);
            self.require_else(has_room, |this| {
                this.code.mark_cold();
                this.return_int(Signal::NeedsRoom as i64)
            })?;
        }
        let end = self.words_on(place, words);
        self.set(out, Val::Int(end));
        Ok(place)
    }
}
