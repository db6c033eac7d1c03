//! Translates the typed IR to the kernel. This is the one place where the language gets its meaning.
//!
//! Lowering is online partial evaluation (Jones, Gomard and Sestoft, "Partial Evaluation and Automatic Program
//! Generation", 1993). It runs the program as far as it can at compile time: it inlines, unrolls and keeps records
//! apart in registers, and emits kernel code only for what depends on the state.
//!
//! - [`values`] says how values are held, and what can be done with them.
//! - [`language`] lowers expressions, patterns and statements.
//! - [`entries`] makes the functions that a search calls from the rules.
//! - [`shortcuts`] adds tables, memos, indexes and incremental sums, which change no result.

mod control;
mod entries;
mod failure;
mod language;
mod loops;
mod shortcuts;
mod values;

use std::any::Any;
use std::sync::Arc;

pub use entries::{
    Compiled, Entry, Form, PATH_BUCKETS, Signal, Version, arguments, goal_conditions, has_whole_costs, path_bucket_of,
};
use foldhash::{HashMap, HashSet};

use crate::dataflow::Dataflow;
use crate::diagnostic::Span;
use crate::engine::runtime::{Context, Heap, VariantId};
use crate::engine::{Effects, Executor, Procedure};
use crate::ir::{Expr, LocalId, Program, Type};
use crate::kernel::{Address, BlockId, Function, Reg, Word};
use crate::layout::{Shape, Types};
use crate::limits::{Limit, Watch};
use crate::optimise::{Builder, Memory, Mode};
use control::Join;
use loops::Nesting;
use values::{Access, Val};

/// Compiles the pieces of one program under one setting of its constants, and owns all that their code points to.
pub struct Compiler {
    pub types: Arc<Types>,
    pub heap: Arc<Heap>,
    dataflow: Arc<Dataflow>,
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    functions: HashMap<(language::Callee, Mode, Frequency, Vec<language::Passing>), Arc<Procedure>>,
    payload_checks: HashMap<VariantId, Arc<Procedure>>,
    constants: values::KnownConstants,
    shortcuts: shortcuts::Precomputed,
}

/// What a name in scope stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    State,
    MaxToMove,
    /// Something that the lowering itself keeps track of, such as a running sum.
    Temporary,
}

/// Control has left the current block, so nothing more can be put there.
struct Diverged;
type Flow<T = ()> = Result<T, Diverged>;

/// How often a piece of code runs, and so how much compile time it deserves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Frequency {
    Once,
    Often,
}

/// Builds one kernel function.
struct Lowerer<'a> {
    // What it is built from, and how well.
    compiler: &'a mut Compiler,
    types: &'a Types,
    program: &'a Program,
    dataflow: &'a Dataflow,
    watch: &'a Watch,
    mode: Mode,
    frequency: Frequency,
    form: Form,

    // What has been built.
    code: Builder,
    skeleton: Skeleton,
    joins: Vec<Join>,
    /// The most words that are appended to the output without a look at how much room it has.
    room: usize,

    // The point that has been reached.
    /// The variables in scope, innermost last, and what each holds.
    names: Vec<Variable>,
    scope: Vec<Val>,
    nesting: Nesting,
    /// What is being lowered, for its errors.
    span: Span,

    // What the shortcuts know there.
    /// Expressions whose values are given, as the inputs of a table are.
    given: Vec<(Expr, Val)>,
    memos: Vec<shortcuts::Memo>,
    /// The registers that were loaded from tables.
    readings: HashMap<Reg, shortcuts::Reading>,
    /// The variables whose sets may lie in runs.
    growing_sets: Vec<control::Slot>,
    recursion: shortcuts::Recursion,
    /// What the moves have come to share a procedure for.
    shared: Vec<language::Callee>,

    // Counts that include the code that was rolled back, so that a trial can be judged afterwards.
    /// The expressions lowered.
    effort: usize,
    /// The ways to fail.
    failures: usize,
    loops_built: usize,
    /// The loops that took much effort to find too large, by their place and their rounds.
    failed_unrollings: HashSet<(Span, i64)>,
}

/// The way into a function and the way out of a failure, which are written last.
struct Skeleton {
    /// Where the body begins, after whatever it needs allocated.
    body: BlockId,
    /// The latest of those allocations.
    pool: Option<Pool>,
    /// Where every failure leads.
    failure: BlockId,
    /// The limit that ended the work, if one did. Then there is no function.
    interrupted: Option<Limit>,
}

/// Words that are allocated on the way into a function, for temporaries that its frame has no room for.
#[derive(Clone, Copy)]
struct Pool {
    address: Reg,
    size: usize,
    used: usize,
}

impl Compiler {
    /// `varying` marks the constants that change from one instance to the next, which the code reads at run time.
    pub fn new(types: Arc<Types>, heap: Arc<Heap>, varying: Vec<bool>) -> Self {
        let dataflow = Arc::new(Dataflow::new(types.clone(), varying));
        Self {
            types,
            heap,
            dataflow,
            kept: Vec::new(),
            functions: HashMap::default(),
            payload_checks: HashMap::default(),
            constants: values::KnownConstants::default(),
            shortcuts: shortcuts::Precomputed::default(),
        }
    }

    pub fn context(&self, watch: &Watch, executor: Executor) -> Context {
        Context::new(self.types.clone(), self.heap.clone(), watch.clone(), executor)
    }

