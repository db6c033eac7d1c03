//! Backtracking as in the textbooks: one variable at a time, with its values in ascending order.

use std::cmp::Reverse;

use super::propagation::{Propagation, Propagator};
use super::tree::{Brancher, Branching, Decision};
use crate::limits::Halt;
use crate::search::Cost;
use crate::search::optimisation::OptimisationRun;

/// Which variable backtracking assigns next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum VariableOrder {
    /// The next in the state's type
    File,
    /// The one with the fewest values left, and then with the most constraints on unassigned variables
    #[default]
    Fewest,
}

impl Brancher for VariableOrder {
    fn branch(&mut self, run: &OptimisationRun, propagation: &mut Propagation, _: Cost) -> Result<Branching, Halt> {
        let domains = &propagation.space.domains;
        let mut unassigned = (0..domains.len()).filter(|&variable| !propagation.is_assigned[variable]);
        let fewest = unassigned.clone().map(|variable| domains.size(variable)).min();
        // Under arc consistency, the order among variables that have one value changes nothing but the trace.
        let is_forced = fewest == Some(1) && !run.is_observed() && propagation.is_arc_consistent();
        let next = match self {
            Self::File => unassigned.next(),
            Self::Fewest if is_forced => unassigned.find(|&variable| domains.size(variable) == 1),
            Self::Fewest => {
                let tied = unassigned.filter(|&variable| Some(domains.size(variable)) == fewest);
                tied.min_by_key(|&variable| Reverse(degree(propagation, variable)))
            }
        };
        Ok(next.map_or(Branching::Leaf, |next| Branching::On(next, domains.values(next).map(Decision::Is).collect())))
    }
}

/// Where all differ, each pair counts as a constraint.
fn degree(propagation: &Propagation, variable: usize) -> usize {
    let constraints = |&position: &usize| {
        let others =
            propagation.scopes[position].iter().filter(|&&other| other != variable && !propagation.is_assigned[other]);
        others
            .take(if let Propagator::Different(_) = propagation.propagators[position] { usize::MAX } else { 1 })
            .count()
    };
    propagation.watchers[variable].iter().filter(|&&position| propagation.is_condition(position)).map(constraints).sum()
}
