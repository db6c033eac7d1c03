//! Random tasks, each with only some of the features that a task can have, since many methods need a plain one.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Graph;
use super::reference::{Reference, state_of};
use crate::diagnostic::Diagnostic;
use crate::search::Word;
use crate::search::derived::Rng;
use crate::task::*;

const COSTS: [&[f64]; 8] = [
    &[1.0],
    &[1.0],
    &[1.0],
    &[0.3],
    &[0.0, 1.0, 2.0, 7.0],
    &[0.0, 0.1, 0.75, 1.0, 2.5],
    &[1.0, 300.0, 70_000.0, 3e9],
    &[0.0, 1e-300, 1e250],
];

struct Maker<'a> {
    rng: &'a mut Rng,
    task: Task,
    basic: usize,
}

pub fn random(rng: &mut Rng) -> Reference {
    let [has_twins, has_maps, has_conditional_effects, has_axioms, has_disjunctions, is_relaxed, has_cost_terms] =
        [0.35, 0.35, 0.2, 0.2, 0.25, 0.15, 0.2].map(|chance| rng.random_bool(chance));
    let basic = if has_twins { rng.random_range(2..4) } else { rng.random_range(2..7) };
    let (variables, start, goal, operators, axioms) = Default::default();
    let task = Task { variables, width: 2, start, goal, operators, axioms, ..Task::default() };
    let mut maker = Maker { rng, task, basic };
    for _ in 0..basic {
        let size = maker.rng.random_range(2..5);
        maker.add_variable(size, Role::Basic);
    }
    if has_axioms && !has_twins {
        maker.add_axioms();
    }
    let costs = COSTS.choose(maker.rng).unwrap();
    for _ in 0..maker.rng.random_range(2 * basic..5 * basic) {
        maker.add_operator(costs, has_maps, has_conditional_effects);
    }
    if has_cost_terms {
        maker.add_cost_terms(costs);
    }
    let mut values = maker.task.variables.iter().map(|it| maker.rng.random_range(0..it.size)).collect_vec();
    maker.task.start = state_of(&maker.task, values.clone());
    maker.add_goal(has_disjunctions);
    if has_twins {
        maker.add_twins();
        values.extend_from_within(1..);
        maker.task.start = state_of(&maker.task, values);
    }
    let mut reference = Reference::new(maker.task);
    if is_relaxed {
        relax(&mut reference.told, rng);
    }
    reference
}

