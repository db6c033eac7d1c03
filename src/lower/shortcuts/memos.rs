//! Works out what depends on the state alone once for all its moves, when the first of them needs it. This is
//! loop-invariant code motion, made lazy so that it raises no new error.
//!
//! The set of things that `any(place(x) == p for x in xs)` looks through is kept too, which makes the search one test
//! of a bit.

use crate::dataflow::Invariant;
use crate::ir::{Comparison, Expr, Rule};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::Shape;
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Lowerer, Variable};

const MOST_MEMOS: usize = 8;
pub const MOST_MEMO_WORDS: usize = 256;
/// With no loop, fewer instructions than this are quicker done again.
const LEAST_WORK: usize = 48;

pub struct Memo {
    invariant: Invariant,
    state: Val,
    shape: Shape,
    /// The address of a word that says whether the value, which follows it, is there yet.
    cell: Reg,
}

impl Lowerer<'_> {
    /// Lowers `body`, in which the moves of the rules are made from the state in scope.
    pub(in crate::lower) fn with_memos(&mut self, rules: &[Rule], body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let invariants =
            if self.may_specialise() { self.dataflow.invariants(rules, 4 * MOST_MEMOS) } else { Vec::new() };
        let memos = invariants.into_iter().filter_map(|invariant| self.memo(invariant)).take(MOST_MEMOS).collect();
        let outer = std::mem::replace(&mut self.memos, memos);
        let result = body(self);
        self.memos = outer;
        result
    }

    /// Returns the value of the expression from its memo, if it has one for the state in scope.
    pub(super) fn memoised(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        let position = self.memos.iter().position(|memo| memo.invariant.replaced == expr.kind)?;
        let memo = self.memos.remove(position);
        let is_same_state = self.slot_of(Variable::State).is_some_and(|slot| self.scope[slot.0] == memo.state);
        let applies = is_same_state && self.given.is_empty();
        let val = applies.then(|| self.if_it_works(|this| this.read_memo(&memo))).flatten();
        self.memos.insert(position, memo);
        val
    }

    fn read_memo(&mut self, Memo { invariant, shape, cell, .. }: &Memo) -> Flow<Option<Val>> {
        let failures = self.failures;
        let sought = invariant.sought.as_ref().map(|(item, op)| self.expr(item).map(|item| (item, *op))).transpose();
        // The search might never have come to evaluate it.
        let Some(sought) = sought.ok().filter(|_| self.failures == failures) else { return Ok(None) };
        let flag = Address::word(*cell, 0);
        let place = self.words_on(*cell, 1);
        self.block(|this, filled| {
            let is_filled = this.load(flag, Access::Borrowed);
            this.code.narrow(is_filled, Interval::TRUTH);
            this.forbid(is_filled, filled)?;
            let val = this.expr(&invariant.stored)?;
            let yes = this.code.int(1);
            this.code.store(flag, yes);
            this.write(&val, shape, place)
        })?;
        let val = self.read(place, shape, Access::Frozen)?;
        let Some((item, op)) = sought else { return Ok(Some(val)) };
        let found = self.set_contains(&val, &item)?;
        Ok(Some(Val::Int(if op == Comparison::Equal { found } else { self.code.not(found) })))
    }

    /// Makes a memo if the value is small and takes some work. A set must not fail where a search would have ended
    /// early.
    fn memo(&mut self, invariant: Invariant) -> Option<Memo> {
        let savepoint = self.savepoint();
        let size = self.code.size();
        let loops = self.loops_built;
        let failures = self.failures;
        let shape =
            self.may_specialise().then(|| self.expr(&invariant.stored).map(|val| self.shape_of(&val)).ok()).flatten();
        let is_work = self.code.size() >= size + LEAST_WORK || self.loops_built > loops;
        let is_safe = invariant.sought.is_none() || self.failures == failures;
        self.roll_back(savepoint);
        let is_small = |shape: &Shape| !shape.has_pointers() && shape.storage().words() <= MOST_MEMO_WORDS;
        let shape = shape.filter(|shape| is_work && is_safe && is_small(shape))?;
        let state = self.variable(Variable::State).ok()?;
        let cell = self.temporary(1 + shape.storage().words());
        let no = self.code.int(0);
        self.code.store(Address::word(cell, 0), no);
        Some(Memo { invariant, state, shape, cell })
    }
}
