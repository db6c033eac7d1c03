//! The line of play that goes with a value. The probes that found the value have left most of it in their table.

use std::collections::HashSet;

use super::position::report;
use super::probe::Prober;
use super::question::{Question, UNLIMITED, below};
use crate::limits::Halt;
use crate::search::{Choice, Cost, Position, Run};

#[derive(Clone, Copy)]
pub struct BestLine {
    pub value: Cost,
    pub depth: u32,
    /// Whether the player whom the value favours takes the fewest moves to it. Where positions repeat, only that is
    /// sure to make progress.
    pub hurries: bool,
}

impl BestLine {
    /// Reports the value and its line, which a limit only shortens. `first` is a move known to be worth the value.
    pub fn report(
        self,
        run: &mut Run,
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
        run: &mut Run,
        prober: &mut Prober,
        root: &Position,
        mut known: Option<Choice>,
        choices: &mut Vec<Choice>,
    ) -> Result<(), Halt> {
        let (mut position, mut depth, mut seen) = (root.clone(), self.depth, HashSet::new());
        let mut blind = self.hurries.then(|| Prober::new(run)).transpose()?;
        blind.iter_mut().for_each(|prober| prober.is_blind = true);
        while depth > 0 && seen.insert(position.clone()) {
            let choice = match (known.take(), &mut blind) {
                (_, Some(blind)) if position.player.worth(self.value) > 0.0 => self.quickest(run, blind, &position)?,
                (Some(choice), _) => Some(choice),
                (None, _) => self.securing(run, prober, &position, depth)?,
            };
            let Some(choice) = choice else { break };
            choices.push(choice);
            (position, depth) = (position.after(run.problem, choice)?.0, below(depth));
        }
        Ok(())
    }

    /// A move that secures the value for the mover, within a depth.
    fn securing(self, run: &mut Run, prober: &mut Prober, at: &Position, depth: u32) -> Result<Option<Choice>, Halt> {
        let verdict = prober.probe(run, at, Question::securing(at.player, self.value, depth))?;
        let secures = |value| at.player.worth(value) >= at.player.worth(self.value);
        Ok(verdict.filter(|verdict| secures(verdict.value)).and_then(|verdict| verdict.choice))
    }

    fn quickest(self, run: &mut Run, blind: &mut Prober, at: &Position) -> Result<Option<Choice>, Halt> {
        if run.problem.is_goal(&at.state)? || !run.problem.can_move(&at.state)? {
            return Ok(None);
        }
        (1..UNLIMITED).find_map(|depth| self.securing(run, blind, at, depth).transpose()).transpose()
    }
}
