//! Builds expressions that the file does not have, to be evaluated in place of those that it has.

use super::{Clause, Expr, ExprKind, LocalId, Program, Type, Unary};
use crate::diagnostic::Span;

impl Program {
    pub fn local_expr(&self, id: LocalId, span: Span) -> Expr {
        Expr { kind: ExprKind::Local(id), ty: self[id].ty.clone(), span }
    }

    /// Builds `[(locals…, last) for clauses]`, which has a row for each way through clauses that depend on constants
    /// alone.
    pub fn rows_expr(&self, clauses: &[Clause], last: Expr) -> Expr {
        let span = last.span;
        let local = |id| self.local_expr(id, span);
        let fields: Vec<_> = clauses.iter().flat_map(Clause::bound).map(local).chain([last]).collect();
        let row = Expr {
            ty: Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect()),
            kind: ExprKind::Tuple(fields),
            span,
        };
        comprehension(clauses, row)
    }
}

/// Builds one term of a sum: what the rest of its clauses, and its item, add up to.
pub fn term_of(clauses: &[Clause], item: &Expr) -> Expr {
    guarded(clauses, item).unwrap_or_else(|| {
        let items = comprehension(clauses, item.clone());
        let op = if item.ty == Type::Bool { Unary::Count } else { Unary::Sum };
        Expr { kind: ExprKind::Unary(op, Box::new(items)), ty: Type::INT, span: item.span }
    })
}

/// Builds an expression that is the item where all the clauses hold, and otherwise 0 or `false`. The clauses must be
/// guards, and the item an integer or a truth.
pub fn guarded(clauses: &[Clause], item: &Expr) -> Option<Expr> {
    let nothing = match item.ty {
        Type::Int(_) => ExprKind::Int(0),
        Type::Bool => ExprKind::Bool(false),
        _ => return None,
    };
    let like_item = |kind| Expr { kind, ty: item.ty.clone(), span: item.span };
    clauses.iter().rev().try_fold(item.clone(), |term, clause| match clause {
        Clause::When(guard) => {
            Some(like_item(ExprKind::If(guard.clone().into(), term.into(), like_item(nothing.clone()).into())))
        }
        _ => None,
    })
}

pub fn comprehension(clauses: &[Clause], item: Expr) -> Expr {
    let ty = Type::list(item.ty.clone());
    let span = item.span;
    Expr { kind: ExprKind::Comprehension(clauses.to_vec(), Box::new(item)), ty, span }
}
