//! The bounds of one strongly connected component, whose successors have theirs.
//!
//! Sweeps alone leave a gap where play can circle for ever. So the bounds of an end component, which the best moves
//! never leave, are also deflated to those of its exits (Kelmendi, Krämer, Křetínský and Weininger, 2018).

use std::ops::Range;

use super::DecisionGraph;
use crate::limits::{Limit, Watch};
use crate::search::store::StateId;
use crate::search::strong_components::Components;
use crate::search::{Choice, Cost, Player};

#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub low: Cost,
    pub high: Cost,
}

/// A copy of some states, numbered from 0, so that a sweep stays in the cache.
#[derive(Default)]
pub struct Component {
    pub bounds: Vec<Bounds>,
    pub choices: Vec<Option<Choice>>,
    pub(super) states: Vec<(Player, Range<usize>)>,
    pub(super) actions: Vec<Action>,
    outcomes: Vec<(f64, usize)>,
    /// What endless play is worth: 0 in a game, and infinity on the way to a goal.
    pub(super) endless: Cost,
    /// A change in a smaller value than this is measured against this.
    negligible: Cost,
    /// For each state of the graph, its number here.
    numbers: Vec<u32>,
}

/// A move that may lead back to its own state is repeated until it does not.
pub(super) struct Action {
    /// Its cost, with what the outcomes outside the component add.
    pub base: Bounds,
    /// The chance of those outcomes.
    pub escape: f64,
    /// The others.
    outcomes: Range<usize>,
}

const OUTSIDE: u32 = u32::MAX;

impl Bounds {
    pub const OPEN: Self = Self { low: Cost::NEG_INFINITY, high: Cost::INFINITY };

    pub fn only(value: Cost) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_within(self, part: Cost) -> bool {
        self.low == self.high || self.high - self.low <= part * self.low.abs().min(self.high.abs())
    }

    #[inline(always)]
    fn plus(self, share: f64, other: Self) -> Self {
        Self { low: self.low + share * other.low, high: self.high + share * other.high }
    }
}

impl Component {
    pub fn new(graph: &DecisionGraph, scale: Cost) -> Self {
        let endless = if graph.is_game { 0.0 } else { Cost::INFINITY };
        Self { endless, negligible: 1e-30 * scale.max(1.0), numbers: vec![OUTSIDE; graph.len()], ..Self::default() }
    }

    pub fn load(
        &mut self,
        graph: &DecisionGraph,
        members: &[StateId],
        all: &[Bounds],
        watch: &Watch,
    ) -> Result<(), Limit> {
        self.states.clear();
        self.actions.clear();
        self.outcomes.clear();
        members.iter().zip(0..).for_each(|(state, number)| self.numbers[state.index()] = number);
        for &state in members {
            watch.poll()?;
            let first = self.actions.len();
            graph.actions(state).for_each(|action| self.add(graph.cost(action), state, graph.outcomes(action), all));
            self.states.push((graph.player(state), first..self.actions.len()));
        }
        members.iter().for_each(|state| self.numbers[state.index()] = OUTSIDE);
        self.bounds.clear();
        self.bounds.extend(members.iter().map(|state| all[state.index()]));
        if self.bounds[0] == Bounds::OPEN { self.enclose(watch) } else { Ok(()) }
    }

    #[inline]
    fn add(
        &mut self,
        cost: Cost,
        from: StateId,
        outcomes: impl Iterator<Item = (f64, StateId)> + Clone,
        all: &[Bounds],
    ) {
        let first = self.outcomes.len();
        let leaving: f64 = outcomes.clone().filter(|&(_, to)| to != from).map(|(chance, _)| chance).sum();
        let base = Bounds::only(if leaving > 0.0 { cost / leaving } else { self.endless });
        let mut action = Action { base, escape: if leaving > 0.0 { 0.0 } else { 1.0 }, outcomes: first..first };
        for (chance, to) in outcomes.filter(|&(_, to)| to != from).map(|(chance, to)| (chance / leaving, to)) {
            match self.numbers[to.index()] {
                OUTSIDE => {
                    (action.base, action.escape) = (action.base.plus(chance, all[to.index()]), action.escape + chance)
                }
                number => self.outcomes.push((chance, number as usize)),
            }
        }
        self.actions.push(Action { outcomes: first..self.outcomes.len(), ..action });
    }

    /// Makes a sweep, and says whether the bounds have come to rest.
    pub fn improve(&mut self, sweep: u64, tolerance: Cost, watch: &Watch) -> Result<bool, Limit> {
        const SWEEPS_BETWEEN_DEFLATIONS: u64 = 64;
        let is_moving = self.sweep(tolerance, watch)? && !self.outcomes.is_empty();
        let is_due = !is_moving || sweep.is_multiple_of(SWEEPS_BETWEEN_DEFLATIONS);
        let has_gap =
            is_due && !self.outcomes.is_empty() && !self.bounds.iter().all(|it| it.is_within(20.0 * tolerance));
        let has_jumped = has_gap && self.deflate(tolerance, watch)?;
        Ok(!is_moving && !has_jumped)
    }

