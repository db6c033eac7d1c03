//! Makes a task whose moves may gain into one with no negative cost, by reweighting as in Johnson (1977).
//!
//! A move that gains must take some variable to a value from which there is no way back. The *potential* of a value is
//! the most that such moves can still gain from it. Each move then also costs the potential that it uses up, and so a
//! move that passes up a gain costs that gain. What potential is left at the end is paid for by operators of its own.

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::store::StateId;
use crate::search::strong_components::Components;
use crate::search::{Cost, Word};
use crate::task::{Assignment, BitField, Condition, CostTerm, Effect, Fact, Operator, Task, VariableId};
use crate::translate::COST_OFFSET;

/// For some variables, the potential of each value.
#[derive(Default)]
pub struct Potentials(Vec<(BitField, Vec<Cost>)>);

/// What an operator may do to a variable.
struct Transitions {
    operator: usize,
    /// Each is a value before, and one after.
    pairs: Vec<(usize, usize)>,
}

impl Potentials {
    /// The task must be that of an optimisation, whose costs are offset. It is a relaxation afterwards, if any move gains.
    pub fn shift(task: &mut Task, effort: &mut Effort) -> Result<Result<Self, Diagnostic>, Limit> {
        let obstacle = Diagnostic::warning("not-derivable", "no limit was found on what the moves can gain");
        task.operators.iter_mut().for_each(|operator| operator.cost -= COST_OFFSET as Cost);
        task.operators.retain(|operator| operator.cost < 0.0 || !operator.effects.is_empty());
        // A gain that is unknown looks like the whole offset.
        if task.operators.iter().any(|operator| operator.cost < -COST_OFFSET as Cost / 2.0) {
            return Ok(Err(obstacle));
        }
        let mut potentials = Vec::new();
        // The smallest variables come first, since one such as "this item has been taken" says most about a gain.
        for variable in task.variable_ids().sorted_by_key(|&variable| task[variable].size) {
            effort.spend(10 * task.operators.len())?;
            if task.operators.iter().any(|operator| operator.cost < 0.0 && operator.writes(variable))
                && let Some(transitions) = transitions(task, variable, effort)?
                && let Some(values) = longest_paths(task, variable, &transitions, effort)?
            {
                transitions.iter().for_each(|it| reweight(&mut task.operators[it.operator], variable, it, &values));
                potentials.push((task[variable].field, settle_at_goal(task, variable, values)));
                task.relaxed = Some(obstacle.clone());
            }
        }
        Ok(if task.operators.iter().all(|operator| operator.cost >= 0.0) {
            Ok(Self(potentials))
        } else {
            Err(obstacle)
        })
    }

    /// That of a state of the task.
    pub fn of(&self, state: &[Word]) -> Cost {
        self.0.iter().map(|(field, values)| values[field.get(state) as usize]).sum()
    }
}

/// None if they are too many.
fn transitions(task: &Task, variable: VariableId, effort: &mut Effort) -> Result<Option<Vec<Transitions>>, Limit> {
    let mut room: usize = 1 << 22;
    let mut all = Vec::new();
    for (position, operator) in task.operators.iter().enumerate().filter(|(_, it)| it.writes(variable)) {
        let allowed = operator.allowed(task, variable);
        let mut pairs = Vec::new();
        for effect in operator.effects.iter().filter(|effect| effect.variable == variable) {
            for (conditions, fact) in effect.outcomes(task, operator) {
                let before = Condition::on(&conditions, variable).unwrap_or(&allowed);
                let Some(left) = room.checked_sub(before.len()) else { return Ok(None) };
                room = left;
                effort.spend(50 + 30 * before.len())?;
                pairs.extend(before.iter().map(|value| (value as usize, fact.value as usize)));
            }
            if !effect.conditions.is_empty() {
                pairs.extend(allowed.iter().map(|value| (value as usize, value as usize)));
            }
        }
        all.push(Transitions { operator: position, pairs });
    }
    Ok(Some(all))
}

