//! Tabulates an expression of a few small numbers at compile time.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::table_entries::{MOST_ENTRIES, Table};
use crate::engine::Procedure;
use crate::engine::runtime::count_items;
use crate::ir::{Clause, ConstantId, Expr, ExprKind, FunctionId, Type, guarded};
use crate::kernel::{Interval, Reg};

use crate::lower::values::Val;
use crate::lower::{Flow, Frequency, Lowerer};
use crate::optimise::Mode;

/// Less work than this is quicker done than looked up.
const LEAST_WORK: u32 = 8;
/// The most items of constant data that count toward the size of a function's table.
const MOST_DATA_ENTRIES: u128 = 1 << 21;

/// How far a table reaches beyond the values that one use of it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Exactly,
    /// It reaches far enough for the calls that look at the neighbours of a cell.
    WithMargin,
}

impl Reach {
    fn around(self, range: Interval) -> Interval {
        let margin = if self == Self::WithMargin && range.count() > 16 { 4 } else { 0 };
        Interval::new(range.low.saturating_sub(margin), range.high.saturating_add(margin))
    }
}

pub struct Tabulation {
    /// The procedure takes the address of the inputs' numbers.
    procedure: Arc<Procedure>,
    /// The tables are keyed by the ranges of those numbers.
    tables: IndexMap<Vec<Interval>, Option<Table>>,
}

