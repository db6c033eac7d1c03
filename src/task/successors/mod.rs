//! Runs an exact task on packed states.

mod axioms;
mod decision_tree;
mod match_table;
mod test;
mod update;

use axioms::AxiomEvaluator;
use decision_tree::DecisionTree;
use match_table::MatchTable;
use test::Test;
use update::Update;

use super::{Conjunction, Operator, OperatorId, Task};
use crate::kernel::Word;

/// Finds the operators that apply in a state, applies them, and tests for the goal.
#[derive(Debug)]
pub struct CompiledTask {
    matcher: Matcher,
    updates: Vec<Update>,
    axioms: Option<AxiomEvaluator>,
    goal: Test,
    /// Each has its alternatives in the place of operators.
    goal_disjunctions: Vec<Matcher>,
    work: StepWork,
}

/// Roughly the work of listing the moves from a state, and of making one.
#[derive(Clone, Copy, Debug)]
pub struct StepWork {
    pub per_state: usize,
    pub per_move: usize,
}

#[derive(Debug)]
enum Matcher {
    Table(MatchTable),
    Tree(DecisionTree),
}

impl Matcher {
    fn new(task: &Task) -> Self {
        MatchTable::new(task).map_or_else(|| Self::Tree(DecisionTree::new(task)), Self::Table)
    }

    fn of_alternatives(task: &Task, alternatives: &[Conjunction]) -> Self {
        let operators =
            alternatives.iter().map(|it| Operator { conditions: it.clone(), ..Operator::default() }).collect();
        Self::new(&Task { variables: task.variables.clone(), start: task.start.clone(), operators, ..Task::default() })
    }

    #[inline(always)]
    fn for_each(&self, state: &[Word], found: impl FnMut(OperatorId)) {
        match self {
            Self::Table(table) => table.for_each(state, found),
            Self::Tree(tree) => _ = tree.for_each(state, found),
        }
    }

    fn matches_any(&self, state: &[Word]) -> bool {
        let mut is_found = false;
        self.for_each(state, |_| is_found = true);
        is_found
    }
}

impl CompiledTask {
    pub fn new(task: &Task) -> Self {
        let matcher = Matcher::new(task);
        let per_state = match &matcher {
            Matcher::Table(table) => table.work(),
            Matcher::Tree(tree) => tree.work(&task.start),
        };
        let varying = task.operators.iter().flat_map(|it| &it.effects).filter(|effect| effect.fact().is_none()).count();
        let varying = varying + task.operators.iter().map(|it| 2 * it.cost_terms.len()).sum::<usize>();
        let axioms: usize = task.axioms.iter().map(|axiom| 4 + 2 * axiom.conditions.len()).sum();
        Self {
            matcher,
            updates: task.operators.iter().map(|operator| Update::new(task, operator)).collect(),
            axioms: AxiomEvaluator::new(task),
            goal: Test::new(task, &task.goal.conditions),
            goal_disjunctions: task.goal.disjunctions.iter().map(|it| Matcher::of_alternatives(task, it)).collect(),
            work: StepWork { per_state, per_move: 4 + task.width + varying / task.operators.len().max(1) + axioms },
        }
    }

    pub fn work(&self) -> StepWork {
        self.work
    }

    #[inline(always)]
    pub fn cost(&self, operator: OperatorId, state: &[Word]) -> f64 {
        self.updates[operator.index()].cost(state)
    }

    /// The result of an operator that applies in a state.
    pub fn successor(&self, operator: OperatorId, state: &[Word]) -> Box<[Word]> {
        let mut successor = Box::from(state);
        self.apply(operator, state, &mut successor);
        successor
    }

    /// Calls `found` for each operator that applies, in an order that depends on the state alone.
    #[inline(always)]
    pub fn for_each_applicable(&self, state: &[Word], found: impl FnMut(OperatorId)) {
        self.matcher.for_each(state, found);
    }

    /// Calls `found` with the cost and the result of each operator that applies, in the order of
    /// [`for_each_applicable`](Self::for_each_applicable).
    #[inline(always)]
    pub fn for_each_narrow_successor<const WIDTH: usize>(
        &self,
        state: [Word; WIDTH],
        mut found: impl FnMut(f64, [Word; WIDTH]),
    ) {
        self.for_each_applicable(
            &state,
            #[inline(always)]
            |operator| found(self.cost(operator, &state), self.applied(operator, state)),
        );
    }

    /// The result of an operator that applies in a state, which may be padded with zeros.
    #[inline(always)]
    pub fn applied<const WIDTH: usize>(&self, operator: OperatorId, state: [Word; WIDTH]) -> [Word; WIDTH] {
        let mut successor = self.updates[operator.index()].applied(state);
        self.evaluate_axioms(&mut successor);
        successor
    }

    /// Turns `successor`, which is a copy of the state, into the result of an operator that applies there.
    #[inline(always)]
    pub fn apply(&self, operator: OperatorId, state: &[Word], successor: &mut [Word]) {
        self.updates[operator.index()].apply(state, successor);
        self.evaluate_axioms(successor);
    }

    /// Gives the derived variables of a state their values.
    #[inline(always)]
    pub fn evaluate_axioms(&self, state: &mut [Word]) {
        if let Some(axioms) = &self.axioms {
            axioms.evaluate(state);
        }
    }

    #[inline]
    pub fn is_goal(&self, state: &[Word]) -> bool {
        self.goal.holds(state) && self.goal_disjunctions.iter().all(|it| it.matches_any(state))
    }
}
