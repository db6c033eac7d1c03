//! Runs pieces of a program, compiling each when it is first needed.

use std::sync::{Arc, Mutex, MutexGuard};

use foldhash::HashMap;

use super::Engine;
use super::script::Script;
use crate::dataflow::accumulators;
use crate::diagnostic::{Diagnostic, Sources};
use crate::effort::Work;
use crate::engine::runtime::{Context, Heap, Scratch, Stop};
use crate::engine::{Executor, Procedure};
use crate::ir::{self, Expr, LocalId, Type, TypedSpace};
use crate::kernel::Word;
use crate::kind::Direction;
use crate::layout::Types;
use crate::limits::{Halt, Limit, Watch};
use crate::lower::{Compiled, Compiler, Entry, Form, Variable, Version, arguments};
use crate::optimise::Mode;
use crate::platform::lock;
use crate::translate::network::Condition;
use crate::value::Value;

/// The values of a program's constants, and the code made for them.
#[derive(Clone)]
pub struct Setting {
    pub types: Arc<Types>,
    pub heap: Arc<Heap>,
    /// Each constant, boxed.
    pub words: Arc<[Word]>,
    /// For a constant that was read from data, the memory that it lies in.
    pub data: Vec<Option<Arc<Scratch>>>,
    pub mode: Mode,
    executor: Executor,
    code: Arc<Mutex<Code>>,
}

/// The conditions of a constraint, and whether later constraints can be reached.
type Conditions = (Vec<Condition>, bool);

struct Code {
    compiler: Compiler,
    /// They are found by the address of the expression in its program.
    expressions: HashMap<(usize, Vec<Variable>, Mode), Arc<Procedure>>,
    entries: HashMap<Version, Arc<Compiled>>,
    varying: Vec<bool>,
    /// What each constraint that reads no varying constant has been translated to, by its address and the allowance.
    conditions: HashMap<(usize, Work), Arc<Conditions>>,
}

impl Setting {
    /// Its constants have no values yet.
    pub fn new(script: &Script, heap: Arc<Heap>, varying: Vec<bool>) -> Self {
        let types = Arc::new(Types::new(script.program.clone()));
        let count = varying.len();
        let compiler = Compiler::new(types.clone(), heap.clone(), varying.clone());
        let code = Arc::new(Mutex::new(Code {
            compiler,
            expressions: HashMap::default(),
            entries: HashMap::default(),
            varying,
            conditions: HashMap::default(),
        }));
        let executor = match script.inputs.engine {
            Some(Engine::Native) => Executor::Native,
            Some(Engine::Interpreter) => Executor::Interpreter,
            None => Executor::Adaptive,
        };
        let mode = if script.inputs.unoptimised { Mode::Unoptimised } else { Mode::Optimised };
        Self { types, heap, words: vec![0; count].into(), data: vec![None; count], mode, executor, code }
    }

    pub fn context(&self, watch: &Watch) -> Context {
        self.context_on(self.executor, watch)
    }

    pub fn context_on(&self, executor: Executor, watch: &Watch) -> Context {
        let mut context = Context::new(self.types.clone(), self.heap.clone(), watch.clone(), executor);
        context.use_instance(self.words.clone());
        context
    }

    pub fn entry(&self, space: &TypedSpace, version: Version, watch: &Watch) -> Result<Arc<Compiled>, Limit> {
        let code = &mut *self.code();
        if let Some(compiled) = code.entries.get(&version) {
            return Ok(compiled.clone());
        }
        let compiled = Arc::new(code.compiler.entry(space, version, watch)?);
        code.entries.insert(version, compiled.clone());
        Ok(compiled)
    }

    pub fn with_compiler<T>(&self, work: impl FnOnce(&mut Compiler) -> T) -> T {
        work(&mut self.code().compiler)
    }

    /// Returns the form of an entry that is tried first.
    pub fn first_version(&self, entry: Entry, heuristic: Option<usize>) -> Version {
        let shape = self.types.state_shape();
        let is_narrow = self.mode == Mode::Optimised && entry.has_narrow_form() && shape.as_guessed() != *shape;
        Version { entry, heuristic, mode: self.mode, form: if is_narrow { Form::Narrow } else { Form::General } }
    }

    /// Returns the fields of the state of which less, or more, is never worse.
    pub fn accumulators(&self, space: &TypedSpace) -> Vec<(usize, Direction)> {
        let program = &self.types.program;
        accumulators(program, space, &|id| match program[id].ty {
            Type::Int(_) => Some(self.words[id.0] as i64 as f64),
            Type::Float(_) => Some(f64::from_bits(self.words[id.0])),
            _ => None,
        })
    }

