//! The principal variation: the line of play that goes with a value. The probes that found the value have left most of
//! it in their table.

use std::collections::HashSet;

use super::GameRun;
use super::distance_to_win::DistanceToWin;
use super::null_window::{Horizon, NullWindowSearch};
use super::position::report;
use super::probe::{Probe, UNLIMITED, below};
use crate::limits::Halt;
use crate::search::{Choice, Cost, Position};

#[derive(Clone, Copy)]
pub struct PrincipalVariation {
    pub value: Cost,
    pub depth: u32,
    /// Whether the value is that of the game itself.
    pub is_exact: bool,
}

impl PrincipalVariation {
    /// Reports the value and its line, which a limit only shortens. `first` is a move known to be worth the value.
    pub fn report(
        self,
        run: &mut GameRun,
        prober: &mut NullWindowSearch,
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
        prober: &mut NullWindowSearch,
        root: &Position,
        mut known: Option<Choice>,
        choices: &mut Vec<Choice>,
    ) -> Result<(), Halt> {
        let mut position = root.clone();
        let mut depth = self.depth;
        let mut seen = HashSet::new();
        let is_won = self.is_exact && self.value != 0.0;
        let mut distances = is_won.then(|| DistanceToWin::new(run, self.value, prober.met_repeat)).transpose()?;
        // A win is played out, though its proof may have rested on value bounds or a repeat, short of the end.
        while (depth > 0 || is_won) && seen.insert(position.clone()) {
            if self.is_exact {
                prober.horizon = Horizon::Against(position.player);
            }
            let known = known.take();
            let choice = match &mut distances {
                Some(distances) => self.decided_move(run, prober, distances, &position, known, depth)?,
                None if known.is_some() => known,
                None => self.securing(run, prober, &position, depth)?,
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
        prober: &mut NullWindowSearch,
        at: &Position,
        depth: u32,
    ) -> Result<Option<Choice>, Halt> {
        let verdict = prober.probe(run, at, Probe::securing(at.player, self.value, depth))?;
        let secures = |value| at.player.worth(value) >= at.player.worth(self.value);
        Ok(verdict.filter(|verdict| secures(verdict.value)).and_then(|verdict| verdict.choice))
    }

    /// The best move in a game that one player wins. `known` is a move that is worth the value.
    fn decided_move(
        self,
        run: &mut GameRun,
        prober: &mut NullWindowSearch,
        distances: &mut DistanceToWin,
        at: &Position,
        known: Option<Choice>,
        depth: u32,
    ) -> Result<Option<Choice>, Halt> {
        if run.problem.is_goal(&at.state)? || !run.problem.can_move(&at.state)? {
            return Ok(None);
        }
        let is_winning = at.player.worth(self.value) > 0.0;

        if is_winning && distances.positions_repeat {
            return distances.quickest(run, at, None);
        }
        let mut securing =
            [depth.max(2), UNLIMITED].into_iter().filter_map(|depth| self.securing(run, prober, at, depth).transpose());
        match known.map(Ok).or_else(|| securing.next()).transpose()? {
            known if is_winning => distances.quickest(run, at, known),
            known => known.map(|known| distances.slowest(run, prober, at, known)).transpose(),
        }
    }
}
