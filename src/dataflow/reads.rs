//! Finds which parts of the state an expression or a rule reads. A part is named by its path of fields.

use itertools::Itertools;

use super::Dataflow;
use crate::ir::{Clause, Effect, Expr, ExprKind, FunctionId, LocalId, Pattern, Rule, Statement, Type};

#[derive(Default)]
pub struct Reads {
    /// The parts that are read whole.
    pub whole: Vec<Vec<usize>>,
    pub indexed: Vec<IndexedRead>,
}

/// A read of an array at indices that do not depend on the state.
pub struct IndexedRead {
    pub path: Vec<usize>,
    /// The index of the first item of the array.
    pub first_index: i64,
    /// An expression that lists the indices.
    pub indices: Expr,
}

struct ReadFinder<'a> {
    dataflow: &'a Dataflow,
    is_outer: &'a dyn Fn(LocalId) -> bool,
    reads: Reads,
}

impl Dataflow {
    /// Returns what an expression reads, and perhaps some reads that a condition would have skipped. `is_outer` tells
    /// the locals that are bound at run time around the expression, which no list of indices can use.
    pub fn reads_of(&self, expr: &Expr, is_outer: &dyn Fn(LocalId) -> bool) -> Reads {
        let mut finder = ReadFinder { dataflow: self, is_outer, reads: Reads::default() };
        finder.visit(expr, &[]);
        finder.reads
    }
}

impl ReadFinder<'_> {
    /// `binders` are the clauses between the whole expression and this part of it.
    fn visit(&mut self, expr: &Expr, binders: &[Clause]) {
        const MOST_READS: usize = 64;
        let Self { dataflow, reads, .. } = self;
        match &expr.kind {
            _ if reads.whole.len() + reads.indexed.len() + binders.len() > MOST_READS => reads.whole.push(Vec::new()),
            _ if let Some(path) = expr.state_path() => reads.whole.push(path),
            ExprKind::Index(of, index) if let Some(path) = of.state_path().filter(|_| dataflow.is_stateless(index)) => {
                let kind = ExprKind::Comprehension(binders.to_vec(), index.clone());
                let indices = Expr { kind, ty: Type::list(Type::INT), span: expr.span };
                reads.indexed.push(IndexedRead { path, first_index: dataflow.types.first_index(&of.ty), indices });
            }
            ExprKind::Comprehension(clauses, item) => self.visit_comprehension(clauses, item, binders),
            ExprKind::Call(id, args) if dataflow.program()[*id].reads_state => self.visit_call(*id, args, binders),
            _ => expr.children().into_iter().for_each(|child| self.visit(child, binders)),
        }
    }

    fn visit_comprehension(&mut self, clauses: &[Clause], item: &Expr, binders: &[Clause]) {
        let mut inner = binders.to_vec();
        for clause in clauses {
            self.visit(clause.expr(), &inner);
            // An index that needs the locals of any other clause cannot be listed, and then no shortcut is taken.
            if !matches!(clause, Clause::When(_)) && self.dataflow.is_stateless(clause.expr()) {
                inner.push(clause.clone());
            }
        }
        self.visit(item, &inner);
    }

    fn visit_call(&mut self, id: FunctionId, args: &[Expr], binders: &[Clause]) {
        args.iter().for_each(|arg| self.visit(arg, binders));
        let Some(body) = self.dataflow.body_expr(id) else { return self.reads.whole.push(Vec::new()) };
        // An argument that cannot be listed is left out, since no index may need it.
        let is_listable = |arg| self.dataflow.is_stateless(arg) && !arg.free_locals().into_iter().any(self.is_outer);
        let given = self.dataflow.program()[id].parameters.iter().zip(args).filter(|(_, arg)| is_listable(arg));
        let lets = given.map(|(&id, arg)| Clause::Let(Pattern::Bind(id), arg.clone()));
        self.visit(body, &binders.iter().cloned().chain(lets).collect_vec());
    }
}

/// Returns the parts of the state that decide where in its arrays the moves of some rules go.
pub fn deciding_paths(rules: &[Rule]) -> Vec<Vec<usize>> {
    let indexing = rules.iter().filter(|rule| state_indices(rule).next().is_some());
    let deciding = indexing.flat_map(|rule| conditions(rule).into_iter().chain(state_indices(rule)));
    deciding.flat_map(Expr::walk).filter_map(Expr::state_path).unique().collect()
}

/// Returns what a rule's moves are drawn from and tested by.
fn conditions(rule: &Rule) -> Vec<&Expr> {
    let body = if let Effect::Statements(body) = &rule.effect { &body[..] } else { &[] };
    let tests =
        Statement::walk(body).filter(|statement| matches!(statement, Statement::Require(_) | Statement::Let(..)));
    rule.clauses.iter().map(Clause::expr).chain(tests.flat_map(Statement::exprs)).collect()
}

/// Returns the indices at which a rule reads or writes the arrays of the state.
fn state_indices(rule: &Rule) -> impl Iterator<Item = &Expr> {
    rule.exprs().into_iter().flat_map(Expr::walk).filter_map(|expr| match &expr.kind {
        ExprKind::Index(of, index) if of.root().kind == ExprKind::State => Some(&**index),
        _ => None,
    })
}
