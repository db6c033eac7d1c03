//! Bounds the value of a game position by the range of the payoff.
//!
//! Where the payoff reads a counter that moves only one way, such as the stones played, the range closes in as the game
//! goes on. So a search need not look for a win that it is too late for.

use std::sync::Arc;

use itertools::Itertools;

use super::arguments::BoundsQuery;
use super::moves::MOST_EXACT;
use super::states::Parent;
use crate::ir::TypedSpace;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg, Word};
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Memory;

const MOST_COUNTS: u128 = 512;
const MOST_EFFORT: usize = 50_000;
/// What endless play is worth.
const DRAW: Interval = Interval::only(0);

/// A number in the state.
struct Counter<'p> {
    path: &'p [usize],
    reg: Reg,
    /// The rows of its table. The builder may forget a range, so it is asked only once.
    counts: Interval,
    /// What a move adds to it.
    step: Interval,
}

/// The states at which a payoff is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ends {
    All,
    /// Those that are not terminal, and so have no move.
    Stuck,
}

impl Lowerer<'_> {
    pub(super) fn value_bounds(&mut self, space: &TypedSpace, parent: &Parent) -> Flow<Reg> {
        let BoundsQuery { out, last_to_move } = self.arguments();
        let side = self.code.narrow(last_to_move, Interval::TRUTH);
        self.declare(Variable::MaxToMove, Val::Int(side));
        let whole = self.payoffs(space, Ends::All, None);
        let mut best = best_cases(whole.hull(DRAW)).map(|worth| self.code.float(worth));
        for counter in self.counters(space, parent) {
            let Some(rows) = self.bounds_by_count(space, &counter, whole) else { continue };
            let rows: Arc<[_]> = rows.into_iter().map(best_cases).collect();
            let first = self.word(rows.as_ptr() as Word);
            self.address_of(Arc::new(rows));
            let position = self.code.with(Subtract, counter.reg, counter.counts.low);
            let offset = self.code.with(Multiply, position, size_of::<[f64; 2]>() as i64);
            let row = self.code.binary(Add, first, offset);
            for (side, best) in best.iter_mut().enumerate() {
                let worth = self.code.load(Address::word(row, side), Memory::Fixed);
                *best = self.code.binary(FloatMin, *best, worth);
            }
        }
        best.into_iter().enumerate().for_each(|(side, worth)| self.code.store(Address::word(out, side), worth));
        Ok(out)
    }

    /// Returns the small numbers of the state that no move lowers, or that none raises.
    fn counters<'p>(&mut self, space: &TypedSpace, parent: &'p Parent) -> Vec<Counter<'p>> {
        let small = |(path, reg)| {
            let counts = self.code.range(reg);
            (counts.count() <= MOST_COUNTS).then_some(Counter { path, reg, counts, step: Interval::EMPTY })
        };
        let mut counters = parent.numbers().filter_map(small).collect_vec();
        let savepoint = self.savepoint();
        let _ = self.each_move(space, &[], &mut |this, made| {
            for Counter { path, reg, step, .. } in &mut counters {
                *step = step.hull(this.code.gap(made.successor().at_path(path).reg(), *reg));
            }
            Ok(())
        });
        self.roll_back(savepoint);
        counters.retain(|counter| counter.step.low >= 0 || counter.step.high <= 0);
        counters
    }

    /// Returns, for each count, the values of the games that go on from it; or `None` if the payoff ignores the
    /// counter.
    fn bounds_by_count(&mut self, space: &TypedSpace, counter: &Counter, whole: Interval) -> Option<Vec<Interval>> {
        let counts = counter.counts;
        let mut payoffs =
            |ends, count| (self.effort < MOST_EFFORT).then(|| self.payoffs(space, ends, Some((counter.reg, count))));
        if payoffs(Ends::All, counts.low)? == whole && payoffs(Ends::All, counts.high)? == whole {
            return None;
        }
        let may_stay = counter.step.contains(0);
        let mut rows = vec![whole; counts.count() as usize];
        let mut later = if may_stay { DRAW } else { Interval::EMPTY };
        for steps_left in 0..rows.len() {
            let position = if counter.step.low >= 0 { rows.len() - 1 - steps_left } else { steps_left };
            let count = counts.low + position as i64;
            let here = payoffs(Ends::All, count)?;
            rows[position] = later.hull(if may_stay { here } else { payoffs(Ends::Stuck, count)? });
            later = later.hull(here);
        }
        Some(rows)
    }

    /// Returns the range of the payoff, perhaps where a counter has one value. It is empty if there is surely no
    /// payoff.
    fn payoffs(&mut self, space: &TypedSpace, ends: Ends, count: Option<(Reg, i64)>) -> Interval {
        let savepoint = self.savepoint();
        let mut range = Interval::EMPTY;
        count.into_iter().for_each(|(reg, count)| _ = self.code.narrow(reg, Interval::only(count)));
        let _ = self.block(|this, terminal| {
            if ends == Ends::Stuck {
                this.block(|this, goes_on| {
                    this.test_goals(space, goes_on).and_then(|()| Err(this.leave(terminal, None)))
                })?;
            }
            range = match this.measured(space.payoff.as_ref().map(|payoff| &payoff.value))? {
                Val::Int(payoff) => this.code.range(payoff),
                _ => Interval::ALL,
            };
            Ok(())
        });
        self.roll_back(savepoint);
        range
    }
}

/// Returns the most that Max can get from a range of values, and the most that Min can, each from that player's own
/// side.
fn best_cases(values: Interval) -> [f64; 2] {
    let is_known = !values.is_empty() && values.within(Interval::new(-MOST_EXACT, MOST_EXACT));
    if is_known { [values.high as f64, -values.low as f64] } else { [f64::INFINITY; 2] }
}
