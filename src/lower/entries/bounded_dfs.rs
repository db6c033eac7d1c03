//! Compiles one iteration of IDA\* (Korf, "Depth-first iterative-deepening", 1985) as a recursive procedure, so that
//! the state and its measures stay in registers.
//!
//! It takes the address of a state on the path, keeps its counts in the context's `DfsRecord`, and returns a
//! [`Signal`].

use super::arguments::DfsNode;
use super::moves::Move;
use super::states::Parent;
use super::{Entry, ProblemSource, Signal};
use crate::engine::runtime::Field;
use crate::ir::{Expr, Type, TypedSpace};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Reg, UnaryOp, Width, Word};
use crate::layout::Shape;
use crate::limits::DEEPEST_DIVE;
use crate::lower::control::Label;
use crate::lower::values::{Access, Val};
use crate::lower::{Diverged, Flow, Lowerer, Variable};

/// The states on the path are counted in this many buckets of two bytes. A state whose bucket is empty closes no cycle,
/// so the path need not be searched for it.
pub const PATH_BUCKETS: usize = 1 << 12;
const MIXER: Word = 0x9e37_79b9_7f4a_7c15;
const BUCKET_SHIFT: u32 = 64 - PATH_BUCKETS.trailing_zeros();

/// Returns the bucket that a state is counted in.
pub fn path_bucket_of(state: &[Word]) -> usize {
    (state.iter().fold(0, |hash: Word, word| (hash ^ word).wrapping_mul(MIXER)) >> BUCKET_SHIFT) as usize
}

/// Returns whether the search adds its costs and estimates as integers.
pub fn has_whole_costs(space: &TypedSpace, heuristic: Option<&Expr>) -> bool {
    space
        .rules
        .iter()
        .filter_map(|rule| rule.cost.as_ref())
        .chain(heuristic)
        .all(|expr| matches!(expr.ty, Type::Int(_)))
}

/// What the balance of a node holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Balance {
    /// The cost so far, as a float.
    Real,
    /// By how much the cost so far and the estimate exceed the bound, as an integer.
    Whole,
    /// That same excess, where the change in the estimate is known without the estimate, which then takes no register.
    Changes,
}

