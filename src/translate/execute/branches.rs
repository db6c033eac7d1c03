//! Follows a loop whose condition reads many variables, such as a piece that slides until it meets any other. There is a
//! case for each round in which it may end, which keeps the conditions as its tests. Splitting on the variables instead
//! would make a case for each way in which they can lie.

use super::{Executor, Flow, Stop, Undecided};
use crate::translate::split::FEW_VARIABLES;
use crate::translate::terms::Term;

impl Executor<'_> {
    /// Whether a loop goes on.
    pub(super) fn decide_round(&mut self, condition: Term) -> Flow<bool> {
        const MOST_BRANCHES: usize = 48;
        if self.undecided != Undecided::Branch {
            return self.decide_truth(condition);
        }
        let condition = self.terms.simplify(condition);
        let Self { terms, frame, .. } = self;
        if let Some(&(_, holds)) = frame.branches.iter().find(|&&(truth, _)| terms.simplify(truth) == condition)
            && condition.constant().is_none()
        {
            return Ok(holds);
        }
        let few = if cfg!(test) { 1 } else { FEW_VARIABLES };
        if frame.branches.len() < MOST_BRANCHES
            && terms.variables(condition, few).is_none()
            && terms.is_known(condition)
        {
            return Err(Stop::Branch(condition));
        }
        self.decide_truth(condition)
    }

    pub(super) fn assume_branch(&mut self, truth: Term, holds: bool) {
        // An error ends a loop, as it does where variables are split. A negation would rule that case out.
        let test = if holds { truth } else { self.terms.select(truth, Term::FALSE, Term::TRUE) };
        self.frame.tests.push(test);
        self.frame.branches.push((truth, holds));
    }
}
