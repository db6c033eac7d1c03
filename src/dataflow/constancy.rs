//! Finds which parts of a program stay the same while a search runs.

use super::Dataflow;
use crate::ir::{Clause, ConstantId, Expr, ExprKind, FunctionId, LocalId};

impl Dataflow {
    /// Returns whether a constant changes from one instance to the next.
    pub fn varies(&self, id: ConstantId) -> bool {
        self.varying[id.0]
    }
    /// Returns whether an expression reads nothing that changes at run time, but for some locals.
    pub fn is_constant_given(&self, expr: &Expr, locals: &[LocalId]) -> bool {
        let fixed = |part: &Expr| match part.kind {
            ExprKind::State | ExprKind::MaxToMove => false,
            ExprKind::Constant(id) => !self.varies(id),
            ExprKind::Call(id, _) => self.is_pure(id),
            _ => true,
        };
        expr.walk().all(fixed) && expr.free_locals().iter().all(|id| locals.contains(id))
    }

    /// Returns whether an expression reads nothing that changes at run time, but for its locals.
    pub fn is_stateless(&self, expr: &Expr) -> bool {
        self.is_constant_given(expr, &expr.free_locals())
    }

    /// Returns whether the result of a function depends on its arguments alone.
    pub fn is_pure(&self, id: FunctionId) -> bool {
        !self.program()[id].reads_state && !self.varying_functions[id.0]
    }

    /// Returns how many of the first clauses depend on constants and on each other alone.
    pub fn constant_prefix(&self, clauses: &[Clause]) -> usize {
        let mut bound = Vec::new();
        let is_constant = |clause: &&Clause| {
            let constant = self.is_constant_given(clause.expr(), &bound);
            bound.extend(clause.bound());
            constant
        };
        clauses.iter().take_while(is_constant).count()
    }
}
