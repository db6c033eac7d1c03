//! Works backwards from the goal. A fact is relevant if the goal or a relevant operator asks for it, and an operator is
//! relevant if it makes a relevant fact true. A plan stays a plan when the other operators are left out of it.

use fixedbitset::FixedBitSet;

use super::facts::{FactTable, outcome};
use super::renumbering::restrict;
use crate::pddl::draft::Draft;
use crate::task::{Condition, Fact, VariableId};

pub fn remove_irrelevant(draft: &mut Draft) {
    if draft.goal.iter().any(|clause| clause.alternatives.is_empty()) {
        draft.goal.retain(|clause| clause.alternatives.is_empty());
    }
    let Relevance { variables, operators, .. } = Relevance::of(draft);
    let mut is_relevant = operators.into_iter();
    draft.operators.retain(|_| is_relevant.next() == Some(true));
    if variables.contains(&false) {
        restrict(draft, &variables, |_| true);
    }
}

struct Relevance<'a> {
    draft: &'a Draft,
    facts: FactTable<bool>,
    variables: Vec<bool>,
    /// The variables whose every value has been marked.
    wholly_marked: FixedBitSet,
    operators: Vec<bool>,
    /// For each fact, the operators that may make it true.
    achievers: FactTable<Vec<u32>>,
    /// For each variable, the conditions of its axioms, and of its effects in relevant operators, that have not been
    /// marked yet because the variable was not relevant.
    triggers: Vec<Vec<&'a [Condition]>>,
    /// The relevant facts whose achievers have not been marked yet.
    pending: Vec<Fact>,
}

impl<'a> Relevance<'a> {
    fn of(draft: &'a Draft) -> Self {
        let mut relevance = Self::new(draft);
        let goal = draft.goal.iter().flat_map(|clause| &clause.alternatives).flatten();
        goal.flat_map(Condition::facts).for_each(|fact| relevance.mark_fact(fact));
        while let Some(fact) = relevance.pending.pop() {
            relevance.mark_variable(fact.variable);
            std::mem::take(&mut relevance.achievers[fact])
                .into_iter()
                .for_each(|id| relevance.mark_operator(id as usize));
        }
        relevance
    }

    fn new(draft: &'a Draft) -> Self {
        let mut achievers = FactTable::<Vec<_>>::new(&draft.variables);
        for (it, id) in draft.operators.iter().zip(0..) {
            it.operator.effects.iter().for_each(|effect| achievers[outcome(effect)].push(id));
        }
        let mut triggers = vec![Vec::new(); draft.variables.len()];
        draft.axioms.iter().for_each(|axiom| triggers[axiom.variable.index()].push(&axiom.conditions[..]));
        Self {
            draft,
            facts: FactTable::new(&draft.variables),
            variables: vec![false; draft.variables.len()],
            operators: vec![false; draft.operators.len()],
            wholly_marked: FixedBitSet::with_capacity(draft.variables.len()),
            achievers,
            triggers,
            pending: Vec::new(),
        }
    }

    fn mark_fact(&mut self, fact: Fact) {
        if !std::mem::replace(&mut self.facts[fact], true) {
            self.pending.push(fact);
        }
    }

    fn mark_variable(&mut self, variable: VariableId) {
        self.variables[variable.index()] = true;
        std::mem::take(&mut self.triggers[variable.index()]).into_iter().for_each(|it| self.mark_trigger(it));
    }

    fn mark_operator(&mut self, id: usize) {
        if std::mem::replace(&mut self.operators[id], true) {
            return;
        }
        let operator = &self.draft.operators[id].operator;
        operator.conditions.iter().flat_map(Condition::facts).for_each(|fact| self.mark_fact(fact));
        for effect in operator.effects.iter().filter(|effect| !effect.conditions.is_empty()) {
            if self.variables[effect.variable.index()] {
                self.mark_trigger(&effect.conditions);
            } else {
                self.triggers[effect.variable.index()].push(&effect.conditions);
            }
        }
    }

    /// It may matter that an effect or an axiom does not fire, so every value of what it reads is relevant.
    fn mark_trigger(&mut self, conditions: &[Condition]) {
        for &Condition { variable, .. } in conditions {
            if !self.wholly_marked.put(variable.index()) {
                let size = self.draft.variables[variable.index()].values.len() as u32;
                (0..size).for_each(|value| self.mark_fact(Fact { variable, value }));
            }
        }
    }
}