impl Maker<'_> {
    /// The variables are spread over both words.
    fn add_variable(&mut self, size: u32, role: Role) {
        let position = self.task.variables.len();
        let field = BitField { offset: position % 3 / 2 * 64 + 2 * position, bits: (size - 1).ilog2() + 1 };
        self.task.variables.push(Variable { field, size, role, item: None });
    }

    /// Two layers of two variables, which may depend on each other in a cycle.
    fn add_axioms(&mut self) {
        for layer in 0..2 {
            let lower = self.task.variables.len();
            (0..2).for_each(|_| self.add_variable(2, Role::Derived { layer }));
            for _ in 0..4 {
                let [variable, other] = [(); 2].map(|()| VariableId((lower + self.rng.random_range(0..2)) as u32));
                let mut conditions = self.conjunction(1, lower);
                conditions.extend(self.rng.random_bool(0.3).then(|| Fact { variable: other, value: 1 }.into()));
                self.task.axioms.push(Axiom { conditions, variable });
            }
        }
    }

    fn add_operator(&mut self, costs: &[f64], has_maps: bool, has_conditional_effects: bool) {
        let mut conditions = self.conjunction(0, self.task.variables.len());
        let mut effects = Vec::new();
        for variable in self.variables(1, self.basic) {
            let assignment = if has_maps && self.rng.random_bool(0.6) {
                self.map(variable)
            } else {
                if self.rng.random_bool(0.7) && conditions.iter().all(|it| it.variable != variable) {
                    conditions.push(self.fact(variable).into());
                }
                Assignment::Constant(self.fact(variable).value)
            };
            effects.push(Effect::unconditional(variable, assignment));
        }
        for variable in self.variables(0, self.basic).into_iter().filter(|_| has_conditional_effects) {
            let conditions = self.conjunction(1, self.task.variables.len());
            effects.push(Effect { conditions, variable, assignment: Assignment::Constant(self.fact(variable).value) });
        }
        conditions.sort();
        self.task.operators.push(Operator {
            conditions,
            effects,
            cost: *costs.choose(self.rng).unwrap(),
            cost_terms: Vec::new(),
        });
    }

    fn add_cost_terms(&mut self, costs: &[f64]) {
        for position in 0..self.task.operators.len() {
            for variable in self.variables(0, self.basic) {
                let entries =
                    (0..self.task[variable].size).map(|_| costs.choose(self.rng).filter(|_| self.rng.random()));
                let table = entries.map(|entry| entry.copied().unwrap_or(0.0)).collect();
                self.task.operators[position].cost_terms.push(CostTerm { variable, table });
            }
        }
    }

    fn map(&mut self, variable: VariableId) -> Assignment {
        let source = if self.rng.random() { variable } else { self.variables(1, self.basic)[0] };
        let mut table = (0..self.task[source].size).map(|value| value % self.task[variable].size).collect_vec();
        table.shuffle(self.rng);
        Assignment::Map { source, table: table.into() }
    }

    /// Mostly one that holds in some of the furthest states.
    fn add_goal(&mut self, has_disjunctions: bool) {
        let states = Graph::of(&mut Reference::new(self.task.clone()), 300).states;
        let far = states.iter().rev().take(4).collect_vec();
        self.task.goal.conditions = self.part_of(far[0], if has_disjunctions { 0.2 } else { 0.8 });
        if self.rng.random_bool(0.1) {
            self.task.goal.conditions = self.conjunction(2, self.task.variables.len());
        }
        for _ in 0..usize::from(has_disjunctions) * self.rng.random_range(1..3) {
            let ways = far.iter().map(|state| self.part_of(state, 0.7)).collect();
            self.task.goal.disjunctions.push(ways);
        }
    }

    /// Makes an interchangeable copy of all the variables but the first, with their operators and goals.
    fn add_twins(&mut self) {
        (1..self.basic).for_each(|original| self.add_variable(self.task.variables[original].size, Role::Basic));
        let twin = |it: VariableId| VariableId(if it.0 == 0 { 0 } else { it.0 + self.basic as u32 - 1 });
        let twins = |all: &Conjunction| {
            all.iter().map(|it| Condition { variable: twin(it.variable), ..it.clone() }).collect_vec()
        };
        let Task { operators, goal, .. } = &mut self.task;
        for mut operator in operators.clone() {
            operator.conditions = twins(&operator.conditions);
            operator.cost_terms.iter_mut().for_each(|term| term.variable = twin(term.variable));
            for effect in &mut operator.effects {
                effect.conditions = twins(&effect.conditions);
                effect.variable = twin(effect.variable);
                if let Assignment::Map { source, .. } = &mut effect.assignment {
                    *source = twin(*source);
                }
            }
            operators.push(operator);
        }
        goal.conditions.extend(twins(&goal.conditions).into_iter().filter(|it| it.variable.0 > 0));
        goal.disjunctions.extend(goal.disjunctions.clone().iter().map(|ways| ways.iter().map(twins).collect()));
    }

    fn part_of(&mut self, state: &[Word], share: f64) -> Conjunction {
        let chosen = self.task.variable_ids().filter(|_| self.rng.random_bool(share));
        chosen.map(|variable| Fact { variable, value: self.task.value(state, variable) }.into()).collect()
    }

    fn conjunction(&mut self, least: usize, among: usize) -> Conjunction {
        let variables = self.variables(least, among);
        let condition = |variable| {
            let count = self.rng.random_range(1..4);
            Condition { variable, values: (0..count).map(|_| self.fact(variable).value).sorted().collect() }
        };
        variables.into_iter().map(condition).collect()
    }

    /// At most two of the first few, in ascending order.
    fn variables(&mut self, least: usize, among: usize) -> Vec<VariableId> {
        let count = self.rng.random_range(least..3);
        (0..count).map(|_| VariableId(self.rng.random_range(0..among as u32))).sorted().dedup().collect()
    }

    fn fact(&mut self, variable: VariableId) -> Fact {
        Fact { variable, value: self.rng.random_range(0..self.task[variable].size) }
    }
}

fn relax(task: &mut Task, rng: &mut Rng) {
    task.relaxed = Some(Diagnostic::warning("not-derivable", "it has been relaxed at random"));
    task.goal.conditions.retain(|_| rng.random_bool(0.9));
    for operator in &mut task.operators {
        operator.conditions.retain(|_| rng.random_bool(0.9));
        operator.cost *= if rng.random_bool(0.1) { 0.5 } else { 1.0 };
        if rng.random_bool(0.1) {
            operator.effects[0].assignment = Assignment::Unknown;
        }
    }
}
