//! One sitting: the moves made so far, and the conversation.

use std::time::Duration;

use super::menu::Menu;
use crate::cli::output::{Reader, print};
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::report::Amount;
use crate::search::{Choice, Conclusion, Cost, Optimal, Options, Player, Position, Problem, Run, Solution, Strategy};
use crate::text::{counted, printable};

const HELP: &str = "Type a move's number or name, or: moves, hint, undo, restart, quit.";

/// A longer list of moves is shown only on request.
const LONGEST_LIST: usize = 12;

pub struct Session<'a> {
    /// The side that the engine plays.
    pub engine: Option<Player>,
    problem: Box<dyn Problem>,
    strategy: &'static Strategy,
    options: Options,
    watch: &'a Watch,
    time: Duration,
    /// Each position from the start on, with the cost of reaching it.
    history: Vec<(Position, Cost)>,
}

/// The engine's choice of a move, and its reason.
struct Advice {
    choice: Option<Choice>,
    reason: String,
}

enum Next {
    Show,
    Ask,
    Quit,
}

impl<'a> Session<'a> {
    pub fn new(
        mut problem: Box<dyn Problem>,
        strategy: &'static Strategy,
        options: Options,
        watch: &'a Watch,
        time: Duration,
    ) -> Result<Self, Halt> {
        let start = Position::first(&mut Run::new(&mut *problem, &options, watch, strategy.name))?;
        Ok(Self { engine: None, problem, strategy, options, watch, time, history: vec![(start, 0.0)] })
    }

    pub fn position(&self) -> &Position {
        &self.history[self.history.len() - 1].0
    }

    pub fn play(&mut self, read: &dyn Fn() -> Result<Option<String>, Limit>) -> Result<(), Halt> {
        say(HELP)?;
        loop {
            let Position { state, player } = self.position().clone();
            let menu = Menu::new(&mut *self.problem, &state)?;
            say(&format!("\n{}", self.problem.describe(&state)?.drawing()))?;
            if menu.is_empty() {
                say(&self.ending()?)?;
            } else if self.engine == Some(player) {
                self.reply(&menu)?;
                continue;
            } else {
                let list = Some(menu.list()).filter(|list| list.lines().count() <= LONGEST_LIST);
                say(&list.unwrap_or_else(|| "There are many moves; type `moves` to list them.".into()))?;
            }
            loop {
                let prompt = if self.is_game() && !menu.is_empty() { format!("{player:?}> ") } else { "> ".into() };
                let line = if print(&prompt)? == Reader::Gone { None } else { read()? };
                match self.obey(line.as_deref().map_or("quit", str::trim), &menu)? {
                    Next::Show => break,
                    Next::Ask => {}
                    Next::Quit => return say(""),
                }
            }
        }
    }

    fn obey(&mut self, line: &str, menu: &Menu) -> Result<Next, Halt> {
        let answer = match (line, menu.find(line)) {
            ("quit", _) | ("q" | "exit", None) => return Ok(Next::Quit),
            ("restart", _) => {
                self.history.truncate(1);
                return Ok(Next::Show);
            }
            ("undo", _) | ("u", None) => {
                let earlier = &self.history[..self.history.len() - 1];
                if let Some(index) = earlier.iter().rposition(|(position, _)| self.engine != Some(position.player)) {
                    self.history.truncate(index + 1);
                    return Ok(Next::Show);
                }
                "There is no move to undo.".into()
            }
            ("moves" | "hint", _) if menu.is_empty() => "There is no move.".into(),
            ("moves", _) => menu.list(),
            ("hint", _) | ("h", None) => match self.advise()? {
                Advice { choice: Some(choice), reason } => {
                    format!("Try {}. {}: {reason}.", choice.0 + 1, menu.name(choice))
                }
                Advice { reason, .. } => format!("No hint: {reason}."),
            },
            (_, Some(choice)) => return self.make(choice).map(|()| Next::Show),
            ("" | "help" | "?", None) => HELP.into(),
            _ => format!("That is no move here. {HELP}"),
        };
        say(&answer).map(|()| Next::Ask)
    }

    /// If the time was too short for any search, the engine makes the first move in the list.
    fn reply(&mut self, menu: &Menu) -> Result<(), Halt> {
        let Advice { choice, reason } = self.advise()?;
        let choice = choice.unwrap_or(Choice(0));
        say(&format!("{:?} plays {}: {reason}.", self.position().player, menu.name(choice)))?;
        self.make(choice)
    }

    fn make(&mut self, choice: Choice) -> Result<(), Halt> {
        let (position, so_far) = &self.history[self.history.len() - 1];
        let (next, cost) = position.after(&mut *self.problem, choice)?;
        self.history.push((next, so_far + cost));
        Ok(())
    }

    fn advise(&mut self) -> Result<Advice, Halt> {
        let options = Options { from: Some(self.position().clone()), ..self.options.clone() };
        let mut run = Run::new(&mut *self.problem, &options, self.watch, self.strategy.name);
        let conclusion = self.watch.for_at_most(self.time, || (self.strategy.search)(&mut run));
        let is_proved = match conclusion {
            Err(Halt::Limit(Limit::Time | Limit::Memory | Limit::Nodes)) => false,
            conclusion => {
                matches!(conclusion?, Conclusion::Solved(Optimal::Yes) | Conclusion::Unsolvable(Optimal::Yes))
            }
        };
        // A reduction strategy finds a path as a tree.
        let solution = match run.solutions.into_iter().next() {
            Some(Solution::Tree(tree)) => tree.into_path().map(Solution::Path),
            other => other,
        };
        let (line, reason) = match &solution {
            Some(Solution::Play { value, line }) => (
                Some(line),
                format!("the value {} {}", if is_proved { "is" } else { "seems to be" }, Amount::from(*value)),
            ),
            Some(Solution::Path(path)) => {
                (Some(path), format!("it reaches the goal in {}", counted(path.steps.len(), "move")))
            }
            _ if is_proved => (None, "the goal cannot be reached from here".into()),
            _ => (None, "the search found nothing within its limits".into()),
        };
        Ok(Advice { choice: line.and_then(|line| line.steps.first()).map(|step| step.by), reason })
    }

    fn ending(&mut self) -> Result<String, Halt> {
        let moves = self.history.len() - 1;
        let (Position { state, player }, cost) = &self.history[moves];
        if let Some(game) = self.problem.as_game() {
            let payoff = game.payoff(state, *player)?;
            let result = if payoff > 0.0 {
                "Max wins"
            } else if payoff < 0.0 {
                "Min wins"
            } else {
                "A draw"
            };
            Ok(format!("{result}, with payoff {}.", Amount::from(payoff)))
        } else if self.problem.is_goal(state)? {
            Ok(format!("Solved in {}, at cost {}.", counted(moves, "move"), Amount::from(*cost)))
        } else {
            Ok("A dead end: there is no move.".into())
        }
    }

    fn is_game(&self) -> bool {
        self.problem.facts().kind == Kind::Game
    }
}

fn say(text: &str) -> Result<(), Halt> {
    Ok(print(&format!("{}\n", printable(text))).map(drop)?)
}
