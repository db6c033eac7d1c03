//! Gives the variables of a task fewer values.

use std::sync::Arc;

use itertools::Itertools;

use crate::task::{
    Assignment, Condition, Conjunction, CostTerm, Effect, Feature, Goal, Operator, Task, ValueSet, Variable, VariableId,
};

/// For each variable, its new values, each as the old ones that it stands for. Nothing may tell those apart.
pub type Classes = Vec<Vec<Vec<u32>>>;

struct Renaming {
    /// For each variable, an old value for each new one.
    values: Vec<Vec<u32>>,
    /// For each variable, the new value for each old one. One that is in no class becomes 0.
    tables: Vec<Arc<[u32]>>,
    variables: Vec<Option<VariableId>>,
}

/// A variable that is left with one value is dropped. The task must have no axioms.
pub fn rename(task: &mut Task, classes: &Classes) {
    let renaming = Renaming::new(task, classes);
    task.operators = task.operators.iter().filter_map(|operator| renaming.operator(operator)).collect();
    task.goal = renaming.goal(&task.goal);
    let kept = task.variable_ids().filter(|variable| renaming.variables[variable.index()].is_some()).collect_vec();
    let feature = |&it: &VariableId| Feature::Sum(vec![(task[it].field, renaming.tables[it.index()].clone())]);
    let features = kept.iter().map(feature).collect();
    let renamed =
        |&id: &VariableId| Variable { item: task[id].item, ..Variable::unplaced(classes[id.index()].len() as u32) };
    task.variables = kept.iter().map(renamed).collect();
    task.repack(features);
}

impl Renaming {
    fn new(task: &Task, classes: &Classes) -> Self {
        let mut ids = (0..).map(VariableId);
        let table = |(variable, classes): (&Variable, &Vec<Vec<u32>>)| {
            let mut table = vec![0; variable.size as usize];
            classes.iter().zip(0..).for_each(|(class, new)| class.iter().for_each(|&old| table[old as usize] = new));
            table.into()
        };
        Self {
            values: classes.iter().map(|classes| classes.iter().map(|class| class[0]).collect()).collect(),
            tables: task.variables.iter().zip(classes).map(table).collect(),
            variables: classes.iter().map(|classes| if classes.len() > 1 { ids.next() } else { None }).collect(),
        }
    }

    fn value(&self, variable: VariableId, value: u32) -> u32 {
        self.tables[variable.index()][value as usize]
    }

    /// None if they never hold.
    fn conditions(&self, conditions: &[Condition]) -> Option<Conjunction> {
        let mut renamed = Vec::new();
        for condition in conditions {
            let reachable = &self.values[condition.variable.index()];
            let values: ValueSet =
                reachable.iter().positions(|&it| condition.values.contains(it)).map(|it| it as u32).collect();
            (!values.is_empty()).then_some(())?;
            let variable = self.variables[condition.variable.index()].filter(|_| values.len() < reachable.len());
            renamed.extend(variable.map(|variable| Condition { variable, values }));
        }
        Some(renamed)
    }

    /// None if it never applies, or changes nothing.
    fn operator(&self, operator: &Operator) -> Option<Operator> {
        let conditions = self.conditions(&operator.conditions)?;
        let mut effects = operator.effects.iter().filter_map(|effect| self.effect(effect)).collect_vec();
        // An effect that has lost its conditions overrides the earlier ones on its variable.
        while let Some((overridden, _)) = (effects.iter().enumerate().array_combinations())
            .find(|[(_, early), (_, late)]| early.variable == late.variable && late.conditions.is_empty())
            .map(|[early, _]| early)
        {
            effects.remove(overridden);
        }
        effects.sort_by_key(|effect| (!effect.conditions.is_empty(), effect.variable));
        let mut renamed = Operator { conditions, effects, cost: operator.cost, cost_terms: Vec::new() };
        for CostTerm { variable, table } in &operator.cost_terms {
            let table: Arc<[f64]> = self.values[variable.index()].iter().map(|&value| table[value as usize]).collect();
            match self.variables[variable.index()] {
                Some(variable) => renamed.cost_terms.push(CostTerm { variable, table }),
                None => renamed.cost += table[0],
            }
        }
        Some(renamed).filter(|it| !it.effects.is_empty())
    }

    fn effect(&self, effect: &Effect) -> Option<Effect> {
        let variable = self.variables[effect.variable.index()]?;
        let assignment = match &effect.assignment {
            Assignment::Constant(value) => Assignment::Constant(self.value(effect.variable, *value)),
            Assignment::Map { source, table } => {
                let entries =
                    self.values[source.index()].iter().map(|&it| self.value(effect.variable, table[it as usize]));
                let table: Arc<[u32]> = entries.collect();
                match self.variables[source.index()] {
                    Some(source) => Assignment::Map { source, table },
                    None => Assignment::Constant(table[0]),
                }
            }
            Assignment::Unknown => Assignment::Unknown,
        };
        Some(Effect { conditions: self.conditions(&effect.conditions)?, variable, assignment })
    }

    fn goal(&self, goal: &Goal) -> Goal {
        let ways = |ways: &Vec<Conjunction>| ways.iter().filter_map(|way| self.conditions(way)).collect();
        let disjunctions = goal.disjunctions.iter().map(ways).collect();
        self.conditions(&goal.conditions).map_or_else(Goal::impossible, |conditions| Goal { conditions, disjunctions })
    }
}
