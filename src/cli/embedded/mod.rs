//! The command inside another program, on files held in memory. The playground runs it so, and therefore has the same
//! options and gives the same results.

mod outline;

use clap::Parser;
use serde_json::{Value as Json, json};

pub use super::interrupt::interrupt;
use super::output::{Exit, OutputArgs};
use super::{Arguments, Command, host, interrupt, usage};
use crate::data::FileSystem;
use crate::diagnostic::Diagnostic;
use crate::model::Refusal;
pub use crate::platform::CountingAllocator;
use crate::platform::{HOST, Host};
use crate::search::Choice;

/// Makes the memory limit apply to what the [`CountingAllocator`] has given out, which must be the global allocator.
/// Where there are no threads, long work calls `poll` often. Only the first call counts.
pub fn install(poll: fn()) {
    HOST.get_or_init(|| Host {
        allocated: CountingAllocator::allocated,
        take_peak: CountingAllocator::take_peak,
        poll,
    });
}

/// Runs `run`, `check`, `compare` or `draw` with these arguments. The result has its exit `code`, and its streams as `out` and `err`.
pub fn execute(arguments: &[String], files: FileSystem) -> Json {
    with_command(arguments, files, |command| {
        // Only what is named here becomes part of the playground, whose size is limited.
        let (output, result) = match &command {
            Command::Run(run) => (&run.output, run.execute(None)),
            Command::Check(check) => (&check.output, check.execute()),
            Command::Compare(compare) => (&compare.output, compare.execute()),
            Command::Draw(draw) => (&draw.output, draw.execute()),
            _ => return Err(not_embedded()),
        };
        Ok(result.unwrap_or_else(|refusal| output.refuse(&refusal)))
    })
}

/// As [`execute`], for the arguments of `run`. In place of a search, `out` has the JSON that an editor needs: the
/// mistakes with their fixes, and the choices of params, strategies, heuristics and options.
pub fn outline(arguments: &[String], files: FileSystem) -> Json {
    with_command(arguments, files, |command| match command {
        Command::Run(run) => outline::write(&run),
        _ => Err(not_embedded()),
    })
}

/// As [`execute`], for the arguments of `play`. It makes these moves, which count from 0, and `out` has the JSON of the
/// position after them: its drawing and its moves, or how play ended, and if it is wanted the engine's advice.
pub fn play(arguments: &[String], files: FileSystem, moves: &[usize], wants_advice: bool) -> Json {
    let moves: Vec<_> = moves.iter().copied().map(Choice).collect();
    with_command(arguments, files, |command| match command {
        Command::Play(play) => play.write_turn(&moves, wants_advice),
        _ => Err(not_embedded()),
    })
}

fn not_embedded() -> Refusal {
    Diagnostic::error("bad-usage", "this command cannot be run from here").into()
}

fn with_command(arguments: &[String], files: FileSystem, work: impl FnOnce(Command) -> Result<Exit, Refusal>) -> Json {
    interrupt::forget_interrupt();
    let line = std::iter::once("spacec").chain(arguments.iter().map(String::as_str));
    let (exit, streams) = host::embed(arguments, files, || match Arguments::try_parse_from(line) {
        Ok(Arguments { command, .. }) => work(command).unwrap_or_else(|refusal| OutputArgs::default().refuse(&refusal)),
        Err(error) => usage::report(&error),
    });
    json!({ "code": exit as u8, "out": streams.out, "err": streams.err })
}
