//! Lowers calls. A function is inlined unless it is recursive or the code has grown too large.

use std::rc::Rc;
use std::sync::Arc;

use super::Exits;
use crate::diagnostic::Span;
use crate::engine::runtime::{Field, routines};
use crate::engine::{Effects, Procedure};
use crate::ir::{Expr, Function, FunctionId, LibraryBody, LibraryFunction, Space, Type};
use crate::kernel::BinaryOp::{Equal, Subtract};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Collection, Order, Shape};
use crate::lower::values::{Access, Step, Val, View};
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Memory;

/// The expressions that may be lowered for one procedure before it stops inlining.
const MOST_EFFORT_INLINED: usize = 200_000;

/// What a procedure works out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    /// Whether the state meets them all.
    Constraints,
    /// The measure that is written there.
    Measure(Span),
}

/// The variables that a procedure is given, with their declared types.
type Inputs<'t> = [(Variable, &'t Type)];
type Body<'b> = &'b dyn Fn(&mut Lowerer) -> Flow<Val>;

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
            let function = &this.program[id];
            if this.inlines(id) {
                return this.body_of(function);
            }
            let inlined = function.recursive.then(|| this.inlined_recursion(id).or_else(|| this.tail_recursion(id)));
            inlined.flatten().unwrap_or_else(|| {
                let inputs = this.inputs_of(function);
                this.invoke(Callee::Function(id), &inputs, &function.result, &|this| this.body_of(function))
            })
        })
    }

    /// Lowers what every move asks of its successor. Once the code is large, all further moves share one procedure for
    /// that, unless it is short. Otherwise the code would grow with the rules times the constraints or the measure.
    pub(in crate::lower) fn shared_by_moves(
        &mut self,
        callee: Callee,
        parts: &[Expr],
        result: &Type,
        body: Body,
    ) -> Option<Flow<Val>> {
        const SHORT: usize = 32;
        let Space::Typed(space) = &self.program.space else { return None };
        let is_long = || parts.iter().flat_map(Expr::walk).nth(SHORT).is_some();
        if !self.shared.contains(&callee) {
            (self.is_large() && is_long()).then(|| self.shared.push(callee))?;
        }
        Some(self.invoke(callee, &[(Variable::State, &space.state)], result, body))
    }

    /// Returns the expression that a call stands for, if the function is only that and would be inlined.
    pub(in crate::lower) fn inlined_expr(&self, id: FunctionId) -> Option<&'a Expr> {
        self.dataflow.body_expr(id).filter(|_| self.inlines(id))
    }

    fn inlines(&self, id: FunctionId) -> bool {
        !self.program[id].recursive && self.effort < MOST_EFFORT_INLINED
    }

    pub(in crate::lower) fn bind_arguments(&mut self, id: FunctionId, args: &[Expr]) -> Flow {
        let vals = self.argument_values(id, args)?;
        self.program[id].parameters.iter().zip(vals).for_each(|(&id, val)| _ = self.declare(Variable::Local(id), val));
        Ok(())
    }

    pub(in crate::lower) fn argument_values(&mut self, id: FunctionId, args: &[Expr]) -> Flow<Vec<Val>> {
        let program = self.program;
        args.iter().zip(&program[id].parameters).map(|(arg, &id)| self.expr_as(arg, &program[id].ty)).collect()
    }

    pub(in crate::lower) fn body_of(&mut self, function: &Function) -> Flow<Val> {
        self.block_giving(|this, end| {
            this.statements(
                &function.body,
                Exits { end, result: &function.result, innermost_loop: None, tail_loop: None },
            )?;
            Err(this.bail_out())
        })
    }

    /// Calls a procedure with the values that its inputs now have.
    fn invoke(&mut self, callee: Callee, inputs: &Inputs, result: &Type, body: Body) -> Flow<Val> {
        let result = self.types.shape(result).boxed();
        let mut passings = Vec::new();
        let mut words = Vec::new();
        for &(variable, ty) in inputs {
            let val = self.variable(variable)?.disowned(Access::Borrowed);
            // The result may point into the arguments.
            let val = if result.is_number() { val } else { self.snapshot(&val)? };
            let guessed = (variable == Variable::State).then(|| self.state_shape(ty));
            let guessed = guessed.filter(|shape| self.shape_of(&val).within(&shape.edited()));
            let declared = guessed.unwrap_or_else(|| self.types.shape(ty));
            let declared = if variable == Variable::State { declared.edited() } else { declared };
            passings.push(self.pass_argument(&val, &declared, &mut words)?);
        }
        let procedure = self.procedure_for(callee, inputs, passings, body)?;
        let procedure = self.address_of(procedure);
        let arguments = self.temporary(words.len());
        words
            .into_iter()
            .enumerate()
            .for_each(|(position, word)| self.code.store(Address::word(arguments, position), word));
        let mark = self.read_field(Field::ScratchTop);
        let nests = self.code.int(self.is_recursive(callee).into());
        let word = self.call(&routines::INVOKE, &[procedure, arguments, nests])?;
        if result.is_number() {
            self.write_field(Field::ScratchTop, mark);
        }
        self.unbox(word, &result, Access::Frozen)
    }

    fn is_recursive(&self, callee: Callee) -> bool {
        matches!(callee, Callee::Function(id) if self.program[id].recursive)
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

    fn procedure_for(
        &mut self,
        callee: Callee,
        inputs: &Inputs,
        passings: Vec<Passing>,
        body: Body,
    ) -> Flow<Arc<Procedure>> {
        let key = (callee, self.mode, self.frequency, passings);
        if let Some(procedure) = self.compiler.functions.get(&key) {
            return Ok(procedure.clone());
        }
        let procedure = Arc::new(Procedure::default());
        self.compiler.functions.insert(key.clone(), procedure.clone());
        let is_spent = self.effort >= MOST_EFFORT_INLINED && matches!(callee, Callee::Function(_));
        let effort = if is_spent { MOST_EFFORT_INLINED - 200 } else { 0 };
        let lowered = self.compiler.function(self.mode, self.frequency, self.watch, |this| {
            let mut next = 0;
            this.effort = effort;
            this.recursion.is_in_procedure = this.is_recursive(callee);
            for (&(variable, _), passing) in inputs.iter().zip(&key.3) {
                let val = this.receive_argument(passing, &mut next);
                this.declare(variable, val);
            }
            body(this).and_then(|result| this.boxed(&result))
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
        if function.name == "int" {
            return self.int_of_text(function, &args[0]);
        }
        self.call_on_values(function, &args)
    }

    /// A single digit, as on a map that is drawn in strings, needs no call.
    fn int_of_text(&mut self, function: &'static LibraryFunction, text: &Val) -> Flow<Val> {
        self.block_giving(|this, end| {
            this.block(|this, otherwise| {
                let len = this.len(text);
                let is_single = this.code.with(Equal, len, 1);
                this.require(is_single, otherwise)?;
                let first = this.code.int(0);
                let character = this.item(text, first)?.reg();
                let digit = this.code.with(Subtract, character, '0' as i64);
                let is_digit = this.code.lies_in(digit, Interval::below(10));
                this.require(is_digit, otherwise)?;
                Err(this.leave(end, Some(Val::Int(digit))))
            })?;
            this.call_on_values(function, std::slice::from_ref(text))
        })
    }

    fn call_on_values(&mut self, function: &'static LibraryFunction, args: &[Val]) -> Flow<Val> {
        let address = self.word(std::ptr::from_ref(function) as u64);
        let args = self.block_of(args)?;
        let result = self.call(&routines::LIBRARY, &[address, args])?;
        self.unbox(result, &self.unchecked_shape(&function.signature().1), Access::Frozen)
    }
}
