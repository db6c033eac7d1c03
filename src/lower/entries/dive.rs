//! A bounded depth-first search as one recursive procedure, so that the state and its measures stay in registers.
//!
//! It takes the address of a state on the line, keeps its counts in the context's tally, and gives a [`Signal`].

use super::arguments::Diving;
use super::moves::Move;
use super::states::Parent;
use super::{Entry, Signal, Subject};
use crate::engine::runtime::Field;
use crate::ir::{Expr, Type, TypedSpace};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Reg, UnaryOp, Width, Word};
use crate::layout::Shape;
use crate::limits::DEEPEST_DIVE;
use crate::lower::control::Label;
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Gone, Lowerer, Variable};

/// How many counts of ancestors there are, each of two bytes.
pub const MARKS: usize = 1 << 12;
const MIXER: Word = 0x9e37_79b9_7f4a_7c15;
const MARK_SHIFT: u32 = 64 - MARKS.trailing_zeros();

/// The count that a state belongs to.
pub fn mark_of(state: &[Word]) -> usize {
    (state.iter().fold(0, |hash: Word, word| (hash ^ word).wrapping_mul(MIXER)) >> MARK_SHIFT) as usize
}

/// Whether a dive adds its costs and estimates as integers.
pub fn has_whole_costs(space: &TypedSpace, heuristic: Option<&Expr>) -> bool {
    space
        .rules
        .iter()
        .filter_map(|rule| rule.cost.as_ref())
        .chain(heuristic)
        .all(|expr| matches!(expr.ty, Type::Int(_)))
}

/// What the balance of a dive holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Account {
    /// The cost so far, as a float.
    Real,
    /// By how much the cost so far and the estimate exceed the allowance, as an integer.
    Whole,
    /// The same, where the change in the estimate is known without the estimate, which then takes no register.
    Changes,
}

