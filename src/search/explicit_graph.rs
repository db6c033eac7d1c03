//! A problem's graph held whole, or as much of it as a budget allows, with the cheapest solution of each state.

use std::ops::Range;

use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::search::hypergraph::{Best, Rule, Rules, settle};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Choice, Cost, Problem, Reductions, Word};

/// Some of a problem's states, with the rules that join them.
pub struct ExplicitGraph {
    table: StateRegistry,
    /// They are in the order of their ids, and the start is the first.
    pub states: Vec<Vertex>,
    pub rules: Rules,
}

/// What is known of a state in an [`ExplicitGraph`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Vertex {
    Unvisited,
    Goal,
    /// It holds positions in [`ExplicitGraph::rules`].
    Expanded(Range<usize>),
}

/// The cheapest solution of a state within the graph.
#[derive(Clone, Copy)]
pub struct Solved {
    pub cost: Cost,
    /// Its first rule; a goal has none.
    pub rule: Option<usize>,
}

impl ExplicitGraph {
    /// Enough for every arrangement of nine things, and still walked in a moment.
    pub const MOST_STATES: usize = 400_000;
    pub const MOST_WORDS: usize = 8 << 20;

    pub fn empty(problem: &dyn Problem, watch: &Watch) -> Self {
        let table = StateRegistry::new(problem.facts().width, watch);
        Self { table, states: Vec::new(), rules: Rules::default() }
    }

    /// A graph that holds the start, if there is one.
    pub fn new(problem: &mut dyn Problem, watch: &Watch) -> Result<Self, Halt> {
        let mut graph = Self::empty(problem, watch);
        if let Some(start) = problem.start()? {
            graph.add(&start)?;
        }
        Ok(graph)
    }

    /// As [`around`](Self::around) the start, if there is one.
    pub fn around_start(problem: &mut dyn Problem, most: usize, watch: &Watch) -> Result<Self, Halt> {
        match problem.start()? {
            Some(start) => Self::around(problem, &start, most, watch),
            None => Ok(Self::empty(problem, watch)),
        }
    }

    /// The states nearest to one: at least `most`, if there are as many. A path may lead on from a goal.
    pub fn around(problem: &mut dyn Problem, first: &[Word], most: usize, watch: &Watch) -> Result<Self, Halt> {
        let mut graph = Self::empty(problem, watch);
        graph.add(first)?;
        let mut next = 0;
        while next < graph.states.len() && graph.has_room(most) {
            watch.poll()?;
            let id = StateId(next as u32);
            graph.visit(problem, id)?;
            if graph.states[next] == Vertex::Goal && problem.facts().kind == Kind::Path {
                graph.list_rules(problem, id)?;
            }
            next += 1;
        }
        Ok(graph)
    }

    /// Named states are in memory already, so all of them may be sampled.
    pub fn budget(problem: &dyn Problem) -> usize {
        if problem.facts().named_states.is_some() { usize::MAX } else { Self::MOST_STATES }
    }

    pub fn has_room(&self, most: usize) -> bool {
        let words = self.states.len() * self.state(StateId(0)).len() + self.rules.parts.len();
        most == usize::MAX || self.states.len() < most && words < Self::MOST_WORDS
    }

    /// The id of a state, which is added as unvisited if it is new.
    pub fn add(&mut self, state: &[Word]) -> Result<StateId, Limit> {
        let id = self.table.intern(state)?.id;
        self.states.resize(self.table.len(), Vertex::Unvisited);
        Ok(id)
    }

    /// Lists the rules of a state, unless it is a goal.
    pub fn visit(&mut self, problem: &mut dyn Problem, from: StateId) -> Result<(), Halt> {
        let is_goal = problem.facts().kind != Kind::Optimisation && problem.is_goal(self.state(from))?;
        self.states[from.index()] =
            if is_goal { Vertex::Goal } else { Vertex::Expanded(self.list_rules(problem, from)?) };
        Ok(())
    }

    fn list_rules(&mut self, problem: &mut dyn Problem, from: StateId) -> Result<Range<usize>, Halt> {
        let mut reductions = Reductions::new(problem.facts().width);
        reductions.append_from(problem, self.state(from))?;
        let first_rule = self.rules.list.len();
        for (index, reduction) in reductions.iter().enumerate() {
            let first_part = self.rules.parts.len();
            for part in reduction.states() {
                let id = self.add(part)?;
                self.rules.parts.push(id);
            }
            self.rules.close(from, Choice(index), reduction.cost, first_part);
        }
        Ok(first_rule..self.rules.list.len())
    }

    /// Whether every state in it has been visited.
    pub fn is_whole(&self) -> bool {
        !self.states.contains(&Vertex::Unvisited)
    }

    pub fn ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.states.len() as u32).map(StateId)
    }

    pub fn state(&self, id: StateId) -> &[Word] {
        self.table.get(id)
    }

    pub fn parts(&self, rule: &Rule) -> &[StateId] {
        self.rules.parts_of(rule)
    }

    /// The costs are the true ones if the graph is whole, and never lower.
    pub fn solve(&self, watch: &Watch) -> Result<Vec<Option<Solved>>, Limit> {
        let leaf = |vertex: &Vertex| if *vertex == Vertex::Goal { Best::TERMINAL } else { Best::NONE };
        let mut best: Vec<_> = self.states.iter().map(leaf).collect();
        settle(&self.rules, &mut best, watch)?;
        let solved = |(best, vertex): (Best, &Vertex)| {
            let rule = match (vertex, best.rule) {
                (Vertex::Expanded(rules), Some(Choice(choice))) => Some(rules.start + choice),
                _ => None,
            };
            best.exists().then_some(Solved { cost: best.cost, rule })
        };
        Ok(best.into_iter().zip(&self.states).map(solved).collect())
    }
}
