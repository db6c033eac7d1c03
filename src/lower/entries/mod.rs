//! The procedures that a search calls. All that concern moves come from one description of a rule, in [`moves`].

pub mod arguments;
mod dive;
mod handles;
mod listings;
mod measures;
mod moves;
mod outlook;
mod states;

pub use dive::{MARKS, has_whole_costs, mark_of};
pub use measures::goal_conditions;

use super::{Compiler, Flow, Gone, Lowerer, Use, Variable};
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
    /// Writes the start there.
    Start,
    /// Gives it boxed.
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
    /// These two take [`arguments::Turn`].
    Estimate,
    Payoff,
    CanMove,
    /// Takes [`arguments::Prospects`].
    Outlook,
    /// These four take [`arguments::Listing`], and give the new end of the list, or [`Signal::NeedsRoom`].
    Successors,
    EstimatedSuccessors,
    Reductions,
    Prices,
    /// Takes [`arguments::Chosen`]. Gives a block: the move's rule, how many states each part makes, and its locals.
    Inspect,
    /// Takes [`arguments::Chosen`], and makes the move in place.
    Apply,
    /// Takes [`arguments::Trial`], and gives whether it drew a move.
    TryMove,
    /// These two take [`arguments::Diving`]; see [`dive`].
    Dive,
    DiveAvoidingAncestors,
}

/// What a procedure may give instead of an address.
#[derive(Clone, Copy)]
pub enum Signal {
    NeedsRoom = 1,
    Exhausted,
    Goal,
    LineFull,
}

pub struct Compiled {
    pub procedure: Procedure,
    /// The words that the output must have beyond the last place given.
    pub room: usize,
}

impl Entry {
    pub const COUNT: usize = Self::DiveAvoidingAncestors as usize + 1;
}

/// What the entries of one problem are made from.
#[derive(Clone, Copy)]
struct Subject<'s> {
    space: &'s TypedSpace,
    heuristic: Option<&'s Expr>,
}

impl Compiler {
    pub fn entry(
        &mut self,
        space: &TypedSpace,
        heuristic: Option<usize>,
        entry: Entry,
        mode: Mode,
        watch: &Watch,
    ) -> Result<Compiled, Limit> {
        use Entry::*;
        let subject = Subject { space, heuristic: heuristic.map(|position| &space.heuristics[position].value) };
        let used = if matches!(entry, Start | Unpack | Show | GoalAnswer | Outlook) { Use::Once } else { Use::Often };
        // An outlook comes from range analysis, and a search must take the same course in either mode.
        let mode = if entry == Outlook { Mode::Fast } else { mode };
        let mut room = 0;
        let function = self.function(mode, used, watch, |this| {
            this.span = space.state_span;
            let result = this.entry(subject, entry);
            room = this.room;
            result
        })?;
        let in_place = matches!(entry, Apply | TryMove | Dive | DiveAvoidingAncestors);
        let procedure = Procedure::default();
        procedure.define(function, if in_place { Effects::InPlace } else { Effects::Repeatable });
        Ok(Compiled { procedure, room })
    }
}

impl Lowerer<'_> {
    fn entry(&mut self, subject: Subject, entry: Entry) -> Flow<Reg> {
        use Entry::*;
        let space = subject.space;
        match entry {
            Start => return self.start(space),
            Dive | DiveAvoidingAncestors => return self.dive(subject, entry),
            _ => {}
        }
        let parent = &Parent::read(self, space, self.input(), &[])?;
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
            Estimate => self.with_turn().measured(subject.heuristic).map(|estimate| self.real(&estimate)),
            CanMove => self.can_move(space),
            Outlook => self.outlook(space, parent),
            Successors => self.list_successors(Subject { heuristic: None, ..subject }, parent),
            EstimatedSuccessors => self.list_successors(subject, parent),
            Reductions => self.list_reductions(space, parent),
            Prices => self.list_prices(space, parent),
            Inspect => self.inspect(space),
            Apply => self.apply(space, parent),
            TryMove => self.try_move(space, parent),
            Start | Dive | DiveAvoidingAncestors => Err(self.give_up()),
        }
    }

    /// Ends the call.
    fn give(&mut self, result: Reg) -> Gone {
        self.code.give(result);
        Gone
    }

    fn finish_with(&mut self, result: i64) -> Gone {
        let result = self.code.int(result);
        self.give(result)
    }
}
