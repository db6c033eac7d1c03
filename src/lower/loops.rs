//! Unrolls a loop where that is small, and otherwise builds it once around the variables that it carries.

use itertools::Itertools;

use super::control::Slot;
use super::values::{Access, Val};
use super::{Diverged, Flow, Lowerer, Variable};
use crate::engine::runtime::Field;
use crate::kernel::{BinaryOp, Interval, Reg};
use crate::layout::{Collection, Home, Order, Shape, Storage};

/// A variable, or a field of one, that the body of a loop may change.
#[derive(Clone, PartialEq)]
pub struct Carry {
    pub slot: Slot,
    pub path: Vec<usize>,
    /// Every value that is stored there has this shape.
    pub declared: Shape,
}

/// The loops that are open at a point.
#[derive(Clone, Copy)]
pub struct Nesting {
    pub depth: usize,
    /// The most times that they can reach the point.
    pub rounds: usize,
}

impl Nesting {
    pub const NONE: Self = Self { depth: 0, rounds: 1 };
}

/// The form that a carried value takes at the top of a loop.
#[derive(Clone, PartialEq)]
struct Form {
    shape: Shape,
    access: Access,
}

pub type Body<'b, L, T> = &'b mut dyn FnMut(&mut L, T) -> Flow;

/// The most instructions that unrolling one loop may make.
const MOST_UNROLLED: usize = 2_400;
const MOST_ROUNDS_UNROLLED: i64 = 256;
/// The same for a loop that may end after any round.
const MOST_ROUNDS_GUARDED: i64 = 8;
/// A loop of more rounds than this, or one with loops inside it, looks out for limits.
const MOST_ROUNDS_UNWATCHED: i64 = 1 << 16;
/// A wrong guess at a form has the body lowered again, and in nested loops that multiplies.
const MOST_LOOPS_GUESSING: usize = 5;

