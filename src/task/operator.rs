//! Operators: rules with their arguments fixed.

use std::sync::Arc;

use super::{Condition, Conjunction, Fact, Task, ValueSet, VariableId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Operator {
    pub conditions: Conjunction,
    /// All of them read the state before the move. Those with conditions come last, and of two that set one variable,
    /// the later counts. No variable has two without conditions.
    pub effects: Vec<Effect>,
    /// Finite, and not negative.
    pub cost: f64,
    /// Of the heuristics, only pattern databases count these.
    pub cost_terms: Vec<CostTerm>,
}

/// What the value of a variable before a move adds to its cost. No entry is negative.
#[derive(Clone, Debug, PartialEq)]
pub struct CostTerm {
    pub variable: VariableId,
    pub table: Arc<[f64]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    /// An effect that has any assigns a constant.
    pub conditions: Conjunction,
    pub variable: VariableId,
    pub assignment: Assignment,
}

/// The value that an effect gives to its variable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Assignment {
    Constant(u32),
    /// The entry of a table, which has one for each value of the source. That may be the variable itself.
    Map {
        source: VariableId,
        table: Arc<[u32]>,
    },
    /// Any value. Only a relaxed task has this.
    Unknown,
}

impl Operator {
    /// The values that its conditions allow a variable.
    pub fn allowed(&self, task: &Task, variable: VariableId) -> ValueSet {
        self.condition(variable).cloned().unwrap_or_else(|| (0..task[variable].size).collect())
    }

    pub fn condition(&self, variable: VariableId) -> Option<&ValueSet> {
        Condition::on(&self.conditions, variable)
    }

    pub fn writes(&self, variable: VariableId) -> bool {
        self.effects.iter().any(|effect| effect.variable == variable)
    }

    /// Whether each effect is a fact, as in the SAS+ formalism.
    pub fn is_ground(&self) -> bool {
        self.effects.iter().all(|effect| effect.fact().is_some())
    }

    /// The variables that its maps read.
    pub fn sources(&self) -> impl Iterator<Item = VariableId> {
        self.effects.iter().filter_map(|effect| effect.map().map(|(source, _)| source))
    }

    /// The variables that its effects set, and then those that its maps read. One may come twice.
    pub fn touched(&self) -> impl Iterator<Item = VariableId> {
        self.effects.iter().map(|effect| effect.variable).chain(self.sources())
    }

    /// The variables that it sets whatever the state.
    pub fn overwritten(&self) -> impl Iterator<Item = VariableId> {
        self.effects.iter().filter(|effect| effect.conditions.is_empty()).map(|effect| effect.variable)
    }

    /// The variables that its cost reads.
    pub fn priced(&self) -> impl Iterator<Item = VariableId> {
        self.cost_terms.iter().map(|term| term.variable)
    }

    /// The most facts that its maps and its unknown effects may make true.
    pub fn varying_outcomes(&self, task: &Task) -> usize {
        let outcomes = self.effects.iter().map(|effect| match effect.assignment {
            Assignment::Constant(_) => 0,
            Assignment::Map { source, .. } => self.condition(source).map_or(task[source].size as usize, ValueSet::len),
            Assignment::Unknown => task[effect.variable].size as usize,
        });
        outcomes.sum()
    }

    /// Replaces the condition on a variable, and simplifies the effects by it.
    pub fn restrict(&mut self, variable: VariableId, values: ValueSet) {
        match self.conditions.binary_search_by_key(&variable, |condition| condition.variable) {
            Ok(position) => self.conditions[position].values = values.clone(),
            Err(position) => self.conditions.insert(position, Condition { variable, values: values.clone() }),
        }
        let Some(value) = values.single() else { return };
        for effect in &mut self.effects {
            if let Some((_, table)) = effect.map().filter(|&(source, _)| source == variable) {
                effect.assignment = Assignment::Constant(table[value as usize]);
            }
        }
        let mut effects = std::mem::take(&mut self.effects);
        effects.retain(|effect| {
            effect.fact().is_none_or(|fact| self.condition(fact.variable) != Some(&ValueSet::One(fact.value)))
        });
        self.effects = effects;
    }

    /// An operator for each value that a variable may have.
    pub fn cases(&self, task: &Task, variable: VariableId) -> Vec<Self> {
        let case = |value| {
            let mut case = self.clone();
            case.restrict(variable, ValueSet::One(value));
            case
        };
        self.allowed(task, variable).iter().map(case).collect()
    }
}

impl CostTerm {
    /// The facts that add anything, each with the bits of that.
    pub fn prices(&self) -> impl Iterator<Item = (Fact, u64)> {
        let entries = (0..).zip(&*self.table).filter(|&(_, &entry)| entry != 0.0);
        entries.map(|(value, entry)| (Fact { variable: self.variable, value }, entry.to_bits()))
    }
}

impl Effect {
    pub fn unconditional(variable: VariableId, assignment: Assignment) -> Self {
        Self { conditions: Vec::new(), variable, assignment }
    }

    /// The fact that it makes true in every case, if there is one.
    pub fn fact(&self) -> Option<Fact> {
        match self.assignment {
            Assignment::Constant(value) if self.conditions.is_empty() => Some(Fact { variable: self.variable, value }),
            _ => None,
        }
    }

    pub fn map(&self) -> Option<(VariableId, &[u32])> {
        if let Assignment::Map { source, table } = &self.assignment { Some((*source, table)) } else { None }
    }

    /// The variables that its conditions and its map read.
    pub fn reads(&self) -> impl Iterator<Item = VariableId> {
        self.conditions.iter().map(|it| it.variable).chain(self.map().map(|(source, _)| source))
    }

    /// Each fact that it may make true under an operator's conditions, with the further conditions for that.
    pub fn outcomes(&self, task: &Task, operator: &Operator) -> Vec<(Conjunction, Fact)> {
        let fact = |value| Fact { variable: self.variable, value };
        match &self.assignment {
            Assignment::Constant(value) => vec![(self.conditions.clone(), fact(*value))],
            Assignment::Map { source, table } => {
                let outcome = |value| (vec![Fact { variable: *source, value }.into()], fact(table[value as usize]));
                operator.allowed(task, *source).iter().map(outcome).collect()
            }
            Assignment::Unknown => (0..task[self.variable].size).map(|value| (Vec::new(), fact(value))).collect(),
        }
    }
}
