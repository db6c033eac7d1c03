//! What the searches for a cheapest tree share: tracing and reporting a tree, and taking turns.

use super::as_paths;
use super::subproblems::{ROOT, Subproblems};
use crate::limits::Halt;
use crate::search::hypergraph::Best;
use crate::search::store::StateId;
use crate::search::{Conclusion, Mark, Optimal, Run, Solution};

impl Best {
    /// Tells the observer what has become of a subproblem that was expanded.
    pub fn trace(self, run: &mut Run, subproblems: &Subproblems, id: StateId) -> Result<(), Halt> {
        let Self { cost, is_partial, rule } = self;
        let mark =
            |rule| if is_partial { Mark::Revised { rule, cost } } else { Mark::Solved { rule, cost: Some(cost) } };
        match rule {
            Some(choice) => subproblems.mark_rule(run, (id, choice), 0, mark),
            None => subproblems.mark(run, id, 0, Mark::Unsolvable),
        }
    }
}

/// Reports the root's tree and, if more are asked for, the next cheapest. `best` bounds every cost from below.
pub fn conclude(
    run: &mut Run,
    subproblems: &mut Subproblems,
    best: &[Best],
    optimal: Optimal,
) -> Result<Conclusion, Halt> {
    if !keep(run, subproblems, best)? {
        return Ok(Conclusion::Unsolvable(optimal));
    }
    if run.options.solutions.is_some() {
        as_paths::cheapest_trees(run, &|state| subproblems.table.find(state).map(|id| best[id.index()].cost))?;
    }
    Ok(Conclusion::Solved(optimal))
}

/// Makes the root's tree the solution, if it has one.
pub fn keep(run: &mut Run, subproblems: &mut Subproblems, best: &[Best]) -> Result<bool, Halt> {
    let exists = best[ROOT.index()].exists();
    if exists {
        run.solutions = vec![Solution::Tree(subproblems.tree(run, |id| best[id.index()].rule)?)];
    }
    Ok(exists)
}

/// A search for the cheapest tree that can take turns with another.
pub trait ResumableSearch {
    /// Goes on to its conclusion, or until what it keeps has outgrown `room`.
    fn advance(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt>;

    /// Reports the cheapest whole tree among the rules seen so far.
    fn keep_best_so_far(&mut self, run: &mut Run) -> Result<(), Halt>;

    /// As [`advance`](Self::advance), but a limit leaves the best tree so far.
    fn take_turn(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt> {
        let result = self.advance(run, room);
        if matches!(result, Err(Halt::Limit(_))) && run.solutions.is_empty() {
            // If even this runs out, the first limit is still the one to report.
            let _ = run.watch.with_grace(|| self.keep_best_so_far(run));
        }
        result
    }

    fn finish(&mut self, run: &mut Run) -> Result<Conclusion, Halt> {
        Ok(self.take_turn(run, usize::MAX)?.expect("nothing outgrows all the room that there is"))
    }
}
