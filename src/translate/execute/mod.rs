//! Symbolic execution of the IR (King 1976), with the branches of a condition merged again wherever that is possible.
//!
//! Where it is not, as when a variable is used as an index or steers a loop, execution stops and asks for a
//! [`Split`]. The step is then run again for each class of that variable's values.

mod access;
mod aggregates;
mod branches;
mod clauses;
mod collections;
mod comparisons;
mod constants;
mod expressions;
mod idioms;
mod memo;
mod patterns;
mod sets;
mod statements;
mod summaries;

pub use clauses::Need;
use foldhash::HashMap;
use memo::Memo;

use super::Source;
use super::objective::Objective;
use super::terms::{Split, Term, Terms};
use super::value::{Items, Symbolic};
use crate::diagnostic::Span;
use crate::effort::Effort;
use crate::ir::{ConstantId, LocalId};
use crate::limits::{Limit, deeper};

pub struct Executor<'a> {
    pub source: &'a Source<'a>,
    pub terms: Terms,
    pub effort: Effort,
    pub frame: Frame,
    /// What happens where a value must be known and is not.
    pub undecided: Undecided,
    /// The first place at which something had to be left unknown.
    pub first_unknown: Option<Span>,
    /// What is being executed.
    pub span: Span,
    /// In an optimisation, what a move costs.
    pub objective: Option<Objective>,
    constants: HashMap<ConstantId, Symbolic>,
    memo: Memo,
    /// The calls of recursive functions that are under way.
    recursions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecided {
    /// As `Split`, but a loop whose condition reads many variables has a case for each outcome of that.
    Branch,
    Split,
    LeaveUnknown,
}

/// What the rule or function that is running can see and change.
#[derive(Clone)]
pub struct Frame {
    pub state: Symbolic,
    /// The tests that the move must pass, besides those that the domains hold.
    pub tests: Vec<Term>,
    locals: Vec<(LocalId, Symbolic)>,
    /// The conditions of loops whose outcomes this case has assumed.
    branches: Vec<(Term, bool)>,
}

/// Why a step has no value.
#[derive(Debug)]
pub enum Stop {
    Split(Split),
    Branch(Term),
    Unknown,
    Error,
    Limit(Limit),
}

pub type Flow<T = Symbolic> = Result<T, Stop>;

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl<'a> Executor<'a> {
    pub fn new(source: &'a Source<'a>, terms: Terms, state: Symbolic, effort: Effort) -> Self {
        let frame = Frame { state, tests: Vec::new(), locals: Vec::new(), branches: Vec::new() };
        let constants = HashMap::default();
        Self {
            source,
            terms,
            effort,
            frame,
            undecided: Undecided::Split,
            first_unknown: None,
            span: Span::default(),
            objective: None,
            constants,
            memo: Memo::default(),
            recursions: 0,
        }
    }

    /// Forgets the values that were worked out before, as another precision may make more or less of them.
    pub fn forget_values(&mut self) {
        self.memo = Memo::default();
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.effort.spend(work + self.terms.take_work())
    }

    /// Runs a step in each of the cases that it asks for, and hands each result on. A case that meets an error is
    /// dropped. The frame and the domains are as before afterwards.
    pub fn in_cases<T>(
        &mut self,
        step: &dyn Fn(&mut Self) -> Flow<T>,
        then: &mut dyn FnMut(&mut Self, T) -> Flow<()>,
    ) -> Flow<()> {
        let stopped = self.tentatively(|this| match step(this) {
            Ok(result) => then(this, result).map(|()| None),
            Err(stop @ (Stop::Split(_) | Stop::Branch(_))) => Ok(Some(stop)),
            Err(Stop::Error) => Ok(None),
            Err(other) => Err(other),
        });
        let stopped = stopped?;
        let mut again = |assume: &dyn Fn(&mut Self)| {
            self.tentatively(|this| {
                assume(this);
                deeper(|| this.in_cases(step, then))
            })
        };
        match stopped {
            Some(Stop::Split(Split { variable, classes })) => {
                classes.iter().try_for_each(|class| again(&|this| this.terms.restrict(variable, class.clone())))
            }
            Some(Stop::Branch(truth)) => {
                [false, true].into_iter().try_for_each(|holds| again(&|this| this.assume_branch(truth, holds)))
            }
            _ => Ok(()),
        }
    }

    /// Takes back afterwards whatever `body` assumes or changes.
    pub fn tentatively<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.spend(100 + 10 * self.frame.locals.len() + self.frame.tests.len())?;
        let mark = self.terms.mark();
        let frame = self.frame.clone();
        let result = body(self);
        self.terms.undo(mark);
        self.frame = frame;
        result
    }

    /// Goes on only with the states in which a truth holds.
    pub fn require(&mut self, truth: Term) -> Flow<()> {
        if self.terms.assume(truth, &mut self.frame.tests) { Ok(()) } else { Err(Stop::Error) }
    }

    /// The value of a term, which must be known to go on.
    fn decide(&mut self, term: Term) -> Flow<i64> {
        match self.terms.simplify(term) {
            Term::Constant(value) => Ok(value),
            Term::Error => Err(Stop::Error),
            _ if self.undecided == Undecided::LeaveUnknown => Err(Stop::Unknown),
            term => Err(self.terms.choose_split([term], &[]).map_or(Stop::Unknown, Stop::Split)),
        }
    }

    fn decide_truth(&mut self, truth: Term) -> Flow<bool> {
        match self.decide(truth) {
            Err(Stop::Error) => Ok(false),
            other => other.map(|truth| truth == 1),
        }
    }

    /// The condition of a branch. In a recursion it is decided, since running both sides might never end.
    fn branch_condition(&mut self, condition: Term) -> Flow<Term> {
        if self.recursions == 0 {
            return Ok(self.terms.simplify(condition));
        }
        self.decide_truth(condition).map(|truth| Term::Constant(truth.into()))
    }

    /// Forgets afterwards the locals that `body` declares.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.frame.locals.len();
        let result = body(self);
        self.frame.locals.truncate(depth);
        result
    }

    /// Goes on only with a value that is small enough to be walked at any time, with no count of the work or the depth.
    fn require_small(&mut self, value: &Symbolic) -> Flow<()> {
        const MOST_PARTS: usize = 1000;
        let left = value.count_down(MOST_PARTS);
        self.spend(3 * (MOST_PARTS - left.unwrap_or(0)))?;
        left.map(drop).ok_or(Stop::Unknown)
    }

    /// Goes on only if a collection of this many items takes little memory.
    fn reserve_items(&mut self, count: u128) -> Flow<()> {
        const MOST_ITEMS: u128 = 1 << 20;
        if count > MOST_ITEMS { Err(Stop::Unknown) } else { Ok(self.spend(30 * count as usize)?) }
    }

    /// Gives up on the value that is being worked out.
    pub fn unknown_here(&mut self) -> Symbolic {
        self.first_unknown.get_or_insert(self.span);
        Symbolic::Unknown
    }
}

/// The items of a collection.
pub fn items_of(value: &Symbolic) -> Flow<&Items> {
    match value {
        Symbolic::List(items) | Symbolic::Set(items) => Ok(items),
        Symbolic::Error => Err(Stop::Error),
        Symbolic::Unknown => Err(Stop::Unknown),
        Symbolic::Summary(summary) => {
            summary.needs_items.set(true);
            Err(Stop::Unknown)
        }
        other => unreachable!("the checker lets only a collection be used as one, not {other:?}"),
    }
}
