//! Perimeter search (Dillenburg and Nelson, 1994): a state that the backward search has not reached is further from the
//! goals than that search has gone.

use std::sync::Arc;

use super::side::Side;
use crate::limits::Halt;
use crate::search::derived::DerivedHeuristic;
use crate::search::{Cost, Estimated, Heuristic, Problem, State, Successors, Word};

#[derive(Clone)]
pub struct Perimeter {
    behind: Arc<Side>,
    /// The least cost from a state outside it.
    outside: Cost,
}

/// The greater of what the pattern databases and a perimeter say.
#[derive(Clone)]
struct WithPerimeter {
    tables: DerivedHeuristic,
    perimeter: Perimeter,
    canonical: State,
}

impl Perimeter {
    pub fn new(behind: Side, move_cost: Cost) -> Self {
        Self { outside: (behind.complete_depth() + 1) as Cost * move_cost, behind: Arc::new(behind) }
    }

    pub fn strengthen(self, tables: DerivedHeuristic, width: usize) -> Box<dyn Heuristic + Send> {
        Box::new(WithPerimeter { tables, perimeter: self, canonical: vec![0; width].into() })
    }
}

impl WithPerimeter {
    fn raised(&mut self, estimate: Cost, state: &[Word]) -> Cost {
        let Perimeter { behind, outside } = &self.perimeter;
        self.canonical.copy_from_slice(state);
        behind.symmetries().canonicalise(&mut self.canonical);
        if estimate < *outside && !behind.reached.contains(&self.canonical) { *outside } else { estimate }
    }
}

impl Heuristic for WithPerimeter {
    fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        self.tables.estimate(problem, state).map(|estimate| self.raised(estimate, state))
    }

    fn estimate_batch(
        &mut self,
        problem: &mut dyn Problem,
        parent: Estimated,
        successors: &mut Successors,
        first: usize,
    ) -> Result<(), Halt> {
        successors.iter().skip(first).for_each(|successor| self.perimeter.behind.reached.prefetch(successor.state));
        self.tables.estimate_batch(problem, parent, successors, first)?;
        for index in first..successors.len() {
            let successor = successors.get(index);
            let estimate = self.raised(successor.measure, successor.state);
            successors.set_measure(index, estimate);
        }
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Heuristic + Send>> {
        Some(Box::new(self.clone()))
    }

    fn is_whole(&self, problem: &dyn Problem) -> bool {
        self.tables.is_whole(problem)
    }

    fn is_admissible(&self) -> bool {
        true
    }
}
