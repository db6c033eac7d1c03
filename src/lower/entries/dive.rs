//! A bounded depth-first search as one recursive procedure, so that the state and its measures stay in registers.
//!
//! It takes the address of a state on the line, the cost so far, the estimate, and the state's first two words. It keeps
//! its counts in the context's tally, and gives a [`Signal`].

use super::moves::Move;
use super::states::Parent;
use super::{Signal, Subject};
use crate::engine::runtime::Field;
use crate::ir::{Type, TypedSpace};
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{Address, Interval, Reg, Width, Word};
use crate::layout::Shape;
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
pub fn has_whole_costs(space: &TypedSpace, heuristic: Option<&crate::ir::Expr>) -> bool {
    space
        .rules
        .iter()
        .filter_map(|rule| rule.cost.as_ref())
        .chain(heuristic)
        .all(|expr| matches!(expr.ty, Type::Int(_)))
}

/// The operations on costs.
struct Arithmetic {
    add: BinaryOp,
    less: BinaryOp,
}

impl Lowerer<'_> {
    pub(super) fn dive(&mut self, subject: Subject, avoids_ancestors: bool) -> Flow<Reg> {
        let space = subject.space;
        let parent =
            &Parent::read(self, space, self.code.argument(1), &[4, 5].map(|position| self.code.argument(position)))?;
        self.declare(Variable::State, parent.val.clone());
        let mark = avoids_ancestors.then(|| self.mark_unless_on_line(parent)).transpose()?;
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
        self.poll()?;
        self.add_to_field(Field::Expanded, 1);
        self.dispatch(&space.rules, &parent.val, &mut |this, ()| {
            this.each_move(space, &[], &mut |this, made| {
                this.block(|this, next| this.follow(subject, parent, &made, next))
            })
        })?;
        if let Some(mark) = mark {
            self.add_to(mark, -1);
        }
        if self.code.calls() > calls {
            self.write_field(Field::ScratchTop, scratch);
        }
        Ok(self.code.int(Signal::Exhausted as i64))
    }

    fn follow(&mut self, Subject { space, heuristic }: Subject, parent: &Parent, made: &Move, next: Label) -> Flow {
        let [cost_so_far, estimate] = [2, 3].map(|position| self.code.argument(position));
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
        self.add_to_field(Field::Generated, 1);

        let whole = has_whole_costs(space, heuristic);
        let known = if whole { estimate } else { self.code.unary(crate::kernel::UnaryOp::Truncate, estimate) };
        self.code.narrow(known, Interval::new(i64::MIN / 4, i64::MAX / 4));
        let estimate = match heuristic {
            Some(heuristic) => self.measure_after(heuristic, known, &parent.val, made.successor())?,
            None => self.int(0),
        };
        let [cost, estimate] =
            [&made.cost, &estimate].map(|number| if whole { number.reg() } else { self.real(number) });
        let numbers =
            if whole { Arithmetic { add: Add, less: Less } } else { Arithmetic { add: FloatAdd, less: FloatLess } };
        let cost_so_far = self.code.binary(numbers.add, cost_so_far, cost);
        self.refuse_unless_allowed(&numbers, cost_so_far, estimate, next)?;

        difference.into_iter().try_for_each(|difference| self.write_successor(parent, difference, place))?;
        let [first, second] = [0, 1].map(|position| match words.get(position) {
            Some(&word) => word,
            None if position < parent.width() => self.load(Address::word(place, position), Access::Borrowed),
            None => self.code.int(0),
        });
        let signal = self.code.recurse([self.code.argument(0), place, cost_so_far, estimate, first, second]);
        let exhausted = self.code.with(Equal, signal, Signal::Exhausted as i64);
        self.require_else(exhausted, |this| {
            this.code.mark_cold();
            this.code.give(signal);
            Gone
        })
    }

    fn refuse_unless_allowed(&mut self, numbers: &Arithmetic, cost: Reg, estimate: Reg, next: Label) -> Flow {
        // Costs are too small to overflow, but an estimate that stands for infinity may not be.
        let may_overflow = numbers.add == Add && self.code.range(estimate).high > i64::MAX / 2;
        let estimate = if may_overflow { self.code.with(Min, estimate, i64::MAX / 2) } else { estimate };
        let (total, allowance) = (self.code.binary(numbers.add, cost, estimate), self.read_field(Field::Allowance));
        let above = self.code.binary(numbers.less, allowance, total);
        let allowed = self.code.not(above);
        self.require_else(allowed, |this| {
            let least = this.read_field(Field::LeastRefused);
            let lower = this.code.binary(numbers.less, total, least);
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
        let hash = self.scoped(|this| {
            let (zero, width) = (this.int(0), this.code.int(parent.width() as i64));
            let hash = this.accumulator(zero, Shape::INT);
            this.counted(width, std::slice::from_ref(&hash), &mut |this, position| {
                let (at, mixer) = (this.element(parent.address, position, Width::Eight), this.word(MIXER));
                let word = match this.code.known(position) {
                    Some(position @ 0..2) => this.code.argument(4 + position as usize),
                    _ => this.load(at, Access::Frozen),
                };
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
                Err(this.repeat(std::slice::from_ref(&ancestor), 256, &mut |this, ()| {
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

    fn add_to_field(&mut self, field: Field, amount: i64) {
        self.add_to(Address::word(self.code.argument(0), field as usize), amount);
    }

    fn add_to(&mut self, at: Address, amount: i64) {
        let before = self.load(at, Access::Borrowed);
        let after = self.code.with(Add, before, amount);
        self.code.store(at, after);
    }
}
