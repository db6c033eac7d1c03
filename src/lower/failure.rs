//! Run-time errors, limits, and the calls into the runtime that can meet them.

use std::fmt::Display;
use std::sync::Arc;

use super::values::Val;
use super::{Flow, Gone, Lowerer};
use crate::engine::runtime::routines::{self, Fault};
use crate::engine::runtime::{Context, Field, Stop};
use crate::ir::Type;
use crate::kernel::{Address, BinaryOp, Function, Reg, Routine, Width};
use crate::optimise::{Memory, Mode};

/// The code of an error, and perhaps a line of help.
#[derive(Clone, Copy)]
pub struct Mistake(pub &'static str, pub Option<&'static str>);

impl Lowerer<'_> {
    /// Fails unless the truth holds. The message has a `{}` for each integer shown.
    pub(super) fn ensure(&mut self, truth: Reg, mistake: Mistake, message: impl Display, shown: &[Reg]) -> Flow {
        self.require_else(truth, |this| {
            let shown: Vec<_> = shown.iter().map(|&reg| (Val::Int(reg), Type::INT)).collect();
            this.fail(mistake, message, &shown)
        })
    }

    pub(super) fn fail(&mut self, mistake: Mistake, message: impl Display, shown: &[(Val, Type)]) -> Gone {
        self.code.mark_cold();
        if self.mode == Mode::Plain {
            let (Mistake(code, help), (vals, shown)) = (mistake, shown.iter().cloned().unzip::<_, _, Vec<_>, _>());
            let fault = self.address_of(Arc::new(Fault { code, message: message.to_string(), help, shown }));
            let Ok(values) = self.boxed(&Val::Tuple(vals.into())) else { return Gone };
            self.call_surely(&routines::RAISE, &[fault, values]);
        }
        self.give_up()
    }

    /// Ends the call as a failure whose cause is recorded already, or is left to plain code to find.
    pub(super) fn give_up(&mut self) -> Gone {
        self.failures += 1;
        self.code.mark_cold();
        self.code.jump(self.envelope.bail, Vec::new());
        Gone
    }

    pub(super) fn write_bail(&mut self) {
        self.code.resume(self.envelope.bail);
        self.code.mark_cold();
        let [zero, one] = [0, 1].map(|value| self.code.int(value));
        self.write_field(Field::Stopped, one);
        self.code.give(zero);
    }

    /// Gives up if a limit has been reached.
    pub(super) fn poll(&mut self) -> Flow {
        let base = self.code.load(self.field(Field::LimitFlag), Memory::Fixed);
        let reached = self.code.load(Address { base, offset: 0, width: Width::One }, Memory::Changing);
        self.give_up_if(reached)
    }

    pub(super) fn call(&mut self, routine: &'static Routine, args: &[Reg]) -> Flow<Reg> {
        let result = self.call_surely(routine, args);
        self.unless_stopped().map(|()| result)
    }

    /// Calls a routine that cannot fail.
    pub(super) fn call_surely(&mut self, routine: &'static Routine, args: &[Reg]) -> Reg {
        if self.mode == Mode::Plain {
            let span = self.word(Context::span_word(self.span));
            self.write_field(Field::Span, span);
        }
        self.code.call(routine, &[&[self.context_address()], args].concat())
    }

    pub(super) fn unless_stopped(&mut self) -> Flow {
        let stopped = self.read_field(Field::Stopped);
        self.give_up_if(stopped)
    }

    fn give_up_if(&mut self, flag: Reg) -> Flow {
        let clear = self.code.with(BinaryOp::Equal, flag, 0);
        self.require_else(clear, Self::give_up)
    }

    /// The result of work done at compile time; if a limit ended that, the compilation ends too.
    pub(super) fn precomputed<T>(&mut self, result: Result<T, impl Into<Stop>>) -> Flow<T> {
        result.map_err(|stop| {
            if let Stop::Limit(limit) = stop.into() {
                self.envelope.interrupted = Some(limit);
            }
            self.give_up()
        })
    }

    /// The address of some words that are this code's own until the call ends.
    pub(super) fn temporary(&mut self, words: usize) -> Reg {
        self.code.frame(words).unwrap_or_else(|| {
            let here = self.code.current();
            self.code.resume(Function::ENTRY);
            let words = self.code.int(words as i64);
            let block = self.call_surely(&routines::ALLOCATE, &[words]);
            self.envelope.allocates_at_entry = true;
            self.code.resume(here);
            block
        })
    }

    pub(super) fn read_field(&mut self, field: Field) -> Reg {
        self.code.load(self.field(field), Memory::Changing)
    }

    pub(super) fn write_field(&mut self, field: Field, value: Reg) {
        self.code.store(self.field(field), value);
    }

    pub(super) fn field(&self, field: Field) -> Address {
        Address::word(self.context_address(), field as usize)
    }
}
