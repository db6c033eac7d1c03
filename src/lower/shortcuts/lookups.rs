//! Turns `for`s over constant data with a guard that is an equality into a hash join, which keeps their order.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::engine::runtime::routines::{self, HashIndex};
use crate::engine::runtime::{Block, Stop, least_shape, packed_bits, rank_of};
use crate::ir::{Clause, Expr, Pattern, Type};
use crate::kernel::{Interval, Reg, Word};
use crate::layout::{Collection, Order, Shape};
use crate::lower::language::item_type;
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Lowerer};

/// Fewer rows than this are quicker to go through, as unrolling folds their constants.
const LEAST_ROWS: usize = 24;

#[derive(Clone)]
pub struct Lookup {
    index: Arc<HashIndex>,
    row: Shape,
}

/// One `for` that stands for the first few clauses.
pub struct Found {
    pub clauses: usize,
    pub pattern: Pattern,
    pub rows: Val,
    pub ty: Type,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn looked_up(&mut self, clauses: &[Clause]) -> Flow<Option<Found>> {
        if !self.may_specialise() {
            return Ok(None);
        }
        let (run, rest) = clauses.split_at(self.dataflow.constant_prefix(clauses));
        let Some((key, probe)) = rest.first().and_then(|guard| self.dataflow.key_and_probe(run, guard)) else {
            return Ok(None);
        };
        let rows = self.program.rows_expr(run, key.clone());
        let lookup = match self.compiler.shortcuts.lookups.get(&rows) {
            Some(known) => known.clone(),
            None => {
                let made = self.group_rows(&rows, &key.ty)?;
                self.compiler.shortcuts.lookups.insert(&rows, made.clone());
                made
            }
        };
        let Some(Lookup { index, row }) = lookup else { return Ok(None) };
        let found = self.expr(probe).and_then(|probe| self.look_up(index, &probe, row))?;
        let fields = run.iter().flat_map(Clause::bound).map(Pattern::Bind).chain([Pattern::Any]).collect();
        Ok(Some(Found { clauses: run.len(), pattern: Pattern::Tuple(fields), rows: found, ty: rows.ty }))
    }

    fn group_rows(&mut self, rows: &Expr, key: &Type) -> Flow<Option<Lookup>> {
        let general = self.unchecked_shape(item_type(&rows.ty));
        let Some(rows) = self.precompute_rows(rows)?.filter(|rows| rows.len() >= LEAST_ROWS) else { return Ok(None) };
        // SAFETY: each row is a tuple of the general shape that lasts as long as the compiler, and ends in its key.
        unsafe {
            let keyed_rows = rows.iter().map(|&row| (*Block(row).items().last().expect("a row has a key"), row));
            let index = self.precomputed(self.hash_index_of(keyed_rows, self.unchecked_shape(key)))?;
            Ok(Some(Lookup { index: Arc::new(index), row: least_shape(rows, &general) }))
        }
    }

    /// Returns the list of the positions at which a long constant collection has an item.
    pub(in crate::lower) fn positions_in_constant(&mut self, collection: &Val, item: &Val) -> Option<Flow<Val>> {
        let stored = collection.block()?;
        let address = self.code.known(stored.word).filter(|_| self.may_specialise())? as Word;
        // SAFETY: only a constant has a constant address, and it lasts as long as the compiler.
        let items = unsafe { Block(address).items() };
        (items.len() >= LEAST_ROWS).then(|| {
            let key = (address, stored.collection().item.general());
            let index = match self.compiler.shortcuts.positions.get(&key) {
                Some(index) => index.clone(),
                None => {
                    // SAFETY: the keys are the items of that constant.
                    let index = unsafe { self.hash_index_of(items.iter().copied().zip(0..), key.1.clone()) };
                    Arc::new(self.precomputed(index)?)
                }
            };
            self.compiler.shortcuts.positions.insert(key, index.clone());
            self.look_up(index, item, Shape::Int(Interval::below(items.len() as i64)))
        })
    }

    /// Returns whether a constant collection has a sequence that lies in a register, which need not be unpacked for that.
    pub(in crate::lower) fn packed_in_constant(&mut self, collection: &Val, item: &Val) -> Option<Reg> {
        let address = self.code.known(collection.block()?.word).filter(|_| self.may_specialise())? as Word;
        let Val::Stored(item) = item else { return None };
        let list = item.shape.collection().filter(|list| list.order != Order::Set && item.is_in_register())?;
        list.item.digit().and(list.item.rank_count())?;
        let pack = || {
            // SAFETY: only a constant has a constant address, and its items have the type of the one that is sought.
            Arc::new(unsafe { Block(address).items().iter().filter_map(|&word| packed_bits(word, list)) }.collect())
        };
        let words =
            self.compiler.shortcuts.packed_items.entry((address, item.shape.clone())).or_insert_with(pack).clone();
        let words = self.address_of(words);
        let found = self.call_infallible(&routines::HAS_WORD, &[words, item.word]);
        Some(self.code.narrow(found, Interval::TRUTH))
    }

    /// Returns where a constant collection first has an item that can have few values, or else -1.
    pub(in crate::lower) fn position_in_constant(&mut self, collection: &Val, item: &Val) -> Option<Flow<Reg>> {
        const MOST_ENTRIES: i64 = 1 << 10;
        let address = self.code.known(collection.block()?.word).filter(|_| self.may_specialise())? as Word;
        let shape = self.shape_of(item);
        let count = shape.rank_count().filter(|count| (1..=MOST_ENTRIES).contains(count))?;
        // SAFETY: only a constant has a constant address, and it lasts as long as the compiler.
        let items = Some(unsafe { Block(address).items() }).filter(|items| items.len() <= MOST_ENTRIES as usize)?;
        let mut positions = vec![-1; count as usize];
        for (position, &word) in items.iter().enumerate().rev() {
            // SAFETY: the items of the constant have the type of the one that is sought.
            if let Some(rank) = unsafe { rank_of(word, &shape) } {
                positions[rank as usize] = position as i64;
            }
        }
        Some(self.rank(item, &shape).map(|rank| self.read_constant(&positions, rank)))
    }

    fn look_up(&mut self, index: Arc<HashIndex>, key: &Val, row: Shape) -> Flow<Val> {
        let key = self.boxed(key)?;
        let index = self.address_of(index);
        let block = self.call(&routines::LOOK_UP, &[index, key])?;
        Ok(Val::of_word(block, &Collection::on_heap(Order::Sequence, row).into(), Access::Frozen))
    }

    /// # Safety
    /// Each key must be a live value of the shape.
    unsafe fn hash_index_of(
        &self,
        keyed_rows: impl Iterator<Item = (Word, Word)>,
        key: Shape,
    ) -> Result<HashIndex, Stop> {
        let context = self.compile_time();
        let mut grouped: IndexMap<Word, smallvec::SmallVec<[Word; 4]>, foldhash::fast::FixedState> =
            IndexMap::default();
        for (word, row) in keyed_rows {
            self.watch.poll()?;
            // SAFETY: the caller vouches for the keys.
            grouped.entry(unsafe { context.intern(word, &key)? }).or_default().push(row);
        }
        let rows = grouped.iter().map(|(&key, rows)| Ok((key, context.keep(rows)?))).collect::<Result<_, Stop>>()?;
        Ok(HashIndex { key, rows, none: context.keep(&[])? })
    }
}
