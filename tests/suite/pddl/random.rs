//! Random tasks with every feature, against brute force.

use indexmap::IndexSet;
use itertools::Itertools;
use pathfinding::prelude::dijkstra;
use rand::seq::IndexedRandom;
use spacec::search::{Choice, Successors};
use spacec::{Model, Watch};

use super::brute_force::State;
use super::generate::Generator;
use super::model::{Atom, Condition, STATICS, Task};
use super::{cost_of, load, verified_cost};
use crate::support::rounds;

const MOST_STATES: usize = 120;

/// The whole state space. The start is the first state.
struct Space {
    states: IndexSet<State>,
    /// For each state, its actions with their costs and the states that they lead to.
    moves: Vec<Vec<(String, u32, usize)>>,
}

#[test]
fn random_tasks_mean_what_brute_force_says() {
    let mut costs = Vec::new();
    for seed in 0..rounds(250) as u64 {
        let mut generator = Generator::new(seed);
        let mut task = generator.task();
        let Some(space) = Space::of(&task) else { continue };
        for goal in [task.goal.clone(), distant_goal(&space, &mut generator), distant_goal(&space, &mut generator)] {
            task.goal = goal;
            let model = load(&task.to_string()).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{task}"));
            let cheapest = space.cheapest(&task);
            for strategy in ["ucs", "auto"] {
                let outcome = model.solve(strategy).unwrap();
                assert_eq!(cost_of(&outcome), cheapest, "seed {seed}, {strategy}:\n{task}");
                assert_eq!(verified_cost(&model, &outcome.plan()), cheapest, "seed {seed}, {strategy}:\n{task}");
            }
            if cheapest.is_some() {
                space.assert_simulates(&model, &task, seed);
            }
            let (plan, cost) = space.random_plan(&task, &mut generator);
            assert_eq!(verified_cost(&model, &plan), cost, "seed {seed}:\n{task}\n{plan}");
            costs.push(cheapest);
        }
    }
    let share = |test: fn(&Option<f64>) -> bool| costs.iter().copied().filter(test).count() as f64 / costs.len() as f64;
    assert!(
        costs.len() > 400 && share(Option::is_none) > 0.05 && share(|&cost| cost > Some(2.0)) > 0.1,
        "too few are hard"
    );
}

/// How one of the furthest states differs from the start, with some random condition that holds there.
fn distant_goal(space: &Space, generator: &mut Generator) -> Condition {
    let far = &space.states
        [*(space.states.len() / 2..space.states.len()).collect_vec().choose(&mut generator.random).unwrap()];
    let literal = |atom: &Atom| match far.contains(atom) {
        true => Condition::Atom(atom.clone()),
        false => Condition::Not(Box::new(Condition::Atom(atom.clone()))),
    };
    let mut parts = far.symmetric_difference(&space.states[0]).map(literal).collect_vec();
    let extra = Task { rules: Vec::new(), actions: Vec::new(), init: Vec::new(), goal: generator.condition(3, true) };
    parts.push(if extra.is_goal(far) { extra.goal } else { Condition::Not(Box::new(extra.goal)) });
    Condition::And(parts)
}

impl Space {
    /// None if it is too large.
    fn of(task: &Task) -> Option<Self> {
        let mut space = Self { states: IndexSet::from([task.start()]), moves: Vec::new() };
        while let Some(state) = space.states.get_index(space.moves.len()) {
            let transitions = task.transitions(state).into_iter();
            space.moves.push(
                transitions.map(|it| (it.action.to_string(), it.cost, space.states.insert_full(it.to).0)).collect(),
            );
            if space.states.len() > MOST_STATES {
                return None;
            }
        }
        Some(space)
    }

    fn cheapest(&self, task: &Task) -> Option<f64> {
        let moves = |&from: &usize| self.moves[from].iter().map(|&(_, cost, to)| (to, cost));
        dijkstra(&0, moves, |&state| task.is_goal(&self.states[state])).map(|(_, cost)| cost.into())
    }

    /// Every move of the model is an action that applies, at its cost, and the states that they lead to agree.
    fn assert_simulates(&self, model: &Model, task: &Task, seed: u64) {
        let mut problem = model.problem(None, &Watch::unlimited()).unwrap();
        let mut pairs = IndexSet::from([(problem.start().unwrap().unwrap(), 0)]);
        for next in 0.. {
            let Some((packed, state)) = pairs.get_index(next).cloned() else { break };
            assert_eq!(problem.is_goal(&packed).unwrap(), task.is_goal(&self.states[state]), "seed {seed}:\n{task}");
            let fluents = self.states[state].iter().filter(|atom| STATICS.iter().all(|it| it.0 != atom.0));
            let true_atoms = fluents.map(Atom::to_string).collect_vec();
            let shown = problem.describe(&packed).unwrap().value;
            assert!(
                shown.parts().iter().all(|atom| true_atoms.contains(&atom.to_string())),
                "seed {seed}: {shown}\n{task}"
            );
            let mut successors = Successors::new(packed.len());
            problem.successors(&packed, &mut successors).unwrap();
            for (choice, successor) in successors.iter().enumerate() {
                let label = problem.describe_move(&packed, Choice(choice)).unwrap().label.unwrap();
                let real = self.moves[state]
                    .iter()
                    .find(|(action, cost, _)| *action == label && f64::from(*cost) == successor.cost);
                pairs
                    .insert((successor.state.into(), real.unwrap_or_else(|| panic!("seed {seed}: {label}\n{task}")).2));
            }
        }
    }

    /// A few steps, of which some may not apply, with their cost if they are a plan.
    fn random_plan(&self, task: &Task, generator: &mut Generator) -> (String, Option<f64>) {
        let mut plan = String::new();
        let mut state = 0;
        let mut total = 0;
        for _ in 0..8 {
            let source = *[state, state, state, state, self.states.len() - 1].choose(&mut generator.random).unwrap();
            let Some((action, ..)) = self.moves[source].choose(&mut generator.random) else { break };
            plan += action;
            let Some(&(_, cost, to)) = self.moves[state].iter().find(|it| it.0 == *action) else { return (plan, None) };
            state = to;
            total += cost;
            if task.is_goal(&self.states[state]) {
                break;
            }
        }
        (plan, task.is_goal(&self.states[state]).then_some(total.into()))
    }
}
