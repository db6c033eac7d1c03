//! Which parts of a program stay the same while a search runs.

use crate::ir::{Clause, Expr, ExprKind, FunctionId, LocalId};
use crate::lower::Lowerer;

impl Lowerer<'_> {
    /// Whether an expression reads nothing that changes at run time, but for some locals.
    pub(super) fn is_constant_given(&self, expr: &Expr, locals: &[LocalId]) -> bool {
        let fixed = |part: &Expr| match part.kind {
            ExprKind::State | ExprKind::MaxToMove => false,
            ExprKind::Constant(id) => !self.compiler.varying[id.0],
            ExprKind::Call(id, _) => self.is_pure(id),
            _ => true,
        };
        expr.walk().all(fixed) && expr.free_locals().iter().all(|id| locals.contains(id))
    }

    /// Whether an expression reads nothing that changes at run time, but for its locals.
    pub(super) fn is_stateless(&self, expr: &Expr) -> bool {
        self.is_constant_given(expr, &expr.free_locals())
    }

    /// Whether the result of a function depends on its arguments alone.
    pub(super) fn is_pure(&self, id: FunctionId) -> bool {
        !self.program[id].reads_state && !self.compiler.varying_functions[id.0]
    }

    /// How many of the first clauses depend on constants and on each other alone.
    pub(super) fn constant_prefix(&self, clauses: &[Clause]) -> usize {
        let mut bound = Vec::new();
        let is_constant = |clause: &&Clause| {
            let constant = self.is_constant_given(clause.expr(), &bound);
            bound.extend(clause.bound());
            constant
        };
        clauses.iter().take_while(is_constant).count()
    }
}
