//! The first bounds of a component, and its best moves once the bounds have met. Both turn on which moves lead out of it.

use super::component::{Action, Bounds, Component};
use crate::limits::{Limit, Watch};
use crate::search::{Choice, Cost, Player};

impl Component {
    /// Gives the states bounds that are finite wherever the values are.
    pub(super) fn enclose(&mut self, watch: &Watch) -> Result<(), Limit> {
        if self.endless.is_finite() {
            let exits = self.actions.iter().filter(|action| action.escape > 0.0);
            let hull = exits.fold(Bounds::only(self.endless), |hull, Action { base, escape, .. }| Bounds {
                low: hull.low.min(base.low / escape),
                high: hull.high.max(base.high / escape),
            });
            self.bounds.fill(hull);
            return Ok(());
        }
        self.bounds.fill(Bounds::only(0.0));
        self.mark_dead_ends(watch)?;
        let high = self.greatest_cost(watch)?;
        self.bounds.iter_mut().for_each(|bounds| bounds.high = bounds.high.max(high));
        Ok(())
    }

    /// A goal is certain just from the states that can leave the component without ever risking a dead end.
    fn mark_dead_ends(&mut self, watch: &Watch) -> Result<(), Limit> {
        loop {
            let mut can_leave = vec![false; self.states.len()];
            let helps = |action: &Action, can_leave: &[bool]| {
                self.worth(action).low.is_finite() && self.advances(action, can_leave)
            };
            spread(&mut can_leave, watch, |state, can_leave| {
                self.actions_of(state).iter().any(|it| helps(it, can_leave))
            })?;
            let stuck = self
                .bounds
                .iter_mut()
                .zip(can_leave)
                .filter(|(bounds, can_leave)| !can_leave && bounds.low.is_finite());
            if stuck.map(|(bounds, _)| *bounds = Bounds::only(Cost::INFINITY)).count() == 0 {
                return Ok(());
            }
        }
    }

    /// If some moves leave the component with the chance z and cost x on the way, no state costs more than the greatest
    /// x / z (Quatmann and Katoen, 2018).
    fn greatest_cost(&self, watch: &Watch) -> Result<Cost, Limit> {
        let alive: Vec<_> = (0..self.states.len()).filter(|&state| self.bounds[state].low.is_finite()).collect();
        let mut ways = vec![(0.0, 0.0); self.states.len()];
        let mut has_risen = true;
        while std::mem::take(&mut has_risen) && alive.iter().any(|&state| ways[state].1 < 1e-100) {
            for &state in &alive {
                watch.poll()?;
                for action in self.actions_of(state).iter().filter(|action| self.worth(action).low.is_finite()) {
                    let add = |(x, z), &(chance, to): &(f64, usize)| (x + chance * ways[to].0, z + chance * ways[to].1);
                    let way: (Cost, f64) = self.outcomes(action).iter().fold((action.base.high, action.escape), add);
                    if way.1 > ways[state].1 {
                        (ways[state], has_risen) = (way, true);
                    }
                }
            }
        }
        let costs = alive.iter().map(|&state| ways[state]).map(|(x, z)| if z > 0.0 { x / z } else { Cost::INFINITY });
        Ok(costs.fold(0.0, Cost::max))
    }

    /// Of equally good moves, a player who would lose by endless play must make one that leads towards the end.
    pub fn decide(&mut self, has_converged: bool, watch: &Watch) -> Result<(), Limit> {
        const SLACKS: [Cost; 7] = [0.0, 1e-14, 1e-12, 1e-10, 1e-8, 1e-4, Cost::INFINITY];
        let mut choices = std::mem::take(&mut self.choices);
        choices.clear();
        choices.extend((0..self.states.len()).map(|state| self.near_best(state, 0.0).next().map(|(choice, _)| choice)));
        if has_converged && self.states.len() > 1 {
            let mut is_decided: Vec<_> =
                self.bounds.iter().map(|it| it.low <= self.endless && self.endless <= it.high).collect();
            for slack in SLACKS.into_iter().filter(|&slack| slack <= 1e-8 || self.endless.is_infinite()) {
                spread(&mut is_decided, watch, |state, is_decided| {
                    let player = self.states[state].0;
                    if player.worth(self.bounds[state].low) < player.worth(self.endless) {
                        return self.near_best(state, 1e-10).all(|(_, action)| self.advances(action, is_decided));
                    }
                    let advancing = self.near_best(state, slack).find(|(_, action)| self.advances(action, is_decided));
                    advancing.map(|(choice, _)| choices[state] = Some(choice)).is_some()
                })?;
            }
        }
        self.choices = choices;
        Ok(())
    }

    /// The moves that are sure to be within a part of the best.
    fn near_best(&self, state: usize, slack: Cost) -> impl Iterator<Item = (Choice, &Action)> {
        let player = self.states[state].0;
        let sure = move |bounds: Bounds| player.worth(if player == Player::Max { bounds.low } else { bounds.high });
        let best = sure(self.best(state));
        let least = if slack.is_infinite() { Cost::NEG_INFINITY } else { best - slack * best.abs() };
        let is_near = move |worth: Bounds| worth.low.is_finite() && (sure(worth) == best || sure(worth) >= least);
        (0..).map(Choice).zip(self.actions_of(state)).filter(move |(_, action)| is_near(self.worth(action)))
    }

    fn advances(&self, action: &Action, is_nearer: &[bool]) -> bool {
        action.escape > 0.0 || self.outcomes(action).iter().any(|&(_, to)| is_nearer[to])
    }
}

/// Marks each state that passes a test of the marks so far, until no more do.
fn spread(marks: &mut [bool], watch: &Watch, mut passes: impl FnMut(usize, &[bool]) -> bool) -> Result<(), Limit> {
    let mut waiting: Vec<_> = (0..marks.len()).filter(|&state| !marks[state]).collect();
    loop {
        watch.poll()?;
        let before = waiting.len();
        waiting.retain(|&state| {
            marks[state] = passes(state, marks);
            !marks[state]
        });
        if waiting.len() == before {
            return Ok(());
        }
        // A chain is then marked in two rounds, whichever way it runs.
        waiting.reverse();
    }
}
