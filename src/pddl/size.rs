//! How large a translated task is, as `check` reports it.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::task::{Role, Task};
use crate::text::counted;

#[derive(serde::Serialize)]
pub struct TaskSize {
    /// Those that operators set.
    variables: usize,
    /// The values of those variables.
    facts: usize,
    operators: usize,
    conditional_effects: usize,
    derived_variables: usize,
    axioms: usize,
}

impl TaskSize {
    pub fn of(task: &Task) -> Self {
        let basic = || task.variables.iter().filter(|variable| variable.role == Role::Basic);
        let effects = task.operators.iter().flat_map(|operator| &operator.effects);
        Self {
            variables: basic().count(),
            facts: basic().map(|variable| variable.size as usize).sum(),
            operators: task.operators.len(),
            conditional_effects: effects.filter(|effect| !effect.conditions.is_empty()).count(),
            derived_variables: task.variables.len() - basic().count(),
            axioms: task.axioms.len(),
        }
    }
}

impl Display for TaskSize {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let always = [(self.variables, "variable"), (self.facts, "fact"), (self.operators, "operator")];
        let seldom = [
            (self.conditional_effects, "conditional effect"),
            (self.derived_variables, "derived variable"),
            (self.axioms, "axiom"),
        ];
        let counts = always.into_iter().chain(seldom.into_iter().filter(|&(count, _)| count > 0));
        counts.map(|(count, noun)| counted(count, noun)).format(", ").fmt(out)
    }
}
