//! Indexes the terms of a sum by the cells that they read of an array in the state.

use std::sync::Arc;

use itertools::Itertools;

use super::table_entries::value_at;
use crate::engine::runtime::{Block, Stop};
use crate::ir::{Binary, Clause, Expr, ExprKind, Type};
use crate::kernel::{Interval, Word};
use crate::layout::{Collection, Order, Shape};
use crate::lower::language::item_type;
use crate::lower::{Flow, Lowerer};

pub struct TermIndex {
    /// For each cell, a list of rows: the locals of a term, and then the list of the cells that it reads.
    pub by_cell: Block,
    pub shape: Shape,
    pub terms: usize,
    pub most_per_cell: usize,
    pub links: Option<Links>,
}

/// A sum with one term for each pair of neighbouring cells, which is the same function of either order of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Chain,
    /// The last cell neighbours the first.
    Ring,
}

impl Lowerer<'_> {
    /// `indices` lists those that a term reads, given what `binders` bind.
    pub(super) fn term_index(
        &mut self,
        binders: &[Clause],
        term: &Expr,
        indices: Vec<Expr>,
        first_index: i64,
        array: &Collection,
    ) -> Flow<Option<Arc<TermIndex>>> {
        let joined = |a: Expr, b| Expr {
            ty: a.ty.clone(),
            span: a.span,
            kind: ExprKind::Binary(Binary::Concat, a.into(), Box::new(b)),
        };
        let Some(indices) = indices.into_iter().reduce(joined) else { return Ok(None) };
        let rows = self.program.rows_expr(binders, indices);
        if let Some(known) = self.compiler.shortcuts.term_index.get(&rows) {
            return Ok(known.clone());
        }
        let made = match self.precompute_rows(&rows)? {
            Some(listed) => {
                // SAFETY: the rows are those of `rows_expr`, with the indices last.
                Some(Arc::new(unsafe { self.index_terms(listed, item_type(&rows.ty), term, first_index, array)? }))
            }
            None => None,
        };
        self.compiler.shortcuts.term_index.insert(&rows, made.clone());
        Ok(made)
    }

    /// # Safety
    /// Each row must be a live tuple whose last field is a list of indices.
    unsafe fn index_terms(
        &mut self,
        rows: &[Word],
        row: &Type,
        term: &Expr,
        first_index: i64,
        array: &Collection,
    ) -> Flow<TermIndex> {
        let context = self.compile_time();
        let cells = array.capacity();
        let mut by_cell = vec![Vec::new(); cells];
        let mut pairs = Vec::new();
        let mut index = || {
            for &row in rows {
                // SAFETY: the caller vouches for the rows.
                let (indices, locals) = unsafe {
                    let (&indices, locals) = Block(row).items().split_last().expect("a row has indices");
                    (Block(indices).items(), locals)
                };
                let positions = indices.iter().map(|&index| index.wrapping_sub(first_index as Word));
                let mut read: smallvec::SmallVec<[Word; 8]> = positions.filter(|&cell| cell < cells as Word).collect();
                read.sort_unstable();
                read.dedup();
                let row = context.keep(&[locals, &[context.keep(&read)?.0]].concat())?;
                read.iter().for_each(|&cell| by_cell[cell as usize].push(row.0));
                pairs.push(if let [a, b] = read[..] { (a as usize, b as usize) } else { (0, 0) });
            }
            context.keep(&by_cell.iter().map(|rows| Ok(context.keep(rows)?.0)).collect::<Result<Vec<_>, Stop>>()?)
        };
        let block = index();
        let block = self.precomputed(block)?;
        let list = |item| Shape::from(Collection::on_heap(Order::Sequence, item));
        let links = match (links_of(pairs, cells), &array.item) {
            (Some(links), &Shape::Int(items)) if self.is_symmetric(term, items)? => Some(links),
            _ => None,
        };
        let shape = list(list(self.unchecked_shape(row)));
        let most_per_cell = by_cell.iter().map(Vec::len).max().unwrap_or(0);
        Ok(TermIndex { by_cell: block, shape, terms: rows.len(), most_per_cell, links })
    }

    /// Returns whether a term is a function of two items alone, which gives the same for them in either order.
    fn is_symmetric(&mut self, term: &Expr, items: Interval) -> Flow<bool> {
        const MOST_ITEMS: u128 = 1 << 13;
        let is_item = |input: &&Expr| matches!(&input.kind, ExprKind::Index(of, _) if of.state_path().is_some());
        let pure = self
            .dataflow
            .as_pure_function(term)
            .filter(|pure| pure.inputs.len() == 2 && pure.inputs.iter().all(is_item));
        let Some(inputs) = pure.map(|pure| pure.inputs).filter(|_| items.count() <= MOST_ITEMS) else {
            return Ok(false);
        };
        if inputs[0].children()[0] != inputs[1].children()[0] {
            return Ok(false);
        }
        let procedure = self.procedure_of(term, &inputs)?;
        let mut context = self.compiler.context(self.watch, procedure.executor_with_fuel(1 << 28));
        for (a, b) in (items.low..=items.high).flat_map(|a| (items.low..a).map(move |b| (a, b))) {
            // SAFETY: the term is a whole number, and its two inputs are items in this range.
            let value = |pair: [i64; 2]| unsafe { value_at(&mut context, &procedure, &pair, &Shape::INT) };
            let [there, back] = [[a, b], [b, a]].map(value);
            if self.unless_failed(there.and_then(|there| Ok(there == back?)))? != Some(true) {
                return Ok(false);
            }
            self.precomputed(self.watch.poll())?;
        }
        Ok(true)
    }
}

/// `pairs` has the two cells that each term reads, the lower first.
fn links_of(mut pairs: Vec<(usize, usize)>, cells: usize) -> Option<Links> {
    let closing = pairs.iter().position(|&pair| pair == (0, cells.wrapping_sub(1))).map(|at| pairs.swap_remove(at));
    pairs.sort_unstable();
    let is_chain = cells >= 3 && pairs.into_iter().eq((0..cells).tuple_windows());
    is_chain.then_some(if closing.is_some() { Links::Ring } else { Links::Chain })
}
