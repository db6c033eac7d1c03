//! A problem's graph held whole, or as much of it as a budget allows, with the cheapest solution of each state.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Choice, Cost, Problem, Reductions, Word};

/// Some of a problem's states, with the rules that join them.
pub struct ExplicitGraph {
    table: StateRegistry,
    /// In the order of their ids; the start is the first.
    pub states: Vec<Vertex>,
    pub rules: Vec<Hyperedge>,
    parts: Vec<StateId>,
}

/// What is known of a state in a [`ExplicitGraph`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Vertex {
    Unvisited,
    Goal,
    /// Positions in [`ExplicitGraph::rules`].
    Expanded(Range<usize>),
}

pub struct Hyperedge {
    pub from: StateId,
    pub choice: Choice,
    pub cost: Cost,
    parts: Range<usize>,
}

/// The cheapest solution of a state within the sample.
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
        Self { table, states: Vec::new(), rules: Vec::new(), parts: Vec::new() }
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
        let mut sample = Self::empty(problem, watch);
        sample.add(first)?;
        let mut next = 0;
        while next < sample.states.len() && sample.has_room(most) {
            watch.poll()?;
            let id = StateId(next as u32);
            sample.visit(problem, id)?;
            if sample.states[next] == Vertex::Goal && problem.facts().kind == Kind::Path {
                sample.list_rules(problem, id)?;
            }
            next += 1;
        }
        Ok(sample)
    }

    /// Named states are in memory already, so all of them may be sampled.
    pub fn budget(problem: &dyn Problem) -> usize {
        if problem.facts().named_states.is_some() { usize::MAX } else { Self::MOST_STATES }
    }

    pub fn has_room(&self, most: usize) -> bool {
        let words = self.states.len() * self.state(StateId(0)).len() + self.parts.len();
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
        let first_rule = self.rules.len();
        for (index, reduction) in reductions.iter().enumerate() {
            let first_part = self.parts.len();
            for part in reduction.states() {
                let id = self.add(part)?;
                self.parts.push(id);
            }
            let parts = first_part..self.parts.len();
            self.rules.push(Hyperedge { from, choice: Choice(index), cost: reduction.cost, parts });
        }
        Ok(first_rule..self.rules.len())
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

    pub fn parts(&self, rule: &Hyperedge) -> &[StateId] {
        &self.parts[rule.parts.clone()]
    }

    /// Knuth's algorithm from the goals up. The costs are the true ones if the sample is whole, and never lower.
    pub fn solve(&self, watch: &Watch) -> Result<Vec<Option<Solved>>, Limit> {
        let mut needed_by = vec![Vec::new(); self.states.len()];
        for (index, rule) in self.rules.iter().enumerate() {
            watch.poll()?;
            self.parts(rule).iter().for_each(|part| needed_by[part.index()].push(index));
        }
        let mut waiting: Vec<(usize, Cost)> = self.rules.iter().map(|rule| (rule.parts.len(), rule.cost)).collect();
        // Costs are never negative, so their bits are in the same order as they are.
        let offer = |cost: Cost, state: StateId, rule| Reverse(((cost + 0.0).to_bits(), state.index(), rule));
        let goals = self.ids().filter(|id| self.states[id.index()] == Vertex::Goal).map(|id| offer(0.0, id, None));
        let outright = self.rules.iter().enumerate().filter(|(_, rule)| rule.parts.is_empty());
        let mut offers: BinaryHeap<_> =
            goals.chain(outright.map(|(index, rule)| offer(rule.cost, rule.from, Some(index)))).collect();
        let mut solved = vec![None; self.states.len()];
        while let Some(Reverse((bits, state, rule))) = offers.pop() {
            watch.poll()?;
            let cost = Cost::from_bits(bits);
            solved[state].get_or_insert(Solved { cost, rule });
            for index in std::mem::take(&mut needed_by[state]) {
                let (unsolved, sum) = &mut waiting[index];
                (*unsolved, *sum) = (*unsolved - 1, *sum + cost);
                if *unsolved == 0 && solved[self.rules[index].from.index()].is_none() {
                    offers.push(offer(*sum, self.rules[index].from, Some(index)));
                }
            }
        }
        Ok(solved)
    }
}
