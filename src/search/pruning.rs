//! The one seam through which symmetry, dominance and move pruning reach the path searches.

use super::{Choice, Cost, Successor, Successors, Word};
use crate::limits::Halt;

/// A way to search fewer states that leaves at least one cheapest path. Every method does nothing by default.
///
/// `bidirectional`, reductions, and the searches for further `--solutions` do without it.
///
/// ```
/// use spacec::Halt;
/// use spacec::search::{PruningMethod, Word};
///
/// /// Each word of a state is the place of one of several identical robots.
/// struct InterchangeableRobots;
///
/// impl PruningMethod for InterchangeableRobots {
///     fn canonicalise(&mut self, state: &mut [Word]) -> Result<(), Halt> {
///         state.sort_unstable();
///         Ok(())
///     }
///
///     fn is_proved(&self) -> bool {
///         true
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait PruningMethod {
    /// Replaces a state by the one that stands for its class. The states of a class are all goals or none, and have
    /// moves of the same costs to the same classes. A path that is reported still has real states and real moves.
    fn canonicalise(&mut self, _state: &mut [Word]) -> Result<(), Halt> {
        Ok(())
    }

    /// Removes moves from a state. It may be asked again, and must then give the same verdicts.
    ///
    /// `history` is what it gave the move that led here. Pruning by it is unsafe together with duplicate detection, so
    /// a search that detects duplicates always gives [`History::START`].
    fn prune_moves(&mut self, _state: &[Word], _history: History, _moves: &mut Candidates) -> Result<(), Halt> {
        Ok(())
    }

    /// Says whether a state that is about to be expanded is no better than one that was asked about before. `distance`
    /// is the cost of its path, or its number of steps in a search that ignores costs.
    ///
    /// Only the searches that keep the states that they expand ask this, such as `bfs`, `astar` and the beams.
    fn is_dominated(&mut self, _state: &[Word], _distance: Cost) -> Result<bool, Halt> {
        Ok(false)
    }

    /// A method that says no here makes no state canonical and removes no move, so a search may skip those steps.
    fn alters_successors(&self) -> bool {
        true
    }

    /// Forgets the states that [`is_dominated`](Self::is_dominated) was asked about, because a search begins.
    fn restart(&mut self) {}

    /// A copy for another thread. A method that remembers states has none, so its search stays on one thread.
    fn fork(&self) -> Option<Box<dyn PruningMethod + Send>> {
        None
    }

    /// Whether it is proved to leave a cheapest path. If not, a result is at best `if-admissible`.
    fn is_proved(&self) -> bool;
}

/// What a pruning method remembers of the moves that led to a node, such as the state of an automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct History(pub u32);

impl History {
    /// No earlier move is known.
    pub const START: Self = Self(0);
}

/// The moves from one state, before they are made canonical or estimated. Each is kept unless it is removed.
pub struct Candidates<'a> {
    /// The measure of each holds its history, or [`Self::REMOVED`].
    successors: &'a mut Successors,
    first: usize,
}

/// A move that pruning has left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeptMove {
    pub choice: Choice,
    pub history: History,
}

impl Candidates<'_> {
    const REMOVED: Cost = -1.0;

    /// Every move that the problem listed, removed or not.
    pub fn choices(&self) -> impl Iterator<Item = Choice> + use<> {
        (0..self.successors.len() - self.first).map(Choice)
    }

    /// The cost of a move, and the state that it leads to.
    pub fn get(&self, choice: Choice) -> Successor<'_> {
        Successor { measure: 0.0, ..self.successors.get(self.first + choice.0) }
    }

    /// Keeps a move out of the search.
    pub fn remove(&mut self, choice: Choice) {
        self.successors.set_measure(self.first + choice.0, Self::REMOVED);
    }

    /// Keeps a move, and gives the node that it leads to a history other than [`History::START`].
    pub fn keep_with(&mut self, choice: Choice, history: History) {
        self.successors.set_measure(self.first + choice.0, history.0.into());
    }
}

/// Leaves, of the `successors` from position `first` on, the canonical forms of those that the method keeps.
#[inline(never)]
pub(crate) fn prune(
    method: &mut dyn PruningMethod,
    state: &[Word],
    history: History,
    successors: &mut Successors,
    first: usize,
    mut note: impl FnMut(KeptMove),
) -> Result<(), Halt> {
    method.prune_moves(state, history, &mut Candidates { successors, first })?;
    let mut end = first;
    for index in first..successors.len() {
        let verdict = successors.get(index).measure;
        if verdict != Candidates::REMOVED {
            note(KeptMove { choice: Choice(index - first), history: History(verdict as u32) });
            successors.copy(index, end);
            successors.set_measure(end, 0.0);
            method.canonicalise(successors.state_mut(end))?;
            end += 1;
        }
    }
    successors.truncate(end);
    Ok(())
}