impl Lowerer<'_> {
    /// Declares a temporary for loops to update.
    pub(super) fn accumulator(&mut self, initial: Val, declared: Shape) -> Carry {
        Carry { slot: self.declare(Variable::Temporary, initial), path: Vec::new(), declared }
    }

    /// Stands for memory that a loop stores items in. If those are blocks, a round must not free what it allocates.
    pub(super) fn keep_alive(&mut self, memory: Reg, item: &Shape) -> Vec<Carry> {
        let shape = Shape::from(Collection::on_heap(Order::Sequence, item.general()));
        (!item.is_number())
            .then(|| self.accumulator(Val::of_word(memory, &shape, Access::Frozen), shape))
            .into_iter()
            .collect()
    }

    pub(super) fn get(&self, carry: &Carry) -> Val {
        self.scope[carry.slot.0].at_path(&carry.path).clone()
    }

    pub(super) fn set(&mut self, carry: &Carry, val: Val) {
        self.scope[carry.slot.0] = self.scope[carry.slot.0].with_path(&carry.path, val);
    }

    /// Combines an accumulator that holds one word with another word.
    pub(super) fn accumulate(&mut self, carry: &Carry, op: BinaryOp, operand: Reg) {
        let word = self.code.binary(op, self.get(carry).reg(), operand);
        self.set(carry, Val::of_word(word, &carry.declared, Access::Frozen));
    }

    /// Runs `body` for each number from 0 up to `count`, which is not negative.
    pub(super) fn counted(&mut self, count: Reg, carried: &[Carry], body: Body<Self, Reg>) -> Flow {
        self.unrolled_up_to(count, body).unwrap_or_else(|| self.counted_rolled(count, carried, body))
    }

    /// Unrolls a loop whose count is known, or known to be small. Each round then knows its number, and so do the loops
    /// inside it.
    pub(super) fn unrolled_up_to(&mut self, count: Reg, body: Body<Self, Reg>) -> Option<Flow> {
        if let Some(count) = self.code.known(count) {
            return self.unrolled(count, body);
        }
        let most = self.code.range(count).high;
        if most > MOST_ROUNDS_GUARDED || !self.may_specialise() {
            return None;
        }
        let end = self.label();
        let last = self.unrolled(most, &mut |this, position| {
            let more = this.code.binary(BinaryOp::Less, position, count);
            this.require(more, end)?;
            body(this, position)
        })?;
        if last.is_ok() {
            self.leave(end, None);
        }
        Some(self.enter(end).map(drop))
    }

    /// Does as [`counted`](Self::counted) does without unrolling, for a body that gains nothing from knowing its
    /// number.
    pub(super) fn counted_rolled(&mut self, count: Reg, carried: &[Carry], body: Body<Self, Reg>) -> Flow {
        if self.code.known(count) == Some(1) {
            let only = self.code.int(0);
            return self.scoped(|this| body(this, only));
        }
        let rounds = self.code.range(count).high.max(0);
        self.block(|this, end| {
            let zero = this.int(0);
            let counter = this.accumulator(zero, Shape::Int(Interval::new(0, rounds)));
            Err(this.repeat(&[carried, std::slice::from_ref(&counter)].concat(), rounds, &mut |this, ()| {
                let round = this.get(&counter).reg();
                let more = this.code.binary(BinaryOp::Less, round, count);
                this.require(more, end)?;
                this.scoped(|this| body(this, round))?;
                let one = this.code.int(1);
                this.accumulate(&counter, BinaryOp::Add, one);
                Ok(())
            }))
        })
    }

    /// Gives `None`, and makes no code, if the loop is too large to unroll.
    fn unrolled(&mut self, count: i64, body: Body<Self, Reg>) -> Option<Flow> {
        let has_failed = self.failed_unrollings.contains(&(self.span, count));
        if count > 1 && (count > MOST_ROUNDS_UNROLLED || has_failed || !self.may_specialise()) {
            return None;
        }
        let effort = self.effort;
        let savepoint = self.savepoint();
        let before = self.code.size();
        for round in 0..count {
            let position = self.code.int(round);
            if self.scoped(|this| body(this, position)).is_err() {
                return Some(Err(Diverged));
            }
            let made = self.code.size() - before;
            let done = round as usize + 1;
            let hopeless = made > MOST_UNROLLED / 8 && made * count as usize > 2 * MOST_UNROLLED * done;
            if round + 1 < count && (made > MOST_UNROLLED || hopeless || !self.may_specialise()) {
                self.roll_back(savepoint);
                self.note_failed_unrolling(count, self.effort - effort);
                return None;
            }
        }
        Some(Ok(()))
    }

    /// Each loop around this one would repeat a costly trial, until no effort was left to unroll the small loops inside
    /// it, which gain most. So it is made once, and most of its effort is given back.
    fn note_failed_unrolling(&mut self, count: i64, effort: usize) {
        const COSTLY: usize = 10_000;
        if effort >= COSTLY && self.failed_unrollings.insert((self.span, count)) {
            self.effort -= effort / 4 * 3;
        }
    }

    /// Runs `body` over and over, at most `rounds` times, until it leaves through a label.
    pub(super) fn repeat(&mut self, carried: &[Carry], rounds: i64, body: Body<Self, ()>) -> Diverged {
        let carried = carried.iter().flat_map(leaves).collect_vec();
        let mut forms = carried.iter().map(|carry| self.first_form(carry)).collect_vec();
        loop {
            let savepoint = self.savepoint();
            let outer = self.nesting;
            self.nesting =
                Nesting { depth: outer.depth + 1, rounds: outer.rounds.saturating_mul(rounds.max(1) as usize) };
            let wider = self.scoped(|this| this.try_loop(&carried, &forms, rounds, body));
            self.nesting = outer;
            self.loops_built += 1;
            let Ok(wider) = wider else { return Diverged };
            self.roll_back(savepoint);
            forms = wider;
        }
    }

    /// Builds the loop, unless its body turns out to need wider forms: then it gives those.
    fn try_loop(&mut self, carried: &[Carry], forms: &[Form], rounds: i64, body: Body<Self, ()>) -> Flow<Vec<Form>> {
        let addresses = forms.iter().map(|form| self.fixed_address_for(&form.shape)).collect_vec();
        let args = self.pass_around(carried, forms, &addresses)?;
        let top = self.code.block_after([self.code.current()]);
        self.code.jump(top, args);
        self.code.resume(top);
        for ((carry, Form { shape, access }), home) in carried.iter().zip(forms).zip(&addresses) {
            let val = match *home {
                Some(address) => Val::of_word(address, shape, *access),
                None => self.parameter(top, shape, *access),
            };
            self.set(carry, val);
        }
        let mark = self.read_field(Field::ScratchTop);
        let calls = self.code.calls();
        let loops = self.loops_built;
        self.scoped(|this| body(this, ()))?;

        let needed = carried.iter().zip(forms).map(|(carry, form)| self.widened(carry, form)).collect_vec();
        if needed != forms {
            return Ok(needed);
        }
        let args = self.pass_around(carried, forms, &addresses)?;
        let called = self.code.calls() > calls;
        if called && !forms.iter().any(|form| form.shape.has_pointers()) {
            self.write_field(Field::ScratchTop, mark);
        }
        if rounds > MOST_ROUNDS_UNWATCHED || called || self.loops_built > loops {
            self.poll()?;
        }
        self.code.jump(top, args);
        Err(Diverged)
    }

    /// A value that takes several words stays in one place, so that a round never reads what the next overwrites.
    fn fixed_address_for(&mut self, shape: &Shape) -> Option<Reg> {
        if let Storage::Words(words) = shape.storage() { Some(self.temporary(words)) } else { None }
    }

    /// Puts the carried values in their forms, and gives those that travel in registers.
    fn pass_around(&mut self, carried: &[Carry], forms: &[Form], addresses: &[Option<Reg>]) -> Flow<Vec<Reg>> {
        let mut args = Vec::new();
        for ((carry, form), home) in carried.iter().zip(forms).zip(addresses) {
            let val = self.get(carry);
            match *home {
                Some(address) => self.write(&val, &form.shape, address)?,
                None => args.push(self.word_as(&val, &form.shape, form.access)?),
            }
        }
        Ok(args)
    }

    fn first_form(&self, carry: &Carry) -> Form {
        let val = self.get(carry);
        let actual = self.shape_of(&val);
        let declared = carry.declared.edited();
        let guesses = self.nesting.depth < MOST_LOOPS_GUESSING;
        let shape = match declared {
            Shape::Int(_) if carry.declared != Shape::INT && !actual.within(&declared) => declared,
            _ if !actual.within(&declared) => actual.general(),
            _ if guesses && is_packed(&actual) && !is_packed(&declared) && !val.is_literal() => actual.edited(),
            _ => declared,
        };
        Form::of(shape, if guesses { val.access() } else { Access::Owned })
    }

    fn widened(&self, carry: &Carry, form: &Form) -> Form {
        let val = self.get(carry);
        let trusted = carry.declared.within(&form.shape) || self.shape_of(&val).within(&form.shape);
        let shape = if trusted { form.shape.clone() } else { form.shape.join(&carry.declared).general() };
        Form::of(shape, form.access.max(val.access()))
    }
}

impl Form {
    fn of(shape: Shape, access: Access) -> Self {
        let access = match shape.storage() {
            Storage::Words(_) => Access::Owned,
            _ if shape.collection().is_some() && !is_packed(&shape) => access,
            _ => Access::Frozen,
        };
        Self { shape, access }
    }
}

fn is_packed(shape: &Shape) -> bool {
    shape.collection().is_some_and(|collection| collection.home == Home::Packed)
}

/// Tuples are carried a field at a time.
fn leaves(carry: &Carry) -> Vec<Carry> {
    let Shape::Tuple(fields) = &carry.declared else { return vec![carry.clone()] };
    let field = |(position, shape): (usize, &Shape)| Carry {
        slot: carry.slot,
        path: [&carry.path[..], &[position]].concat(),
        declared: shape.clone(),
    };
    fields.iter().enumerate().flat_map(|entry| leaves(&field(entry))).collect()
}
