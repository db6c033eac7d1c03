//! The line of play that goes with a value. The probes that found the value have left most of it in their table.

use std::collections::HashSet;

use super::GameRun;
use super::position::report;
use super::probe::{Horizon, Prober};
use super::question::{Question, UNLIMITED, below};
use crate::limits::Halt;
use crate::search::{Choice, Cost, Position};

#[derive(Clone, Copy)]
pub struct BestLine {
    pub value: Cost,
    pub depth: u32,
    /// Whether the value is that of the game itself.
    pub is_exact: bool,
}

impl BestLine {
    /// Reports the value and its line, which a limit only shortens. `first` is a move known to be worth the value.
    pub fn report(
        self,
        run: &mut GameRun,
        prober: &mut Prober,
        root: &Position,
        first: Option<Choice>,
    ) -> Result<(), Halt> {
        let mut choices = Vec::new();
        let result = self.follow(run, prober, root, first, &mut choices);
        choices.extend(first.filter(|_| choices.is_empty()));
        match result {
            Ok(()) => report(run, root, self.value, &choices),
            Err(_) if choices.is_empty() => result,
            Err(_) => run.watch.with_grace(|| report(run, root, self.value, &choices)).and(result),
        }
    }

    fn follow(
        self,
        run: &mut GameRun,
        prober: &mut Prober,
        root: &Position,
        mut known: Option<Choice>,
        choices: &mut Vec<Choice>,
    ) -> Result<(), Halt> {
        let mut position = root.clone();
        let mut depth = self.depth;
        let mut seen = HashSet::new();
        // Where positions repeat, only the fewest moves to a win are sure to make progress.
        let is_won = self.is_exact && self.value != 0.0;
        let mut blind = (is_won && prober.met_repeat).then(|| Prober::new(run)).transpose()?;
        blind.iter_mut().for_each(|prober| prober.horizon = Horizon::Blind);
        // A win is played out, though its proof may have rested on an value_bounds or a repeat, short of the end.
        while (depth > 0 || is_won) && seen.insert(position.clone()) {
            if self.is_exact {
                prober.horizon = Horizon::Against(position.player);
            }
            let choice = match (known.take(), &mut blind) {
                (_, Some(blind)) if position.player.worth(self.value) > 0.0 => {
                    self.first_securing(run, blind, &position, 1..UNLIMITED)?
                }
                (Some(choice), _) => Some(choice),
                (None, _) if is_won => self.first_securing(run, prober, &position, [depth.max(2), UNLIMITED])?,
                (None, _) => self.securing(run, prober, &position, depth)?,
            };
            let Some(choice) = choice else { break };
            choices.push(choice);
            (position, depth) = (position.after(run.problem, choice)?.0, below(depth.max(1)));
        }
        Ok(())
    }

    /// A move that secures the value for the mover, within a depth.
    fn securing(
        self,
        run: &mut GameRun,
        prober: &mut Prober,
        at: &Position,
        depth: u32,
    ) -> Result<Option<Choice>, Halt> {
        let verdict = prober.probe(run, at, Question::securing(at.player, self.value, depth))?;
        let secures = |value| at.player.worth(value) >= at.player.worth(self.value);
        Ok(verdict.filter(|verdict| secures(verdict.value)).and_then(|verdict| verdict.choice))
    }

    /// As `securing`, at the first of some depths at which there is such a move.
    fn first_securing(
        self,
        run: &mut GameRun,
        prober: &mut Prober,
        at: &Position,
        depths: impl IntoIterator<Item = u32>,
    ) -> Result<Option<Choice>, Halt> {
        if run.problem.is_goal(&at.state)? || !run.problem.can_move(&at.state)? {
            return Ok(None);
        }
        depths.into_iter().find_map(|depth| self.securing(run, prober, at, depth).transpose()).transpose()
    }
}