    /// Returns a procedure that takes the address of the variables' boxed values, and gives the boxed value of the
    /// expression, checked against a declared type.
    pub fn expression(
        &mut self,
        expr: &Expr,
        declared: Option<&Type>,
        variables: &[(Variable, &Type)],
        mode: Mode,
        watch: &Watch,
    ) -> Result<Arc<Procedure>, Limit> {
        self.procedure(mode, Frequency::Once, watch, |this| {
            for (position, (variable, ty)) in variables.iter().enumerate() {
                let val = this.boxed_argument(position, &this.unchecked_shape(ty))?;
                this.declare(*variable, val);
            }
            let val = match declared {
                Some(ty) => this.expr_as(expr, ty)?,
                None => this.expr(expr)?,
            };
            this.boxed(&val)
        })
    }

    /// Returns a procedure that fails unless its boxed argument keeps to the ranges and lengths of a type.
    pub fn range_check(&mut self, ty: &Type, span: Span, mode: Mode, watch: &Watch) -> Result<Arc<Procedure>, Limit> {
        self.procedure(mode, Frequency::Once, watch, |this| {
            let word = this.input();
            let shape = this.unchecked_shape(ty);
            let val = this.unbox(word, &shape, Access::Frozen)?;
            this.at(span, |this| this.check(val, ty)).map(|_| word)
        })
    }

    /// Returns the [range check](Self::range_check) of the payload of a variant.
    pub fn payload_check(&mut self, variant: VariantId, watch: &Watch) -> Result<Arc<Procedure>, Limit> {
        if let Some(check) = self.payload_checks.get(&variant) {
            return Ok(check.clone());
        }
        let payload = Type::Tuple(self.types.program[variant.of].variants[variant.position].payload[..].into());
        let check = self.range_check(&payload, Span::default(), Mode::Optimised, watch)?;
        self.payload_checks.insert(variant, check.clone());
        Ok(check)
    }

    fn procedure(
        &mut self,
        mode: Mode,
        frequency: Frequency,
        watch: &Watch,
        body: impl FnOnce(&mut Lowerer) -> Flow<Reg>,
    ) -> Result<Arc<Procedure>, Limit> {
        let procedure = Arc::new(Procedure::default());
        procedure.define(self.function(mode, frequency, watch, body)?, Effects::Repeatable);
        Ok(procedure)
    }

    fn function(
        &mut self,
        mode: Mode,
        frequency: Frequency,
        watch: &Watch,
        body: impl FnOnce(&mut Lowerer) -> Flow<Reg>,
    ) -> Result<Function, Limit> {
        let types = self.types.clone();
        let dataflow = self.dataflow.clone();
        let mut lowerer = Lowerer::new(self, &types, &dataflow, mode, frequency, watch);
        if let Ok(result) = body(&mut lowerer) {
            lowerer.code.emit_return(result);
        }
        // Functions that were begun and not finished must not be called.
        lowerer.finish().inspect_err(|_| self.functions.clear())
    }
}

impl<'a> Lowerer<'a> {
    fn new(
        compiler: &'a mut Compiler,
        types: &'a Types,
        dataflow: &'a Dataflow,
        mode: Mode,
        frequency: Frequency,
        watch: &'a Watch,
    ) -> Self {
        let mut code = Builder::new(mode);
        let [failure, body] = [(); 2].map(|()| code.block_after([Function::ENTRY]));
        code.resume(body);
        Self {
            compiler,
            types,
            program: &types.program,
            dataflow,
            watch,
            mode,
            frequency,
            form: Form::General,
            code,
            skeleton: Skeleton { body, pool: None, failure, interrupted: None },
            joins: Vec::new(),
            room: 0,
            names: Vec::new(),
            scope: Vec::new(),
            nesting: Nesting::NONE,
            span: Span::default(),
            given: Vec::new(),
            memos: Vec::new(),
            readings: HashMap::default(),
            growing_sets: Vec::new(),
            shared: Vec::new(),
            recursion: shortcuts::Recursion::default(),
            effort: 0,
            failures: 0,
            loops_built: 0,
            failed_unrollings: HashSet::default(),
        }
    }

    /// Writes the [`Skeleton`].
    fn finish(mut self) -> Result<Function, Limit> {
        self.code.resume(Function::ENTRY);
        if self.skeleton.pool.is_none() || self.unless_stopped().is_ok() {
            self.code.jump(self.skeleton.body, Vec::new());
        }
        self.emit_failure_block();
        self.skeleton.interrupted.map_or_else(|| Ok(self.code.finish()), Err)
    }

    /// Returns whether it is still worth trying to make the code faster at the price of making more of it.
    fn may_specialise(&self) -> bool {
        self.mode == Mode::Optimised && self.frequency == Frequency::Often && !self.is_large()
    }

    fn is_large(&self) -> bool {
        const MOST_EFFORT: usize = 150_000;
        const MOST_CODE: usize = 30_000;
        self.effort >= MOST_EFFORT || self.code.size() >= MOST_CODE
    }

    /// Returns a boxed value from the array that the input points to.
    fn boxed_argument(&mut self, position: usize, shape: &Shape) -> Flow<Val> {
        let word = self.code.load(Address::word(self.input(), position), Memory::Fixed);
        self.unbox(word, shape, Access::Frozen)
    }

    /// Returns the address of something that will live as long as the code.
    fn address_of<T: Send + Sync + 'static>(&mut self, value: Arc<T>) -> Reg {
        let address = Arc::as_ptr(&value) as Word;
        self.compiler.kept.push(value);
        self.word(address)
    }

    fn word(&mut self, word: Word) -> Reg {
        self.code.int(word as i64)
    }
}
