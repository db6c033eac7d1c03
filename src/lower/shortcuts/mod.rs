//! Shortcuts are what an expert would do by hand. Each holds for any file and changes no result, and unoptimised code
//! takes none of them.

mod bounded_collections;

mod dispatch;

mod growing_sets;
mod guards;
mod incremental_sums;
mod lookups;
mod memos;

mod recursion;
mod rule_search;
mod sorting_network;
mod subsets;

mod table_entries;
mod table_merging;
mod tables;
mod tail_calls;
mod term_index;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
pub use memos::{MOST_MEMO_WORDS, Memo};
pub use recursion::Recursion;
pub use table_merging::Reading;
pub use tail_calls::TailLoop;

use super::values::Val;
use super::{Flow, Frequency, Lowerer};
use crate::diagnostic::Span;
use crate::engine::Executor;
use crate::engine::runtime::routines::HashIndex;
use crate::engine::runtime::{Block, Stop};
use crate::ir::{Expr, FunctionId};
use crate::kernel::Word;
use crate::layout::Shape;
use crate::optimise::Mode;

/// What has been worked out at compile time, for all the entries that need it.
#[derive(Default)]
pub struct Precomputed {
    tables: ByExpr<tables::Tabulation>,
    lookups: ByExpr<Option<lookups::Lookup>>,
    /// Where constant collections have each item, by their address and the items' shape.
    positions: HashMap<(Word, Shape), Arc<HashIndex>>,
    /// The packed items of constant collections, by their address and the shape that they are packed in.
    packed_items: HashMap<(Word, Shape), Arc<HashSet<Word>>>,
    term_index: ByExpr<Option<Arc<term_index::TermIndex>>>,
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

impl<'a> Lowerer<'a> {
    /// Returns the value of an expression from a memo or a table, if it has either.
    pub(in crate::lower) fn memoised_or_tabulated(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        self.memoised(expr).or_else(|| self.tabulated(expr))
    }

    /// Rolls back a shortcut that gives nothing.
    fn if_it_works(&mut self, shortcut: impl FnOnce(&mut Self) -> Flow<Option<Val>>) -> Option<Flow<Val>> {
        let savepoint = self.savepoint();
        let result = shortcut(self).transpose();
        if result.is_none() {
            self.roll_back(savepoint);
        }
        result
    }

    /// Evaluates a [list of rows](crate::ir::Program::rows_expr) now, unless that fails or takes long.
    fn precompute_rows(&mut self, rows: &Expr) -> Flow<Option<&'a [Word]>> {
        const MOST_INSTRUCTIONS: u64 = 1 << 27;
        let procedure = self.compiler.procedure(Mode::Optimised, Frequency::Once, self.watch, |this| {
            this.expr(rows).and_then(|rows| this.boxed(&rows))
        });
        let procedure = self.precomputed(procedure)?;
        let mut context = self.compiler.context(self.watch, Executor::Metered(MOST_INSTRUCTIONS));
        // SAFETY: the procedure has just been compiled, and takes no arguments.
        let result = unsafe { context.call(&procedure, Default::default()) };
        let rows = self.unless_failed(result)?;
        if rows.is_some() {
            self.address_of(Arc::new(std::mem::take(&mut context.scratch)));
        }
        // SAFETY: the result is a list, and the compiler now keeps the memory that it lies in.
        Ok(rows.map(|list| unsafe { Block(list).items() }))
    }

    /// An evaluation at compile time that fails only means that there is no shortcut.
    fn unless_failed<T>(&mut self, result: Result<T, Stop>) -> Flow<Option<T>> {
        self.precomputed(Stop::unless_failed(result))
    }
}
