//! Proves that an exchange of variables is a symmetry, on the operators as they stand. For large numbers that takes far
//! less work than a proof on their facts.

use foldhash::HashSet;
use itertools::Itertools;

use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Assignment, Condition, Conjunction, CostTerm, Effect, Fact, Operator, Task, VariableId};

/// For each variable, the one that takes its place.
pub struct Renaming(pub Vec<VariableId>);

#[derive(PartialEq, Eq, Hash)]
struct OperatorForm {
    conditions: Conjunction,
    effects: Vec<Effect>,
    cost_bits: u64,
    prices: Vec<(Fact, u64)>,
}

impl Renaming {
    /// It may miss a symmetry, where two operators do the same in different forms.
    pub fn is_symmetry(&self, task: &Task, effort: &mut Effort) -> Result<bool, Limit> {
        let same = Self(task.variable_ids().collect());
        let keeps_sizes = task.variable_ids().all(|variable| task[variable].size == task[self.of(variable)].size);
        effort.spend(100 * task.goal.disjunctions.iter().flatten().map(Vec::len).sum::<usize>())?;
        if !(keeps_sizes && task.axioms.is_empty() && self.goal(task) == same.goal(task)) {
            return Ok(false);
        }
        effort.spend(150 * task.size() + task.ground_size())?;
        let forms: HashSet<_> = task.operators.iter().map(|operator| same.operator(operator)).collect();
        Ok(task.operators.iter().all(|operator| forms.contains(&self.operator(operator))))
    }

    fn of(&self, variable: VariableId) -> VariableId {
        self.0[variable.index()]
    }

    fn goal(&self, task: &Task) -> (Conjunction, Vec<Vec<Conjunction>>) {
        let ways = |ways: &Vec<Conjunction>| ways.iter().map(|way| self.conditions(way)).sorted().collect();
        (self.conditions(&task.goal.conditions), task.goal.disjunctions.iter().map(ways).sorted().collect())
    }

    fn conditions(&self, conditions: &[Condition]) -> Conjunction {
        conditions.iter().map(|it| Condition { variable: self.of(it.variable), ..it.clone() }).sorted().collect()
    }

    /// The effects on one variable keep their order.
    fn operator(&self, operator: &Operator) -> OperatorForm {
        let price = |(fact, price): (Fact, u64)| (Fact { variable: self.of(fact.variable), ..fact }, price);
        OperatorForm {
            conditions: self.conditions(&operator.conditions),
            effects: operator.effects.iter().map(|it| self.effect(it)).sorted_by_key(|it| it.variable).collect(),
            cost_bits: operator.cost.to_bits(),
            prices: operator.cost_terms.iter().flat_map(CostTerm::prices).map(price).sorted().collect(),
        }
    }

    fn effect(&self, effect: &Effect) -> Effect {
        let mut assignment = effect.assignment.clone();
        if let Assignment::Map { source, .. } = &mut assignment {
            *source = self.of(*source);
        }
        Effect { conditions: self.conditions(&effect.conditions), variable: self.of(effect.variable), assignment }
    }
}
