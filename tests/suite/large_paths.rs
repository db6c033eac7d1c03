//! Searches large enough for the fast paths: buckets, ranked tables, deferred moves and threads change no answer.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use spacec::analysis::explore;
use spacec::search::{
    self, Action, BitField, Cost, Costs, Described, Event, Facts, ItemFields, Observer, Options, Problem, Repeats,
    State, StateVariable, Status, Successors, Ties, Word,
};
use spacec::{Halt, Kind, Limit, Value, Watch};

use crate::paths::summary;
use crate::support::solve;

#[test]
fn the_quick_loops_take_the_states_that_the_plain_loop_takes() {
    for (seed, costs, name) in iproduct!(0..12, [Costs::Whole, Costs::Real], ["bfs", "ucs", "astar", "idastar"]) {
        let mut world = World::new(seed, if seed < 6 { 11 } else { 10 }, costs);
        world.is_consistent = seed >= 6;
        world.facts.width = 1 + seed as usize % 3;
        let weight = (name == "astar" && seed == 5).then_some(1.5);
        let repeats = (name == "idastar" && seed % 2 == 1).then_some(Repeats::Parent);
        let options = Options { weight, repeats, node_limit: Some(1200), ..Options::using(name) };
        let mut traced = Taken::default();
        search::solve(&mut world.clone(), &options, &Watch::unlimited(), Some(&mut traced)).unwrap();
        solve(&mut world, &options);
        // A best-first search may begin again with other stores, and a node limit allows one more test for a goal.
        let from = world.tested.iter().rposition(|&state| state == 0).filter(|_| name != "idastar");
        let tested = &world.tested[from.unwrap_or(0)..];
        assert!(tested.starts_with(&traced.0) && tested.len() <= traced.0.len() + 1, "{seed} {options:?}");
    }
}

#[test]
fn deferring_moves_changes_nothing() {
    let (mut quick, mut plain) = (World::new(1, 24, Costs::Whole), World::new(1, 24, Costs::Whole));
    let options = Options { node_limit: Some(70_000), ..Options::using("astar") };
    let deferring = solve(&mut quick, &options);
    let storing = solve(&mut plain, &Options { repeats: Some(Repeats::Expanded), ..options });
    assert!(quick.tested == plain.tested);
    assert!(deferring.stats.stored < storing.stats.stored * 2 / 3, "{:?} {:?}", deferring.stats, storing.stats);
}

#[test]
fn listing_moves_before_their_turn_changes_nothing() {
    for (name, costs, width) in [("ucs", Costs::Whole, 2), ("ucs", Costs::Real, 3), ("astar", Costs::Real, 2)] {
        let mut quick = World::new(7, 17, costs);
        (quick.facts.width, quick.goal, quick.is_consistent) = (width, Word::MAX, true);
        let (mut plain, options) = (quick.clone(), Options { node_limit: Some(60_000), ..Options::using(name) });
        let early = solve(&mut quick, &options).stats;
        let in_turn = solve(&mut plain, &Options { repeats: Some(Repeats::Expanded), ..options }).stats;
        assert!(quick.tested == plain.tested && early.expanded == 60_000, "{name} {early:?}");
        assert_eq!(early.generated, in_turn.generated);
    }
}

#[test]
fn threads_change_nothing() {
    for (name, bits, seed) in [("bfs", 17, 0), ("bfs", 17, 3), ("idastar", 16, 2), ("idastar", 16, 3)] {
        let world = World::new(seed, bits, Costs::Constant(1.0));
        let with = |count| Options { threads: NonZeroUsize::new(count), ..Options::using(name) };
        let (alone, together) = (solve(&mut world.clone(), &with(1)), solve(&mut world.clone(), &with(3)));
        assert!(alone.status == Status::Solved && alone.stats.expanded > 30_000, "{name} {:?}", alone.stats);
        assert_eq!(summary(&alone), summary(&together));
        if name == "bfs" {
            assert_eq!(
                summary(&alone),
                summary(&solve(&mut world.clone(), &Options { ties: Some(Ties::First), ..with(1) }))
            );
        }
    }
}

#[test]
fn explore_counts_as_a_plain_queue_does() {
    for (seed, kind, threads) in [(0, Kind::Path, 1), (1, Kind::Path, 2), (2, Kind::Game, 2), (3, Kind::Reduction, 1)] {
        let mut world = World::new(seed, 15 + threads as u32 / 2, Costs::Whole);
        world.facts.kind = kind;
        let options = Options { threads: NonZeroUsize::new(threads), ..Options::default() };
        let census = explore(&mut world, &options, &Watch::unlimited()).unwrap();
        let (mut depths, mut queue) = (HashMap::from([(0, 0)]), VecDeque::from([0]));
        let (mut layers, mut moves, mut dead_ends) = (vec![0; census.layers.len()], 0, 0);
        while let Some(state) = queue.pop_front() {
            let depth = depths[&state];
            layers[depth] += 1;
            dead_ends += u64::from(state != world.goal && world.moves(state).next().is_none());
            for (next, _) in world.moves(state).filter(|_| kind == Kind::Path || state != world.goal) {
                moves += 1;
                depths.entry(next).or_insert_with(|| (queue.push_back(next), depth + 1).1);
            }
        }
        let goals = u64::from(depths.contains_key(&world.goal));
        assert_eq!((census.layers, census.moves, census.dead_ends, census.goals), (layers, moves, dead_ends, goals));
        let cut = explore(&mut world, &Options { node_limit: Some(100), ..options }, &Watch::unlimited()).unwrap();
        assert_eq!((cut.stopped, cut.expanded), (Some(Limit::Nodes), 100));
    }
}

