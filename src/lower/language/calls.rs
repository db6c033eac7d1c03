//! Lowers calls. A function is inlined unless it is recursive or the code has grown too large.

use std::rc::Rc;
use std::sync::Arc;

use super::Exits;
use crate::engine::runtime::{Field, routines};
use crate::engine::{Effects, Procedure};
use crate::ir::{Expr, Function, FunctionId, LibraryBody, LibraryFunction, Space, Type};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Collection, Order, Shape};
use crate::lower::values::{Access, Step, Val, View};
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Memory;

/// The expressions that may be lowered for one procedure before it stops inlining.
const MOST_EFFORT_INLINED: usize = 200_000;

/// How an argument reaches a function's own procedure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Passing {
    Whole(Shape),
    /// It is passed as a block, a start and a length, so that recursion on the rest of a list copies nothing.
    Slice(Arc<Collection>),
}

impl<'a> Lowerer<'a> {
    pub(super) fn call_function(&mut self, id: FunctionId, args: &[Expr]) -> Flow<Val> {
        self.scoped(|this| {
            this.bind_arguments(id, args)?;
            if this.inlines(id) { this.body_of(&this.program[id]) } else { this.invoke(id) }
        })
    }

    /// Returns the expression that a call stands for, if the function is only that and would be inlined.
    pub(in crate::lower) fn inlined_expr(&self, id: FunctionId) -> Option<&'a Expr> {
        self.dataflow.body_expr(id).filter(|_| self.inlines(id))
    }

    fn inlines(&self, id: FunctionId) -> bool {
        !self.program[id].recursive && self.effort < MOST_EFFORT_INLINED
    }

    pub(in crate::lower) fn bind_arguments(&mut self, id: FunctionId, args: &[Expr]) -> Flow {
        let program = self.program;
        let parameters = &self.program[id].parameters;
        let vals = args
            .iter()
            .zip(parameters)
            .map(|(arg, &id)| self.expr_as(arg, &program[id].ty))
            .collect::<Flow<Vec<_>>>()?;
        parameters.iter().zip(vals).for_each(|(&id, val)| _ = self.declare(Variable::Local(id), val));
        Ok(())
    }

    fn body_of(&mut self, function: &Function) -> Flow<Val> {
        self.block_giving(|this, end| {
            this.statements(&function.body, Exits { end, result: &function.result, innermost_loop: None })?;
            Err(this.bail_out())
        })
    }

    /// Calls a function's own procedure with the values now bound to its parameters.
    fn invoke(&mut self, id: FunctionId) -> Flow<Val> {
        let function = &self.program[id];
        let result = self.types.shape(&function.result).boxed();
        let mut passings = Vec::new();
        let mut words = Vec::new();
        for (variable, ty) in self.inputs_of(function) {
            let val = self.variable(variable)?.disowned(Access::Borrowed);
            // The result may point into the arguments.
            let val = if result.is_number() { val } else { self.snapshot(&val)? };
            let declared = self.types.shape(ty);
            let declared = if variable == Variable::State { declared.edited() } else { declared };
            passings.push(self.pass_argument(&val, &declared, &mut words)?);
        }
        let procedure = self.procedure_for(id, passings)?;
        let procedure = self.address_of(procedure);
        let arguments = self.temporary(words.len());
        words
            .into_iter()
            .enumerate()
            .for_each(|(position, word)| self.code.store(Address::word(arguments, position), word));
        let mark = self.read_field(Field::ScratchTop);
        let nests = self.code.int(function.recursive.into());
        let word = self.call(&routines::INVOKE, &[procedure, arguments, nests])?;
        if result.is_number() {
            self.write_field(Field::ScratchTop, mark);
        }
        self.unbox(word, &result, Access::Frozen)
    }

    fn inputs_of(&self, function: &'a Function) -> Vec<(Variable, &'a Type)> {
        let program = self.program;
        let mut inputs: Vec<_> = function.parameters.iter().map(|&id| (Variable::Local(id), &program[id].ty)).collect();
        if let (true, Space::Typed(space)) = (function.reads_state, &program.space) {
            inputs.push((Variable::State, &space.state));
        }
        inputs
    }

    fn pass_argument(&mut self, val: &Val, declared: &Shape, words: &mut Vec<Reg>) -> Flow<Passing> {
        if let (Val::View(view), Shape::Collection(slice)) = (val, declared.boxed())
            && let View { base: Val::Stored(block), start, len, step: Step::Forward } = &**view
            && !block.is_packed()
        {
            words.extend([block.word, *start, *len]);
            return Ok(Passing::Slice(slice));
        }
        self.pass(val, declared, words).map(Passing::Whole)
    }

    fn receive_argument(&mut self, passing: &Passing, next: &mut usize) -> Val {
        match passing {
            Passing::Whole(shape) => self.receive(shape, next),
            Passing::Slice(slice) => {
                let base = self.receive(&Collection::on_heap(Order::Sequence, slice.item.clone()).into(), next);
                let ranges = [Interval::new(0, Collection::LONGEST), slice.len];
                let [start, len] = ranges.map(|range| self.receive(&Shape::Int(range), next).reg());
                Val::View(Rc::new(View { base, start, len, step: Step::Forward }))
            }
        }
    }

    /// Adds a value's words to the arguments, packed if it is so already; gives the shape that they have.
    fn pass(&mut self, val: &Val, declared: &Shape, words: &mut Vec<Reg>) -> Flow<Shape> {
        if let Shape::Tuple(fields) = declared {
            let fields = val.fields().iter().zip(fields.iter()).map(|(val, field)| self.pass(val, field, words));
            return fields.collect::<Flow<_>>().map(Shape::Tuple);
        }
        let shape = if self.shape_of(val).packs_like(declared) { declared.clone() } else { declared.boxed() };
        words.push(self.word_as(val, &shape, Access::Frozen)?);
        Ok(shape)
    }

    /// Returns a value from the words that the input points to.
    pub(in crate::lower) fn receive(&mut self, shape: &Shape, next: &mut usize) -> Val {
        if let Shape::Tuple(fields) = shape {
            return Val::Tuple(fields.iter().map(|field| self.receive(field, next)).collect());
        }
        let word = self.code.load(Address::word(self.input(), *next), Memory::Fixed);
        *next += 1;
        if let Shape::Int(range) = shape {
            self.code.narrow(word, *range);
        }
        Val::of_word(word, shape, Access::Frozen)
    }

    fn procedure_for(&mut self, id: FunctionId, passings: Vec<Passing>) -> Flow<Arc<Procedure>> {
        let key = (id, self.mode, self.frequency, passings);
        if let Some(procedure) = self.compiler.functions.get(&key) {
            return Ok(procedure.clone());
        }
        let procedure = Arc::new(Procedure::default());
        self.compiler.functions.insert(key.clone(), procedure.clone());
        let effort = if self.effort < MOST_EFFORT_INLINED { 0 } else { MOST_EFFORT_INLINED - 200 };
        let lowered = self.compiler.function(self.mode, self.frequency, self.watch, |this| {
            let function = &this.program[id];
            let mut next = 0;
            this.effort = effort;
            for ((variable, _), passing) in this.inputs_of(function).into_iter().zip(&key.3) {
                let val = this.receive_argument(passing, &mut next);
                this.declare(variable, val);
            }
            this.body_of(function).and_then(|result| this.boxed(&result))
        });
        procedure.define(self.precomputed(lowered)?, Effects::Repeatable);
        Ok(procedure)
    }

    pub(super) fn call_library(&mut self, function: &'static LibraryFunction, args: &[Expr]) -> Flow<Val> {
        let args = self.exprs(args)?;
        if let LibraryBody::Real(apply) = function.body {
            let result = self.apply_real(apply, args[0].reg());
            return self.unless_nan(result, format_args!("{}({{}})", function.name), &[args[0].reg()]).map(Val::Float);
        }
        let address = self.word(std::ptr::from_ref(function) as u64);
        let args = self.block_of(&args)?;
        let result = self.call(&routines::LIBRARY, &[address, args])?;
        self.unbox(result, &self.unchecked_shape(&function.signature().1), Access::Frozen)
    }
}
