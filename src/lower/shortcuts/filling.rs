//! Fills a table and reads it. An entry that fails is poison: an error only when it is read.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::engine::runtime::{Context, Stop, peek};
use crate::engine::{Executor, Procedure};
use crate::ir::Type;
use crate::kernel::BinaryOp::{Add, Equal, Multiply, Subtract};
use crate::kernel::{Interval, Reg, Width, Word};
use crate::layout::Shape;
use crate::lower::values::{Access, Val, measure_all, narrowest};
use crate::lower::{Flow, Lowerer};

/// The size of a table that any expression may have.
pub const MOST_ENTRIES: u128 = 4096;

#[derive(Clone)]
pub struct Table {
    entries: Entries,
    shape: Shape,
    poison: Option<i64>,
}

#[derive(Clone)]
enum Entries {
    Same(i64),
    At { address: Word, origin: i64, width: Width },
}

/// A load from a table.
#[derive(Clone, Copy)]
pub struct Reading {
    address: Word,
    width: Width,
    len: usize,
    position: Reg,
}

impl Lowerer<'_> {
    /// The same sum, with the tables that it reads at one position added up beforehand.
    pub(super) fn with_tables_merged(&mut self, sum: Reg) -> Reg {
        const LONGEST: usize = 256;
        let reading = |reg| {
            self.readings.get(&reg).copied().filter(|reading| reading.len <= LONGEST && reading.width != Width::Eight)
        };
        let terms = self.code.terms_of(sum).into_iter().map(|(sign, reg)| (sign, reg, reading(reg)));
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        terms.for_each(|term @ (_, reg, reading)| {
            groups.entry(reading.map_or((reg, 0), |it| (it.position, it.len))).or_default().push(term)
        });
        if groups.iter().all(|((_, len), terms)| *len == 0 || terms.len() == 1) {
            return sum;
        }
        let mut merged = self.code.int(0);
        for ((position, len), terms) in groups {
            if len == 0 || terms.len() == 1 {
                merged = terms.iter().fold(merged, |sum, &(sign, reg, _)| {
                    self.code.binary(if sign < 0 { Subtract } else { Add }, sum, reg)
                });
                continue;
            }
            let part = |at: usize, reading: Reading| {
                peek(reading.address + (at * reading.width as usize) as Word, reading.width) as i64
            };
            let entries = (0..len)
                .map(|at| terms.iter().filter_map(|&(sign, _, it)| Some(sign * part(at, it?))).sum())
                .collect_vec();
            let (origin, width) =
                narrowest(entries.iter().fold(Interval::EMPTY, |range, &entry| range.hull(Interval::only(entry))));
            let address = self.constant_table(&entries, origin, width);
            let at = self.element(address, position, width);
            let entry = self.load(at, Access::Frozen);
            let shifted = self.code.with(Add, merged, origin);
            merged = self.code.binary(Add, shifted, entry);
        }
        merged
    }

    fn read_entry(&mut self, reading: Reading) -> Reg {
        let address = self.word(reading.address);
        let at = self.element(address, reading.position, reading.width);
        let entry = self.load(at, Access::Frozen);
        if self.code.known(entry).is_none() {
            self.readings.insert(entry, reading);
        }
        entry
    }

    pub(super) fn fill_table(&mut self, procedure: &Procedure, ty: &Type, ranges: &[Interval]) -> Flow<Option<Table>> {
        const BUDGET: u64 = 4_000_000;
        let budget = BUDGET.saturating_sub(self.compiler.shortcuts.spent_on_tables) / 2;
        let entries: u128 = ranges.iter().map(|range| range.count()).product();
        let executor =
            if entries > MOST_ENTRIES { procedure.executor_for_trial(budget) } else { Executor::Trial(budget) };
        let (mut context, general) = (self.compiler.context(self.watch, executor), self.unchecked_shape(ty));
        let (mut numbers, mut results) = (ranges.iter().map(|range| range.low).collect_vec(), Vec::new());
        while (results.len() as u128) < entries && context.fuel() > 0 {
            let result = entry(&mut context, procedure, &numbers, &general);
            results.push(self.unless_failed(result)?);
            for (number, range) in numbers.iter_mut().zip(ranges).rev() {
                *number = if *number == range.high { range.low } else { *number + 1 };
                if *number != range.low {
                    break;
                }
            }
        }
        self.compiler.shortcuts.spent_on_tables += budget.saturating_sub(context.fuel());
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

    pub(super) fn read_table(&mut self, table: &Table, numbers: &[Reg], ranges: &[Interval]) -> Flow<Val> {
        let word = match table.entries {
            Entries::Same(only) => self.code.int(only),
            Entries::At { address, origin, width } => {
                let position = numbers.iter().zip(ranges).fold(self.code.int(0), |position, (&number, range)| {
                    let (scaled, digit) = (
                        self.code.with(Multiply, position, range.count() as i64),
                        self.code.with(Subtract, number, range.low),
                    );
                    self.code.binary(Add, scaled, digit)
                });
                let len = ranges.iter().map(|range| range.count() as usize).product();
                let entry = self.read_entry(Reading { address, width, len, position });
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
}

/// The lasting value of a procedure made by `function_of`.
pub(super) fn entry(
    context: &mut Context,
    procedure: &Procedure,
    numbers: &[i64],
    shape: &Shape,
) -> Result<Word, Stop> {
    context.scratch.top = 0;
    let word = context.call(procedure, [numbers.as_ptr() as Word, 0, 0, 0, 0])?;
    context.intern(word, shape)
}
