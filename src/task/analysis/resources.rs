//! Finds the variables of which more is never worse, such as fuel, or less, such as the time. The order of their values is
//! then a cost simulation (Torralba and Hoffmann, "Simulation-based admissible dominance pruning", 2015).

use foldhash::HashMap;
use itertools::Itertools;

use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Assignment, Condition, CostTerm, Effect, Fact, Operator, Task, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource {
    pub variable: VariableId,
    pub better: Better,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    More,
    Less,
}

/// What an operator tests, does and pays for besides the variable.
type Remainder<'t> = (Vec<&'t Condition>, Vec<&'t Effect>, Vec<(Fact, u64)>);

/// For each value of the variable, the results and costs of the operators with one remainder.
type Outcomes = Vec<Vec<(u32, f64)>>;

/// A relaxed task has none.
pub fn find(task: &Task, effort: &mut Effort) -> Result<Vec<Resource>, Limit> {
    /// A variable with fewer values merges too few states to pay for the comparisons.
    const FEWEST_VALUES: u32 = 5;
    effort.spend(10 * task.size())?;
    let is_large = |variable: VariableId| task[variable].size >= FEWEST_VALUES && task.is_exact();
    let mut uses = task.variables.iter().map(|variable| vec![0; variable.size as usize]).collect_vec();
    for operator in &task.operators {
        let has_other_effects = |it: &&Condition| operator.effects.iter().any(|effect| effect.variable != it.variable);
        let needed = operator.conditions.iter().filter(|it| is_large(it.variable)).filter(has_other_effects);
        needed.flat_map(Condition::facts).for_each(|fact| uses[fact.variable.index()][fact.value as usize] += 1);
    }
    let mut resources = Vec::new();
    for variable in task.variable_ids().filter(|&it| is_large(it)) {
        let uses = &uses[variable.index()];
        let allows_more = |it: &Resource| {
            it.steps(task[variable].size).all(|(worse, better)| uses[worse as usize] <= uses[better as usize])
        };
        let orders = [Better::More, Better::Less].map(|better| Resource { variable, better });
        let orders =
            orders.into_iter().filter(|resource| allows_more(resource) && resource.suits_goal(task)).collect_vec();
        if let Some(groups) = (!orders.is_empty()).then(|| outcomes(task, variable, effort)).transpose()?.flatten() {
            resources.extend(
                orders
                    .into_iter()
                    .find(|resource| groups.iter().all(|(rest, outcomes)| resource.simulates(rest, outcomes))),
            );
        }
    }
    Ok(resources)
}

/// None if the variable has a part in another's change, or the other way round.
fn outcomes<'t>(
    task: &'t Task,
    variable: VariableId,
    effort: &mut Effort,
) -> Result<Option<HashMap<Remainder<'t>, Outcomes>>, Limit> {
    effort.spend(20 * task.size())?;
    let is_entangled = |effect: &Effect| effect.reads().any(|read| (read == variable) != (effect.variable == variable));
    let in_axioms = task.axioms.iter().any(|axiom| Condition::on(&axiom.conditions, variable).is_some());
    let mut groups = HashMap::default();
    for operator in task.operators.iter().filter(|_| !in_axioms) {
        let own = operator.effects.iter().find(|effect| effect.variable == variable);
        if operator.effects.iter().any(is_entangled) || own.is_some_and(|effect| !effect.conditions.is_empty()) {
            return Ok(None);
        }
        let term = operator.cost_terms.iter().find(|term| term.variable == variable);
        let cost = |value: u32| operator.cost + term.map_or(0.0, |term| term.table[value as usize]);
        if own.is_some() || term.is_some() || operator.condition(variable).is_some() {
            let outcomes = groups
                .entry(remainder(operator, variable))
                .or_insert_with(|| vec![Vec::new(); task[variable].size as usize]);
            effort.spend(300 + 30 * outcomes.len() + 100 * operator.cost_terms.len())?;
            operator
                .allowed(task, variable)
                .iter()
                .for_each(|value| outcomes[value as usize].push((result(own, value), cost(value))));
        }
    }
    Ok(Some(groups).filter(|groups| !groups.is_empty()))
}

fn remainder(operator: &Operator, variable: VariableId) -> Remainder<'_> {
    let conditions = operator.conditions.iter().filter(|it| it.variable != variable).collect();
    let prices = operator.cost_terms.iter().filter(|it| it.variable != variable).flat_map(CostTerm::prices).collect();
    (conditions, operator.effects.iter().filter(|it| it.variable != variable).collect(), prices)
}

fn result(effect: Option<&Effect>, value: u32) -> u32 {
    match effect.map(|effect| &effect.assignment) {
        None => value,
        Some(Assignment::Constant(result)) => *result,
        Some(Assignment::Map { table, .. }) => table[value as usize],
        Some(Assignment::Unknown) => unreachable!("the task is exact"),
    }
}

impl Resource {
    fn is_as_good(self, value: u32, other: u32) -> bool {
        if self.better == Better::More { value >= other } else { value <= other }
    }

    /// Each value but the best, with the next better one.
    fn steps(self, size: u32) -> impl Iterator<Item = (u32, u32)> {
        (1..size).map(move |value| if self.better == Better::More { (value - 1, value) } else { (value, value - 1) })
    }

    fn suits_goal(self, task: &Task) -> bool {
        let conjunctions = task.goal.disjunctions.iter().flatten().chain([&task.goal.conditions]);
        let mut allowed = conjunctions.filter_map(|conditions| Condition::on(conditions, self.variable));
        allowed.all(|values| {
            self.steps(task[self.variable].size)
                .all(|(worse, better)| !values.contains(worse) || values.contains(better))
        })
    }

    /// Whether each move can be matched from the next better value. Doing nothing matches one that changes nothing else.
    fn simulates(self, (_, other_effects, _): &Remainder, outcomes: &Outcomes) -> bool {
        self.steps(outcomes.len() as u32).all(|(worse, better)| {
            let replies =
                outcomes[better as usize].iter().copied().chain(other_effects.is_empty().then_some((better, 0.0)));
            let is_matched = |&(result, cost): &(u32, f64)| {
                replies.clone().any(|(own, own_cost)| self.is_as_good(own, result) && own_cost <= cost)
            };
            outcomes[worse as usize].iter().all(is_matched)
        })
    }
}
