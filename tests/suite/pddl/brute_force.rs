//! The meaning of a task, by trying every binding of every variable.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::model::{Atom, Condition, Effect, Parameter, Task};

/// The true atoms, with the static and the derived ones.
pub type State = BTreeSet<Atom>;

/// Variables with their objects, the innermost last.
type Binding<'a> = Vec<(&'a str, &'a str)>;

pub struct Transition {
    pub action: Atom,
    pub cost: u32,
    pub to: State,
}

impl Task {
    pub fn start(&self) -> State {
        self.with_derived(self.init.iter().cloned().collect())
    }

    pub fn is_goal(&self, state: &State) -> bool {
        holds(&self.goal, state, &Vec::new())
    }

    pub fn transitions(&self, state: &State) -> Vec<Transition> {
        let mut transitions = Vec::new();
        for action in &self.actions {
            for binding in
                extensions(&Vec::new(), &action.parameters).filter(|it| holds(&action.precondition, state, it))
            {
                let mut added = State::new();
                let mut kept = state.clone();
                apply(&action.effect, state, &binding, &mut added, &mut kept);
                let to = self.with_derived(&kept | &added);
                transitions.push(Transition { action: instance(&action.name, &binding), cost: action.cost, to });
            }
        }
        transitions
    }

    fn with_derived(&self, mut state: State) -> State {
        state.retain(|atom| self.rules.iter().all(|rule| rule.predicate != atom.0));
        for rules in self.rules.chunk_by(|a, b| a.predicate == b.predicate) {
            let mut size = None;
            while size.replace(state.len()) != Some(state.len()) {
                for rule in rules {
                    let met = extensions(&Vec::new(), &rule.parameters)
                        .filter(|it| holds(&rule.body, &state, it))
                        .collect_vec();
                    state.extend(met.iter().map(|binding| instance(rule.predicate, binding)));
                }
            }
        }
        state
    }
}

fn instance(name: &str, binding: &Binding) -> Atom {
    Atom(name.into(), binding.iter().map(|(_, object)| object.to_string()).collect())
}

fn extensions<'a>(outer: &Binding<'a>, variables: &'a [Parameter]) -> impl Iterator<Item = Binding<'a>> + use<'a> {
    let choices =
        variables.iter().map(|(name, (_, objects))| objects.iter().map(move |&object| (name.as_str(), object)));
    let outer = outer.clone();
    choices.multi_cartesian_product().map(move |inner| [&outer[..], &inner].concat())
}

fn ground(Atom(name, terms): &Atom, binding: &Binding) -> Atom {
    let value = |term: &String| binding.iter().rfind(|(name, _)| name == term).map_or(term.clone(), |it| it.1.into());
    Atom(name.clone(), terms.iter().map(value).collect())
}

fn holds<'a>(condition: &'a Condition, state: &State, binding: &Binding<'a>) -> bool {
    let here = |part| holds(part, state, binding);
    match condition {
        Condition::Atom(atom) if atom.0 == "=" => ground(atom, binding).1.iter().all_equal(),
        Condition::Atom(atom) => state.contains(&ground(atom, binding)),
        Condition::Not(inner) => !here(inner),
        Condition::And(parts) => parts.iter().all(here),
        Condition::Or(parts) => parts.iter().any(here),
        Condition::Imply(premise, conclusion) => !here(premise) || here(conclusion),
        Condition::Forall(variables, body) => extensions(binding, variables).all(|inner| holds(body, state, &inner)),
        Condition::Exists(variables, body) => extensions(binding, variables).any(|inner| holds(body, state, &inner)),
    }
}

fn apply<'a>(effect: &'a Effect, state: &State, binding: &Binding<'a>, added: &mut State, kept: &mut State) {
    match effect {
        Effect::Add(atom) => _ = added.insert(ground(atom, binding)),
        Effect::Delete(atom) => _ = kept.remove(&ground(atom, binding)),
        Effect::And(parts) => parts.iter().for_each(|part| apply(part, state, binding, added, kept)),
        Effect::When(condition, effect) if holds(condition, state, binding) => {
            apply(effect, state, binding, added, kept)
        }
        Effect::When(..) => {}
        Effect::Forall(variables, effect) => {
            extensions(binding, variables).for_each(|inner| apply(effect, state, &inner, added, kept));
        }
    }
}
