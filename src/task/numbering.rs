//! Dense numbers for facts, so that sets of them are bit sets.

use std::ops::Range;

use super::{Fact, Role, Task, Variable, VariableId};

/// Numbers the facts variable by variable.
#[derive(Clone, Debug, PartialEq)]
pub struct FactNumbering {
    /// The number of each variable's first fact, and then the count of all.
    firsts: Vec<usize>,
    variables: Vec<VariableId>,
}

impl FactNumbering {
    pub fn of_all(task: &Task) -> Self {
        Self::new(task, |_| true)
    }

    /// A derived variable has no facts in it.
    pub fn of_basic(task: &Task) -> Self {
        Self::new(task, |variable| variable.role == Role::Basic)
    }

    fn new(task: &Task, includes: impl Fn(&Variable) -> bool) -> Self {
        let mut numbering = Self { firsts: vec![0], variables: Vec::new() };
        for variable in task.variable_ids() {
            let size = if includes(&task[variable]) { task[variable].size as usize } else { 0 };
            numbering.variables.extend(std::iter::repeat_n(variable, size));
            numbering.firsts.push(numbering.variables.len());
        }
        numbering
    }

    pub fn len(&self) -> usize {
        self.variables.len()
    }

    #[inline]
    pub fn number(&self, fact: Fact) -> usize {
        self.firsts[fact.variable.index()] + fact.value as usize
    }

    #[inline]
    pub fn fact(&self, number: usize) -> Fact {
        let variable = self.variables[number];
        Fact { variable, value: (number - self.firsts[variable.index()]) as u32 }
    }

    #[inline]
    pub fn range(&self, variable: VariableId) -> Range<usize> {
        self.firsts[variable.index()]..self.firsts[variable.index() + 1]
    }

    /// The facts of each variable that has any.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.firsts.windows(2).map(|ends| ends[0]..ends[1]).filter(|range| !range.is_empty())
    }

    /// The variables of the task, with or without facts.
    pub fn variable_count(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn includes(&self, variable: VariableId) -> bool {
        !self.range(variable).is_empty()
    }

    /// The numbers of the facts that hold in a state.
    pub fn of_state<'a>(&'a self, task: &'a Task, state: &'a [u64]) -> impl Iterator<Item = usize> + Clone + 'a {
        let included = task.variable_ids().filter(|&variable| self.includes(variable));
        included.map(|variable| self.number(Fact { variable, value: task.value(state, variable) }))
    }
}
