//! Finds the atoms and actions that can be reached if nothing is deleted, by writing the task as a Datalog program.

use itertools::Itertools;

use super::datalog::{Rule, saturate};
use crate::limits::{Limit, Watch};
use crate::pddl::lifted::{Action, Atom, Effect, LiftedTask, PredicateId, Sign};
use crate::pddl::query::{Database, relax};

pub struct Reachable {
    pub database: Database,
    /// For each action, the relation that has the arguments of its instances.
    pub instances: Vec<PredicateId>,
}

pub fn explore(task: &LiftedTask, watch: &Watch) -> Result<Reachable, Limit> {
    let mut database = Database::initial(task);
    let instance = |action: &Action| Atom::over(database.add_relation(action.parameters.len()), &action.parameters);
    let instances = task.actions.iter().map(instance).collect_vec();
    let derived = task.rules.iter().map(|rule| Atom::over(rule.predicate, &rule.parameters)).collect_vec();
    let mut rules = Vec::new();
    for (action, instance) in task.actions.iter().zip(&instances) {
        watch.poll()?;
        add_action(task, action, instance, &mut rules);
    }
    for (rule, head) in task.rules.iter().zip(&derived) {
        let bodies = relax(task, &rule.body, Sign::Positive).into_iter();
        rules.extend(bodies.map(|body| Rule::new(vec![head], body, &rule.parameters)));
    }
    saturate(task, rules, &mut database, watch)?;
    Ok(Reachable { database, instances: instances.iter().map(|instance| instance.predicate).collect() })
}

fn add_action<'a>(task: &LiftedTask, action: &'a Action, instance: &'a Atom, rules: &mut Vec<Rule<'a>>) {
    let (plain, conditional): (Vec<_>, Vec<_>) = action.effects.iter().partition(|effect| effect.is_unconditional());
    let adds = |effect: &'a Effect| effect.atoms(Sign::Positive);
    let heads = std::iter::once(instance).chain(plain.into_iter().flat_map(adds)).collect_vec();
    for body in relax(task, &action.precondition, Sign::Positive) {
        rules.push(Rule::new(heads.clone(), body, &action.parameters));
    }
    for effect in conditional.into_iter().filter(|effect| adds(effect).next().is_some()) {
        let variables = [&action.parameters[..], &effect.variables].concat();
        for mut body in relax(task, &effect.condition, Sign::Positive) {
            body.present.push(instance);
            rules.push(Rule::new(adds(effect).collect(), body, &variables));
        }
    }
}