impl Lowerer<'_> {
    pub(super) fn dive(&mut self, subject: Subject, entry: Entry) -> Flow<Reg> {
        let space = subject.space;
        let parent = &Parent::read(self, space, self.input(), &self.words_in_registers())?;
        self.declare(Variable::State, parent.val.clone());
        let mark = (entry == Entry::DiveAvoidingAncestors).then(|| self.mark_unless_on_line(parent)).transpose()?;
        let (scratch, calls) = (self.read_field(Field::ScratchTop), self.code.calls());
        self.block(|this, no_goal| {
            this.test_goals(space, no_goal)?;
            this.code.mark_cold();
            this.write_field(Field::LineEnd, parent.address);
            Err(this.finish_with(Signal::Goal as i64))
        })?;
        let last = self.read_field(Field::LineEnd);
        let has_room = self.code.binary(Less, parent.address, last);
        self.require_else(has_room, |this| {
            this.code.mark_cold();
            this.finish_with(Signal::LineFull as i64)
        })?;
        self.count_and_poll()?;
        if has_whole_costs(space, subject.heuristic) {
            let attempt = self.attempt();
            if !self.follow_all(subject, parent, Account::Changes)? {
                self.take_back(attempt);
                self.follow_all(subject, parent, Account::Whole)?;
            }
        } else {
            self.follow_all(subject, parent, Account::Real)?;
        }
        if let Some(mark) = mark {
            self.add_to(mark, -1);
        }
        if self.code.calls() > calls {
            self.write_field(Field::ScratchTop, scratch);
        }
        Ok(self.code.int(Signal::Exhausted as i64))
    }

    /// The first words of the state.
    fn words_in_registers(&self) -> [Reg; 2] {
        let Diving { first_word, second_word, .. } = self.arguments();
        [first_word, second_word]
    }

    fn count_and_poll(&mut self) -> Flow {
        const BETWEEN_POLLS: i64 = 1 << 8;
        let expanded = self.read_field(Field::Expanded);
        let (more, phase) = (self.code.with(Add, expanded, 1), self.code.with(Remainder, expanded, BETWEEN_POLLS));
        self.write_field(Field::Expanded, more);
        self.block(|this, later| {
            let due = this.code.with(Equal, phase, 0);
            this.require(due, later)?;
            this.code.mark_cold();
            this.poll()
        })
    }

    /// Says whether the account suits every move.
    fn follow_all(&mut self, subject: Subject, parent: &Parent, account: Account) -> Flow<bool> {
        let mut unsuited = Vec::new();
        self.dispatch(&subject.space.rules, &parent.val, &mut |this, ()| {
            this.each_move(subject.space, &[], &mut |this, made| {
                this.block(|this, next| {
                    let block = this.code.current();
                    this.follow(subject.heuristic, parent, &made, account, next)
                        .map(|suits| unsuited.extend((!suits).then_some(block)))
                })
            })
        })?;
        Ok(unsuited.iter().all(|&block| self.code.is_discarded(block)))
    }

    /// Dives below a move, or leaves for the `next`. Says whether the account suits the move.
    fn follow(
        &mut self,
        heuristic: Option<&Expr>,
        parent: &Parent,
        made: &Move,
        account: Account,
        next: Label,
    ) -> Flow<bool> {
        let (place, grandparent) = (
            self.words_on(parent.address, parent.width()),
            self.code.with(Subtract, parent.address, parent.width() as i64 * 8),
        );
        let mut difference = Some(self.difference(parent, made.successor())?);
        let words = match difference.as_ref().and_then(|difference| parent.words_after(difference)) {
            Some(words) => words,
            None => {
                difference
                    .take()
                    .into_iter()
                    .try_for_each(|difference| self.write_successor(parent, difference, place))?;
                Vec::new()
            }
        };
        self.forbid_same(parent.width(), &words, place, grandparent, next)?;
        self.add_to(self.field(Field::Generated), 1);

        let Some([balance, estimate]) = self.charge(heuristic, parent, made, account)? else { return Ok(false) };
        self.refuse_unless_allowed(account, balance, estimate, next)?;

        difference.into_iter().try_for_each(|difference| self.write_successor(parent, difference, place))?;
        let [first_word, second_word] = [0, 1].map(|position| match words.get(position) {
            Some(&word) => word,
            None if position < parent.width() => self.load(Address::word(place, position), Access::Borrowed),
            None => self.code.int(0),
        });
        let signal = self.recurse(place, Diving { balance, estimate, first_word, second_word });
        let exhausted = self.code.with(Equal, signal, Signal::Exhausted as i64);
        self.require_else(exhausted, |this| {
            this.code.mark_cold();
            this.give(signal)
        })?;
        Ok(true)
    }

    /// The balance and the estimate after a move, if the account suits it.
    fn charge(
        &mut self,
        heuristic: Option<&Expr>,
        parent: &Parent,
        made: &Move,
        account: Account,
    ) -> Flow<Option<[Reg; 2]>> {
        let (Diving { balance, estimate: before, .. }, zero) = (self.arguments(), self.code.int(0));
        let known = if account == Account::Real { self.code.unary(UnaryOp::Truncate, before) } else { before };
        let after = match heuristic {
            Some(heuristic) if account == Account::Changes => {
                self.change_in(heuristic, &parent.val, made.successor())?.map(Val::Int)
            }
            Some(heuristic) => Some(self.measure_after(heuristic, known, &parent.val, made.successor())?),
            None => Some(Val::Int(zero)),
        };
        let Some(after) = after else { return Ok(None) };
        let (change, estimate) = match account {
            Account::Real => {
                let (cost, estimate) = (self.real(&made.cost), self.real(&after));
                return Ok(Some([self.code.binary(FloatAdd, balance, cost), estimate]));
            }
            Account::Changes => (after.reg(), zero),
            Account::Whole => {
                // Costs are too small to overflow, but an estimate that stands for infinity may not be.
                let below = self.code.with(Min, after.reg(), i64::MAX / 4);
                let estimate = self.code.with(Max, below, i64::MIN / 4);
                (self.code.binary(Subtract, estimate, before), estimate)
            }
        };
        let rise = self.code.binary(Add, change, made.cost.reg());
        Ok(Some([self.code.binary(Add, balance, rise), estimate]))
    }

    fn refuse_unless_allowed(&mut self, account: Account, balance: Reg, estimate: Reg, next: Label) -> Flow {
        let (less, total, allowance) = match account {
            Account::Real => {
                (FloatLess, self.code.binary(FloatAdd, balance, estimate), self.read_field(Field::Allowance))
            }
            _ => (Less, balance, self.code.int(0)),
        };
        let above = self.code.binary(less, allowance, total);
        let allowed = self.code.not(above);
        self.require_else(allowed, |this| {
            let least = this.read_field(Field::LeastRefused);
            let lower = this.code.binary(less, total, least);
            if this.require(lower, next).is_err() {
                return Gone;
            }
            this.code.mark_cold();
            this.write_field(Field::LeastRefused, total);
            this.leave(next, None)
        })
    }

    /// Leaves if a state equals the one at an address. Its words are in registers, or else in memory at `place`.
    fn forbid_same(&mut self, width: usize, words: &[Reg], place: Reg, other: Reg, same: Label) -> Flow {
        self.block(|this, differs| {
            let count = this.code.int(width as i64);
            this.counted(count, &[], &mut |this, position| {
                let [ours, theirs] = [place, other].map(|state| this.element(state, position, Width::Eight));
                let ours = match this.code.known(position).and_then(|position| words.get(position as usize)) {
                    Some(&word) => word,
                    None if words.is_empty() => this.load(ours, Access::Borrowed),
                    None => this.item(&Val::Items(words.iter().copied().map(Val::Int).collect()), position)?.reg(),
                };
                let theirs = this.load(theirs, Access::Borrowed);
                let equal = this.code.binary(Equal, ours, theirs);
                this.require(equal, differs)
            })?;
            Err(this.leave(same, None))
        })
    }

    /// Ends the call if the state is one of its own ancestors; otherwise counts it, and gives the address of its count.
    fn mark_unless_on_line(&mut self, parent: &Parent) -> Flow<Address> {
        let in_registers = self.words_in_registers();
        let hash = self.scoped(|this| {
            let (zero, width) = (this.int(0), this.code.int(parent.width() as i64));
            let hash = this.accumulator(zero, Shape::INT);
            this.counted(width, std::slice::from_ref(&hash), &mut |this, position| {
                let (at, mixer) = (this.element(parent.address, position, Width::Eight), this.word(MIXER));
                let given = this.code.known(position).and_then(|position| in_registers.get(position as usize));
                let word = given.copied().unwrap_or_else(|| this.load(at, Access::Frozen));
                this.accumulate(&hash, Xor, word);
                this.accumulate(&hash, Multiply, mixer);
                Ok(())
            })?;
            Ok(this.get(&hash).reg())
        })?;
        let (marks, position) = (self.read_field(Field::Marks), self.code.with(ShiftRight, hash, MARK_SHIFT.into()));
        let mark = self.element(marks, position, Width::Two);
        self.block(|this, new| {
            let count = this.load(mark, Access::Borrowed);
            let unmarked = this.code.with(Equal, count, 0);
            this.forbid(unmarked, new)?;
            this.code.mark_cold();
            this.block(|this, repeated| {
                let first = Val::Int(this.read_field(Field::LineStart));
                let ancestor = this.accumulator(first, Shape::INT);
                Err(this.repeat(std::slice::from_ref(&ancestor), DEEPEST_DIVE as i64, &mut |this, ()| {
                    let (at, step) = (this.get(&ancestor).reg(), this.code.int(parent.width() as i64 * 8));
                    let earlier = this.code.binary(Less, at, parent.address);
                    this.require(earlier, new)?;
                    this.forbid_same(parent.width(), &[], parent.address, at, repeated)?;
                    this.accumulate(&ancestor, Add, step);
                    Ok(())
                }))
            })?;
            Err(this.finish_with(Signal::Exhausted as i64))
        })?;
        self.add_to(mark, 1);
        Ok(mark)
    }

    fn add_to(&mut self, at: Address, amount: i64) {
        let before = self.load(at, Access::Borrowed);
        let after = self.code.with(Add, before, amount);
        self.code.store(at, after);
    }
}
