//! The states that a problem can reach, with their true costs to a goal.

use indexmap::IndexSet;

use crate::search::{Cost, Problem, State, Successors, Word, is_cheaper};

pub struct Graph {
    /// In breadth-first order.
    pub states: IndexSet<State>,
    /// For each state that was expanded; None where its rules raise an error.
    pub moves: Vec<Option<Vec<(usize, Cost)>>>,
    /// The same for its goal test.
    pub is_goal: Vec<Option<bool>>,
    /// Whether every state was expanded, with no error.
    pub is_complete: bool,
    /// They are true only if it is complete.
    pub distances: Vec<Cost>,
}

impl Graph {
    pub fn of(problem: &mut dyn Problem, most_states: usize) -> Self {
        let mut states = IndexSet::from([problem.start().unwrap().unwrap()]);
        let mut moves = Vec::new();
        let mut is_goal = Vec::new();
        while let Some(state) = states.get_index(moves.len()).filter(|_| moves.len() < most_states).cloned() {
            // A state that keeps growing could soon take any amount of work.
            if most_states < 100 && problem.describe(&state).is_ok_and(|it| it.value.to_string().len() > 1000) {
                break;
            }
            let mut successors = Successors::new(state.len());
            let listed = problem.successors(&state, &mut successors).ok();
            moves.push(
                listed.map(|()| successors.iter().map(|it| (states.insert_full(it.state.into()).0, it.cost)).collect()),
            );
            is_goal.push(problem.is_goal(&state).ok());
        }
        let is_complete = moves.iter().flatten().count().min(is_goal.iter().flatten().count()) == states.len();
        let mut graph = Self { states, moves, is_goal, is_complete, distances: Vec::new() };
        graph.find_distances();
        graph
    }

    /// The algorithm of Bellman and Ford.
    fn find_distances(&mut self) {
        let initial = |state| if self.is_goal.get(state) == Some(&Some(true)) { 0.0 } else { Cost::INFINITY };
        self.distances = (0..self.states.len()).map(initial).collect();
        loop {
            let before = self.distances.clone();
            for (from, moves) in self.moves.iter().enumerate().rev() {
                for &(to, cost) in moves.iter().flatten() {
                    self.distances[from] = self.distances[from].min(cost + self.distances[to]);
                }
            }
            if self.distances == before {
                return;
            }
        }
    }

    pub fn start(&self) -> &[Word] {
        &self.states[0]
    }

    /// The states from which a goal can be reached, each with the cost of that.
    pub fn alive(&self) -> impl Iterator<Item = (&[Word], Cost)> {
        self.states
            .iter()
            .map(|state| &**state)
            .zip(self.distances.iter().copied())
            .filter(|(_, cost)| cost.is_finite())
    }

    /// Infinity stands for no path.
    #[track_caller]
    pub fn assert_least(&self, cost: Cost) {
        let least = self.distances[0];
        assert!(!is_cheaper(cost, least) && !is_cheaper(least, cost), "the least cost is {least}, not {cost}");
    }
}