    fn sweep(&mut self, tolerance: Cost, watch: &Watch) -> Result<bool, Limit> {
        let mut is_moving = false;
        for state in 0..self.states.len() {
            watch.poll()?;
            is_moving |= self.tighten(state, self.best(state), tolerance);
        }
        Ok(is_moving)
    }

    /// Says whether a bound has moved by more than the tolerance.
    #[inline(always)]
    fn tighten(&mut self, state: usize, new: Bounds, tolerance: Cost) -> bool {
        let old = self.bounds[state];
        let new = Bounds { low: greater(new.low, old.low), high: lesser(new.high, old.high) };
        self.bounds[state] = new;
        let least = tolerance * greater(lesser(new.low.abs(), new.high.abs()), self.negligible);
        new.low - old.low > least || old.high - new.high > least
    }

    #[inline(always)]
    pub(super) fn best(&self, state: usize) -> Bounds {
        let (player, actions) = &self.states[state];
        let worths = self.actions[actions.clone()].iter().map(|action| self.worth(action));
        let best = match player {
            Player::Max => worths.reduce(|a, b| Bounds { low: greater(a.low, b.low), high: greater(a.high, b.high) }),
            Player::Min => worths.reduce(|a, b| Bounds { low: lesser(a.low, b.low), high: lesser(a.high, b.high) }),
        };
        best.expect("a state of a component has a move")
    }

    #[inline(always)]
    pub(super) fn worth(&self, action: &Action) -> Bounds {
        self.outcomes(action).iter().fold(action.base, |sum, &(chance, to)| sum.plus(chance, self.bounds[to]))
    }

    #[inline(always)]
    pub(super) fn outcomes(&self, action: &Action) -> &[(f64, usize)] {
        &self.outcomes[action.outcomes.clone()]
    }

    pub(super) fn actions_of(&self, state: usize) -> &[Action] {
        &self.actions[self.states[state].1.clone()]
    }

    /// Where one player can keep the play within a set of states, the other gets no more than endless play or the best
    /// way out. The sets are those that the players would keep to if each believed the more hopeful bound.
    fn deflate(&mut self, tolerance: Cost, watch: &Watch) -> Result<bool, Limit> {
        let count = self.states.len();
        let mut ends = vec![0];
        let mut targets = Vec::new();
        let mut escapes = vec![false; count];
        for (state, (player, _)) in self.states.iter().enumerate() {
            let hope = |bounds: Bounds| if *player == Player::Max { bounds.high } else { bounds.low };
            let best = hope(self.best(state));
            for action in self.actions_of(state).iter().filter(|action| hope(self.worth(action)) == best) {
                escapes[state] |= action.escape > 0.0;
                targets.extend(self.outcomes(action).iter().map(|&(_, to)| StateId(to as u32)));
            }
            ends.push(targets.len());
        }
        let successors = |state: StateId| &targets[ends[state.index()]..ends[state.index() + 1]];
        let mut set_of = vec![usize::MAX; count];
        let mut has_moved = false;
        for (number, set) in
            Components::new(count, (0..count as u32).map(StateId), successors, watch)?.iter().enumerate()
        {
            set.iter().for_each(|state| set_of[state.index()] = number);
            let stays = |&state: &StateId| {
                !escapes[state.index()] && successors(state).iter().all(|to| set_of[to.index()] == number)
            };
            if set.iter().all(stays) {
                let limits = self.limits_of(set, |state| set_of[state] == number);
                set.iter().for_each(|state| has_moved |= self.tighten(state.index(), limits, tolerance));
            }
        }
        Ok(has_moved)
    }

    fn limits_of(&self, set: &[StateId], contains: impl Fn(usize) -> bool) -> Bounds {
        let mut limits = Bounds::only(self.endless);
        let leaves =
            |action: &&Action| action.escape > 0.0 || !self.outcomes(action).iter().all(|&(_, to)| contains(to));
        for state in set.iter().map(|state| state.index()) {
            for worth in self.actions_of(state).iter().filter(leaves).map(|action| self.worth(action)) {
                match self.states[state].0 {
                    Player::Max => limits.high = limits.high.max(worth.high),
                    Player::Min => limits.low = limits.low.min(worth.low),
                }
            }
        }
        limits
    }
}

/// No value is NaN, so these need not be as careful as `f64::max` and `f64::min`.
#[inline(always)]
fn greater(a: Cost, b: Cost) -> Cost {
    if a > b { a } else { b }
}

#[inline(always)]
fn lesser(a: Cost, b: Cost) -> Cost {
    if a < b { a } else { b }
}
