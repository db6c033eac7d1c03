//! Runs kernel functions: in the interpreter, as native code, or first one and then the other. Compiling once the
//! interpreter has cost as much is the break-even rule for ski rental (Karlin, Manasse, Rudolph and Sleator,
//! "Competitive snoopy caching", 1988).
//!
//! Kernel code loads and stores through raw addresses, so running it is `unsafe`. All of it comes from `lower`, which
//! checks every index and keeps alive whatever the code points to. [`Context::call`] says what is left to the caller.

mod interpreter;
#[cfg(feature = "native")]
mod native;
pub mod runtime;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use interpreter::Bytecode;
use runtime::routines::INVOKE;
use runtime::{Context, Stop};

use crate::kernel::{ARITY, Code, Function, Inst, Word};

/// The arguments of a procedure, after its [`Context`].
pub type Arguments = [Word; ARITY - 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Executor {
    /// Compiles at once. Where there can be no machine code, the interpreter stands in.
    Native,
    Interpreter,
    /// Interprets a procedure until that has taken about as long as compiling it would.
    Adaptive,
    /// Interprets at most this many instructions, for work that is worth doing only if it is quick.
    Metered(u64),
}

/// Whether a call that is abandoned halfway can be made again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effects {
    #[default]
    Repeatable,
    InPlace,
}

/// A kernel function with the forms that run it. It exists before its body does, so that it can call itself.
#[derive(Default)]
pub struct Procedure {
    body: OnceLock<(Function, Effects)>,
    bytecode: OnceLock<Bytecode>,
    #[cfg(feature = "native")]
    native: OnceLock<Option<native::Compiled>>,
    /// How many more instructions are to be interpreted before compiling pays.
    fuel_until_compiled: AtomicI64,
}

impl Procedure {
    pub fn define(&self, function: Function, effects: Effects) {
        self.fuel_until_compiled.store(Self::compile_cost(&function), Relaxed);
        self.body.get_or_init(|| (function, effects));
    }

    /// Interprets it whatever the executor, for as long as there is fuel. It gives `None` if that runs out.
    ///
    /// # Safety
    /// As for [`Context::call`].
    pub(super) unsafe fn interpret(&self, context: &mut Context, arguments: Arguments, fuel: &mut u64) -> Option<Word> {
        let bytecode = Bytecode::new(self.function()?);
        // SAFETY: the caller vouches for the arguments.
        unsafe { bytecode.run(context, arguments, fuel) }
    }

    pub fn function(&self) -> Option<&Function> {
        self.body.get().map(|(function, _)| function)
    }

    /// Chooses the executor for many calls at compile time. Code with no loops and no calls of functions ends soon, so
    /// it needs no fuel and may run natively.
    pub fn executor_with_fuel(&self, fuel: u64) -> Executor {
        let loops = |function: &Function| {
            let mut blocks = function.blocks.iter().enumerate();
            blocks.any(|(position, block)| block.exit.targets().iter().any(|target| target.index() <= position))
        };
        let calls = |function: &Function| {
            function.insts.iter().any(|inst| matches!(inst, Inst::Call(routine, _) if **routine == INVOKE))
        };
        let ends_soon = self.function().is_some_and(|function| !loops(function) && !calls(function));
        if ends_soon { Executor::Adaptive } else { Executor::Metered(fuel) }
    }

    /// The result means nothing if the context has stopped.
    ///
    /// # Safety
    /// The conditions of [`Context::call`] must hold.
    #[inline(always)]
    unsafe fn run(&self, context: &mut Context, [a, b, c, d, e]: Arguments) -> Word {
        // SAFETY: the caller vouches for the arguments, and the machine code lives as long as `self`.
        unsafe {
            match self.compiled() {
                Some(code) => code(context.address(), a, b, c, d, e),
                None => self.run_cold(context, [a, b, c, d, e]),
            }
        }
    }

    #[inline(never)]
    unsafe fn run_cold(&self, context: &mut Context, arguments: Arguments) -> Word {
        // Code that is run at compile time may call a recursive function whose body is still being lowered.
        let Some((function, effects)) = self.body.get() else { return context.stop(Stop::Failed) };
        let allowed = match context.executor {
            Executor::Metered(fuel) => fuel,
            Executor::Interpreter => u64::MAX,
            _ if !self.may_compile() => u64::MAX,
            Executor::Native => 0,
            Executor::Adaptive => self.fuel_until_compiled.load(Relaxed).max(0) as u64,
        };
        if allowed > 0 {
            let mut fuel = if *effects == Effects::InPlace { u64::MAX } else { allowed };
            let given = fuel;
            let bytecode = self.bytecode.get_or_init(|| Bytecode::new(function));
            // SAFETY: the caller vouches for the arguments.
            let result = unsafe { bytecode.run(context, arguments, &mut fuel) };
            match &mut context.executor {
                Executor::Metered(left) => *left = left.saturating_sub(given - fuel),
                Executor::Adaptive => _ = self.fuel_until_compiled.fetch_sub((given - fuel) as i64, Relaxed),
                _ => {}
            }
            if let Some(result) = result {
                return result;
            }
        }
        if matches!(context.executor, Executor::Metered(_)) {
            return context.stop(Stop::Failed);
        }
        self.compile(function);
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.run(context, arguments) }
    }

    /// Estimates the cost in interpreted instructions. It errs low, since a search that has come this far mostly goes
    /// much further.
    fn compile_cost(function: &Function) -> i64 {
        100_000 + 700 * function.size() as i64
    }
}

#[cfg(feature = "native")]
impl Procedure {
    #[inline(always)]
    fn compiled(&self) -> Option<Code> {
        Some(self.native.get()?.as_ref()?.code)
    }

    fn may_compile(&self) -> bool {
        self.native.get().is_none()
    }

    fn compile(&self, function: &Function) {
        self.native.get_or_init(|| native::compile(function));
    }
}

#[cfg(not(feature = "native"))]
impl Procedure {
    fn compiled(&self) -> Option<Code> {
        None
    }

    fn may_compile(&self) -> bool {
        false
    }

    fn compile(&self, _: &Function) {}
}
