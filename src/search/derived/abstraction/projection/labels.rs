//! The labels of a projection: the classes of the operators that do the same to each factor of its pattern.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::collections::FastIndexSet;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::factors::{FactoredTask, Origin};
use crate::search::derived::abstraction::local_labels::{LocalLabels, Transitions};
use crate::search::derived::abstraction::pattern::Pattern;
use crate::task::{Fact, OperatorId, VariableId};

pub struct Labels<'a> {
    locals: Vec<&'a LocalLabels>,
    /// Transitions that only this pattern can tell apart. Their numbers follow a factor's own.
    refined: FastIndexSet<Transitions>,
    /// For each label, a number of transitions for each factor.
    keys: FastIndexSet<SmallVec<[u32; 8]>>,
    /// The operators that can change the pattern, each with its labels, one after another.
    pub of_operators: Vec<(OperatorId, u32)>,
}

impl<'a> Labels<'a> {
    pub fn new(factored: &'a FactoredTask, pattern: &Pattern, effort: &mut Effort) -> Result<Self, Limit> {
        let locals = pattern.digits.iter().map(|digit| factored.labels(digit.factor, effort.watch())).try_collect()?;
        let mut labels =
            Self { locals, refined: FastIndexSet::default(), keys: FastIndexSet::default(), of_operators: Vec::new() };
        let factors = || pattern.digits.iter().map(|digit| &factored[digit.factor]);
        let has_contexts = labels.locals.iter().any(|local| !local.contexts.is_empty());
        for &operator in factors().map(|factor| &factor.operators).kmerge().dedup() {
            let contexts = labels
                .locals
                .iter()
                .filter(|_| has_contexts)
                .filter_map(|local| local.contexts.get(&operator))
                .flatten();
            let context = contexts
                .copied()
                .filter(|&it| factors().any(|factor| factor.origin == Origin::Variable(it)))
                .unique()
                .collect_vec();
            if context.is_empty() {
                labels.add(operator, labels.locals.iter().map(|local| local.of_operators[operator.index()]).collect());
            } else {
                labels.add_cases(factored, pattern, operator, &context, effort)?;
            }
        }
        effort.spend(1000 + labels.of_operators.len() * (30 + 8 * pattern.digits.len()))?;
        Ok(labels)
    }

    /// Where an effect reads other variables of the pattern, the operator has a label for each of their values.
    fn add_cases(
        &mut self,
        factored: &FactoredTask,
        pattern: &Pattern,
        operator: OperatorId,
        context: &[VariableId],
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let possible = |&variable: &VariableId| {
            let factor = &factored[factored.of_variable[variable.index()].expect("it is in the pattern")];
            factor.facts.iter().copied().filter(|&fact| factored.allows(operator, fact)).collect_vec()
        };
        let effects = factored.analysed.task[operator].effects.len();
        for case in context.iter().map(possible).multi_cartesian_product() {
            effort.spend(pattern.digits.iter().map(|digit| 300 + effects + 30 * digit.radix as usize).sum())?;
            let allows = |fact: Fact| {
                factored.allows(operator, fact)
                    && case.iter().all(|fixed| fixed.variable != fact.variable || *fixed == fact)
            };
            // The work has just been counted, but the limits must still be watched.
            let counted = &mut Effort::new(effort.watch());
            let key = pattern.digits.iter().zip(&self.locals).map(|(digit, local)| {
                let transitions = Transitions::new(factored, &factored[digit.factor], operator, &allows, counted)?;
                Ok((local.transitions.len() + self.refined.insert_full(transitions).0) as u32)
            });
            let key = key.collect::<Result<_, Limit>>()?;
            self.add(operator, key);
        }
        Ok(())
    }

    fn add(&mut self, operator: OperatorId, key: SmallVec<[u32; 8]>) {
        self.of_operators.push((operator, self.keys.insert_full(key).0 as u32));
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// What the values of some digits add to the cost of a label.
    pub fn cost_terms(&self, label: usize) -> Vec<(usize, Arc<[u32]>)> {
        self.transitions(label).enumerate().filter_map(|(digit, it)| Some((digit, it.cost_term.clone()?))).collect()
    }

    /// What a label does to each factor of the pattern.
    pub fn transitions(&self, label: usize) -> impl Iterator<Item = &Transitions> {
        self.keys[label].iter().zip(&self.locals).map(|(&number, local)| {
            local
                .transitions
                .get_index(number as usize)
                .unwrap_or_else(|| &self.refined[number as usize - local.transitions.len()])
        })
    }
}
