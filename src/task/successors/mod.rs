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

use super::{Conjunction, OperatorId, Task};
use crate::kernel::Word;

/// Finds the operators that apply in a state, applies them, and tests for the goal.
#[derive(Debug)]
pub struct SuccessorGenerator {
    matcher: Matcher,
    updates: Vec<Update>,
    axioms: Option<AxiomEvaluator>,
    goal: Test,
    goal_disjunctions: Vec<Vec<Test>>,
}

#[derive(Debug)]
enum Matcher {
    Table(MatchTable),
    Tree(DecisionTree),
}

impl SuccessorGenerator {
    pub fn new(task: &Task) -> Self {
        let tests = |alternatives: &Vec<Conjunction>| alternatives.iter().map(|it| Test::new(task, it)).collect();
        Self {
            matcher: MatchTable::new(task).map_or_else(|| Matcher::Tree(DecisionTree::new(task)), Matcher::Table),
            updates: task.operators.iter().map(|operator| Update::new(task, operator)).collect(),
            axioms: AxiomEvaluator::new(task),
            goal: Test::new(task, &task.goal.conditions),
            goal_disjunctions: task.goal.disjunctions.iter().map(tests).collect(),
        }
    }

    /// Calls `found` for each operator that applies, in an order that depends on the state alone.
    #[inline(always)]
    pub fn for_each_applicable(&self, state: &[Word], found: impl FnMut(OperatorId)) {
        match &self.matcher {
            Matcher::Table(table) => table.for_each(state, found),
            Matcher::Tree(tree) => tree.for_each(state, found),
        }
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
        let is_met = |alternatives: &Vec<Test>| alternatives.iter().any(|test| test.holds(state));
        self.goal.holds(state) && self.goal_disjunctions.iter().all(is_met)
    }
}