impl Lowerer<'_> {
    pub(super) fn bounded_dfs(&mut self, source: ProblemSource, entry: Entry) -> Flow<Reg> {
        let space = source.space;
        let parent = &Parent::read(self, self.input(), &self.words_in_registers())?;
        self.declare(Variable::State, parent.val.clone());
        let bucket =
            (entry == Entry::BoundedDfsAvoidingCycles).then(|| self.enter_path_unless_cycle(parent)).transpose()?;
        let scratch = self.read_field(Field::ScratchTop);
        let calls = self.code.calls();
        self.block(|this, no_goal| {
            this.test_goals(space, no_goal)?;
            this.code.mark_cold();
            this.write_field(Field::PathEnd, parent.address);
            Err(this.return_int(Signal::Goal as i64))
        })?;
        let last = self.read_field(Field::PathEnd);
        let has_room = self.code.binary(Less, parent.address, last);
        self.require_else(has_room, |this| {
            this.code.mark_cold();
            this.return_int(Signal::PathFull as i64)
        })?;
        self.count_and_poll()?;
        if has_whole_costs(space, source.heuristic) {
            let savepoint = self.savepoint();
            if !self.follow_all(source, parent, Balance::Changes)? {
                self.roll_back(savepoint);
                self.follow_all(source, parent, Balance::Whole)?;
            }
        } else {
            self.follow_all(source, parent, Balance::Real)?;
        }
        if let Some(bucket) = bucket {
            self.add_to(bucket, -1);
        }
        if self.code.calls() > calls {
            self.write_field(Field::ScratchTop, scratch);
        }
        Ok(self.code.int(Signal::Exhausted as i64))
    }

    /// Returns the first words of the state.
    fn words_in_registers(&self) -> [Reg; 2] {
        let DfsNode { first_word, second_word, .. } = self.arguments();
        [first_word, second_word]
    }

    fn count_and_poll(&mut self) -> Flow {
        const BETWEEN_POLLS: i64 = 1 << 8;
        let expanded = self.read_field(Field::Expanded);
        let more = self.code.with(Add, expanded, 1);
        let phase = self.code.with(Remainder, expanded, BETWEEN_POLLS);
        self.write_field(Field::Expanded, more);
        self.block(|this, later| {
            let due = this.code.with(Equal, phase, 0);
            this.require(due, later)?;
            this.code.mark_cold();
            this.poll()
        })
    }

    /// Says whether this kind of balance suits every move.
    fn follow_all(&mut self, source: ProblemSource, parent: &Parent, kind: Balance) -> Flow<bool> {
        let mut unsuited = Vec::new();
        self.dispatch(&source.space.rules, &parent.val, &mut |this, ()| {
            this.each_move(source.space, &[], &mut |this, made| {
                this.block(|this, next| {
                    let block = this.code.current();
                    this.follow(source.heuristic, parent, &made, kind, next)
                        .map(|suits| unsuited.extend((!suits).then_some(block)))
                })
            })
        })?;
        Ok(unsuited.iter().all(|&block| self.code.is_discarded(block)))
    }

    /// Searches below a move, or leaves for the `next`. Says whether this kind of balance suits the move.
    fn follow(
        &mut self,
        heuristic: Option<&Expr>,
        parent: &Parent,
        made: &Move,
        kind: Balance,
        next: Label,
    ) -> Flow<bool> {
        let place = self.words_on(parent.address, parent.width());
        let grandparent = self.code.with(Subtract, parent.address, parent.width() as i64 * 8);
        let mut difference = Some(self.difference(parent, made.successor())?);
        let words = match difference.as_ref().and_then(|difference| parent.words_after(difference)) {
            Some(words) => words,
            None => {
                difference
                    .take()
                    .into_iter()
                    .try_for_each(|difference| self.write_successor(parent, difference, place))?;
                Vec::new()
            }
        };
        self.forbid_same(parent.width(), &words, place, grandparent, next)?;
        self.add_to(self.field(Field::Generated), 1);

        let Some([balance, estimate]) = self.charge(heuristic, parent, made, kind)? else { return Ok(false) };
        self.prune_above_bound(kind, balance, estimate, next)?;

        difference.into_iter().try_for_each(|difference| self.write_successor(parent, difference, place))?;
        let [first_word, second_word] = [0, 1].map(|position| match words.get(position) {
            Some(&word) => word,
            None if position < parent.width() => self.load(Address::word(place, position), Access::Borrowed),
            None => self.code.int(0),
        });
        let signal = self.recurse(place, DfsNode { balance, estimate, first_word, second_word });
        let exhausted = self.code.with(Equal, signal, Signal::Exhausted as i64);
        self.require_else(exhausted, |this| {
            this.code.mark_cold();
            this.emit_return(signal)
        })?;
        Ok(true)
    }

    /// Returns the balance and the estimate after a move, if this kind of balance suits it.
    fn charge(
        &mut self,
        heuristic: Option<&Expr>,
        parent: &Parent,
        made: &Move,
        kind: Balance,
    ) -> Flow<Option<[Reg; 2]>> {
        let DfsNode { balance, estimate: before, .. } = self.arguments();
        let zero = self.code.int(0);
        let known = if kind == Balance::Real { self.code.unary(UnaryOp::Truncate, before) } else { before };
        let after = match heuristic {
            Some(heuristic) if kind == Balance::Changes => {
                self.change_in(heuristic, &parent.val, made.successor())?.map(Val::Int)
            }
            Some(heuristic) => Some(self.measure_after(heuristic, known, &parent.val, made.successor())?),
            None => Some(Val::Int(zero)),
        };
        let Some(after) = after else { return Ok(None) };
        let (change, estimate) = match kind {
            Balance::Real => {
                let cost = self.real(&made.cost);
                let estimate = self.real(&after);
                return Ok(Some([self.code.binary(FloatAdd, balance, cost), estimate]));
            }
            Balance::Changes => (after.reg(), zero),
            Balance::Whole => {
                // Costs are too small to overflow, but an estimate that stands for infinity may not be.
                let below = self.code.with(Min, after.reg(), i64::MAX / 4);
                let estimate = self.code.with(Max, below, i64::MIN / 4);
                (self.code.binary(Subtract, estimate, before), estimate)
            }
        };
        let rise = self.code.binary(Add, change, made.cost.reg());
        Ok(Some([self.code.binary(Add, balance, rise), estimate]))
    }

    fn prune_above_bound(&mut self, kind: Balance, balance: Reg, estimate: Reg, next: Label) -> Flow {
        let (less, total, bound) = match kind {
            Balance::Real => (FloatLess, self.code.binary(FloatAdd, balance, estimate), self.read_field(Field::Bound)),
            _ => (Less, balance, self.code.int(0)),
        };
        let above = self.code.binary(less, bound, total);
        let allowed = self.code.not(above);
        self.require_else(allowed, |this| {
            let least = this.read_field(Field::NextBound);
            let lower = this.code.binary(less, total, least);
            if this.require(lower, next).is_err() {
                return Diverged;
            }
            this.code.mark_cold();
            this.write_field(Field::NextBound, total);
            this.leave(next, None)
        })
    }

    /// Leaves if a state equals the one at an address. Its words are in registers, or else in memory at `place`.
    fn forbid_same(&mut self, width: usize, words: &[Reg], place: Reg, other: Reg, same: Label) -> Flow {
        self.block(|this, differs| {
            let count = this.code.int(width as i64);
            this.counted(count, &[], &mut |this, position| {
                let [ours, theirs] = [place, other].map(|state| this.element(state, position, Width::Eight));
                let ours = match this.code.known(position).and_then(|position| words.get(position as usize)) {
                    Some(&word) => word,
                    None if words.is_empty() => this.load(ours, Access::Borrowed),
                    None => this.item(&Val::Items(words.iter().copied().map(Val::Int).collect()), position)?.reg(),
                };
                let theirs = this.load(theirs, Access::Borrowed);
                let equal = this.code.binary(Equal, ours, theirs);
                this.require(equal, differs)
            })?;
            Err(this.leave(same, None))
        })
    }

    /// Ends the call if the state is one of its own ancestors. Otherwise it counts the state, and returns its bucket.
    fn enter_path_unless_cycle(&mut self, parent: &Parent) -> Flow<Address> {
        let in_registers = self.words_in_registers();
        let hash = self.scoped(|this| {
            let zero = this.int(0);
            let width = this.code.int(parent.width() as i64);
            let hash = this.accumulator(zero, Shape::INT);
            this.counted(width, std::slice::from_ref(&hash), &mut |this, position| {
                let at = this.element(parent.address, position, Width::Eight);
                let mixer = this.word(MIXER);
                let given = this.code.known(position).and_then(|position| in_registers.get(position as usize));
                let word = given.copied().unwrap_or_else(|| this.load(at, Access::Frozen));
                this.accumulate(&hash, Xor, word);
                this.accumulate(&hash, Multiply, mixer);
                Ok(())
            })?;
            Ok(this.get(&hash).reg())
        })?;
        let buckets = self.read_field(Field::PathBuckets);
        let position = self.code.with(ShiftRight, hash, BUCKET_SHIFT.into());
        let bucket = self.element(buckets, position, Width::Two);
        self.block(|this, new| {
            let count = this.load(bucket, Access::Borrowed);
            let is_empty = this.code.with(Equal, count, 0);
            this.forbid(is_empty, new)?;
            this.code.mark_cold();
            this.block(|this, repeated| {
                let first = Val::Int(this.read_field(Field::PathStart));
                let ancestor = this.accumulator(first, Shape::INT);
                Err(this.repeat(std::slice::from_ref(&ancestor), DEEPEST_DIVE as i64, &mut |this, ()| {
                    let at = this.get(&ancestor).reg();
                    let step = this.code.int(parent.width() as i64 * 8);
                    let earlier = this.code.binary(Less, at, parent.address);
                    this.require(earlier, new)?;
                    this.forbid_same(parent.width(), &[], parent.address, at, repeated)?;
                    this.accumulate(&ancestor, Add, step);
                    Ok(())
                }))
            })?;
            Err(this.return_int(Signal::Exhausted as i64))
        })?;
        self.add_to(bucket, 1);
        Ok(bucket)
    }

    fn add_to(&mut self, at: Address, amount: i64) {
        let before = self.load(at, Access::Borrowed);
        let after = self.code.with(Add, before, amount);
        self.code.store(at, after);
    }
}
