//! What an expert would do by hand. Each holds for any file and changes no result; plain code takes none of them.

mod cases;
mod dispatch;
mod filling;
mod gathering;
mod guards;
mod increments;
mod lookups;
mod memos;
mod readers;
mod survey;
mod tables;

use std::sync::Arc;

pub use filling::Reading;
use foldhash::HashMap;
pub use memos::Memo;

use super::values::Val;
use super::{Flow, Lowerer, Use};
use crate::diagnostic::Span;
use crate::engine::Executor;
use crate::engine::runtime::routines::Groups;
use crate::engine::runtime::{Block, Stop};
use crate::ir::{Clause, Expr, ExprKind, FunctionId, LocalId, Type};
use crate::kernel::Word;
use crate::layout::Shape;
use crate::optimise::Mode;

/// What has been worked out at compile time, for all the entries that need it.
#[derive(Default)]
pub struct Prepared {
    tables: ByExpr<tables::Tabulation>,
    lookups: ByExpr<Option<lookups::Lookup>>,
    /// Where constant collections have each item, by their address and the items' shape.
    positions: HashMap<(Word, Shape), Arc<Groups>>,
    readers: ByExpr<Option<Arc<readers::Readers>>>,
    /// How many items of constant data each function reads.
    data_read: HashMap<FunctionId, u128>,
    /// The instructions interpreted for tables so far.
    spent_on_tables: u64,
}

/// A map from expressions, which are told apart by where they stand before they are compared.
struct ByExpr<T>(HashMap<Span, Vec<(Expr, T)>>);

impl<T> Default for ByExpr<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T> ByExpr<T> {
    fn get(&mut self, expr: &Expr) -> Option<&mut T> {
        self.0.get_mut(&expr.span)?.iter_mut().find(|(key, _)| key == expr).map(|(_, value)| value)
    }

    fn insert(&mut self, expr: &Expr, value: T) {
        self.0.entry(expr.span).or_default().push((expr.clone(), value));
    }
}

impl Lowerer<'_> {
    /// The value of an expression from a memo or a table, if it has either.
    pub(in crate::lower) fn prepared(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        self.remembered(expr).or_else(|| self.tabulated(expr))
    }

    /// Takes back a shortcut that gives nothing.
    fn if_it_works(&mut self, shortcut: impl FnOnce(&mut Self) -> Flow<Option<Val>>) -> Option<Flow<Val>> {
        let attempt = self.attempt();
        let result = shortcut(self).transpose();
        if result.is_none() {
            self.take_back(attempt);
        }
        result
    }

    /// `[(locals…, last) for clauses]`: a row for each way through clauses that depend on constants alone.
    fn rows_expr(&self, clauses: &[Clause], last: Expr) -> Expr {
        let span = last.span;
        let local = |id: LocalId| Expr { kind: ExprKind::Local(id), ty: self.program[id].ty.clone(), span };
        let fields: Vec<_> = clauses.iter().flat_map(Clause::bound).map(local).chain([last]).collect();
        let row = Expr {
            ty: Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect()),
            kind: ExprKind::Tuple(fields),
            span,
        };
        Expr { ty: Type::list(row.ty.clone()), kind: ExprKind::Comprehension(clauses.to_vec(), Box::new(row)), span }
    }

    /// Evaluates such a list now, unless that fails or takes long.
    fn precompute_rows(&mut self, rows: &Expr) -> Flow<Option<Block>> {
        const MOST_INSTRUCTIONS: u64 = 1 << 27;
        let procedure = self
            .compiler
            .procedure(Mode::Fast, Use::Once, self.watch, |this| this.expr(rows).and_then(|rows| this.boxed(&rows)));
        let procedure = self.precomputed(procedure)?;
        let mut context = self.compiler.context(self.watch, Executor::Trial(MOST_INSTRUCTIONS));
        let result = context.call(&procedure, Default::default());
        let rows = self.unless_failed(result)?;
        if rows.is_some() {
            self.address_of(Arc::new(std::mem::take(&mut context.scratch)));
        }
        Ok(rows.map(Block))
    }

    /// A trial that fails only means that there is no shortcut.
    fn unless_failed<T>(&mut self, result: Result<T, Stop>) -> Flow<Option<T>> {
        match result {
            Err(Stop::Failed | Stop::Error(_)) => Ok(None),
            other => self.precomputed(other).map(Some),
        }
    }

    /// Whether an expression reads nothing that changes at run time, but for some locals.
    fn is_constant_given(&self, expr: &Expr, locals: &[LocalId]) -> bool {
        let fixed = |part: &Expr| match part.kind {
            ExprKind::State | ExprKind::MaxToMove => false,
            ExprKind::Constant(id) => !self.compiler.varying[id.0],
            ExprKind::Call(id, _) => !self.program[id].reads_state && !self.compiler.varying_functions[id.0],
            _ => true,
        };
        expr.walk().all(fixed) && expr.free_locals().iter().all(|id| locals.contains(id))
    }

    /// How many of the first clauses depend on constants and on each other alone.
    fn constant_prefix(&self, clauses: &[Clause]) -> usize {
        let mut bound = Vec::new();
        let is_constant = |clause: &&Clause| {
            let constant = self.is_constant_given(clause.expr(), &bound);
            bound.extend(clause.bound());
            constant
        };
        clauses.iter().take_while(is_constant).count()
    }
}
