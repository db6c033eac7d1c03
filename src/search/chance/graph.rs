//! The states of a problem with chance, with their moves and outcomes: a Markov decision process or, with two players, a
//! stochastic game.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Limit};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Choice, Cost, Lotteries, Player, Position, Problem, Run, Word};

pub struct DecisionGraph {
    /// Where the players simply alternate, a word for the player follows each state.
    registry: StateRegistry,
    width: usize,
    alternates: bool,
    pub is_game: bool,
    nodes: Vec<Node>,
    /// Where the outcomes of each action begin, and where those of the last end.
    bounds: Vec<u32>,
    /// A game's moves cost nothing, so it has none.
    costs: Vec<Cost>,
    targets: Vec<StateId>,
    chances: Vec<f64>,
    lotteries: Lotteries,
    key: Vec<Word>,
}

#[derive(Clone)]
struct Node {
    actions: Range<u32>,
    /// What it is worth if it has no actions: a payoff, 0 at a goal, infinity at a dead end, or a guess.
    value: Cost,
    /// Whoever seeks the least cost is Min.
    player: Player,
    is_expanded: bool,
}

/// A move from some state.
#[derive(Clone, Copy)]
pub struct Action(u32);

impl DecisionGraph {
    pub const START: StateId = StateId(0);

    /// A graph of only the position at which the run begins.
    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let Position { state, player } = Position::first(run)?;
        let alternates = run.problem.as_game().map(|game| game.to_move(&state)).transpose()? == Some(None);
        let mut graph = Self {
            registry: StateRegistry::new(state.len() + usize::from(alternates), run.watch),
            width: state.len(),
            alternates,
            is_game: run.problem.facts().kind == Kind::Game,
            nodes: Vec::new(),
            bounds: vec![0],
            costs: Vec::new(),
            targets: Vec::new(),
            chances: Vec::new(),
            lotteries: Lotteries::new(state.len()),
            key: Vec::new(),
        };
        graph.add(&state, player).map(|_| graph).map_err(Halt::from)
    }

    /// Expands the oldest states until there are `most`, and says whether that was all of them.
    pub fn explore(&mut self, run: &mut Run, most: usize) -> Result<bool, Halt> {
        for id in (0..).map(StateId) {
            if id.index() >= self.len().min(most) || self.len() > most {
                return Ok(id.index() == self.len());
            }
            self.expand(run, id)?;
        }
        unreachable!("the ids have no end")
    }

    /// Lists the moves of a state, unless that has been done.
    pub fn expand(&mut self, run: &mut Run, id: StateId) -> Result<(), Halt> {
        if self.is_expanded(id) {
            return Ok(());
        }
        let first = self.bounds.len() as u32 - 1;
        let player = self.player_at(run.problem, id)?;
        let is_goal = run.problem.is_goal(self.state(id))?;
        if !is_goal {
            run.count_expansion()?;
            let mut lotteries = std::mem::replace(&mut self.lotteries, Lotteries::new(0));
            lotteries.list(run.problem, self.state(id))?;
            run.stats.generated += self.add_actions(&lotteries, player.other())? as u64;
            self.lotteries = lotteries;
        }
        let actions = first..self.bounds.len() as u32 - 1;
        let value = match run.problem.as_game().filter(|_| actions.is_empty()) {
            Some(game) => finite(game.payoff(self.state(id), player)?)?,
            None if is_goal => 0.0,
            None => Cost::INFINITY,
        };
        self.nodes[id.index()] = Node { actions, value, player, is_expanded: true };
        run.stats.stored = run.stats.stored.max(self.len() as u64);
        Ok(())
    }

    fn player_at(&self, problem: &mut dyn Problem, id: StateId) -> Result<Player, Halt> {
        let Some(game) = problem.as_game() else { return Ok(Player::Min) };
        Ok(game.to_move(self.state(id))?.unwrap_or(self.player(id)))
    }

    /// Gives the number of outcomes. Their chances are scaled, since an excess that is mere rounding grows in a cycle.
    fn add_actions(&mut self, lotteries: &Lotteries, next: Player) -> Result<usize, Limit> {
        let before = self.targets.len();
        if self.registry.is_large() && !self.alternates {
            lotteries.iter().flat_map(|it| it.outcomes()).for_each(|(_, state)| self.registry.prefetch(state));
        }
        for lottery in lotteries.iter() {
            let total: f64 = lottery.outcomes().map(|(chance, _)| chance).sum();
            for (chance, state) in lottery.outcomes() {
                let target = self.add(state, next)?;
                self.targets.push(target);
                self.chances.push(chance / total);
            }
            self.bounds.push(self.targets.len().try_into().map_err(|_| Limit::Memory)?);
            self.costs.extend((!self.is_game).then_some(lottery.cost()));
        }
        Ok(self.targets.len() - before)
    }

    #[inline]
    fn add(&mut self, state: &[Word], player: Player) -> Result<StateId, Limit> {
        if self.alternates {
            self.key.clear();
            self.key.extend(state.iter().chain(&[player as Word]));
        }
        let interned = self.registry.intern(if self.alternates { &self.key } else { state })?;
        if interned.is_new {
            self.nodes.push(Node { actions: 0..0, value: Cost::INFINITY, player, is_expanded: false });
        }
        Ok(interned.id)
    }

    /// Lets a state that has not been expanded stand for an estimate. Until then it counts as a dead end.
    pub fn guess(&mut self, id: StateId, value: Cost) {
        if !self.is_expanded(id) {
            self.nodes[id.index()].value = value;
        }
    }

    /// Leaves a state only one of its moves.
    pub fn commit(&mut self, id: StateId, choice: Choice) {
        let Action(only) = self.action(id, choice);
        self.nodes[id.index()].actions = only..only + 1;
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.len() as u32).map(StateId)
    }

    pub fn state(&self, id: StateId) -> &[Word] {
        &self.registry.get(id)[..self.width]
    }

    pub fn is_expanded(&self, id: StateId) -> bool {
        self.nodes[id.index()].is_expanded
    }

    pub fn player(&self, id: StateId) -> Player {
        self.nodes[id.index()].player
    }

    /// The value of a state that has no moves in the graph.
    pub fn leaf_value(&self, id: StateId) -> Option<Cost> {
        let Node { actions, value, .. } = &self.nodes[id.index()];
        actions.is_empty().then_some(*value)
    }

    pub fn actions(&self, id: StateId) -> impl ExactSizeIterator<Item = Action> + use<> {
        self.nodes[id.index()].actions.clone().map(Action)
    }

    pub fn action(&self, id: StateId, Choice(position): Choice) -> Action {
        Action(self.nodes[id.index()].actions.start + position as u32)
    }

    pub fn cost(&self, Action(action): Action) -> Cost {
        self.costs.get(action as usize).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn outcomes(&self, Action(action): Action) -> impl Iterator<Item = (f64, StateId)> + Clone {
        let span = self.span(action..action + 1);
        self.chances[span.clone()].iter().copied().zip(self.targets[span].iter().copied())
    }

    /// The cost of an action, and then the mean value of its outcomes.
    pub fn expectation(&self, action: Action, value: impl Fn(StateId) -> Cost) -> Cost {
        self.cost(action) + self.outcomes(action).map(|(chance, to)| chance * value(to)).sum::<Cost>()
    }

    /// The outcomes of all the moves of a state.
    #[inline]
    pub fn successors(&self, id: StateId) -> &[StateId] {
        &self.targets[self.span(self.nodes[id.index()].actions.clone())]
    }

    #[inline]
    fn span(&self, actions: Range<u32>) -> Range<usize> {
        self.bounds[actions.start as usize] as usize..self.bounds[actions.end as usize] as usize
    }
}

/// Refuses a payoff or an estimate of which no mean can be taken.
pub fn finite(value: Cost) -> Result<Cost, Halt> {
    let error = || Diagnostic::error("bad-payoff", "a position is worth infinity, so there is no expected value");
    if value.is_finite() { Ok(value) } else { Err(error().help("under chance, give a win a finite payoff").into()) }
}
