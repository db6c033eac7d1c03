//! An expression of a few small numbers becomes a table. An entry that fails is poison: an error only when it is read.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use crate::engine::runtime::Context;
use crate::engine::{Executor, Procedure};
use crate::ir::{Clause, Expr, ExprKind, Type};
use crate::kernel::BinaryOp::{Add, Equal, Multiply, Subtract};
use crate::kernel::{Interval, Reg, Width, Word};
use crate::layout::Shape;
use crate::lower::values::{Access, Val, measure_all, narrowest};
use crate::lower::{Flow, Lowerer, Use};
use crate::optimise::Mode;

const LEAST_WORK: u32 = 8;
const MOST_ENTRIES: u128 = 4096;

pub struct Tabulation {
    /// Takes the address of the inputs' numbers.
    procedure: Arc<Procedure>,
    /// By the ranges of those.
    tables: HashMap<Vec<Interval>, Option<Table>>,
}

#[derive(Clone)]
struct Table {
    entries: Entries,
    shape: Shape,
    poison: Option<i64>,
}

#[derive(Clone)]
enum Entries {
    Same(i64),
    At { address: Word, origin: i64, width: Width },
}

impl Lowerer<'_> {
    /// The value of the expression from a table, if it is worth one.
    pub(in crate::lower) fn tabulated(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        let is_literal = matches!(expr.kind, ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Range(..));
        if is_literal || !self.is_ambitious() {
            return None;
        }
        let survey = self.survey(expr).filter(|survey| survey.work >= LEAST_WORK)?;
        let attempt = self.attempt();
        match self.try_table(expr, &survey.inputs).transpose() {
            None => self.take_back(attempt),
            done => return done,
        }
        None
    }

    fn try_table(&mut self, expr: &Expr, inputs: &[&Expr]) -> Flow<Option<Val>> {
        let Some(numbers) = self.safe_numbers(inputs) else { return Ok(None) };
        let ranges = numbers.iter().map(|&(_, range)| range).collect_vec();
        let entries = ranges.iter().map(|range| range.count()).fold(1, u128::saturating_mul);
        // A set from a table would be a block, where code that makes it has bits.
        if entries == 0 || entries > if matches!(expr.ty, Type::Set(_)) { 1 } else { MOST_ENTRIES } {
            return Ok(None);
        }
        let procedure = self.function_of(expr, inputs)?;
        let known = self.compiler.shortcuts.tables.get(expr).and_then(|made| made.tables.get(&ranges).cloned());
        let table = known.map_or_else(|| self.fill_table(&procedure, &expr.ty, &ranges), Ok)?;
        if let Some(made) = self.compiler.shortcuts.tables.get(expr) {
            made.tables.insert(ranges, table.clone());
        }
        table.map(|table| self.read_table(&table, &numbers)).transpose()
    }

    /// The numbers in the inputs, with their ranges. The expression might not have read them all, so none may fail.
    fn safe_numbers(&mut self, inputs: &[&Expr]) -> Option<Vec<(Reg, Interval)>> {
        let (block, mut numbers) = (self.code.current(), Vec::new());
        let used = std::mem::replace(&mut self.used, Use::Once);
        let vals = inputs.iter().map(|input| self.expr(input)).collect::<Flow<Vec<_>>>();
        self.used = used;
        for (val, input) in vals.ok().filter(|_| self.code.current() == block)?.iter().zip(inputs) {
            self.add_numbers(val, &self.unchecked_shape(&input.ty), &mut numbers);
        }
        Some(numbers)
    }

    fn add_numbers(&self, val: &Val, shape: &Shape, numbers: &mut Vec<(Reg, Interval)>) {
        match shape {
            Shape::Int(range) => numbers.push((val.reg(), self.code.range(val.reg()).meet(*range))),
            Shape::Tuple(fields) => {
                val.fields().iter().zip(fields.iter()).for_each(|(val, field)| self.add_numbers(val, field, numbers))
            }
            _ => {}
        }
    }

    /// The expression as a procedure of the numbers in its inputs.
    pub(super) fn function_of(&mut self, expr: &Expr, inputs: &[&Expr]) -> Flow<Arc<Procedure>> {
        if let Some(made) = self.compiler.shortcuts.tables.get(expr) {
            return Ok(made.procedure.clone());
        }
        let procedure = self.compiler.procedure(Mode::Fast, Use::Once, self.watch, |this| {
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
            .insert(expr, Tabulation { procedure: procedure.clone(), tables: HashMap::default() });
        Ok(procedure)
    }

    fn fill_table(&mut self, procedure: &Procedure, ty: &Type, ranges: &[Interval]) -> Flow<Option<Table>> {
        const BUDGET: u64 = 4_000_000;
        let budget = (BUDGET + 16 * self.compiler.heap.words() as u64)
            .saturating_sub(self.compiler.shortcuts.spent_on_tables)
            / 2;
        let (mut context, general) =
            (self.compiler.context(self.watch, Executor::Trial(budget)), self.unchecked_shape(ty));
        let mut results = Vec::new();
        for numbers in ranges.iter().map(|range| range.low..=range.high).multi_cartesian_product() {
            let result = entry(&mut context, procedure, &numbers, &general);
            results.push(self.unless_failed(result)?);
            if context.fuel() == 0 {
                break;
            }
        }
        self.compiler.shortcuts.spent_on_tables += budget - context.fuel();
        let words = results.iter().flatten().copied().collect_vec();
        if context.fuel() == 0 || words.is_empty() {
            return Ok(None);
        }
        let range = words.iter().fold(Interval::EMPTY, |range, &word| range.hull(Interval::only(word as i64)));
        let poison = (words.len() < results.len()).then(|| range.high.wrapping_add(1));
        if poison == Some(i64::MIN) {
            return Ok(None);
        }
        let range = poison.map_or(range, |poison| range.hull(Interval::only(poison)));
        let entries = match (range.single(), narrowest(range)) {
            (Some(only), _) => Entries::Same(only),
            (None, (origin, width)) => {
                let entries = results.iter().map(|result| result.map_or(range.high, |word| word as i64)).collect_vec();
                let address = self.constant_table(&entries, origin, width);
                Entries::At { address: self.code.known(address).unwrap_or(0) as Word, origin, width }
            }
        };
        Ok(Some(Table { entries, shape: measure_all(&words, &general), poison }))
    }

    fn read_table(&mut self, table: &Table, numbers: &[(Reg, Interval)]) -> Flow<Val> {
        let word = match table.entries {
            Entries::Same(only) => self.code.int(only),
            Entries::At { address, origin, width } => {
                let position = numbers.iter().fold(self.code.int(0), |position, &(number, range)| {
                    let (scaled, digit) = (
                        self.code.with(Multiply, position, range.count() as i64),
                        self.code.with(Subtract, number, range.low),
                    );
                    self.code.binary(Add, scaled, digit)
                });
                let address = self.word(address);
                let at = self.element(address, position, width);
                let entry = self.load(at, Access::Frozen);
                self.code.with(Add, entry, origin)
            }
        };
        if let Some(poison) = table.poison {
            let poisoned = self.code.with(Equal, word, poison);
            let sound = self.code.not(poisoned);
            self.require_else(sound, Self::give_up)?;
        }
        self.unbox(word, &table.shape, Access::Frozen)
    }

    /// `[x for … if c]` as `[if c then x else 0 for …]`, where a sum can then take each term from a table.
    pub(in crate::lower) fn guards_as_terms(&self, items: &Expr) -> Option<Expr> {
        let ExprKind::Comprehension(clauses, item) = &items.kind else { return None };
        let last_loop = clauses.iter().rposition(|clause| !matches!(clause, Clause::When(_)))?;
        let (loops, guards) = clauses.split_at(last_loop + 1);
        let term = guarded(guards, item).filter(|_| !guards.is_empty() && self.is_ambitious())?;
        self.survey(&term).filter(|survey| survey.work >= LEAST_WORK)?;
        Some(Expr {
            kind: ExprKind::Comprehension(loops.to_vec(), Box::new(term)),
            ty: items.ty.clone(),
            span: items.span,
        })
    }
}

/// A whole number or a truth where all the clauses are guards that hold, and otherwise nothing.
pub(super) fn guarded(clauses: &[Clause], item: &Expr) -> Option<Expr> {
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

/// The lasting value of a procedure made by `function_of`.
pub(super) fn entry(
    context: &mut Context,
    procedure: &Procedure,
    numbers: &[i64],
    shape: &Shape,
) -> Result<Word, crate::engine::runtime::Stop> {
    context.scratch.top = 0;
    let word = context.call(procedure, [numbers.as_ptr() as Word, 0, 0, 0, 0])?;
    context.intern(word, shape)
}