impl Lowerer<'_> {
    /// Returns the value of the expression from a table, if it is worth one.
    pub(super) fn tabulated(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        let is_literal = matches!(expr.kind, ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Range(..));
        if is_literal || !self.may_specialise() {
            return None;
        }
        if let ExprKind::Call(id, args) = &expr.kind
            && let found @ Some(_) = self.tabulated_function(*id, args)
        {
            return found;
        }
        let pure = self.dataflow.as_pure_function(expr).filter(|pure| pure.work >= LEAST_WORK)?;
        // A set from a table would be a block, where code that makes it has bits.
        let most = if matches!(expr.ty, Type::Set(_)) { 1 } else { MOST_ENTRIES };
        self.if_it_works(|this| this.try_table(expr, &pure.inputs, Reach::Exactly, most))
    }

    /// A function that reads much data may have a table of about that size, which all its calls share.
    fn tabulated_function(&mut self, id: FunctionId, args: &[Expr]) -> Option<Flow<Val>> {
        let function = &self.program[id];
        let span = function.span;
        let locals = function.parameters.iter().map(|&id| self.program.local_expr(id, span));
        let call = Expr { kind: ExprKind::Call(id, locals.collect()), ty: function.result.clone(), span };
        let pure = self.dataflow.as_pure_function(&call).filter(|_| self.unchecked_shape(&call.ty).is_number())?;
        let data = self.data_read_by(id).min(MOST_DATA_ENTRIES);
        let table = |this: &mut Self| {
            this.bind_arguments(id, args)?;
            this.try_table(&call, &pure.inputs, Reach::WithMargin, 2 * data)
        };
        (4 * data > MOST_ENTRIES).then(|| self.if_it_works(|this| this.scoped(table)))?
    }

    fn data_read_by(&mut self, id: FunctionId) -> u128 {
        if let Some(&known) = self.compiler.shortcuts.data_read.get(&id) {
            return known;
        }
        let read = self.program.constants_read(self.program[id].exprs());
        let items = |id: &ConstantId| {
            let shape = self.types.shape(&self.program[*id].ty);
            // SAFETY: a constant has its declared type, and lasts as long as the compiler.
            unsafe { count_items(self.types.constant(*id), &shape, MOST_DATA_ENTRIES as usize) as u128 }
        };
        let data = read.iter().map(items).sum();
        self.compiler.shortcuts.data_read.insert(id, data);
        data
    }

    fn try_table(&mut self, expr: &Expr, inputs: &[&Expr], reach: Reach, most: u128) -> Flow<Option<Val>> {
        let Some((numbers, possible)) = self.safe_numbers(inputs) else { return Ok(None) };
        let needed =
            numbers.iter().zip(&possible).map(|(&number, &all)| self.code.range(number).meet(all)).collect_vec();
        // Code trusts the rank of a variant, so a margin stops where the enum does.
        let ranges = needed.iter().zip(possible).map(|(&range, all)| reach.around(range).meet(all)).collect_vec();
        let entries = ranges.iter().map(|range| range.count()).fold(1, u128::saturating_mul);
        if !(1..=most).contains(&entries) || reach == Reach::WithMargin && 16 * entries < MOST_ENTRIES {
            return Ok(None);
        }
        let varying = needed.iter().filter(|range| range.single().is_none()).count();
        if reach == Reach::Exactly && self.takes_at_most(expr, 3 * varying + 1) {
            return Ok(None);
        }
        let procedure = self.procedure_of(expr, inputs)?;
        let tables = self.compiler.shortcuts.tables.get(expr).map(|made| &made.tables);
        let covers = |theirs: &&Vec<Interval>| needed.iter().zip(*theirs).all(|(ours, theirs)| ours.within(*theirs));
        let wider = tables.filter(|_| reach == Reach::WithMargin).and_then(|tables| tables.keys().find(covers));
        let ranges = wider.cloned().unwrap_or(ranges);
        let known = tables.and_then(|tables| tables.get(&ranges).cloned());
        let table = known.map_or_else(|| self.fill_table(&procedure, &expr.ty, &ranges), Ok)?;
        if let Some(made) = self.compiler.shortcuts.tables.get(expr) {
            made.tables.insert(ranges.clone(), table.clone());
        }
        table.map(|table| self.read_table(&table, &numbers, &ranges)).transpose()
    }

    /// Returns whether the code for an expression, once its constants are folded, is no longer than this.
    fn takes_at_most(&mut self, expr: &Expr, instructions: usize) -> bool {
        let savepoint = self.savepoint();
        let size = self.code.size();
        let calls = self.code.calls();
        let loops = self.loops_built;
        let _ = self.without_shortcuts(|this| this.expr(expr));
        let is_short =
            self.code.size() <= size + instructions && self.code.calls() == calls && self.loops_built == loops;
        self.roll_back(savepoint);
        is_short
    }

    fn without_shortcuts<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let frequency = std::mem::replace(&mut self.frequency, Frequency::Once);
        let result = body(self);
        self.frequency = frequency;
        result
    }

    /// Returns the numbers in the inputs, with the ranges of their types. None may fail, as the expression might not
    /// read it.
    fn safe_numbers(&mut self, inputs: &[&Expr]) -> Option<(Vec<Reg>, Vec<Interval>)> {
        let block = self.code.current();
        let mut numbers = Vec::new();
        let vals = self.without_shortcuts(|this| inputs.iter().map(|input| this.expr(input)).collect::<Flow<Vec<_>>>());
        for (val, input) in vals.ok().filter(|_| self.code.current() == block)?.iter().zip(inputs) {
            numbers.extend(val.numbers(&self.unchecked_shape(&input.ty)));
        }
        Some(numbers.into_iter().unzip())
    }

    /// Returns the expression as a procedure of the numbers in its inputs.
    pub(super) fn procedure_of(&mut self, expr: &Expr, inputs: &[&Expr]) -> Flow<Arc<Procedure>> {
        if let Some(made) = self.compiler.shortcuts.tables.get(expr) {
            return Ok(made.procedure.clone());
        }
        let procedure = self.compiler.procedure(Mode::Optimised, Frequency::Once, self.watch, |this| {
            let mut next = 0;
            for &input in inputs {
                let val = this.receive(&this.unchecked_shape(&input.ty), &mut next);
                this.given.push((input.clone(), val));
            }
            this.expr(expr).and_then(|val| this.boxed(&val))
        });
        let procedure = self.precomputed(procedure)?;
        self.compiler
            .shortcuts
            .tables
            .insert(expr, Tabulation { procedure: procedure.clone(), tables: IndexMap::new() });
        Ok(procedure)
    }

    /// Rewrites `[x for … if c]` as `[if c then x else 0 for …]`, where a sum can then take each term from a table.
    pub(in crate::lower) fn guards_as_terms(&self, items: &Expr) -> Option<Expr> {
        let ExprKind::Comprehension(clauses, item) = &items.kind else { return None };
        let last_loop = clauses.iter().rposition(|clause| !matches!(clause, Clause::When(_)))?;
        let (loops, guards) = clauses.split_at(last_loop + 1);
        let term = guarded(guards, item).filter(|_| !guards.is_empty() && self.may_specialise())?;
        self.dataflow.as_pure_function(&term).filter(|pure| pure.work >= LEAST_WORK)?;
        Some(Expr {
            kind: ExprKind::Comprehension(loops.to_vec(), Box::new(term)),
            ty: items.ty.clone(),
            span: items.span,
        })
    }
}
