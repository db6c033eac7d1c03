//! Interval iteration (Haddad and Monmege, 2018), one strongly connected component at a time. Each state has a lower
//! and an upper bound, so the error of a value is known, and does not have to be guessed from the last change.

use super::DecisionGraph;
use super::component::{Bounds, Component};
use crate::limits::Halt;
use crate::search::store::StateId;
use crate::search::strong_components::Components;
use crate::search::{Choice, Cost, Event, Mark, Optimal, Run};

/// What the states that the start can reach are worth, and the best move in each.
pub struct Values {
    bounds: Vec<Bounds>,
    choices: Vec<u32>,
    /// The greatest size of a payoff.
    scale: Cost,
}

/// The part of a value by which it may be wrong.
const PRECISION: Cost = 1e-9;
/// A component is left when no bound changes by more than this part of itself. If the start's bounds are then too far
/// apart, all are taken again with the next tolerance.
const TOLERANCES: [Cost; 3] = [2e-11, 1e-13, 3e-16];
const NO_CHOICE: u32 = u32::MAX;

impl Values {
    pub fn of(graph: &DecisionGraph, run: &mut Run) -> Result<Self, Halt> {
        let start = std::iter::once(DecisionGraph::START);
        let components = Components::new(graph.len(), start, |state| graph.successors(state), run.watch)?;
        let leaves = || graph.ids().map(|state| graph.leaf_value(state));
        let mut values = Self {
            bounds: leaves().map(|value| value.map_or(Bounds::OPEN, Bounds::only)).collect(),
            choices: vec![NO_CHOICE; graph.len()],
            scale: leaves().flatten().map(Cost::abs).filter(|size| size.is_finite()).fold(0.0, Cost::max),
        };
        let mut component = Component::new(graph, values.scale);
        for tolerance in TOLERANCES {
            for members in components.iter().filter(|members| graph.leaf_value(members[0]).is_none()) {
                values.solve(graph, members, &mut component, tolerance, run)?;
            }
            if values.bounds[0].is_within(PRECISION / 2.0) {
                break;
            }
        }
        Ok(values)
    }

    fn solve(
        &mut self,
        graph: &DecisionGraph,
        members: &[StateId],
        component: &mut Component,
        tolerance: Cost,
        run: &mut Run,
    ) -> Result<(), Halt> {
        component.load(graph, members, &self.bounds, run.watch)?;
        for sweep in 1_u64.. {
            let is_done = component.improve(sweep, tolerance, run.watch)?;
            if is_done || run.is_observed() {
                component.decide(is_done, run.watch)?;
                for (position, state) in members.iter().enumerate() {
                    self.bounds[state.index()] = component.bounds[position];
                    self.choices[state.index()] = component.choices[position].map_or(NO_CHOICE, |it| it.0 as u32);
                }
                self.trace(graph, members, sweep, run)?;
            }
            if is_done {
                break;
            }
        }
        Ok(())
    }

    /// A trace shows the lower bounds, which are the values of the textbook's iteration from 0.
    fn trace(&self, graph: &DecisionGraph, members: &[StateId], sweep: u64, run: &mut Run) -> Result<(), Halt> {
        if members.len() > 1 {
            run.emit(|_| Ok(Event::Round { limit: "sweep", value: sweep as Cost }))?;
        }
        members.iter().try_for_each(|&id| {
            run.emit(|problem| {
                let state = problem.describe(graph.state(id))?;
                let value = self.bounds[id.index()].low;
                let mark = match self.choice(id) {
                    _ if graph.is_game => {
                        return Ok(Event::Settle { state, player: graph.player(id), value, leaf: false });
                    }
                    Some(choice) => {
                        Mark::Revised { rule: problem.describe_move(graph.state(id), choice)?, cost: value }
                    }
                    None => Mark::Unsolvable,
                };
                Ok(Event::Mark { depth: 0, state, mark })
            })
        })
    }

    /// The number with the fewest digits between the state's bounds.
    pub fn at(&self, state: StateId) -> Cost {
        let Bounds { low, high } = self.bounds[state.index()];
        if low == high || high.is_infinite() {
            return low + 0.0;
        }
        let middle = (low + high) / 2.0;
        let rounded = (0..16).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
        std::iter::once(0.0).chain(rounded).find(|value| (low..=high).contains(value)).unwrap_or(middle)
    }

    /// The least and the most that a state may be worth.
    pub fn range(&self, state: StateId) -> [Cost; 2] {
        let Bounds { low, high } = self.bounds[state.index()];
        [low, high]
    }

    /// None in a state without moves, and in one from which no policy is sure to reach a goal.
    pub fn choice(&self, state: StateId) -> Option<Choice> {
        Some(self.choices[state.index()]).filter(|&choice| choice != NO_CHOICE).map(|choice| Choice(choice as usize))
    }

    /// What is left of a claim, given how far apart the start's bounds are. Where payoffs cancel, rounding leaves a gap
    /// however small the value is.
    pub fn certainty(&self, run: &mut Run, claim: Optimal) -> Optimal {
        let bounds @ Bounds { low, high } = self.bounds[0];
        if bounds.is_within(PRECISION) || high - low <= (1e-13 * self.scale).max(1e-24) {
            return claim;
        }
        run.notes.push(format!("rounding lets the value be placed only between {low:e} and {high:e}"));
        Optimal::Unknown
    }
}