/// The potential of each value. None if every operator that gains can be undone, as far as this variable tells.
fn longest_paths(
    task: &Task,
    variable: VariableId,
    all: &[Transitions],
    effort: &mut Effort,
) -> Result<Option<Vec<Cost>>, Limit> {
    let size = task[variable].size as usize;
    let mut next = vec![Vec::new(); size];
    all.iter().flat_map(|it| &it.pairs).for_each(|&(from, to)| next[from].push(StateId(to as u32)));
    let components = Components::new(size, (0..size as u32).map(StateId), |id| &next[id.index()], effort.watch())?;
    let mut component = vec![0; size];
    components.iter().zip(0..).for_each(|(members, own)| members.iter().for_each(|id| component[id.index()] = own));
    let edges = all.iter().flat_map(|Transitions { operator, pairs }| {
        let edges = pairs.iter().map(|&(from, to)| (component[from], component[to]));
        let is_irreversible = edges.clone().all(|(from, to)| from != to);
        let gain = if is_irreversible { -task.operators[*operator].cost.min(0.0) } else { 0.0 };
        edges.map(move |(from, to)| (from, to, gain))
    });
    // A component comes after all those that it leads to.
    let mut longest: Vec<Cost> = vec![0.0; size];
    for (from, to, gain) in edges.sorted_unstable_by_key(|&(from, ..)| from) {
        longest[from] = longest[from].max(gain + longest[to]);
    }
    Ok(longest.iter().any(|&gain| gain > 0.0).then(|| component.iter().map(|&own| longest[own]).collect()))
}

/// Adds to an operator's cost the potential that it is sure to use up.
fn reweight(operator: &mut Operator, variable: VariableId, transitions: &Transitions, potentials: &[Cost]) {
    let mut used = vec![Cost::INFINITY; potentials.len()];
    transitions.pairs.iter().for_each(|&(from, to)| used[from] = used[from].min(potentials[from] - potentials[to]));
    let least = used.iter().copied().filter(|it| it.is_finite()).reduce(Cost::min).unwrap_or(0.0);
    operator.cost += least;
    let table: Vec<_> = used.iter().map(|&used| if used.is_finite() { used - least } else { 0.0 }).collect();
    match operator.cost_terms.iter_mut().find(|term| term.variable == variable) {
        _ if table.iter().all(|&extra| extra == 0.0) => {}
        Some(term) => term.table = term.table.iter().zip(table).map(|(own, extra)| own + extra).collect(),
        None => operator.cost_terms.push(CostTerm { variable, table: table.into() }),
    }
}

/// Makes the goal ask for the least potential, which an operator reaches at the cost of the difference. It gives the
/// potentials above that least.
fn settle_at_goal(task: &mut Task, variable: VariableId, potentials: Vec<Cost>) -> Vec<Cost> {
    let mut goal = Operator { conditions: task.goal.conditions.clone(), ..Operator::default() };
    let allowed = goal.allowed(task, variable);
    let potential = |value: u32| potentials[value as usize];
    let Some(end) = allowed.iter().min_by(|&a, &b| potential(a).total_cmp(&potential(b))) else { return potentials };
    let ends = allowed.filter(|value| potential(value) == potential(end));
    if ends != allowed {
        task.operators.extend(allowed.iter().filter(|&value| !ends.contains(value)).map(|value| Operator {
            conditions: vec![Fact { variable, value }.into()],
            effects: vec![Effect::unconditional(variable, Assignment::Constant(end))],
            cost: potential(value) - potential(end),
            cost_terms: Vec::new(),
        }));
        goal.restrict(variable, ends);
        task.goal.conditions = goal.conditions;
        task.goal.disjunctions.retain(|either| either.iter().all(|it| Condition::on(it, variable).is_none()));
    }
    potentials.iter().map(|own| own - potential(end)).collect()
}
