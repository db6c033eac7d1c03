//! Merges the tables that the terms of a sum read at one position into one table.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::engine::runtime::peek;
use crate::kernel::BinaryOp::{Add, Subtract};
use crate::kernel::{Interval, Reg, Width, Word};
use crate::lower::Lowerer;
use crate::lower::values::{Access, narrowest};

/// A load from a table.
#[derive(Clone, Copy)]
pub struct Reading {
    pub address: Word,
    pub width: Width,
    pub len: usize,
    pub position: Reg,
}

impl Lowerer<'_> {
    /// Returns the same sum, with the tables that it reads at one position added up beforehand.
    pub(super) fn with_tables_merged(&mut self, sum: Reg) -> Reg {
        const LONGEST: usize = 256;
        let reading = |reg| {
            self.readings.get(&reg).copied().filter(|reading| reading.len <= LONGEST && reading.width != Width::Eight)
        };
        // A term from no table is a group of its own, with a length of 0.
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for (sign, reg) in self.code.terms_of(sum) {
            let reading = reading(reg);
            groups.entry(reading.map_or((reg, 0), |it| (it.position, it.len))).or_default().push((sign, reg, reading));
        }
        let can_merge = |len: usize, terms: &[_]| len > 0 && terms.len() > 1;
        if !groups.iter().any(|(&(_, len), terms)| can_merge(len, terms)) {
            return sum;
        }
        let mut merged = self.code.int(0);
        for ((position, len), terms) in groups {
            if !can_merge(len, &terms) {
                merged = terms.iter().fold(merged, |sum, &(sign, reg, _)| {
                    self.code.binary(if sign < 0 { Subtract } else { Add }, sum, reg)
                });
                continue;
            }
            let part = |at: usize, reading: Reading| {
                // SAFETY: the position is below the length of the table, which lasts as long as the compiler.
                unsafe { peek(reading.address + (at * reading.width as usize) as Word, reading.width) as i64 }
            };
            let entries = (0..len)
                .map(|at| terms.iter().filter_map(|&(sign, _, it)| Some(sign * part(at, it?))).sum())
                .collect_vec();
            let (origin, width) = narrowest(Interval::spanning(entries.iter().copied()));
            let address = self.constant_table(&entries, origin, width);
            let at = self.element(address, position, width);
            let entry = self.load(at, Access::Frozen);
            let shifted = self.code.with(Add, merged, origin);
            merged = self.code.binary(Add, shifted, entry);
        }
        merged
    }

    /// Loads an entry, and notes where it came from.
    pub(super) fn read_entry(&mut self, reading: Reading) -> Reg {
        let address = self.word(reading.address);
        let at = self.element(address, reading.position, reading.width);
        let entry = self.load(at, Access::Frozen);
        if self.code.known(entry).is_none() {
            self.readings.insert(entry, reading);
        }
        entry
    }
}
