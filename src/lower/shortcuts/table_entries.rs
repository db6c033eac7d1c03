//! Fills a table and reads it. An entry that fails is poison: an error only when it is read.

use itertools::Itertools;

use super::Reading;
use crate::engine::runtime::{Context, Stop, least_shape};
use crate::engine::{Executor, Procedure};
use crate::ir::Type;
use crate::kernel::BinaryOp::{Add, Equal};
use crate::kernel::{Interval, Reg, Width, Word};
use crate::layout::Shape;
use crate::lower::values::{Access, Val, narrowest};
use crate::lower::{Flow, Lowerer, arguments};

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

impl Lowerer<'_> {
    pub(super) fn fill_table(&mut self, procedure: &Procedure, ty: &Type, ranges: &[Interval]) -> Flow<Option<Table>> {
        const BUDGET: u64 = 4_000_000;
        let budget = BUDGET.saturating_sub(self.compiler.shortcuts.spent_on_tables) / 2;
        let entries: u128 = ranges.iter().map(|range| range.count()).product();
        let executor =
            if entries > MOST_ENTRIES { procedure.executor_with_fuel(budget) } else { Executor::Metered(budget) };
        let mut context = self.compiler.context(self.watch, executor);
        let general = self.unchecked_shape(ty);
        let mut numbers = ranges.iter().map(|range| range.low).collect_vec();
        let mut results = Vec::new();
        while (results.len() as u128) < entries && context.fuel() > 0 {
            // SAFETY: the procedure was made for an expression of this type, and for numbers in these ranges.
            let result = unsafe { value_at(&mut context, procedure, &numbers, &general) };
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
        let range = Interval::spanning(words.iter().map(|&word| word as i64));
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
                Entries::At {
                    address: self.code.known(address).expect("a table has a constant address") as Word,
                    origin,
                    width,
                }
            }
        };
        // SAFETY: the words are interned values of the shape.
        Ok(Some(Table { entries, shape: unsafe { least_shape(&words, &general) }, poison }))
    }

    pub(super) fn read_table(&mut self, table: &Table, numbers: &[Reg], ranges: &[Interval]) -> Flow<Val> {
        let word = match table.entries {
            Entries::Same(only) => self.code.int(only),
            Entries::At { address, origin, width } => {
                let inputs = Shape::Tuple(ranges.iter().copied().map(Shape::Int).collect());
                let position = inputs.rank(&mut self.code, numbers);
                let len = ranges.iter().map(|range| range.count() as usize).product();
                let entry = self.read_entry(Reading { address, width, len, position });
                self.code.with(Add, entry, origin)
            }
        };
        if let Some(poison) = table.poison {
            let poisoned = self.code.with(Equal, word, poison);
            let sound = self.code.not(poisoned);
            self.require_else(sound, Self::bail_out)?;
        }
        self.unbox(word, &table.shape, Access::Frozen)
    }
}

/// Runs a procedure that `procedure_of` has made, and interns its result.
///
/// # Safety
/// The numbers must be values of its inputs, and the shape must be that of its result.
pub(super) unsafe fn value_at(
    context: &mut Context,
    procedure: &Procedure,
    numbers: &[i64],
    shape: &Shape,
) -> Result<Word, Stop> {
    context.scratch.top = 0;
    // SAFETY: such a procedure takes the address of its numbers, and returns a live value.
    unsafe {
        let word = context.call(procedure, arguments::all(numbers.as_ptr() as Word, arguments::NONE))?;
        context.intern(word, shape)
    }
}
