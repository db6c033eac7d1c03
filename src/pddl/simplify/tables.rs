//! Replaces the conditional effects that set a variable by the value of another with one table.

use itertools::Itertools;

use super::facts::outcome;
use crate::pddl::draft::{DraftVariable, sole_variable};
use crate::task::{Assignment, Effect, Operator, Role};

/// Fewer effects than this are as easy to run and to analyse as a table.
const FEWEST_ENTRIES: usize = 3;

pub fn tabulate(operator: &mut Operator, variables: &[DraftVariable]) {
    if operator.effects.iter().filter(|effect| !effect.conditions.is_empty()).count() < FEWEST_ENTRIES {
        return;
    }
    operator.effects.sort_by_key(|effect| effect.variable);
    let by_variable = operator.effects.chunk_by(|a, b| a.variable == b.variable);
    let effects =
        by_variable.flat_map(|effects| table(effects, variables).map_or_else(|| effects.to_vec(), |it| vec![it]));
    operator.effects = effects.sorted_by_key(|effect| !effect.conditions.is_empty()).collect();
}

/// The effects all set one variable. None unless they give it a value for each value of one source.
fn table(effects: &[Effect], variables: &[DraftVariable]) -> Option<Effect> {
    let variable = effects[0].variable;
    let source = sole_variable(effects.iter().map(|effect| &effect.conditions))?;
    let DraftVariable { values, role, .. } = &variables[source.index()];
    if effects.len() < FEWEST_ENTRIES || *role != Role::Basic {
        return None;
    }
    let mut entries = (0..values.len() as u32).map(|value| (source == variable).then_some(value)).collect_vec();
    for effect in effects {
        effect.conditions[0].values.iter().for_each(|value| entries[value as usize] = Some(outcome(effect).value));
    }
    let table = entries.into_iter().collect::<Option<_>>()?;
    Some(Effect { conditions: Vec::new(), variable, assignment: Assignment::Map { source, table } })
}
