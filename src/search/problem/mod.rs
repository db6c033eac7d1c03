//! What a strategy may ask of a problem.
//!
//! [`Problem`] is the core. Each further capability is a trait of its own, which a problem hands out from an `as_…`
//! method. No such trait has a default that stands in for a missing answer.

mod buffers;
mod chance;
mod claims;
mod facts;
mod fused;
mod game;
mod optimisation;

pub use buffers::{Reduction, Reductions, Successor, Successors};
pub(crate) use chance::chance_text;
pub use chance::{Chance, Lotteries, Lottery};
pub use claims::{Assumption, Claims, Classifier, Preference, Scale};
pub use facts::{BitField, Costs, Facts, ItemFields, StateVariable};
pub use fused::{Dive, Dived, FusedSearch};
pub use game::{Game, Player, Position, StaticEvaluation, ValueBounds};
pub use optimisation::{Constraints, Optimisation};

use super::{Derivation, Tree};
use crate::diagnostic::{Diagnostic, Span};
use crate::kind::Kind;
use crate::limits::Halt;
use crate::value::{Name, Value};

/// A state is [`Facts::width`] words. Two states are the same exactly when their words are.
pub type Word = u64;

/// A state that is kept on its own, outside a store.
pub type State = Box<[Word]>;

/// Costs, estimates, objectives and payoffs. Whole numbers are exact up to 2^53.
pub type Cost = f64;

/// A move's position among those that [`Problem::successors`] or [`Reducible::reductions`] lists for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice(pub usize);

/// What [`Problem::estimate`] gives unless it is overridden. It is as good as 0, but no real heuristic gives it.
pub const NO_ESTIMATE: Cost = -Cost::MIN_POSITIVE;

/// A search problem. The first five methods define a path problem, and [`estimate`](Self::estimate) guides it.
///
/// A problem that wraps another must forward the `as_…` methods that its kind needs, or its search is an error. Leaving
/// out [`as_fused`](Self::as_fused), [`as_state_heap`](Self::as_state_heap) or [`fork`](Self::fork) changes no answer.
pub trait Problem {
    /// What is known of the problem before any search.
    fn facts(&self) -> &Facts;

    /// Only an optimisation may have none.
    fn start(&mut self) -> Result<Option<State>, Halt>;

    /// Whether the state is a goal, or terminal.
    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt>;

    /// Whether any of some records of [`Successors`] has a goal. Through `dyn`, this is one call for them all.
    #[doc(hidden)]
    fn has_goal_among(&mut self, mut records: &[Word]) -> Result<bool, Halt> {
        let stride = Successors::HEADER + self.facts().width;
        while let Some(record) = records.split_off(..stride) {
            if self.is_goal(&record[Successors::HEADER..])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Appends the moves from a state, in order. Never asked of a reduction.
    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt>;

    /// A state as it is shown to the user.
    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt>;

    /// The problem's own heuristic: a guess at the cost that remains, infinite at a dead end.
    fn estimate(&mut self, _state: &[Word]) -> Result<Cost, Halt> {
        Ok(NO_ESTIMATE)
    }

    /// Whether [`estimate`](Self::estimate) is overridden. The default finds that out by estimating the start.
    fn has_heuristic(&mut self) -> bool {
        let Ok(Some(start)) = self.start() else { return false };
        !matches!(self.estimate(&start), Ok(NO_ESTIMATE))
    }

    /// A move as it is shown to the user.
    fn describe_move(&mut self, _state: &[Word], _choice: Choice) -> Result<Move, Halt> {
        Ok(Move::default())
    }

    /// The conditions that `and` joins in the goals, and whether a state meets each.
    fn goal_conditions(&mut self, _state: &[Word]) -> Result<Vec<(Span, bool)>, Halt> {
        Ok(Vec::new())
    }

    /// What `yields` builds up a solution.
    fn answer(&mut self, _solution: &Tree) -> Result<Option<Value>, Halt> {
        Ok(None)
    }

    /// A problem that has no [`answer`](Self::answer) may say so, which spares a long path being copied into a tree.
    fn may_have_answer(&self) -> bool {
        true
    }

    /// Lets this library spare a model the checks of its own states, and gives the former setting.
    #[doc(hidden)]
    fn set_trust(&mut self, trust: Trust) -> Trust {
        trust
    }

    /// A copy for another thread, in which states have the same words.
    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        None
    }

    /// The rules as data, from which `auto` and `any` derive heuristics. Only a model's problem has them.
    fn derivation(&self) -> Option<Derivation> {
        None
    }

    /// Dominance and symmetry, for a path problem or an optimisation with rules.
    fn claims(&self) -> Claims {
        Claims::default()
    }

    /// The AND rules, which a problem of [`Kind::Reduction`] must have.
    fn as_reducible(&mut self) -> Option<&mut dyn Reducible> {
        None
    }

    /// The objective, which a problem of [`Kind::Optimisation`] or [`Kind::Satisfaction`] must have.
    fn as_optimisation(&mut self) -> Option<&mut dyn Optimisation> {
        None
    }

    /// The payoffs, which a problem of [`Kind::Game`] must have.
    fn as_game(&mut self) -> Option<&mut dyn Game> {
        None
    }

    /// The outcomes of moves, which a problem of [`Kind::Policy`] must have, and a game may.
    fn as_chance(&mut self) -> Option<&mut dyn Chance> {
        None
    }

    /// The means to search backwards from the goals.
    fn as_reversible(&mut self) -> Option<&mut dyn Reversible> {
        None
    }

    /// Quicker ways to search with the problem's own heuristic.
    fn as_fused(&mut self) -> Option<&mut dyn FusedSearch> {
        None
    }

    /// The memory in which the problem holds the unbounded parts of its states.
    fn as_state_heap(&mut self) -> Option<&mut dyn StateHeap> {
        None
    }

    /// The means to send such states to another process, which only the command does.
    #[doc(hidden)]
    fn as_portable(&mut self) -> Option<&mut dyn PortableStates> {
        None
    }
}

/// Whether a problem may take the states that it is given for its own. Only this library can name or make one, so no
/// other code can turn the checks off.
#[allow(unnameable_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trust(bool);

impl Trust {
    pub(crate) const NONE: Self = Self(false);
    pub(crate) const FULL: Self = Self(true);
}

/// A problem whose rules reduce a state to several parts, all of which must be solved.
pub trait Reducible {
    /// Appends the rule applications of a state, in order.
    fn reductions(&mut self, state: &[Word], out: &mut Reductions) -> Result<(), Halt>;
}

/// A problem whose goals can be listed, and whose moves can be followed backwards.
pub trait Reversible {
    /// Every goal, once.
    fn goals(&mut self) -> Result<Vec<State>, Halt>;

