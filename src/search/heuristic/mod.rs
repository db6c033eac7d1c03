//! Heuristics as objects that are given to a search.

mod estimator;

pub use estimator::Estimator;

use super::{Cost, Dive, Dived, Problem, Successors, Word};
use crate::limits::Halt;

/// Estimates of the cost that remains from a state. Each method is given the problem that is being searched, so a
/// heuristic may build on [`Problem::estimate`].
///
/// A state must have the same estimate whenever and however it is asked for.
///
/// ```
/// use spacec::search::{ClosureProblem, Cost, Heuristic, Problem, Run, Strategy, Word};
/// use spacec::{Halt, Kind, Optimal, Options, Watch};
///
/// /// Every move costs at least 1, so a state that is no goal is at least that far from one.
/// struct OneMore;
///
/// impl Heuristic for OneMore {
///     fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
///         Ok(if problem.is_goal(state)? { 0.0 } else { 1.0 })
///     }
///
///     fn is_admissible(&self) -> bool {
///         true
///     }
/// }
///
/// let mut problem = ClosureProblem::new(1, |&n| [(n + 1, 1.0), (2 * n, 1.0)], |&n| n == 10);
/// let mut heuristic = OneMore;
/// let options = Options::using("astar");
/// let watch = Watch::unlimited();
/// let run = Run::new(&mut problem, &options, &watch, "astar").with_heuristic(&mut heuristic);
/// assert_eq!(Strategy::choose(&options, Kind::Path)?.complete(run)?.optimal, Optimal::Yes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Heuristic {
    /// It is infinite at a dead end.
    fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt>;

    /// Gives its estimate to each of the `successors` from position `first` on, which all come from `parent`.
    ///
    /// Under a pruning method they are canonical forms, which may differ from the parent by more than one move.
    fn estimate_batch(
        &mut self,
        problem: &mut dyn Problem,
        _parent: Estimated,
        successors: &mut Successors,
        first: usize,
    ) -> Result<(), Halt> {
        for index in first..successors.len() {
            let estimate = self.estimate(problem, successors.get(index).state)?;
            successors.set_measure(index, estimate);
        }
        Ok(())
    }

    /// Appends the successors of a state, each with its estimate. A search with a pruning method does not call this.
    fn estimated_successors(
        &mut self,
        problem: &mut dyn Problem,
        parent: Estimated,
        out: &mut Successors,
    ) -> Result<(), Halt> {
        let first = out.len();
        problem.successors(parent.state, out)?;
        self.estimate_batch(problem, parent, out, first)
    }

    /// As [`FusedSearch::dive`](super::FusedSearch::dive). A search with a pruning method does not call this.
    fn dive(&mut self, _problem: &mut dyn Problem, _estimate: Cost, _dive: &mut Dive) -> Result<Dived, Halt> {
        Ok(Dived::Declined)
    }

    /// A copy for another thread. Without one, the search stays on one thread.
    fn fork(&self) -> Option<Box<dyn Heuristic + Send>> {
        None
    }

    /// Whether every finite estimate is a whole number.
    fn is_whole(&self, _problem: &dyn Problem) -> bool {
        false
    }

    /// Whether it is proved never to overestimate. What a search concludes from it is then proved too.
    fn is_admissible(&self) -> bool {
        false
    }
}

/// A state, and what the heuristic has said of it.
#[derive(Clone, Copy, Debug)]
pub struct Estimated<'a> {
    pub state: &'a [Word],
    pub estimate: Cost,
}
