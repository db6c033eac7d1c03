//! Finds the facts that can be reached if variables keep all their earlier values. Unlike the exploration before
//! grounding, this reads negative and universal conditions, and has none of the operators that mutexes rule out.

use super::facts::{FactTable, outcome};
use super::renumbering::restrict;
use crate::pddl::draft::Draft;
use crate::task::{Condition, Effect, Fact, Operator, VariableId};

pub fn remove_unreachable(draft: &mut Draft) {
    let reached = explore(draft);
    let varies = |id| reached.of(VariableId(id)).iter().filter(|&&is_reached| is_reached).count() > 1;
    let kept: Vec<_> = (0..draft.variables.len() as u32).map(varies).collect();
    let constants = draft.variables.iter().zip(&kept).filter(|(_, is_kept)| !**is_kept);
    draft.always_true.extend(constants.filter_map(|(variable, _)| variable.values[variable.start as usize]));
    restrict(draft, &kept, |fact| reached[fact]);
}

/// The conditions that are still to be met, and what follows once they are.
#[derive(Clone, Copy)]
struct Rule<'a> {
    unmet: &'a [Condition],
    consequence: Consequence<'a>,
}

#[derive(Clone, Copy)]
enum Consequence<'a> {
    Effects(&'a [Effect]),
    Fact(Fact),
}

struct Exploration<'a> {
    reached: FactTable<bool>,
    /// Each rule that is not ready waits for one condition, under each of its facts. The first of those takes it.
    waiting: Vec<Option<Rule<'a>>>,
    watchers: FactTable<Vec<usize>>,
    ready: Vec<Rule<'a>>,
}

fn explore(draft: &Draft) -> FactTable<bool> {
    let variables = &draft.variables;
    let mut exploration = Exploration {
        reached: FactTable::new(variables),
        waiting: Vec::new(),
        watchers: FactTable::new(variables),
        ready: Vec::new(),
    };
    for (variable, id) in variables.iter().zip(0..) {
        exploration.reach(Fact { variable: VariableId(id), value: variable.start });
    }
    for axiom in &draft.axioms {
        let consequence = Consequence::Fact(Fact { variable: axiom.variable, value: 1 });
        exploration.follow(Rule { unmet: &axiom.conditions, consequence });
    }
    for Operator { conditions, effects, .. } in draft.operators.iter().map(|it| &it.operator) {
        exploration.follow(Rule { unmet: conditions, consequence: Consequence::Effects(effects) });
    }
    exploration.reached
}

impl<'a> Exploration<'a> {
    /// Advances a rule, and every other that this sets free.
    fn follow(&mut self, rule: Rule<'a>) {
        self.ready.push(rule);
        while let Some(rule) = self.ready.pop() {
            match (rule.unmet.iter().position(|it| !it.facts().any(|fact| self.reached[fact])), rule.consequence) {
                (Some(first), _) => self.wait(Rule { unmet: &rule.unmet[first..], ..rule }),
                (None, Consequence::Fact(fact)) => self.reach(fact),
                (None, Consequence::Effects(effects)) => effects.iter().for_each(|effect| self.trigger(effect)),
            }
        }
    }

    fn trigger(&mut self, effect: &'a Effect) {
        match &effect.conditions[..] {
            [] => self.reach(outcome(effect)),
            unmet => self.ready.push(Rule { unmet, consequence: Consequence::Fact(outcome(effect)) }),
        }
    }

    fn wait(&mut self, rule: Rule<'a>) {
        rule.unmet[0].facts().for_each(|fact| self.watchers[fact].push(self.waiting.len()));
        self.waiting.push(Some(rule));
    }

    fn reach(&mut self, fact: Fact) {
        if !std::mem::replace(&mut self.reached[fact], true) {
            let watchers = std::mem::take(&mut self.watchers[fact]);
            self.ready.extend(watchers.into_iter().filter_map(|rule| self.waiting[rule].take()));
        }
    }
}
