//! `spacec play`.

mod menu;
mod session;

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::input::{ProblemArgs, failure};
use super::interrupt::receive;
use super::limits::LimitArgs;
use super::output::{Exit, print, show_diagnostics};
use super::settings::{self, SettingArgs};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::model::Refusal;
use crate::search::{Choice, Options, Player};
use session::Session;

const EXAMPLES: &str = "\
--time-limit is for each of the engine's moves and hints. Left out, it is 1 second in a game and 10 in a puzzle.

Examples:
  spacec play tictactoe.space --as min
  spacec play connect_four.space --set opening=4 --time-limit 3
  spacec play tiles.space";

/// Play a game against the engine, or solve a puzzle by hand
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// Your side in a game; left out, the one that moves first
    #[arg(long = "as", value_name = "SIDE")]
    side: Option<Side>,
    /// How the engine finds its moves and hints; left out, auto
    #[arg(long, short, value_name = "NAME")]
    strategy: Option<String>,
    /// One of the file's, or none; left out, the first
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    settings: SettingArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    Max,
    Min,
    Both,
}

impl Play {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        self.with_session(|session, watch| {
            let lines = input_lines();
            session.play(&|| receive(&lines, watch))
        })
    }

    /// Makes some moves, and writes as JSON what a program needs to show the position after them.
    pub fn write_turn(&self, moves: &[Choice], wants_advice: bool) -> Result<Exit, Refusal> {
        self.with_session(|session, _| Ok(print(&session.turn_after(moves, wants_advice)?.to_string()).map(drop)?))
    }

    fn with_session(&self, play: impl FnOnce(&mut Session, &Watch) -> Result<(), Halt>) -> Result<Exit, Refusal> {
        if self.problem.is_standard_input() {
            let error = Diagnostic::error("not-playable", "standard input is for the moves, not for the problem");
            return Err(error.help("save the problem in a file").into());
        }
        let mut limits = self.limits;
        let time = limits.time_limit.take();
        let watch = limits.watch();
        let model = self.problem.open(&watch)?;
        let options = Options { strategy: self.strategy.clone(), ..self.limits.options() };
        let options = self.settings.added_to(options);
        let kind = model.kind();
        self.check(kind)?;
        let strategy = settings::choose(&options, self.heuristic.as_deref(), kind)?;
        show_diagnostics(model.warnings());
        let time = time.unwrap_or(Duration::from_secs(if kind == Kind::Game { 1 } else { 10 }));
        let sitting = || {
            let problem = model.trusted_problem(self.heuristic.as_deref(), &watch)?;
            let mut session = Session::new(problem, strategy, strategy.settle(&options), &watch, time)?;
            session.engine = match self.side {
                Some(Side::Max) => Some(Player::Min),
                Some(Side::Min) => Some(Player::Max),
                None if kind == Kind::Game => Some(session.position().player.other()),
                _ => None,
            };
            play(&mut session, &watch)
        };
        sitting().map_err(|halt: Halt| failure(&model, halt))?;
        Ok(Exit::Answered)
    }

    fn check(&self, kind: Kind) -> Result<(), Diagnostic> {
        match kind {
            Kind::Reduction | Kind::Optimisation | Kind::Satisfaction => {
                Err(Diagnostic::error("not-playable", format!("{kind} cannot be played"))
                    .help("`play` is for games, paths and problems with chance; `spacec run` solves this one"))
            }
            Kind::Path | Kind::Policy if self.side.is_some() => {
                Err(Diagnostic::error("unused-option", "--as is for games"))
            }
            Kind::Path | Kind::Policy | Kind::Game => Ok(()),
        }
    }
}

/// Another thread reads, so that Ctrl-C is noticed while nothing is typed.
fn input_lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    receiver
}
