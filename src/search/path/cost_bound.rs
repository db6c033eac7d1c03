//! What a search has left out, and so what it has proved.

use crate::search::{Conclusion, Cost, Costs, Optimal, Path, Run, Solution, is_cheaper, slack};

/// A limit on g + h, with an account of all that was refused, for this or any other reason.
#[derive(Clone, Copy, Debug)]
pub struct CostBound {
    /// A node above this is pruned.
    pub limit: Cost,
    /// No solution costs less than this, if the heuristic is admissible.
    pub floor: Cost,
    /// The cost of the best solution so far.
    pub best: Option<Cost>,
    /// The least g + h of the nodes that were pruned, cut off or cut from a beam.
    pub least_refused: Cost,
    /// Whether a state was dropped because the heuristic called it a dead end.
    pub met_dead_end: bool,
    /// Whether a cheaper path to some state was dropped.
    pub has_ignored_cheaper: bool,
}

impl CostBound {
    pub const NONE: Self = Self {
        limit: Cost::INFINITY,
        floor: 0.0,
        best: None,
        least_refused: Cost::INFINITY,
        met_dead_end: false,
        has_ignored_cheaper: false,
    };

    /// The bound of a further round, which admits nodes up to `limit` that may improve on the best solution.
    pub fn raised(self, limit: Cost) -> Self {
        let limit = (limit + slack(limit)).min(self.best.map_or(Cost::INFINITY, just_below));
        Self { limit, floor: self.floor.max(self.least_refused), least_refused: Cost::INFINITY, ..self }
    }

    pub fn refuse(&mut self, f: Cost) {
        self.least_refused = self.least_refused.min(f).min(Cost::MAX);
    }

    /// Takes a path as the answer if it is the best yet, and says whether it was. Only better ones are then admitted.
    pub fn improve(&mut self, run: &mut Run, path: Path) -> bool {
        let cost = path.cost();
        let is_better = self.best.is_none_or(|best| is_cheaper(cost, best));
        if is_better {
            (self.best, self.limit) = (Some(cost), self.limit.min(just_below(cost)));
            run.solutions = vec![Solution::Path(path)];
        }
        is_better
    }

    /// Whether the best solution is known to be the cheapest, so that the rest of a round can be spared.
    pub fn is_met(&self) -> bool {
        self.best.is_some_and(|best| !is_cheaper(self.floor, best))
    }

    /// Whether, at the end of a round, nothing that was refused could change the answer.
    pub fn is_final(&self) -> bool {
        self.is_met() || !is_cheaper(self.least_refused, self.best.unwrap_or(Cost::INFINITY))
    }

    /// The conclusion of a search that has ended. `optimal` is what the strategy can claim for a solution.
    pub fn conclude(&self, run: &Run, optimal: Optimal) -> Conclusion {
        let is_assumed = run.has_unproved_pruning();
        let at_most = |optimal| if is_assumed && optimal == Optimal::Yes { Optimal::IfAdmissible } else { optimal };
        match (self.best, self.least_refused.is_finite(), self.met_dead_end) {
            (Some(_), ..) => Conclusion::Solved(at_most(optimal)),
            (None, true, _) => Conclusion::GaveUp,
            (None, false, true) => Conclusion::Unsolvable(at_most(run.if_admissible())),
            (None, false, false) => Conclusion::Unsolvable(at_most(Optimal::Yes)),
        }
    }
}

fn just_below(cost: Cost) -> Cost {
    (cost - slack(cost)).next_down()
}

/// What a search for the fewest steps can claim.
pub fn if_costs_are_equal(run: &Run) -> Optimal {
    if matches!(run.problem.facts().costs, Costs::Constant(_)) { Optimal::Yes } else { Optimal::Unknown }
}
