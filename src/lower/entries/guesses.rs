//! Reads and writes the state variables that are packed on a [`Guess`].
//!
//! The entries that a search calls often come in two [forms](Form). This is speculation with deoptimisation (Hölzle,
//! Chambers and Ungar, "Debugging optimized code with dynamic deoptimization", 1992), a call at a time.

use std::rc::Rc;
use std::slice::from_ref;
use std::sync::Arc;

use crate::engine::Procedure;
use crate::ir::{Expr, Type, TypedSpace};
use crate::kernel::BinaryOp::{And, Less, Or};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Collection, Guess, Order, Shape};
use crate::limits::{Limit, Watch};
use crate::lower::values::{Access, Val};
use crate::lower::{Compiler, Flow, Frequency, Lowerer, Variable};
use crate::optimise::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// It takes the guesses for declared bounds. If a state or a successor breaks one it fails, having changed nothing.
    Narrow,
    /// It works on any state.
    General,
}

impl Compiler {
    /// Returns two procedures that give a list of boxed states: the start, and the successors of the boxed state that is
    /// the input.
    pub fn walk(&mut self, space: &TypedSpace, start: &Expr, watch: &Watch) -> Result<[Arc<Procedure>; 2], Limit> {
        let start = self.procedure(Mode::Optimised, Frequency::Once, watch, |this| {
            this.expr_as(start, &space.state).and_then(|state| this.block_of(&[state]))
        })?;
        let successors =
            self.procedure(Mode::Optimised, Frequency::Once, watch, |this| this.boxed_successors(space))?;
        Ok([start, successors])
    }
}

impl Lowerer<'_> {
    fn boxed_successors(&mut self, space: &TypedSpace) -> Flow<Reg> {
        let shape = self.types.shape(&space.state);
        let state = self.unbox(self.input(), &shape.boxed(), Access::Frozen)?;
        let state = self.conform(&state, &shape)?;
        self.declare(Variable::State, state);
        let list =
            self.accumulator(Val::Items(Rc::new([])), Collection::on_heap(Order::Sequence, shape.general()).into());
        self.each_move(space, from_ref(&list), &mut |this, made| {
            made.parts.iter().try_for_each(|part| {
                this.each_state(part, from_ref(&list), &mut |this, state| {
                    let longer = this.extend(&this.get(&list), &Val::Items(Rc::new([state])))?;
                    this.set(&list, longer);
                    Ok(())
                })
            })
        })?;
        self.boxed(&self.get(&list))
    }

    /// Returns the shape that this code gives to the values of the state type.
    pub(in crate::lower) fn state_shape(&self, ty: &Type) -> Shape {
        if self.form == Form::Narrow { self.types.state_shape().as_guessed() } else { self.types.shape(ty) }
    }

    /// Goes on only if the last word of a variable shows it packed.
    pub(super) fn insist_on_packed(&mut self, last_word: Reg) -> Flow {
        let is_packed = self.code.lies_in(last_word, Interval::NATURAL);
        self.require_else(is_packed, Self::bail_out)
    }

    /// Returns the value that the [raw](Guess::raw) words of a variable stand for.
    pub(super) fn read_guessed(&mut self, raw: &Val, guess: &Guess) -> Flow<Val> {
        let address = if guess.words() == 1 { self.spilled(raw.reg()) } else { raw.reg() };
        let last = self.load(Address::word(address, guess.words() - 1), Access::Borrowed);
        let overflows = self.code.with(Less, last, 0);
        let interned = |this: &mut Self| {
            let handle = this.code.with(And, last, !Guess::OVERFLOW as i64);
            Ok(Val::Int(this.block_with_handle(handle)))
        };
        let packed = |this: &mut Self| {
            let val = this.read(address, &guess.narrow, Access::Borrowed)?;
            this.boxed(&val).map(Val::Int)
        };
        let block = self.either(|this, no| this.require(overflows, no), interned, packed)?;
        let val = self.unbox(block.reg(), &guess.declared.boxed(), Access::Frozen)?;
        self.conform(&val, &guess.declared)
    }

    /// Returns the [raw](Guess::raw) words for any value of a variable.
    pub(super) fn write_guessed(&mut self, val: &Val, guess: &Guess) -> Flow<Val> {
        let address = self.temporary(guess.words());
        self.clear(address, guess.words())?;
        self.block(|this, written| {
            this.block(|this, misfit| {
                let val = this.test_fit(val.clone(), &guess.ty, &guess.narrow, Some(misfit))?;
                this.write(&val, &guess.narrow, address)?;
                Err(this.leave(written, None))
            })?;
            let handle = this.handle_of(val, &guess.declared)?;
            let last = this.code.with(Or, handle, Guess::OVERFLOW as i64);
            this.code.store(Address::word(address, guess.words() - 1), last);
            Ok(())
        })?;
        let word = if guess.words() == 1 { self.load(Address::word(address, 0), Access::Borrowed) } else { address };
        Ok(Val::of_word(word, &guess.raw(), Access::Frozen))
    }

    fn spilled(&mut self, word: Reg) -> Reg {
        let address = self.temporary(1);
        self.code.store(Address::word(address, 0), word);
        address
    }
}
