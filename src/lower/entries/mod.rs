//! Compiles the procedures that a search calls. All that concern moves come from one description of a rule, in
//! [`moves`].

pub mod arguments;
mod bounded_dfs;
mod chances;
mod guesses;
mod handles;
mod listings;
mod measures;
mod moves;
mod states;
mod value_bounds;

pub use bounded_dfs::{PATH_BUCKETS, has_whole_costs, path_bucket_of};
pub use guesses::Form;
pub use measures::goal_conditions;

use super::{Compiler, Diverged, Flow, Frequency, Lowerer, Variable};
use crate::engine::{Effects, Procedure};
use crate::ir::{Expr, TypedSpace};
use crate::kernel::Reg;
use crate::limits::{Limit, Watch};
use crate::optimise::Mode;
use states::Parent;

/// Each takes the address of a packed state, and then the [`arguments`] named here. Measures and costs are the bits of
/// floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// Writes the start state at the address.
    Start,
    /// Gives the state as a boxed value.
    Unpack,
    Show,
    IsGoal,
    /// Gives a block with the goal's answer, or else zero.
    GoalAnswer,
    /// Takes one of the [`goal_conditions`] as [`arguments::Chosen`].
    MeetsCondition,
    Allows,
    Violation,
    MaxMoves,
    Objective,
    /// Gives a block of the words that stand for the state's `canonical` value. Every state has as many.
    Canonical,
    /// These two take [`arguments::Turn`].
    Estimate,
    Payoff,
    CanMove,
    /// Takes [`arguments::BoundsQuery`].
    ValueBounds,
    /// These five take [`arguments::Listing`], and give the new end of the list, or [`Signal::NeedsRoom`].
    Successors,
    EstimatedSuccessors,
    Reductions,
    Lotteries,
    MoveObjectives,
    /// Takes [`arguments::Chosen`]. Gives a block: the move's rule, how many states each part makes, and its locals.
    Inspect,
    /// Takes [`arguments::Chosen`], and makes the move in place.
    Apply,
    /// Takes [`arguments::RandomMove`], and gives whether it drew a move.
    TryMove,
    /// These two take [`arguments::DfsNode`]; see [`bounded_dfs`].
    BoundedDfs,
    BoundedDfsAvoidingCycles,
}

/// One compilation of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Version {
    pub entry: Entry,
    pub heuristic: Option<usize>,
    pub mode: Mode,
    pub form: Form,
}

/// What a procedure may give instead of an address.
#[derive(Clone, Copy)]
pub enum Signal {
    NeedsRoom = 1,
    Exhausted,
    Goal,
    PathFull,
}

pub struct Compiled {
    pub procedure: Procedure,
    /// The words that the output must have beyond the last place given.
    pub room: usize,
    /// If not, range analysis has proved that it meets no run-time error.
    pub may_fail: bool,
}

impl Entry {
    pub const COUNT: usize = Self::BoundedDfsAvoidingCycles as usize + 1;

    /// Whether it is called often enough for a [narrow](Form::Narrow) form, and would give just the same in that.
    pub fn has_narrow_form(self) -> bool {
        use Entry::*;
        !matches!(
            self,
            Start | Unpack | Show | GoalAnswer | MeetsCondition | Violation | Canonical | ValueBounds | Inspect
        )
    }
}

/// What the entries of one problem are made from.
#[derive(Clone, Copy)]
struct ProblemSource<'s> {
    space: &'s TypedSpace,
    heuristic: Option<&'s Expr>,
}

impl Compiler {
    pub fn entry(
        &mut self,
        space: &TypedSpace,
        Version { entry, heuristic, mode, form }: Version,
        watch: &Watch,
    ) -> Result<Compiled, Limit> {
        use Entry::*;
        let source = ProblemSource { space, heuristic: heuristic.map(|position| &space.heuristics[position].value) };
        let frequency = if matches!(entry, Start | Unpack | Show | GoalAnswer | ValueBounds) {
            Frequency::Once
        } else {
            Frequency::Often
        };
        // Value bounds come from range analysis, and a search must take the same course in either mode.
        let mode = if entry == ValueBounds { Mode::Optimised } else { mode };
        let mut room = 0;
        let mut may_fail = false;
        let function = self.function(mode, frequency, watch, |this| {
            this.span = space.state_span;
            this.form = form;
            let result = this.entry(source, entry);
            room = this.room;
            may_fail = this.failures > 0;
            result
        })?;
        let in_place = matches!(entry, Apply | TryMove | BoundedDfs | BoundedDfsAvoidingCycles);
        let procedure = Procedure::default();
        procedure.define(function, if in_place { Effects::InPlace } else { Effects::Repeatable });
        Ok(Compiled { procedure, room, may_fail })
    }
}

impl Lowerer<'_> {
    fn entry(&mut self, source: ProblemSource, entry: Entry) -> Flow<Reg> {
        use Entry::*;
        let space = source.space;
        match entry {
            Start => return self.start(space),
            BoundedDfs | BoundedDfsAvoidingCycles => return self.bounded_dfs(source, entry),
            _ => {}
        }
        let parent = &Parent::read(self, self.input(), &[])?;
        self.declare(Variable::State, parent.val.clone());
        match entry {
            Unpack => self.boxed(&parent.val),
            Show => self.measured(space.show.as_ref().map(|show| &show.value)).and_then(|text| self.boxed(&text)),
            IsGoal => self.passes(|this, no| this.test_goals(space, no)),
            GoalAnswer => self.goal_answer(space),
            MeetsCondition => self.meets_condition(space),
            Allows => self.passes(|this, no| this.test_constraints(space, &parent.val, no)),
            Violation => self.measured(Some(&space.violation)).map(|violation| self.real(&violation)),
            MaxMoves => self.measured(space.maximizer.as_ref()).map(|truth| truth.reg()),
            Objective => self.exact_measure(space.objective.as_ref().map(|(_, objective)| &objective.value)),
            Payoff => self.with_turn().exact_measure(space.payoff.as_ref().map(|payoff| &payoff.value)),
            Estimate => self.with_turn().measured(source.heuristic).map(|estimate| self.real(&estimate)),
            Canonical => self.canonical_key(space),
            CanMove => self.can_move(space),
            ValueBounds => self.value_bounds(space, parent),
            Successors => self.list_successors(ProblemSource { heuristic: None, ..source }, parent),
            EstimatedSuccessors => self.list_successors(source, parent),
            Reductions => self.list_reductions(space, parent),
            Lotteries => self.list_lotteries(space, parent),
            MoveObjectives => self.list_objectives(space, parent),
            Inspect => self.inspect(space),
            Apply => self.apply(space, parent),
            TryMove => self.try_move(space, parent),
            Start | BoundedDfs | BoundedDfsAvoidingCycles => unreachable!("these read no state from their input"),
        }
    }

    /// Ends the call.
    fn emit_return(&mut self, result: Reg) -> Diverged {
        self.code.emit_return(result);
        Diverged
    }

    fn return_int(&mut self, result: i64) -> Diverged {
        let result = self.code.int(result);
        self.emit_return(result)
    }
}
