//! Which factors the changes of each factor depend on.

use itertools::Itertools;

use crate::search::derived::abstraction::factors::{FactorId, FactoredTask, Origin};

pub struct CausalGraph {
    /// For each factor, those that its operators test, each with the share of the operators that do.
    pub predecessors: Vec<Vec<(FactorId, f64)>>,
    /// For each factor, the goal factors of which it is a predecessor.
    pub goal_successors: Vec<Vec<FactorId>>,
    /// The factors to begin a pattern with.
    pub goals: Vec<FactorId>,
}

impl CausalGraph {
    pub fn new(factored: &FactoredTask) -> Self {
        let task = &factored.analysed.task;
        // A variable that tokens cover stands for them, and one that another determines stands for that.
        let mut readers = factored
            .of_variable
            .iter()
            .map(|it| it.iter().copied().filter(|&id| !factored[id].is_covered).collect_vec())
            .collect_vec();
        for id in factored.ids().filter(|&id| matches!(factored[id].origin, Origin::Token(_))) {
            for variable in factored[id].facts.iter().map(|fact| fact.variable).dedup() {
                let is_covered = factored.of_variable[variable.index()].is_some_and(|own| factored[own].is_covered);
                readers[variable.index()].extend(is_covered.then_some(id));
            }
        }
        for (reader, id) in readers
            .iter_mut()
            .flat_map(|it| it.first_mut())
            .filter_map(|it| factored.determiner(*it).map(|id| (it, id)))
        {
            *reader = id;
        }
        let mut counts = vec![0_usize; factored.factors.len()];
        let mut predecessors_of = |id: FactorId| {
            for operator in factored[id].operators.iter().map(|&operator| &task[operator]) {
                let effects =
                    operator.effects.iter().filter(|effect| factored[id].origin == Origin::Variable(effect.variable));
                let tested = operator
                    .conditions
                    .iter()
                    .chain(effects.clone().flat_map(|effect| &effect.conditions))
                    .map(|it| it.variable);
                let read = tested.chain(effects.filter_map(|effect| effect.map()).map(|(source, _)| source));
                read.flat_map(|variable| &readers[variable.index()]).for_each(|reader| counts[reader.0] += 1);
            }
            let shares = counts
                .iter_mut()
                .map(std::mem::take)
                .map(|count| (count as f64 / factored[id].operators.len() as f64).min(1.0));
            factored.ids().zip(shares).filter(|&(other, share)| other != id && share > 0.0).collect_vec()
        };
        let predecessors = factored.ids().map(&mut predecessors_of).collect_vec();
        let goals = factored.ids().filter(|&id| factored[id].is_goal && !factored[id].is_covered).collect_vec();
        let mut goal_successors = vec![Vec::new(); factored.factors.len()];
        for &goal in &goals {
            predecessors[goal.0].iter().for_each(|&(predecessor, _)| goal_successors[predecessor.0].push(goal));
        }
        Self { predecessors, goal_successors, goals }
    }

    /// The factors that patterns are made of: the goals, and the causes of any factor.
    pub fn factors(&self, factored: &FactoredTask) -> impl Iterator<Item = FactorId> {
        let causes = factored.ids().flat_map(|id| &self.predecessors[id.0]).map(|&(cause, _)| cause);
        self.goals.iter().copied().chain(causes).unique()
    }

    /// The factors that can be added to a pattern with any effect: causes of its factors, and goals that they cause.
    pub fn neighbours(&self, pattern: &[FactorId]) -> impl Iterator<Item = FactorId> {
        let causes = pattern.iter().flat_map(|id| &self.predecessors[id.0]).map(|&(cause, _)| cause);
        let goals = pattern.iter().flat_map(|id| &self.goal_successors[id.0]).copied();
        causes.chain(goals).filter(|id| !pattern.contains(id))
    }
}
