//! A path problem over an explicit graph, written in Rust, and seeded random ones with their true answers.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::search::{Cost, Costs, Described, Facts, Problem, Reversible, State, Successors, Word};
use spacec::{Halt, Kind, Value};

/// The states are the numbers from 0, which is the start.
#[derive(Clone, Debug)]
pub struct Graph {
    pub facts: Facts,
    pub edges: Vec<Vec<(usize, Cost)>>,
    pub goals: Vec<usize>,
    pub estimates: Vec<Cost>,
    pub has_heuristic: bool,
}

impl Graph {
    pub fn new(edges: Vec<Vec<(usize, Cost)>>, goals: Vec<usize>) -> Self {
        Self { facts: Facts::new(Kind::Path, 1), estimates: vec![0.0; edges.len()], has_heuristic: false, edges, goals }
    }

    /// Up to `most` states, with cycles, free and parallel edges, and perhaps an admissible, inconsistent heuristic.
    pub fn random(seed: u64, most: usize) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let count = dice.random_range(1..=most);
        let costs = [Costs::Constant(2.0), Costs::Whole, Costs::Real][dice.random_range(0..3)];
        let edge = |dice: &mut Xoshiro256PlusPlus| {
            let cost = match costs {
                Costs::Constant(cost) => cost,
                Costs::Whole => Cost::from(dice.random_range(0..6)),
                Costs::Real => Cost::from(dice.random_range(0..40)) * 0.1,
            };
            (dice.random_range(0..count), cost)
        };
        let edges = (0..count).map(|_| (0..dice.random_range(0..5)).map(|_| edge(&mut dice)).collect()).collect();
        let goals = (0..dice.random_range(1..3)).map(|_| count - 1 - dice.random_range(0..count.div_ceil(2))).collect();
        let mut graph = Self::new(edges, goals);
        graph.facts.costs = costs;
        graph.facts.has_whole_measures = costs != Costs::Real;
        if dice.random_bool(0.7) {
            graph.guess_estimates(&mut dice);
        }
        if dice.random_bool(0.5) {
            graph.name_states();
        }
        graph
    }

    /// Says of the graph all that is known of named states.
    pub fn name_states(&mut self) {
        self.facts.named_states = Some(self.edges.len());
    }

    /// The least cost from each state to a goal, by Bellman and Ford's algorithm.
    pub fn distances(&self) -> Vec<Cost> {
        let mut distances = vec![Cost::INFINITY; self.edges.len()];
        self.goals.iter().for_each(|&goal| distances[goal] = 0.0);
        let mut before = Vec::new();
        while before != distances {
            before.clone_from(&distances);
            for (from, edges) in self.edges.iter().enumerate() {
                edges.iter().for_each(|&(to, cost)| distances[from] = distances[from].min(cost + distances[to]));
            }
        }
        distances
    }

    fn guess_estimates(&mut self, dice: &mut Xoshiro256PlusPlus) {
        let whole = self.facts.has_whole_measures;
        let guess = |distance: Cost| match distance * [0.0, 0.3, 0.7, 1.0, 1.0][dice.random_range(0..5)] {
            guess if guess.is_nan() => 3.0,
            guess if whole => guess.floor(),
            guess => guess,
        };
        self.estimates = self.distances().into_iter().map(guess).collect();
        self.has_heuristic = true;
    }

    /// Every word holds the number, so that wider states can be tried.
    fn state(&self, number: usize) -> State {
        vec![number as Word; self.facts.width].into()
    }
}

impl Problem for Graph {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(self.state(0)))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(self.goals.contains(&(state[0] as usize)))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.edges[state[0] as usize].iter().for_each(|&(to, cost)| out.push(cost, &self.state(to)));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.estimates[state[0] as usize])
    }

    fn has_heuristic(&mut self) -> bool {
        self.has_heuristic
    }

    fn as_reversible(&mut self) -> Option<&mut dyn Reversible> {
        if self.facts.named_states.is_some() { Some(self) } else { None }
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

impl Reversible for Graph {
    fn goals(&mut self) -> Result<Vec<State>, Halt> {
        Ok(self.goals.iter().map(|&goal| self.state(goal)).collect())
    }

    fn predecessors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        for (from, edges) in self.edges.iter().enumerate() {
            let arriving = edges.iter().filter(|&&(to, _)| to == state[0] as usize);
            arriving.for_each(|&(_, cost)| out.push(cost, &self.state(from)));
        }
        Ok(())
    }
}