#[test]
fn every_shape_of_state_has_a_rank_of_its_own() {
    let field = |offset, bits| BitField { offset, bits };
    let choice = |offset, bits, last| StateVariable::Choice { field: field(offset, bits), last, ordered: true };
    let variables = vec![
        choice(0, 2, 2),
        StateVariable::Permutation(ItemFields { first: field(2, 3), count: 5 }),
        StateVariable::Set(ItemFields { first: field(17, 1), count: 4 }),
        StateVariable::List { length: field(40, 2), slots: vec![vec![choice(42, 1, 1)], vec![choice(43, 1, 1)]] },
    ];
    let orders = (0..5).permutations(5).map(|order| order.iter().fold(0, |all, item| all << 3 | item));
    let states = iproduct!(orders, 0..3, 0..16, [0, 1, 5, 2, 6, 10, 14]);
    let states = states.map(|(order, choice, set, list)| choice | order << 2 | set << 17 | list << 40).collect_vec();
    assert_eq!(states.len() as f64, StateVariable::count_states(&variables));
    let mut heap =
        Heap { facts: Facts { variables, ..Facts::new(Kind::Path, 1) }, states: states.into_iter().collect() };
    let census = explore(&mut heap, &Options::default(), &Watch::unlimited()).unwrap();
    assert_eq!(census.states, heap.states.len() as u64);
}

/// Each state leads to itself, and to its two children in a binary heap of all the states.
struct Heap {
    facts: Facts,
    states: IndexSet<Word>,
}

impl Problem for Heap {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([self.states[0]].into()))
    }

    fn is_goal(&mut self, _: &[Word]) -> Result<bool, Halt> {
        Ok(false)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let at = self.states.get_index_of(&state[0]).unwrap();
        let next = [at, 2 * at + 1, 2 * at + 2].into_iter().filter_map(|next| self.states.get_index(next));
        next.for_each(|&next| out.push(1.0, &[next]));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }
}

/// The states that a trace shows to be tested for a goal.
#[derive(Default)]
struct Taken(Vec<Word>);

impl Observer for Taken {
    fn observe(&mut self, event: Event) {
        if let Event::Step(step) = event
            && let (Action::Expand | Action::Goal, Value::Int(state)) = (step.action, step.node.state.value)
        {
            self.0.push(state as Word);
        }
    }
}

/// A random graph on the numbers of some bits, made by hashing, with a heuristic that need not be admissible.
/// With an even seed it tells its variables.
#[derive(Clone)]
struct World {
    facts: Facts,
    seed: u64,
    bits: u32,
    goal: Word,
    /// Estimates then differ by no more than the cheapest move costs.
    is_consistent: bool,
    tested: Vec<Word>,
}

impl World {
    fn new(seed: u64, bits: u32, costs: Costs) -> Self {
        let variable =
            StateVariable::Choice { field: BitField { offset: 0, bits }, last: (1 << bits) - 1, ordered: false };
        let facts = Facts {
            costs,

            has_whole_measures: costs != Costs::Real,
            variables: seed.is_multiple_of(2).then_some(variable).into_iter().collect(),
            ..Facts::new(Kind::Path, 1)
        };
        Self { facts, seed, bits, goal: 1234, is_consistent: false, tested: Vec::new() }
    }

    fn draw(&self, state: Word, purpose: u64, below: u64) -> u64 {
        SplitMix64::seed_from_u64(state << 16 | self.seed << 8 | purpose).next_u64() % below
    }

    fn measure(&self, state: Word, purpose: u64, below: u64) -> Cost {
        match self.facts.costs {
            Costs::Constant(_) => 0.0,
            Costs::Whole => self.draw(state, purpose, below) as Cost,
            Costs::Real => self.draw(state, purpose, 10 * below) as Cost * 0.1,
        }
    }

    fn moves(&self, state: Word) -> impl Iterator<Item = (Word, Cost)> {
        let count = if state == 0 { 3 } else { self.draw(state, 0, 7) };
        (1..=count).map(move |index| {
            (
                self.draw(state, index, 1 << self.bits),
                self.least_cost() + self.measure(state, 10 + index, 4 + self.seed % 4 / 3 * state / 8),
            )
        })
    }

    /// Some worlds have free moves.
    fn least_cost(&self) -> Cost {
        if self.seed == 4 { 0.0 } else { 1.0 }
    }

    fn pad(&self, state: Word) -> State {
        (0..self.facts.width).map(|word| if word == 0 { state } else { 0 }).collect()
    }
}

impl Problem for World {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(self.pad(0)))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.tested.push(state[0]);
        Ok(state[0] == self.goal)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.moves(state[0]).for_each(|(next, cost)| out.push(cost, &self.pad(next)));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.measure(state[0], 20, 5).min(if self.is_consistent { 1.0 } else { Cost::MAX }))
    }

    fn has_heuristic(&mut self) -> bool {
        !matches!(self.facts.costs, Costs::Constant(_))
    }

    fn as_reducible(&mut self) -> Option<&mut dyn search::Reducible> {
        Some(self)
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

impl search::Reducible for World {
    fn reductions(&mut self, state: &[Word], out: &mut search::Reductions) -> Result<(), Halt> {
        self.moves(state[0]).for_each(|(next, cost)| out.push(cost, &self.pad(next)));
        Ok(())
    }
}
