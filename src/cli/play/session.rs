//! One sitting: the moves made so far, and the conversation.

mod turn;

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::menu::Menu;
use crate::cli::language::language;
use crate::cli::output::{Reader, print};
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::locale::say;
use crate::report::Amount;
use crate::search::{
    Choice, Conclusion, Cost, Lotteries, Optimal, Options, Player, Position, Problem, Run, Solution, Strategy,
};
use crate::text::printable;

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
        tell(help())?;
        loop {
            let Position { state, player } = self.position().clone();
            let menu = Menu::new(&mut *self.problem, &state)?;
            tell(&format!("\n{}", self.problem.describe(&state)?.drawing()))?;
            if menu.is_empty() {
                tell(&self.ending()?)?;
            } else if self.engine == Some(player) {
                self.reply(&menu)?;
                continue;
            } else {
                let list = Some(menu.list()).filter(|list| list.lines().count() <= LONGEST_LIST);
                tell(
                    &list
                        .unwrap_or_else(|| say!(language(), "There are many moves; type `moves` to list them.").into()),
                )?;
            }
            loop {
                let prompt = if self.is_game() && !menu.is_empty() { format!("{player:?}> ") } else { "> ".into() };
                let line = if print(&prompt)? == Reader::Gone { None } else { read()? };
                match self.obey(line.as_deref().map_or("quit", str::trim), &menu)? {
                    Next::Show => break,
                    Next::Ask => {}
                    Next::Quit => return tell(""),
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
                say!(language(), "There is no move to undo.").into()
            }
            ("moves" | "hint", _) if menu.is_empty() => say!(language(), "There is no move.").into(),
            ("moves", _) => menu.list(),
            ("hint", _) | ("h", None) => match self.advise()? {
                Advice { choice: Some(choice), reason } => {
                    say!(
                        language(),
                        "Try {number}. {name}: {reason}.",
                        number = choice.0 + 1,
                        name = menu.name(choice),
                        reason
                    )
                }
                Advice { reason, .. } => say!(language(), "No hint: {reason}.", reason),
            },
            (_, Some(choice)) => return self.make(choice).map(|()| Next::Show),
            ("" | "help" | "?", None) => help().into(),
            _ => say!(language(), "That is no move here. {help}", help = help()),
        };
        tell(&answer).map(|()| Next::Ask)
    }

    /// If the time was too short for any search, the engine makes the first move in the list.
    fn reply(&mut self, menu: &Menu) -> Result<(), Halt> {
        let Advice { choice, reason } = self.advise()?;
        let choice = choice.unwrap_or(Choice(0));
        let player = format!("{:?}", self.position().player);
        tell(&say!(language(), "{player} plays {name}: {reason}.", player, name = menu.name(choice), reason))?;
        self.make(choice)
    }

    fn make(&mut self, choice: Choice) -> Result<(), Halt> {
        let (position, so_far) = &self.history[self.history.len() - 1];
        // Each ply has its own throw, so a move that is taken back and made again comes out the same.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.options.seed.rotate_left(32) ^ self.history.len() as u64);
        let lotteries = Lotteries::of(&mut *self.problem, &position.state)?;
        let lottery = lotteries.get(choice.0);
        let next = position.moved_to(&mut *self.problem, lottery.pick(rng.random()).1)?;
        self.history.push((next, so_far + lottery.cost()));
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
        if let Some(Solution::Policy(policy)) = &solution {
            let reason = say!(language(), "the expected cost is {cost}", cost = Amount::from(policy.nodes[0].expected));
            return Ok(Advice { choice: policy.nodes[0].decision.as_ref().map(|decision| decision.by), reason });
        }
        let (line, reason) = match &solution {
            Some(Solution::Play { value, line }) => (
                Some(line),
                match is_proved {
                    true => say!(language(), "the value is {value}", value = Amount::from(*value)),
                    false => say!(language(), "the value seems to be {value}", value = Amount::from(*value)),
                },
            ),
            Some(Solution::Path(path)) => (
                Some(path),
                say!(language(), "it reaches the goal in {moves}", moves = moves_in_words(path.steps.len())),
            ),
            _ if is_proved && self.problem.as_chance().is_some() => {
                (None, say!(language(), "no policy is sure to reach the goal from here").into())
            }
            _ if is_proved => (None, say!(language(), "the goal cannot be reached from here").into()),
            _ => (None, say!(language(), "the search found nothing within its limits").into()),
        };
        Ok(Advice { choice: line.and_then(|line| line.steps.first()).map(|step| step.by), reason })
    }

    fn ending(&mut self) -> Result<String, Halt> {
        let moves = self.history.len() - 1;
        let (Position { state, player }, cost) = &self.history[moves];
        if let Some(game) = self.problem.as_game() {
            let payoff = game.payoff(state, *player)?;
            let result = if payoff > 0.0 {
                say!(language(), "Max wins")
            } else if payoff < 0.0 {
                say!(language(), "Min wins")
            } else {
                say!(language(), "A draw")
            };
            Ok(say!(language(), "{result}, with payoff {payoff}.", result, payoff = Amount::from(payoff)))
        } else if self.problem.is_goal(state)? {
            Ok(say!(
                language(),
                "Solved in {moves}, at cost {cost}.",
                moves = moves_in_words(moves),
                cost = Amount::from(*cost)
            ))
        } else {
            Ok(say!(language(), "A dead end: there is no move.").into())
        }
    }

    fn is_game(&self) -> bool {
        self.problem.facts().kind == Kind::Game
    }
}

fn help() -> &'static str {
    say!(language(), "Type a move's number or name, or: moves, hint, undo, restart, quit.")
}

fn moves_in_words(count: usize) -> String {
    language().counted(count, say!(language(), "move"))
}

fn tell(text: &str) -> Result<(), Halt> {
    Ok(print(&format!("{}\n", printable(text))).map(drop)?)
}
