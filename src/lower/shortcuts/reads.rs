//! Which parts of the state an expression reads.

use itertools::Itertools;

use crate::ir::{Clause, Expr, ExprKind, Pattern, Type};
use crate::lower::{Lowerer, Variable};

/// What an expression reads of the state.
#[derive(Default)]
pub struct Reads {
    /// Parts that are read whole, as paths of fields.
    pub whole: Vec<Vec<usize>>,
    /// Arrays that are read by index: each with its first index, and a list of indices that needs no state.
    pub indexed: Vec<(Vec<usize>, i64, Expr)>,
}

impl Lowerer<'_> {
    /// It may list reads that a condition would have skipped.
    pub(super) fn reads_of(&self, expr: &Expr) -> Reads {
        let mut reads = Reads::default();
        self.add_reads(expr, &[], &mut reads);
        reads
    }

    /// `binders` are the clauses between the term and this part of it.
    fn add_reads(&self, expr: &Expr, binders: &[Clause], reads: &mut Reads) {
        const MOST_READS: usize = 64;
        let within = |more: &[Clause]| [binders, more].concat();
        match &expr.kind {
            _ if reads.whole.len() + reads.indexed.len() + binders.len() > MOST_READS => reads.whole.push(Vec::new()),
            _ if let Some(path) = expr.state_path() => reads.whole.push(path),
            ExprKind::Index(of, index) if let Some(path) = of.state_path().filter(|_| self.is_stateless(index)) => {
                let kind = ExprKind::Comprehension(binders.to_vec(), index.clone());
                reads.indexed.push((
                    path,
                    self.types.first_index(&of.ty),
                    Expr { kind, ty: Type::list(Type::INT), span: expr.span },
                ));
            }
            ExprKind::Comprehension(clauses, item) => {
                let mut inner = binders.to_vec();
                for clause in clauses {
                    self.add_reads(clause.expr(), &inner, reads);
                    // Without the others, an index that needs their locals cannot be listed, and so nothing is.
                    if !matches!(clause, Clause::When(_)) && self.is_stateless(clause.expr()) {
                        inner.push(clause.clone());
                    }
                }
                self.add_reads(item, &inner, reads);
            }
            ExprKind::Call(id, args) if self.program[*id].reads_state => {
                args.iter().for_each(|arg| self.add_reads(arg, binders, reads));
                let given = self.program[*id].parameters.iter().zip(args).filter(|(_, arg)| self.is_stateless(arg));
                let lets = given.map(|(&id, arg)| Clause::Let(Pattern::Bind(id), arg.clone()));
                // An argument that is a local of the caller's caller is left out, for it may not be needed.
                let lets = lets.filter(|clause| {
                    clause.expr().free_locals().iter().all(|&id| self.slot_of(Variable::Local(id)).is_none())
                });
                match self.inlined_expr(*id) {
                    Some(body) => self.add_reads(body, &within(&lets.collect_vec()), reads),
                    None => reads.whole.push(Vec::new()),
                }
            }
            _ => expr.children().into_iter().for_each(|child| self.add_reads(child, binders, reads)),
        }
    }
}