    pub fn shared_conditions(
        &self,
        constraint: &Expr,
        allowance: Work,
        translate: impl FnOnce() -> Result<Conditions, Limit>,
    ) -> Result<Arc<Conditions>, Limit> {
        let key = (std::ptr::from_ref(constraint) as usize, allowance);
        if let Some(known) = self.code().conditions.get(&key) {
            return Ok(known.clone());
        }
        let conditions = Arc::new(translate()?);
        let code = &mut *self.code();
        if !self.types.program.constants_read(vec![constraint]).iter().any(|id| code.varying[id.0]) {
            code.conditions.insert(key, conditions.clone());
        }
        Ok(conditions)
    }

    /// The boxed value of one of the program's expressions, checked against a declared type.
    pub fn run(
        &self,
        context: &mut Context,
        expr: &Expr,
        declared: Option<&Type>,
        variables: &[(Variable, &Type, Word)],
    ) -> Result<Word, Halt> {
        let (typed, words): (Vec<_>, Vec<_>) =
            variables.iter().map(|&(variable, ty, word)| ((variable, ty), word)).unzip();
        self.explaining(context, words.as_ptr() as Word, |code, mode, watch| {
            let key = (std::ptr::from_ref(expr) as usize, typed.iter().map(|&(variable, _)| variable).collect(), mode);
            if let Some(procedure) = code.expressions.get(&key) {
                return Ok(procedure.clone());
            }
            let procedure = code.compiler.expression(expr, declared, &typed, mode, watch)?;
            code.expressions.insert(key, procedure.clone());
            Ok(procedure)
        })
    }

    /// Fails unless boxed data keeps to the ranges and lengths of a constant's type.
    pub fn check_ranges(&self, context: &mut Context, word: Word, constant: &ir::Constant) -> Result<Word, Halt> {
        self.explaining(context, word, |code, mode, watch| {
            code.compiler.range_check(&constant.ty, constant.span, mode, watch)
        })
    }

    /// Boxes a value that was read from data. The payloads of its variants are checked by compiled code.
    pub fn encode_data(&self, context: &mut Context, value: &Value, ty: &Type) -> Result<Word, Stop> {
        context.encode_data(value, ty, &mut |context, variant, payload| {
            let check = self.code().compiler.payload_check(variant, &context.watch)?;
            // SAFETY: the check is this setting's, and takes a boxed payload of that variant.
            match unsafe { context.call(&check, arguments::all(payload.0, arguments::NONE)) } {
                Err(Stop::Limit(limit)) => Err(limit.into()),
                result => Ok(result.is_ok()),
            }
        })
    }

    /// Optimised code does not say why it failed, so then the unoptimised code is run.
    fn explaining(
        &self,
        context: &mut Context,
        input: Word,
        compile: impl Fn(&mut Code, Mode, &Watch) -> Result<Arc<Procedure>, Limit>,
    ) -> Result<Word, Halt> {
        let mut run = |mode| {
            let procedure = compile(&mut self.code(), mode, &context.watch)?;
            // SAFETY: the procedure is this setting's, and was compiled for this input.
            unsafe { context.call(&procedure, arguments::all(input, arguments::NONE)) }
        };
        match run(self.mode) {
            Err(Stop::Failed | Stop::Error(_)) if self.mode == Mode::Optimised => {
                run(Mode::Unoptimised).and(Err(Stop::Failed))
            }
            result => result,
        }
        .map_err(Halt::from)
    }

    fn code(&self) -> MutexGuard<'_, Code> {
        lock(&self.code)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Limit(limit) => limit.into(),
            Stop::Error(error) => error.into(),
            Stop::Failed => {
                Diagnostic::error("internal", "the optimised code failed where the unoptimised code does not")
                    .help("this is a fault in spacec, not in your file; please report it")
                    .into()
            }
        }
    }
}

/// Works out expressions during a search.
#[derive(Clone)]
pub struct Evaluator {
    pub setting: Setting,
    pub watch: Watch,
    sources: Sources,
}

impl Evaluator {
    pub fn new(setting: Setting, sources: Sources, watch: &Watch) -> Self {
        Self { setting, sources, watch: watch.clone() }
    }

    pub fn evaluate(&self, expr: &Expr, bindings: &[(LocalId, &Value)]) -> Result<Value, Halt> {
        let evaluate = || -> Result<Value, Halt> {
            let context = &mut self.setting.context(&self.watch);
            let mut boxed = Vec::new();
            for &(id, value) in bindings {
                let ty = &self.setting.types.program[id].ty;
                boxed.push((Variable::Local(id), ty, context.encode(value, ty)?));
            }
            let word = self.setting.run(context, expr, None, &boxed)?;
            // SAFETY: the word is the value of the expression.
            Ok(unsafe { context.decode(word, &expr.ty)? })
        };
        evaluate().map_err(|halt| self.placed(halt))
    }

    /// Attaches the sources to an error.
    pub fn placed(&self, halt: impl Into<Halt>) -> Halt {
        halt.into().map_error(|error| error.within(&self.sources))
    }
}