    /// Appends the moves that lead to a state, each with the state that it comes from.
    fn predecessors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt>;
}

/// Memory that holds parts of states, and that a depth-first search gives back as it backs up.
pub trait StateHeap {
    /// Says that a depth-first search is about to expand a state at this depth. It will never again use the states
    /// that it has generated from that depth or below since [`keep_states`](Self::keep_states).
    fn backtrack(&mut self, depth: usize);

    /// Makes every state so far outlast any [`backtrack`](Self::backtrack).
    fn keep_states(&mut self);

    /// Whether so few states have parts here that a search need not give them back, if it is quicker without.
    fn is_seldom_used(&self) -> bool {
        false
    }
}

/// States whose words hold handles, which mean nothing to another process.
#[allow(unnameable_types)]
pub trait PortableStates: StateHeap {
    /// Appends the content of a state. Equal states have equal contents, in every process.
    fn export(&mut self, state: &[Word], out: &mut Vec<Word>);

    /// Appends the state whose content the words begin with, and takes that from them.
    fn import(&mut self, content: &mut &[Word], out: &mut Vec<Word>) -> Result<(), Halt>;
}

impl Reductions {
    /// Appends the rule applications of a state in any problem. A move is a reduction to its outcomes.
    pub fn append_from(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<(), Halt> {
        if problem.as_chance().is_some() {
            return Lotteries::of(problem, state).map(|lotteries| lotteries.append_parts(self));
        }
        if let Some(rules) = problem.as_reducible() {
            return rules.reductions(state, self);
        }
        if problem.facts().kind == Kind::Reduction {
            return Err(lacks("as_reducible"));
        }
        let mut moves = Successors::new(state.len());
        problem.successors(state, &mut moves)?;
        moves.iter().for_each(|successor| self.push(successor.cost, successor.state));
        Ok(())
    }
}

/// The error for a problem written in Rust that does not hand out a capability which its search needs.
pub(crate) fn lacks(method: &str) -> Halt {
    Diagnostic::error("strategy-misfit", format!("this search needs a problem that implements `{method}`")).into()
}

/// A state as people see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Described {
    pub value: Value,
    /// Its `show` text.
    pub picture: Option<String>,
}

impl From<Value> for Described {
    fn from(value: Value) -> Self {
        Self { value, picture: None }
    }
}

/// A move as people see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// The rule's label with its arguments, such as `slide(4)`.
    pub label: Option<String>,
    pub rule: Option<Span>,
    /// The rule's label alone.
    pub rule_name: Option<Name>,
    /// What the rule's parameters and `for`s have taken, also those that are too long for the label.
    pub arguments: Vec<Value>,
}
