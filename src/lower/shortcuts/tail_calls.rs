//! Makes a loop of a function of numbers that calls itself only as its last step, as Euclid's algorithm does.

use crate::engine::runtime::routines::DEEPEST_CALL;
use crate::ir::{Expr, ExprKind, FunctionId, Statement, Type};
use crate::kernel::BinaryOp::{Add, Less};
use crate::layout::Shape;
use crate::lower::control::Label;
use crate::lower::language::Exits;
use crate::lower::loops::Carry;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer, Variable};

/// Where a tail call goes.
#[derive(Clone, Copy)]
pub struct TailLoop<'a> {
    function: FunctionId,
    parameters: &'a [Carry],
    next: Label,
}

impl Lowerer<'_> {
    /// The arguments must have been bound. It gives `None` if the function is not of that kind.
    pub(in crate::lower) fn tail_recursion(&mut self, id: FunctionId) -> Option<Flow<Val>> {
        let program = self.program;
        let function = &program[id];
        let is_number = |ty: &Type| matches!(ty, Type::Int(_) | Type::Float(_) | Type::Bool);
        let is_recursive = |expr: &&Expr| matches!(expr.kind, ExprKind::Call(callee, _) if program[callee].recursive);
        let calls = Statement::walk(&function.body)
            .flat_map(Statement::exprs)
            .flat_map(Expr::walk)
            .filter(is_recursive)
            .count();
        let suits = self.may_specialise()
            && self.given.is_empty()
            && !self.recursion.is_in_procedure
            && function.parameters.iter().all(|&local| is_number(&program[local].ty))
            && calls == tail_calls_in(&function.body, id);
        suits.then(|| self.block_giving(|this, end| this.tail_loop(id, end)))
    }

    fn tail_loop(&mut self, id: FunctionId, end: Label) -> Flow<Val> {
        let program = self.program;
        let function = &program[id];
        let parameter = |&local| {
            let slot = self.slot_of(Variable::Local(local)).expect("the arguments are bound");
            Carry { slot, path: Vec::new(), declared: self.types.shape(&program[local].ty) }
        };
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        let zero = self.int(0);
        let depth = self.accumulator(zero, Shape::INT);
        let carried = [&parameters[..], std::slice::from_ref(&depth)].concat();
        Err(self.repeat(&carried, DEEPEST_CALL as i64, &mut |this, ()| {
            let is_allowed = this.code.with(Less, this.get(&depth).reg(), DEEPEST_CALL as i64);
            this.require_else(is_allowed, Self::bail_out)?;
            this.block(|this, next| {
                let tail_loop = Some(TailLoop { function: id, parameters: &parameters, next });
                let exits = Exits { end, result: &function.result, innermost_loop: None, tail_loop };
                this.statements(&function.body, exits)?;
                Err(this.bail_out())
            })?;
            let one = this.code.int(1);
            this.accumulate(&depth, Add, one);
            Ok(())
        }))
    }

    /// Lowers `return value`, if that may be a tail call. `otherwise` returns any other expression.
    pub(in crate::lower) fn tail_call(
        &mut self,
        value: &Expr,
        tail_loop: TailLoop,
        otherwise: &dyn Fn(&mut Self, &Expr) -> Flow,
    ) -> Flow {
        match &value.kind {
            ExprKind::If(condition, yes, no) if tail_calls_of(value, tail_loop.function) > 0 => {
                self.block(|this, fails| {
                    this.test(condition, fails)?;
                    this.tail_call(yes, tail_loop, otherwise)
                })?;
                self.tail_call(no, tail_loop, otherwise)
            }
            ExprKind::Call(id, args) if *id == tail_loop.function => {
                let vals = self.argument_values(*id, args)?;
                tail_loop.parameters.iter().zip(vals).for_each(|(parameter, val)| self.set(parameter, val));
                Err(self.leave(tail_loop.next, None))
            }
            _ => otherwise(self, value),
        }
    }
}

/// Those outside any loop.
fn tail_calls_in(block: &[Statement], id: FunctionId) -> usize {
    let count = |statement: &Statement| match statement {
        Statement::Return(value) => tail_calls_of(value, id),
        Statement::If(_, yes, no) => tail_calls_in(yes, id) + tail_calls_in(no, id),
        _ => 0,
    };
    block.iter().map(count).sum()
}

fn tail_calls_of(value: &Expr, id: FunctionId) -> usize {
    match &value.kind {
        ExprKind::If(_, yes, no) => tail_calls_of(yes, id) + tail_calls_of(no, id),
        ExprKind::Call(callee, _) => usize::from(*callee == id),
        _ => 0,
    }
}
